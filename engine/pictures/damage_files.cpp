#include "engine/pictures/damage_files.h"

#include "engine/formats/csv.h"
#include "engine/formats/number_table.h"
#include "engine/formats/text.h"
#include "engine/pictures/picture_file.h"
#include "engine/restore/observation.h"

namespace priorscope {
namespace {

/// The brightest channel of each pixel, as it looks on black.
Image brightness(const Picture& picture)
{
    const Image& pixels = picture.pixels;
    std::vector<float> values(pixels.plane(0).begin(), pixels.plane(0).end());
    for (int channel = 1; channel < pixels.channels(); ++channel)
        std::ranges::transform(values, pixels.plane(channel), values.begin(), std::ranges::max);
    if (!picture.alpha.empty())
        std::ranges::transform(values, picture.alpha.values(), values.begin(), std::multiplies());
    return {{1, pixels.height(), pixels.width()}, std::move(values)};
}

} // namespace

Image readMask(const Path& path)
{
    const Picture picture = readPicture(path);
    Image mask = binaryMask(extensionOf(path) == ".npy" ? picture.pixels : brightness(picture));
    if (!picture.alpha.empty() && std::ranges::max(mask.values()) == 0
        && std::ranges::min(picture.alpha.values()) < std::ranges::max(picture.alpha.values()))
        throw Error("The mask {} is ambiguous: it is black and transparent, and either could mean missing. Paint what "
                    "is missing in white.",
                    path.string());
    return mask;
}

Image readKernel(const Path& path)
{
    if (std::ranges::contains(tableExtensions(), extensionOf(path)))
        return normalisedKernel(parseNumberTable(readText(path), path.string()));
    if (const Shape shape = readPictureShape(path); std::max(shape.height, shape.width) > longestKernelSide)
        throw Error("The kernel {} is {}, over the limit of {} pixels each way. Crop it.", path.string(),
                    sizeText(shape), longestKernelSide);
    return normalisedKernel(brightness(readPicture(path)));
}

std::vector<std::string> tableExtensions()
{
    return {".csv", ".txt", ".tsv", ".dat", ".m"};
}

void requireKernelDestination(const Path& path)
{
    if (std::ranges::contains(tableExtensions(), extensionOf(path)))
        requireWritable(path);
    else
        requirePictureDestination(path);
}

StagedFile stageMask(const Path& path, const Image& mask)
{
    const std::string extension = extensionOf(path);
    if (mask.channels() > 1 && extension != ".npy")
        throw UsageError("Only an .npy file can hold a mask for each channel. End the name {} with .npy.",
                         path.string());
    return stagePicture(path, {mask});
}

StagedFile stageKernel(const Path& path, const Image& kernel)
{
    if (std::ranges::contains(tableExtensions(), extensionOf(path)))
        return {path, csvTable(kernel)};
    const float peak = extensionOf(path) == ".npy" ? 1.0F : std::ranges::max(kernel.values());
    std::vector<float> values(kernel.values().size());
    std::ranges::transform(kernel.values(), values.begin(), [&](float value) { return value / peak; });
    return stagePicture(path, {Image(kernel.shape(), std::move(values)), {}, SampleDepth::Bits16});
}

} // namespace priorscope

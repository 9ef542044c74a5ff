#include "engine/base/error.h"
#include "engine/formats/pfm.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/vips_support.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace priorscope {
namespace {

using vips::VImage;

struct Format {
    std::string_view extension;
    const char* saver; ///< A libvips suffix with its options, or null for one of our own encoders.
    SampleDepth shallowest;
    SampleDepth deepest;
    bool alpha;
    int channels = 0; ///< The only channel count that it has, if it has only one.
};

using enum SampleDepth;
constexpr const char* jpegSaver = ".jpg[Q=97,subsample-mode=off]";
constexpr const char* tiffSaver = ".tif[compression=deflate]";
constexpr std::array formats{
    Format{".png", ".png[compression=3,filter=sub]", Bits8, Bits16, true},
    Format{".tif", tiffSaver, Bits8, Float, true},
    Format{".tiff", tiffSaver, Bits8, Float, true},
    Format{".jpg", jpegSaver, Bits8, Bits8, false},
    Format{".jpeg", jpegSaver, Bits8, Bits8, false},
    Format{".webp", ".webp[lossless]", Bits8, Bits8, true},
    Format{".pgm", ".pgm", Bits8, Bits16, false, 1},
    Format{".ppm", ".ppm", Bits8, Bits16, false, 3},
    Format{".pfm", nullptr, Float, Float, false},
    Format{".npy", nullptr, Float, Float, false},
};

const Format& formatOf(const Path& path)
{
    const auto* const found = std::ranges::find(formats, extensionOf(path), &Format::extension);
    if (found == formats.end())
        throw UsageError("Cannot tell which format to write {} in. End its name with one of: {}.", path.string(),
                         fmt::join(writableExtensions(), " "));
    return *found;
}

template <class Sample>
VImage interleave(const std::vector<std::span<const float>>& planes, const Shape& shape, SampleDepth depth,
                  VipsBandFormat format)
{
    const float scale = fullScale(depth);
    std::vector<Sample> samples(planes.size() * shape.pixels());
    for (std::size_t band = 0; band < planes.size(); ++band) {
        for (std::size_t pixel = 0; pixel < planes[band].size(); ++pixel) {
            const float value = planes[band][pixel];
            samples[(pixel * planes.size()) + band] =
                static_cast<Sample>(depth == Float ? value : (std::clamp(value, 0.0F, 1.0F) * scale) + 0.5F);
        }
    }
    return VImage(vips_image_new_from_memory_copy(samples.data(), samples.size() * sizeof(Sample), shape.width,
                                                  shape.height, static_cast<int>(planes.size()), format));
}

VipsInterpretation interpretationOf(int channels, SampleDepth depth)
{
    if (channels == 1)
        return depth == Bits16 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
    return depth == Bits16 ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
}

VImage toVips(const Picture& picture, const Format& format)
{
    const Image pixels = format.channels == 0 ? picture.pixels : withChannels(picture.pixels, format.channels);
    std::vector<std::span<const float>> planes;
    planes.reserve(static_cast<std::size_t>(pixels.channels()) + 1);
    for (int channel = 0; channel < pixels.channels(); ++channel)
        planes.push_back(pixels.plane(channel));
    if (format.alpha && !picture.alpha.empty())
        planes.push_back(picture.alpha.plane(0));

    const SampleDepth depth = std::clamp(picture.depth, format.shallowest, format.deepest);
    VImage image;
    if (depth == Bits8)
        image = interleave<std::uint8_t>(planes, pixels.shape(), depth, VIPS_FORMAT_UCHAR);
    else if (depth == Bits16)
        image = interleave<std::uint16_t>(planes, pixels.shape(), depth, VIPS_FORMAT_USHORT);
    else
        image = interleave<float>(planes, pixels.shape(), depth, VIPS_FORMAT_FLOAT);

    const VImage& origin = picture.metadata ? *picture.metadata : image;
    image = image.copy(VImage::option()
                           ->set("interpretation", interpretationOf(pixels.channels(), depth))
                           ->set("xres", origin.xres())
                           ->set("yres", origin.yres()));
    if (picture.metadata) {
        copyMetadata(*picture.metadata, image);
        image.set(VIPS_META_ORIENTATION, 1); // the pixels are upright, whatever the copied EXIF block says
    }
    return image;
}

} // namespace

StagedFile stagePicture(const Path& path, const Picture& picture)
{
    const Format& format = formatOf(path);
    if (format.extension == ".npy")
        return {path, encodeNpy(picture.pixels)};
    if (const int channels = picture.pixels.channels(); channels != 1 && channels != 3)
        throw Error("Cannot write a {} picture to {}. Save it as .npy.", channelsText(channels), path.string());
    if (format.extension == ".pfm")
        return {path, encodePfm(picture.pixels)};

    startVips();
    try {
        return stageEncoded(path, toVips(picture, format), format.saver);
    } catch (const vips::VError& error) {
        throw Error("Cannot write {} ({}). Try .png or .tif.", path.string(), causeOf(error));
    }
}

void writePicture(const Path& path, const Picture& picture)
{
    stagePicture(path, picture).commit();
}

void requirePictureDestination(const Path& path)
{
    formatOf(path);
    requireWritable(path);
}

std::string lossOnSaving(const Path& path, const Picture& picture)
{
    const Format& format = formatOf(path);
    std::vector<std::string_view> losses;
    if (picture.depth > format.deepest)
        losses.emplace_back(picture.depth == Float ? "floating-point values" : "16 bits");
    if (!picture.alpha.empty() && !format.alpha)
        losses.emplace_back("transparency");
    if (format.channels == 1 && picture.pixels.channels() > 1)
        losses.emplace_back("colour");
    if (losses.empty())
        return {};
    return fmt::format("A {} file cannot hold {}; a .tif file can.", format.extension, fmt::join(losses, " or "));
}

std::vector<std::string> writableExtensions()
{
    std::vector<std::string> extensions;
    extensions.reserve(formats.size());
    for (const Format& format : formats)
        extensions.emplace_back(format.extension);
    return extensions;
}

} // namespace priorscope

#include "engine/base/error.h"
#include "engine/formats/pfm.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/raw_file.h"
#include "engine/pictures/vips_support.h"

#include <algorithm>
#include <set>

namespace priorscope {
namespace {

using vips::VImage;

SampleDepth depthOf(const VImage& image)
{
    if (image.format() == VIPS_FORMAT_UCHAR)
        return SampleDepth::Bits8;
    return image.format() == VIPS_FORMAT_USHORT ? SampleDepth::Bits16 : SampleDepth::Float;
}

template <class Sample> Image toPlanar(const VImage& image, float scale)
{
    const Shape shape{image.bands(), image.height(), image.width()};
    const auto bands = static_cast<std::size_t>(shape.channels);
    const std::size_t pixels = shape.pixels();
    const VImage decoded = image.copy_memory();
    const std::span samples(static_cast<const Sample*>(decoded.data()), shape.values());
    std::vector<float> values(shape.values());
    for (std::size_t band = 0; band < bands; ++band) {
        for (std::size_t pixel = 0; pixel < pixels; ++pixel)
            values[(band * pixels) + pixel] = static_cast<float>(samples[(pixel * bands) + band]) / scale;
    }
    return {shape, std::move(values)};
}

Image toPlanar(const VImage& image, SampleDepth depth)
{
    if (depth == SampleDepth::Float)
        return toPlanar<float>(image.cast(VIPS_FORMAT_FLOAT), 1.0F);
    return depth == SampleDepth::Bits8 ? toPlanar<std::uint8_t>(image, fullScale(depth))
                                       : toPlanar<std::uint16_t>(image, fullScale(depth));
}

VImage asGreyOrRgb(const VImage& image)
{
    const std::set plain{VIPS_INTERPRETATION_B_W,    VIPS_INTERPRETATION_GREY16,   VIPS_INTERPRETATION_sRGB,
                         VIPS_INTERPRETATION_RGB,    VIPS_INTERPRETATION_RGB16,    VIPS_INTERPRETATION_scRGB,
                         VIPS_INTERPRETATION_MATRIX, VIPS_INTERPRETATION_MULTIBAND};
    if (image.coding() == VIPS_CODING_RAD)
        return image.rad2float();
    if (image.interpretation() == VIPS_INTERPRETATION_CMYK)
        return image.icc_transform("srgb", VImage::option()->set("embedded", true)->set("input_profile", "cmyk"));
    return plain.contains(image.interpretation()) ? image : image.colourspace(VIPS_INTERPRETATION_sRGB);
}

std::shared_ptr<const VImage> metadataOf(const VImage& image)
{
    VImage carrier = VImage::black(1, 1).copy(VImage::option()->set("xres", image.xres())->set("yres", image.yres()));
    copyMetadata(image, carrier);
    return std::make_shared<const VImage>(carrier);
}

/// Reads only the header: libvips decodes pixels when they are first used.
VImage openImage(const vips::VSource& source, const std::string& name)
{
    // The C call, because only it also tries the loaders that take no source, such as BMP's.
    VipsImage* opened = vips_image_new_from_source(source.get_source(), "", "fail_on", VIPS_FAIL_ON_ERROR, nullptr);
    if (opened == nullptr)
        throw Error("{} is not a picture that Priorscope can read, or is cut short ({}). Use a complete PNG, JPEG, "
                    "TIFF, WebP, BMP or .npy file.",
                    name, causeOf(vips::VError()));
    const VImage image(opened);
    requireWithinLimit({image.bands(), image.height(), image.width()}, name);
    if (const int pages = vips_image_get_n_pages(image.get_image()); pages > 1)
        throw Error("{} has {} pages or frames. Save each one as a file of its own first.", name, pages);
    return asGreyOrRgb(image);
}

Picture decode(const vips::VSource& source, const std::string& name, NonFinite nonFinite = NonFinite::Refused)
{
    const VImage image = openImage(source, name).autorot();
    const SampleDepth depth = depthOf(image);
    const Image all = toPlanar(image, depth);
    if (nonFinite == NonFinite::Refused)
        requireFinite(all, name);
    const int colours = all.channels() - (image.has_alpha() ? 1 : 0);
    return {all.channelRange(0, colours), image.has_alpha() ? all.channelRange(colours, 1) : Image(), depth,
            metadataOf(image)};
}

bool isArray(const Path& path)
{
    return extensionOf(path) == ".npy" || extensionOf(path) == ".pfm";
}

bool isRaw(const Path& path)
{
    return std::ranges::count(rawExtensions(), extensionOf(path)) > 0;
}

NpyArray readArray(const Path& path)
{
    return extensionOf(path) == ".npy" ? readNpy(path) : NpyArray{readPfm(path), SampleDepth::Float};
}

auto explained(const auto& read, const std::string& name)
{
    startVips();
    try {
        return read();
    } catch (const vips::VError& error) {
        throw Error("Cannot read {}: the file is damaged or cut short ({}). Use a complete copy.", name,
                    causeOf(error));
    }
}

} // namespace

void requireWithinLimit(const Shape& shape, const std::string& name)
{
    if (shape.pixels() > mostPixels)
        throw Error("{} is {}, over the limit of {} megapixels. Crop it first.", name, sizeText(shape),
                    mostPixels / 1'000'000);
}

Picture readPicture(const Path& path, NonFinite nonFinite)
{
    requireReadable(path);
    if (isRaw(path))
        return readRaw(path);
    if (isArray(path)) {
        const NpyArray array = readArray(path);
        if (nonFinite == NonFinite::Refused)
            requireFinite(array.image, path.string());
        return {array.image, {}, array.depth};
    }
    // Through a source, because libvips reads square brackets at the end of a file name as options.
    return explained([&] { return decode(vips::VSource::new_from_file(path.c_str()), path.string(), nonFinite); },
                     path.string());
}

Shape readPictureShape(const Path& path)
{
    requireReadable(path);
    if (isRaw(path))
        return readRawShape(path);
    if (isArray(path))
        return readArray(path).image.shape();
    const auto read = [&] {
        const VImage image = openImage(vips::VSource::new_from_file(path.c_str()), path.string());
        return Shape{image.bands() - (image.has_alpha() ? 1 : 0), image.height(), image.width()};
    };
    return explained(read, path.string());
}

Picture decodePicture(std::string_view bytes, const std::string& name)
{
    return explained([&] { return decode(vips::VSource::new_from_memory(bytes.data(), bytes.size()), name); }, name);
}

std::vector<std::string> readableExtensions()
{
    std::vector<std::string> extensions = writableExtensions();
    extensions.insert(extensions.end(), {".bmp", ".gif", ".heic", ".heif", ".avif", ".jxl", ".pbm", ".pnm"});
    std::ranges::copy(rawExtensions(), std::back_inserter(extensions));
    return extensions;
}

std::vector<Path> listPictures(const Path& folder)
{
    const std::vector<std::string> extensions = readableExtensions();
    std::error_code failure;
    std::vector<Path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
        const bool hidden = entry.path().filename().string().starts_with('.');
        if (!hidden && !entry.is_directory() && std::ranges::count(extensions, extensionOf(entry.path())) > 0)
            files.push_back(entry.path());
    }
    if (failure)
        throw Error("Cannot open the folder {}: {}.", folder.string(), failure.message());
    if (files.empty())
        throw Error("The folder {} holds no pictures. Choose the folder that the files are directly in.",
                    folder.string());
    std::ranges::sort(files);
    return files;
}

} // namespace priorscope

#include "engine/pictures/file_format.h"

#include "engine/base/error.h"
#include "engine/pictures/colour.h"
#include "engine/pictures/vips_support.h"
#include "engine/restore/units.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace priorscope {
namespace {

std::span<const FileFormat> fileFormats()
{
    using enum SampleDepth;
    using enum FileFormat::Encoder;
    constexpr const char* jpeg = "Q=97,subsample-mode=off";
    constexpr const char* heif = "Q=92,effort=2,subsample-mode=off";
    static constexpr auto formats = std::to_array<FileFormat>({
        {.extension = ".png",
         .options = "compression=1,filter=sub",
         .deepest = Bits16,
         .alpha = true,
         .metadata = true},
        {".tif", Tiff, "", Float, true, true, true, true},
        {".tiff", Tiff, "", Float, true, true, true, true},
        {.extension = ".jpg", .options = jpeg, .metadata = true, .inks = true},
        {.extension = ".jpeg", .options = jpeg, .metadata = true, .inks = true},
        {.extension = ".webp", .options = "lossless", .alpha = true, .metadata = true, .pages = true},
        {.extension = ".avif", .options = heif, .deepest = Bits16, .alpha = true, .metadata = true},
        {.extension = ".heic", .options = heif, .deepest = Bits16, .alpha = true, .metadata = true},
        {.extension = ".heif", .options = heif, .deepest = Bits16, .alpha = true, .metadata = true},
        {.extension = ".bmp", .alpha = true},
        {.extension = ".gif", .alpha = true, .pages = true},
        {.extension = ".pbm", .encoder = Netpbm, .channels = 1},
        {.extension = ".pgm", .encoder = Netpbm, .deepest = Bits16, .channels = 1},
        {.extension = ".ppm", .encoder = Netpbm, .deepest = Bits16, .channels = 3},
        {.extension = ".pnm", .encoder = Netpbm, .deepest = Bits16},
        {.extension = ".pfm", .encoder = Pfm, .deepest = Float},
        {.extension = ".npy", .encoder = Npy, .deepest = Float},
    });
    return formats;
}

void addLostMetadata(std::vector<std::string_view>& losses, const FileFormat& format, const Origin& origin)
{
    const auto has = [&](const char* name) { return origin.fields && origin.fields->get_typeof(name) != 0; };
    const bool tiff = format.encoder == FileFormat::Encoder::Tiff;
    if (!origin.inks.empty() && !format.inks)
        losses.emplace_back("CMYK inks");
    if (origin.profile && !format.metadata)
        losses.emplace_back("the colour profile");
    if (hasUnusualGamma(origin) && format.extension != ".png")
        losses.emplace_back("the PNG file's gamma");
    if (!format.metadata && (has(VIPS_META_EXIF_NAME) || has(VIPS_META_XMP_NAME) || !origin.tiffExif.empty()))
        losses.emplace_back("EXIF and XMP");
    if (origin.tiff && !origin.tiff->description().empty() && !tiff)
        losses.emplace_back("the TIFF file's description");
}

} // namespace

const FileFormat& FileFormat::of(const Path& path)
{
    const auto found = std::ranges::find(fileFormats(), extensionOf(path), &FileFormat::extension);
    if (found == fileFormats().end())
        throw UsageError("Cannot tell which format to write {} in. End its name with one of: {}.", path.string(),
                         fmt::join(writableExtensions(), " "));
    return *found;
}

ValueRange FileFormat::rangeFor(const Picture& picture) const
{
    if (picture.depth != SampleDepth::Float || deepest == SampleDepth::Float || picture.pixels.empty())
        return {};
    const ValueRange range = picture.range ? *picture.range : naturalRange({picture.pixels});
    constexpr double faintest = 0.01;
    return range.low < -0.5 || range.high > 1.5 || range.span() < faintest ? range : ValueRange();
}

std::vector<std::string> writableExtensions()
{
    std::vector<std::string> extensions;
    for (const FileFormat& format : fileFormats())
        extensions.emplace_back(format.extension);
    return extensions;
}

void requirePictureDestination(const Path& path)
{
    FileFormat::of(path);
    requireWritable(path);
}

void requirePictureDestination(const Path& path, const std::vector<Picture>& pages)
{
    requirePictureDestination(path);
    const FileFormat& format = FileFormat::of(path);
    const bool tiff = format.encoder == FileFormat::Encoder::Tiff;
    for (const Picture& page : pages) {
        if (page.hasIndependentChannels() && !tiff && format.encoder != FileFormat::Encoder::Npy)
            throw Error("A {} file cannot hold {} independent channels. End the name {} with .tif or .npy.",
                        format.extension, page.pixels.channels(), path.string());
        const bool likeFirst =
            page.pixels.shape() == pages.front().pixels.shape() && page.alpha.empty() == pages.front().alpha.empty();
        if (pages.size() > 1 && !tiff && !(format.pages && likeFirst))
            throw Error("A {} file cannot hold these {} pages. End the name {} with .tif, or choose one with --page.",
                        format.extension, pages.size(), path.string());
    }
}

std::string lossOnSaving(const Path& path, const Picture& picture)
{
    const FileFormat& format = FileFormat::of(path);
    const bool twelveBits = format.extension == ".avif" || format.extension.starts_with(".hei");
    std::vector<std::string_view> losses;
    if (picture.depth > (twelveBits ? SampleDepth::Bits8 : format.deepest))
        losses.emplace_back(picture.depth == SampleDepth::Float ? "floating-point values" : "16 bits");
    if (!picture.alpha.empty() && !format.alpha)
        losses.emplace_back("transparency");
    if (format.channels == 1 && picture.pixels.channels() > 1)
        losses.emplace_back("colour");
    if (format.extension == ".pbm" && (!picture.origin || picture.origin->lowBits != 1))
        losses.emplace_back("greys");
    if (format.extension == ".gif")
        losses.emplace_back("more than 256 colours");
    if (picture.origin)
        addLostMetadata(losses, format, *picture.origin);
    if (losses.empty())
        return {};

    std::string text = fmt::format("A {} file cannot hold {}", format.extension, fmt::join(losses, " or "));
    text += picture.origin && hasUnusualGamma(*picture.origin) ? "; a .png file can." : "; a .tif file can.";
    if (const ValueRange range = format.rangeFor(picture); range != ValueRange())
        text += fmt::format(" Black stands for {:.6g}, and white for {:.6g}.", range.low, range.high);
    return text;
}

} // namespace priorscope

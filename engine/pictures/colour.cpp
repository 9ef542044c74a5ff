#include "engine/pictures/colour.h"

#include "engine/base/checksum.h"
#include "engine/pictures/rendering.h"
#include "engine/pictures/vips_support.h"

#include <numeric>
#include <zlib.h>

namespace priorscope {
namespace {

using vips::VImage;

constexpr std::size_t pngHeaderBytes = 33; // the signature and IHDR

VImage taggedAs(const VImage& image, VipsInterpretation interpretation, const std::string& profile)
{
    VImage tagged = image.copy(VImage::option()->set("interpretation", interpretation));
    if (!profile.empty())
        setBlob(tagged, VIPS_META_ICC_NAME, profile);
    return tagged;
}

std::size_t bigEndianNumber(std::string_view bytes)
{
    bytes = bytes.substr(0, 4);
    return std::accumulate(bytes.begin(), bytes.end(), std::size_t{0},
                           [](std::size_t sum, unsigned char byte) { return (sum << 8U) | byte; });
}

std::string bigEndianBytes(std::size_t number)
{
    return {static_cast<char>(number >> 24U), static_cast<char>(number >> 16U), static_cast<char>(number >> 8U),
            static_cast<char>(number)};
}

/// Empty if it fails.
std::string throughZlib(int (*convert)(Bytef*, uLongf*, const Bytef*, uLong), std::string_view from, uLongf most)
{
    const std::vector<Bytef> input(from.begin(), from.end());
    std::vector<Bytef> output(most);
    output.resize(convert(output.data(), &most, input.data(), input.size()) == Z_OK ? most : 0);
    return {output.begin(), output.end()};
}

} // namespace

VImage inksToSrgb(const VImage& inks)
{
    const int depth = inks.format() == VIPS_FORMAT_UCHAR ? 8 : 16;
    return inks.icc_transform(
        "srgb", VImage::option()->set("embedded", true)->set("input_profile", "cmyk")->set("depth", depth));
}

Image inksFor(const Image& pixels, const Origin& origin)
{
    const bool deep = origin.format != VIPS_FORMAT_UCHAR;
    const VipsBandFormat format = deep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;
    const double white = deep ? 65'535 : 255;
    const std::string profile = origin.fields ? blobOf(*origin.fields, VIPS_META_ICC_NAME) : "";
    const auto printed = [&](const VImage& inks) {
        return inksToSrgb(taggedAs(inks.cast(format), VIPS_INTERPRETATION_CMYK, profile)).copy_memory();
    };
    const auto separated = [&](const VImage& colours) {
        VImage neutral = colours.icc_import(VImage::option()->set("input_profile", "srgb")).copy();
        neutral.remove(VIPS_META_ICC_NAME);
        vips::VOption* options = VImage::option()->set("depth", deep ? 16 : 8);
        return taggedAs(neutral, neutral.interpretation(), profile)
            .icc_export(profile.empty() ? options->set("output_profile", "cmyk") : options)
            .copy_memory();
    };

    const VImage wanted =
        taggedAs(interleaved({pixels}, format, white), deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB, {});
    const VImage old = interleaved({resized(origin.inks, pixels.height(), pixels.width())}, format, white);
    const VImage fresh = separated(wanted);
    const VImage adjusted = old + fresh - separated(printed(old));
    // After a large change, as in a hole, the old inks are no guide.
    const auto error = [&](const VImage& inks) { return (printed(inks) - wanted).abs().bandmean(); };
    return toPlanar((error(adjusted) > error(fresh) + (white / 64)).ifthenelse(fresh, adjusted.cast(format)), white);
}

void readPngHeader(std::string_view start, Origin& origin)
{
    constexpr std::size_t depthAt = 24;
    constexpr std::size_t chunkFrame = 12;
    if (!start.starts_with("\x89PNG") || start.size() < pngHeaderBytes)
        return;
    if (const bool grey = start[depthAt + 1] == 0; grey && start[depthAt] < 8)
        origin.lowBits = static_cast<unsigned char>(start[depthAt]);
    for (start.remove_prefix(pngHeaderBytes); start.size() >= chunkFrame && start.substr(4, 4) != "IDAT";) {
        const std::string_view chunk = start.substr(0, chunkFrame + bigEndianNumber(start));
        if (const std::string_view type = chunk.substr(4, 4);
            type == "gAMA" || type == "cHRM" || type == "sRGB" || type == "cICP")
            origin.pngColour += chunk;
        if (const std::size_t nameEnd = chunk.find('\0', 8);
            chunk.substr(4, 4) == "iCCP" && nameEnd < chunk.size() - 2) {
            constexpr std::size_t longestProfile = 1 << 23;
            if (const std::string profile = throughZlib(uncompress, chunk.substr(nameEnd + 2), longestProfile);
                !profile.empty())
                origin.profile = std::make_shared<const std::string>(profile);
        }
        start.remove_prefix(chunk.size());
    }
}

bool hasUnusualGamma(const Origin& origin)
{
    const std::size_t chunk = origin.pngColour.find("gAMA");
    return !origin.profile && chunk != std::string::npos
           && bigEndianNumber(std::string_view(origin.pngColour).substr(chunk + 4)) / 1000 != 45;
}

std::string withPngColour(std::string png, const Origin& origin, const std::string& profile)
{
    png.insert(pngHeaderBytes, origin.pngColour);
    if (!profile.empty()) {
        const std::string chunk =
            std::string("iCCPICC\0\0", 9) + throughZlib(compress, profile, compressBound(profile.size()));
        png.insert(pngHeaderBytes, bigEndianBytes(chunk.size() - 4) + chunk + bigEndianBytes(checksumOf(chunk)));
    }
    return png;
}

Bitmap inSrgb(const Bitmap& bitmap, const std::string& profile)
{
    startVips();
    const VImage stored(vips_image_new_from_memory(bitmap.bytes.data(), bitmap.bytes.size(), bitmap.width,
                                                   bitmap.height, bitmap.channels, VIPS_FORMAT_UCHAR));
    try {
        const VImage shown =
            taggedAs(stored, bitmap.channels == 1 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB, profile)
                .icc_transform("srgb", VImage::option()->set("embedded", true))
                .copy_memory();
        const std::span bytes(static_cast<const std::uint8_t*>(shown.data()),
                              VIPS_IMAGE_SIZEOF_IMAGE(shown.get_image()));
        return {bitmap.width, bitmap.height, shown.bands(), {bytes.begin(), bytes.end()}};
    } catch (const vips::VError& error) {
        causeOf(error);
        return bitmap; // as other viewers show a picture whose profile is broken
    }
}

} // namespace priorscope

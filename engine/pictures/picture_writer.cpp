#include "engine/base/error.h"
#include "engine/formats/netpbm.h"
#include "engine/formats/pfm.h"
#include "engine/pictures/colour.h"
#include "engine/pictures/file_format.h"
#include "engine/pictures/stack_description.h"
#include "engine/pictures/tiff_file.h"
#include "engine/pictures/vips_support.h"
#include "engine/restore/units.h"

#include <tiff.h>

#include <algorithm>
#include <cmath>
#include <fstream>

namespace priorscope {
namespace {

using vips::VImage;

/// One picture on its way into one format.
class Encoding {
public:
    Encoding(const Picture& picture, const FileFormat& format)
        : m_picture(picture), m_format(format),
          m_origin(picture.origin ? *picture.origin : Origin{picture.pixels.shape()}),
          m_depth(std::min(picture.depth, format.deepest)),
          m_pixels(withChannels(rescaled(picture.pixels, format.rangeFor(picture), {}),
                                format.channels == 0 ? picture.pixels.channels() : format.channels)),
          m_inks(format.inks && !m_origin.inks.empty() && m_pixels.channels() == 3 && m_depth != SampleDepth::Float)
    {
    }

    /// With its metadata.
    [[nodiscard]] VImage samples() const
    {
        const Image alpha = m_format.alpha ? m_picture.alpha : Image();
        VImage image =
            interleaved({m_inks ? inksFor(m_pixels, m_origin) : m_pixels, alpha}, bandFormat(), fullScale(m_depth));
        const VImage& fields = m_origin.fields ? *m_origin.fields : image;
        image = image.copy(VImage::option()
                               ->set("interpretation", interpretation())
                               ->set("xres", fields.xres() * enlargement())
                               ->set("yres", fields.yres() * enlargement()));
        if (!m_origin.fields)
            return image;

        copyMetadata(*m_origin.fields, image);
        if (!m_inks && (!m_picture.profile() || m_pixels.channels() != m_picture.pixels.channels()))
            image.remove(VIPS_META_ICC_NAME);
        // The pixels are upright, whatever the copied blocks say.
        image.set(VIPS_META_ORIENTATION, 1);
        std::string xmp = blobOf(image, VIPS_META_XMP_NAME);
        constexpr std::string_view orientation = "tiff:Orientation";
        if (const std::size_t name = xmp.find(orientation); name != std::string::npos) {
            if (const std::size_t digit = xmp.find_first_of("12345678", name); digit < name + orientation.size() + 3)
                setBlob(image, VIPS_META_XMP_NAME, xmp.replace(digit, 1, "1"));
        }
        return image;
    }

    [[nodiscard]] TiffPage tiffPage() const
    {
        constexpr double millimetresPerInch = 25.4;
        TiffPage page{samples().copy_memory(), m_origin.tiff.value_or(TiffTags())};
        TiffTags& tags = page.tags;
        tags.inks = m_inks;
        tags.alpha = !m_picture.alpha.empty();
        tags.grey = m_pixels.channels() < 3 || (m_picture.hasIndependentChannels() && (tags.grey || !m_origin.tiff));
        for (float& pixelsPerUnit : tags.resolution)
            pixelsPerUnit *= static_cast<float>(enlargement());
        if (!m_origin.tiff && m_origin.fields) {
            tags.resolutionUnit = RESUNIT_INCH;
            tags.resolution = {static_cast<float>(page.samples.xres() * millimetresPerInch),
                               static_cast<float>(page.samples.yres() * millimetresPerInch)};
        }
        if (tags.texts.contains(TIFFTAG_IMAGEDESCRIPTION))
            tags.texts[TIFFTAG_IMAGEDESCRIPTION] = enlargedDescription(tags.description(), enlargement());
        return page;
    }

    [[nodiscard]] std::string netpbm() const
    {
        const bool bitmap = m_format.extension == ".pbm" || (m_format.extension == ".pnm" && m_origin.lowBits == 1);
        const int white = m_origin.white > 1 ? m_origin.white : static_cast<int>(fullScale(m_depth));
        return encodeNetpbm({m_pixels, bitmap ? 1 : white});
    }

    /// A file of few greys stays one, unless the restoration needs more.
    [[nodiscard]] bool keepsLowBits() const
    {
        const auto steps = static_cast<float>((1U << static_cast<unsigned>(m_origin.lowBits)) - 1);
        const auto isStep = [&](float value) {
            return std::abs(std::remainder(std::clamp(value, 0.0F, 1.0F), 1 / steps)) < 0.5 / greyLevels;
        };
        return m_origin.lowBits > 0 && m_pixels.channels() == 1 && m_picture.alpha.empty()
               && std::ranges::all_of(m_pixels.values(), isStep);
    }

    /// The block that libvips does not carry: from a TIFF file, or into one.
    [[nodiscard]] std::string exifToAdd() const
    {
        const bool tiff = m_format.encoder == FileFormat::Encoder::Tiff;
        if (tiff && m_origin.tiffExif.empty() && m_origin.fields)
            return blobOf(*m_origin.fields, VIPS_META_EXIF_NAME);
        return tiff || m_format.inks || m_format.extension == ".png" || m_format.extension == ".webp"
                   ? m_origin.tiffExif
                   : "";
    }

    [[nodiscard]] const Origin& origin() const { return m_origin; }

private:
    [[nodiscard]] int enlargement() const { return std::max(m_pixels.width() / std::max(m_origin.shape.width, 1), 1); }

    [[nodiscard]] VipsBandFormat bandFormat() const
    {
        if (m_depth != SampleDepth::Float)
            return m_depth == SampleDepth::Bits8 ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT;
        const bool scaled = m_origin.format == VIPS_FORMAT_UCHAR || m_origin.format == VIPS_FORMAT_USHORT;
        return m_origin.tiff && !scaled ? m_origin.format : VIPS_FORMAT_FLOAT;
    }

    [[nodiscard]] VipsInterpretation interpretation() const
    {
        if (m_inks)
            return VIPS_INTERPRETATION_CMYK;
        if (m_pixels.channels() == 1)
            return m_depth == SampleDepth::Bits16 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
        return m_depth == SampleDepth::Bits16 ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
    }

    const Picture& m_picture;
    const FileFormat& m_format;
    Origin m_origin;
    SampleDepth m_depth;
    Image m_pixels;
    bool m_inks;
};

std::string encodeWithVips(const std::vector<Picture>& pages, const FileFormat& format)
{
    std::vector<VImage> frames;
    frames.reserve(pages.size());
    for (const Picture& page : pages)
        frames.push_back(Encoding(page, format).samples());
    VImage image = frames.front();
    if (frames.size() > 1) {
        image = VImage::arrayjoin(frames, VImage::option()->set("across", 1)).copy();
        image.set(VIPS_META_PAGE_HEIGHT, frames.front().height());
    }

    const Encoding first(pages.front(), format);
    const bool png = format.extension == ".png";
    const std::string profile = blobOf(image, VIPS_META_ICC_NAME);
    if (png)
        image.remove(VIPS_META_ICC_NAME);
    const std::string depth = png && first.keepsLowBits() ? fmt::format(",bitdepth={}", first.origin().lowBits) : "";
    std::string bytes = encoded(image, fmt::format("{}[{}{}]", format.extension, format.options, depth));
    return png ? withPngColour(std::move(bytes), first.origin(), profile) : bytes;
}

StagedFile stageInFormat(const Path& path, const std::vector<Picture>& pages, const FileFormat& format)
{
    using enum FileFormat::Encoder;
    const Picture& first = pages.front();
    if (format.encoder == Npy)
        return {path, encodeNpy(first.pixels,
                                first.origin && !first.origin->arrayType.empty() ? first.origin->arrayType : "f4")};
    if (format.encoder == Pfm)
        return {path, encodePfm(first.pixels)};
    if (format.encoder == Netpbm)
        return {path, Encoding(first, format).netpbm()};

    return {path, [&](const Path& stage) {
                if (format.encoder == Tiff) {
                    std::vector<TiffPage> tiffPages(pages.size());
                    std::ranges::transform(pages, tiffPages.begin(),
                                           [&](const Picture& page) { return Encoding(page, format).tiffPage(); });
                    writeTiff(stage, tiffPages);
                } else if (std::ofstream file(stage, std::ios::binary);
                           !(file << encodeWithVips(pages, format) << std::flush)) {
                    throw vips::VError(std::generic_category().message(errno));
                }
                if (const std::string exif = Encoding(first, format).exifToAdd(); !exif.empty() && pages.size() == 1)
                    addExif(stage, exif);
            }};
}

} // namespace

StagedFile stagePages(const Path& path, const std::vector<Picture>& pages)
{
    requirePictureDestination(path, pages);
    startVips();
    try {
        return stageInFormat(path, pages, FileFormat::of(path));
    } catch (const vips::VError& error) {
        throw Error("Cannot write {}: {}. Check the free space, or try .png or .tif.", path.string(), causeOf(error));
    }
}

StagedFile stagePicture(const Path& path, const Picture& picture)
{
    return stagePages(path, {picture});
}

void writePicture(const Path& path, const Picture& picture)
{
    stagePicture(path, picture).commit();
}

} // namespace priorscope

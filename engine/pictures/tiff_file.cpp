#include "engine/pictures/tiff_file.h"

#include "engine/base/limits.h"
#include "engine/pictures/vips_support.h"

#include <exiv2/exiv2.hpp>
#include <tiffio.h>

#include <mutex>

namespace priorscope {
namespace {

using TiffHandle = std::unique_ptr<TIFF, void (*)(TIFF*)>;

constexpr std::uint32_t imageJCountsTag = 50'838;
constexpr std::uint32_t imageJDataTag = 50'839;

TiffHandle openTiff(const Path& path, const char* mode)
{
    // libtiff would print both kinds of message on standard error.
    static std::once_flag once;
    std::call_once(once, [] {
        TIFFSetWarningHandler(nullptr);
        TIFFSetErrorHandler(
            [](const char* /*part*/, const char* text, va_list values) { vips_verror("tiff", text, values); });
    });
    return {TIFFOpen(path.c_str(), mode), TIFFClose};
}

template <class Value> Value tiffField(TIFF* file, std::uint32_t tag)
{
    Value value{};
    TIFFGetFieldDefaulted(file, tag, &value);
    return value;
}

template <class Count, class Value> std::span<const Value> tiffArray(TIFF* file, std::uint32_t tag)
{
    Count count = 0;
    Value* values = nullptr;
    const TIFFField* known = TIFFFindField(file, tag, TIFF_ANY);
    if (known == nullptr || TIFFFieldSetGetSize(known) != sizeof(Value)
        || TIFFGetField(file, tag, &count, &values) == 0)
        return {};
    return {values, count};
}

TiffTags tagsOfPage(TIFF* file)
{
    const auto side = [&](std::uint32_t tag) {
        return static_cast<int>(std::min(tiffField<std::uint32_t>(file, tag), 1U << 30U));
    };
    const auto photometric = tiffField<std::uint16_t>(file, TIFFTAG_PHOTOMETRIC);
    TiffTags tags{
        {tiffField<std::uint16_t>(file, TIFFTAG_SAMPLESPERPIXEL), side(TIFFTAG_IMAGELENGTH), side(TIFFTAG_IMAGEWIDTH)},
        tiffField<std::uint16_t>(file, TIFFTAG_BITSPERSAMPLE),
        photometric <= PHOTOMETRIC_MINISBLACK,
        photometric == PHOTOMETRIC_SEPARATED};
    const auto extras = tiffArray<std::uint16_t, std::uint16_t>(file, TIFFTAG_EXTRASAMPLES);
    tags.alpha = extras.size() == 1 && extras.front() != EXTRASAMPLE_UNSPECIFIED;
    std::uint16_t unused = 0;
    tags.bare = TIFFGetField(file, TIFFTAG_PHOTOMETRIC, &unused) == 0;
    tags.bigEndian = TIFFIsBigEndian(file) != 0;
    tags.subfileType = tiffField<std::uint32_t>(file, TIFFTAG_SUBFILETYPE);
    tags.resolutionUnit = tiffField<std::uint16_t>(file, TIFFTAG_RESOLUTIONUNIT);
    tags.resolution = {tiffField<float>(file, TIFFTAG_XRESOLUTION), tiffField<float>(file, TIFFTAG_YRESOLUTION)};
    for (const std::uint32_t tag :
         {TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_DOCUMENTNAME, TIFFTAG_MAKE, TIFFTAG_MODEL, TIFFTAG_PAGENAME,
          TIFFTAG_SOFTWARE, TIFFTAG_DATETIME, TIFFTAG_ARTIST, TIFFTAG_COPYRIGHT}) {
        if (const char* text = tiffField<char*>(file, tag))
            tags.texts[tag] = text;
    }
    for (const auto& [tag, count] : {std::pair{TIFFTAG_WHITEPOINT, 2}, {TIFFTAG_PRIMARYCHROMATICITIES, 6}}) {
        if (const float* values = nullptr; TIFFGetField(file, tag, &values) != 0)
            tags.chromaticities[tag].assign(values, values + count);
    }
    const auto counts = tiffArray<std::uint32_t, std::uint32_t>(file, imageJCountsTag);
    const auto data = tiffArray<std::uint32_t, char>(file, imageJDataTag);
    tags.imageJCounts.assign(counts.begin(), counts.end());
    tags.imageJData.assign(data.begin(), data.end());
    return tags;
}

void describeSamples(TIFF* file, const TiffPage& page)
{
    const auto& [samples, tags] = page;
    const VipsBandFormat format = samples.format();
    const int whole = vips_band_format_isuint(format) != 0 ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_INT;
    const auto [photometric, colours] =
        tags.inks ? std::pair{PHOTOMETRIC_SEPARATED, 4}
                  : std::pair{tags.grey ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB, tags.grey ? 1 : 3};
    TIFFSetField(file, TIFFTAG_IMAGEWIDTH, samples.width());
    TIFFSetField(file, TIFFTAG_IMAGELENGTH, samples.height());
    TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, samples.bands());
    TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * vips_format_sizeof(format)));
    TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, vips_band_format_isfloat(format) != 0 ? SAMPLEFORMAT_IEEEFP : whole);
    TIFFSetField(file, TIFFTAG_PHOTOMETRIC, photometric);
    TIFFSetField(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    // ImageJ takes an uncompressed stack to be one block of pixels, which libtiff does not write.
    TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(file, TIFFTAG_ZIPQUALITY, 2);
    TIFFSetField(file, TIFFTAG_PREDICTOR, vips_format_sizeof(format) <= 2 ? PREDICTOR_HORIZONTAL : PREDICTOR_NONE);
    if (const int count = samples.bands() - colours; count > 0) {
        const std::vector<std::uint16_t> extras(static_cast<std::size_t>(count),
                                                tags.alpha ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED);
        TIFFSetField(file, TIFFTAG_EXTRASAMPLES, count, extras.data());
    }
}

void describePage(TIFF* file, const TiffPage& page)
{
    const TiffTags& tags = page.tags;
    if (tags.subfileType != 0)
        TIFFSetField(file, TIFFTAG_SUBFILETYPE, tags.subfileType);
    if (tags.resolution[0] > 0 && tags.resolution[1] > 0) {
        TIFFSetField(file, TIFFTAG_RESOLUTIONUNIT, tags.resolutionUnit);
        TIFFSetField(file, TIFFTAG_XRESOLUTION, tags.resolution[0]);
        TIFFSetField(file, TIFFTAG_YRESOLUTION, tags.resolution[1]);
    }
    for (const auto& [tag, text] : tags.texts)
        TIFFSetField(file, tag, text.c_str());
    for (const auto& [tag, values] : tags.chromaticities)
        TIFFSetField(file, tag, values.data());
    for (const auto& [tag, name] :
         {std::pair{TIFFTAG_ICCPROFILE, VIPS_META_ICC_NAME}, {TIFFTAG_XMLPACKET, VIPS_META_XMP_NAME}}) {
        if (const std::string bytes = blobOf(page.samples, name); !bytes.empty())
            TIFFSetField(file, tag, static_cast<std::uint32_t>(bytes.size()), bytes.data());
    }
    if (const std::string iptc = blobOf(page.samples, VIPS_META_IPTC_NAME);
        iptc.starts_with('\x1C')) // a JPEG's is wrapped
        TIFFSetField(file, TIFFTAG_RICHTIFFIPTC, static_cast<std::uint32_t>(iptc.size()), iptc.data());
    if (!tags.imageJCounts.empty() && !tags.imageJData.empty()) {
        static std::string name = "ImageJ";
        const std::array<TIFFFieldInfo, 2> fields{
            {{imageJCountsTag, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_LONG, FIELD_CUSTOM, 1, 1, name.data()},
             {imageJDataTag, TIFF_VARIABLE2, TIFF_VARIABLE2, TIFF_BYTE, FIELD_CUSTOM, 1, 1, name.data()}}};
        TIFFMergeFieldInfo(file, fields.data(), fields.size());
        TIFFSetField(file, imageJCountsTag, static_cast<std::uint32_t>(tags.imageJCounts.size()),
                     tags.imageJCounts.data());
        TIFFSetField(file, imageJDataTag, static_cast<std::uint32_t>(tags.imageJData.size()), tags.imageJData.data());
    }
}

bool writeStrips(TIFF* file, const vips::VImage& samples)
{
    constexpr std::size_t stripBytes = 1 << 18;
    const std::size_t rowBytes = VIPS_IMAGE_SIZEOF_LINE(samples.get_image());
    const std::size_t rows = std::max<std::size_t>(stripBytes / rowBytes, 1);
    TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, static_cast<std::uint32_t>(rows));
    std::string_view rest(static_cast<const char*>(samples.data()), VIPS_IMAGE_SIZEOF_IMAGE(samples.get_image()));
    for (std::uint32_t index = 0; !rest.empty(); ++index) {
        std::string strip(rest.substr(0, rows * rowBytes)); // libtiff writes to it
        rest.remove_prefix(strip.size());
        if (TIFFWriteEncodedStrip(file, index, strip.data(), std::ssize(strip)) < 0)
            return false;
    }
    return true;
}

/// Exiv2's XMP toolkit is for one thread at a time.
auto withExiv2(const Path& path, const auto& use)
{
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    Exiv2::LogMsg::setLevel(Exiv2::LogMsg::mute);
    const auto file = Exiv2::ImageFactory::open(std::filesystem::absolute(path).string(), false);
    file->readMetadata();
    return use(*file);
}

/// Not those that describe how the pixels are stored.
bool describesTheShot(const Exiv2::Exifdatum& entry)
{
    const std::string group = entry.groupName();
    if (group == "Image")
        return entry.typeId() == Exiv2::asciiString;
    return (group == "Photo" && !entry.tagName().starts_with("Pixel")) || group == "GPSInfo" || group == "Iop";
}

} // namespace

std::string TiffTags::description() const
{
    const auto found = texts.find(TIFFTAG_IMAGEDESCRIPTION);
    return found == texts.end() ? "" : found->second;
}

std::vector<TiffTags> readTiffTags(const Path& path)
{
    if (const std::string start = readFileStart(path, 2); start != "II" && start != "MM")
        return {};
    const TiffHandle file = openTiff(path, "rm");
    if (!file)
        throw vips::VError();
    std::vector pages{tagsOfPage(file.get())};
    while (TIFFLastDirectory(file.get()) == 0 && std::ssize(pages) <= mostPages) {
        if (TIFFReadDirectory(file.get()) == 0)
            throw vips::VError("a page is missing");
        pages.push_back(tagsOfPage(file.get()));
    }
    return pages;
}

vips::VImage readBareTiff(const Path& path, int page)
{
    static const std::map<std::pair<int, int>, VipsBandFormat> formats{
        {{SAMPLEFORMAT_UINT, 8}, VIPS_FORMAT_UCHAR},    {{SAMPLEFORMAT_UINT, 16}, VIPS_FORMAT_USHORT},
        {{SAMPLEFORMAT_UINT, 32}, VIPS_FORMAT_UINT},    {{SAMPLEFORMAT_INT, 16}, VIPS_FORMAT_SHORT},
        {{SAMPLEFORMAT_INT, 32}, VIPS_FORMAT_INT},      {{SAMPLEFORMAT_IEEEFP, 32}, VIPS_FORMAT_FLOAT},
        {{SAMPLEFORMAT_IEEEFP, 64}, VIPS_FORMAT_DOUBLE}};
    const TiffHandle file = openTiff(path, "rm");
    if (!file || TIFFSetDirectory(file.get(), static_cast<tdir_t>(page)) == 0)
        throw vips::VError();
    const TiffTags tags = tagsOfPage(file.get());
    requireWithinLimit(tags.shape, path.string());
    const auto format = formats.find({tiffField<std::uint16_t>(file.get(), TIFFTAG_SAMPLEFORMAT), tags.bits});
    if (format == formats.end() || tags.shape.channels != 1)
        throw vips::VError("it does not say what its samples mean");

    const auto rowBytes = static_cast<std::size_t>(TIFFScanlineSize(file.get()));
    std::vector<std::byte> bytes(rowBytes * tags.shape.height);
    for (std::uint32_t row = 0; std::cmp_less(row, tags.shape.height); ++row) {
        if (TIFFReadScanline(file.get(), &bytes[row * rowBytes], row, 0) < 0)
            throw vips::VError();
    }
    return {vips_image_new_from_memory_copy(bytes.data(), bytes.size(), tags.shape.width, tags.shape.height, 1,
                                            format->second)};
}

void writeTiff(const Path& path, const std::vector<TiffPage>& pages)
{
    constexpr double classicLimit = 3.9e9;
    double bytes = 0;
    for (const TiffPage& page : pages)
        bytes += static_cast<double>(VIPS_IMAGE_SIZEOF_IMAGE(page.samples.get_image()));
    // ImageJ's own tags are in their file's byte order.
    const std::string mode =
        std::string(pages.front().tags.bigEndian ? "wb" : "wl") + (bytes > classicLimit ? "8" : "");
    const TiffHandle file = openTiff(path, mode.c_str());
    for (const TiffPage& page : pages) {
        if (file) {
            describeSamples(file.get(), page);
            describePage(file.get(), page);
        }
        if (!file || !writeStrips(file.get(), page.samples) || TIFFWriteDirectory(file.get()) == 0)
            throw vips::VError(std::generic_category().message(errno));
    }
}

std::string readTiffExif(const Path& path)
{
    try {
        return withExiv2(path, [](Exiv2::Image& file) {
            Exiv2::ExifData kept;
            for (const Exiv2::Exifdatum& entry : file.exifData()) {
                if (describesTheShot(entry) && entry.tag() != TIFFTAG_IMAGEDESCRIPTION)
                    kept.add(entry);
            }
            Exiv2::Blob block;
            if (!kept.empty())
                Exiv2::ExifParser::encode(block, Exiv2::littleEndian, kept);
            return std::string(block.begin(), block.end());
        });
    } catch (const std::exception&) {
        return {}; // BigTIFF, which cameras do not write
    }
}

void addExif(const Path& path, std::string_view block)
{
    const Exiv2::Blob bytes(block.begin() + (block.starts_with("Exif") && block.size() > 6 ? 6 : 0), block.end());
    Exiv2::ExifData added;
    try {
        Exiv2::ExifParser::decode(added, bytes.data(), static_cast<std::uint32_t>(bytes.size()));
    } catch (const std::exception&) {
        return; // a broken block is no reason to lose the picture
    }
    try {
        withExiv2(path, [&](Exiv2::Image& file) {
            for (const Exiv2::Exifdatum& entry : added) {
                if (describesTheShot(entry))
                    file.exifData()[entry.key()] = entry.value();
            }
            file.writeXmpFromPacket(true);
            file.writeMetadata();
        });
    } catch (const std::exception& error) {
        throw vips::VError(error.what());
    }
}

} // namespace priorscope

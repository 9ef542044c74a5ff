#include "engine/base/error.h"
#include "engine/base/limits.h"
#include "engine/formats/netpbm.h"
#include "engine/formats/pfm.h"
#include "engine/pictures/colour.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/raw_file.h"
#include "engine/pictures/stack_description.h"
#include "engine/pictures/tiff_file.h"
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

VImage asGreyOrRgb(const VImage& image)
{
    const std::set plain{VIPS_INTERPRETATION_B_W,    VIPS_INTERPRETATION_GREY16,   VIPS_INTERPRETATION_sRGB,
                         VIPS_INTERPRETATION_RGB,    VIPS_INTERPRETATION_RGB16,    VIPS_INTERPRETATION_scRGB,
                         VIPS_INTERPRETATION_MATRIX, VIPS_INTERPRETATION_MULTIBAND};
    if (image.coding() == VIPS_CODING_RAD)
        return image.rad2float();
    if (image.interpretation() == VIPS_INTERPRETATION_CMYK)
        return inksToSrgb(image);
    return plain.contains(image.interpretation()) ? image : image.colourspace(VIPS_INTERPRETATION_sRGB);
}

Shape shapeOf(const VImage& image)
{
    return {image.bands(), image.height(), image.width()};
}

/// A file that libvips reads.
class VipsFile {
public:
    /// `path` is empty for bytes in memory.
    VipsFile(vips::VSource source, std::string name, const Path& path)
        : m_source(std::move(source)), m_name(std::move(name)), m_path(path),
          m_tags(path.empty() ? std::vector<TiffTags>() : readTiffTags(path)), m_first(openPage(0))
    {
        requireWithinLimit(shapeOf(m_first), m_name);

        m_count = std::max(vips_image_get_n_pages(m_first.get_image()), static_cast<int>(m_tags.size()));
        if (m_count > mostPages)
            throw Error("{} is over the limit of {} pages. Split it first.", m_name, mostPages);
        if (const int told = m_tags.empty() ? 0 : StackOrder::of(m_tags.front().description()).pages; told > m_count)
            throw Error("{} should have {} pages, but {} can be found. Use a complete copy, or export it as OME-TIFF.",
                        m_name, told, m_count);
    }

    void requireOnePage() const
    {
        if (m_count > 1)
            throw Error(
                "{} has {} pages or frames, and one picture is needed here. Save that page as a file of its own.",
                m_name, m_count);
    }

    [[nodiscard]] Shape shape() const
    {
        Shape shape = shapeOf(asGreyOrRgb(m_first));
        shape.channels -= hasAlpha(m_first, 0) ? 1 : 0;
        return shape;
    }

    [[nodiscard]] std::vector<Picture> read() const
    {
        std::vector<Picture> pictures;
        for (const VImage& page : openPages())
            pictures.push_back(decode(page.autorot(), pictures.size()));
        return pictures;
    }

private:
    /// Reads only the header: libvips decodes pixels when they are first used.
    [[nodiscard]] VImage open(const std::string& options) const
    {
        // The C call, because only it also tries the loaders that take no source, such as BMP's.
        VipsImage* opened = vips_image_new_from_source(m_source.get_source(), options.c_str(), "fail_on",
                                                       VIPS_FAIL_ON_ERROR, "memory", TRUE, nullptr);
        if (opened == nullptr)
            throw Error("{} is not a picture that Priorscope can read, or is cut short ({}). Use a complete PNG, JPEG, "
                        "TIFF, WebP, BMP or .npy file.",
                        m_name, causeOf(vips::VError()));
        return {opened};
    }

    [[nodiscard]] VImage openPage(int index) const
    {
        if (std::cmp_less(index, m_tags.size()) && m_tags[static_cast<std::size_t>(index)].bare)
            return readBareTiff(m_path, index);
        return open(index == 0 ? "" : fmt::format("page={}", index));
    }

    [[nodiscard]] std::vector<VImage> openPages() const
    {
        if (m_count == 1)
            return {m_first};
        // Opening a page takes a walk over all of them, so equal pages are opened together.
        const auto differ = [](const TiffTags& a, const TiffTags& b) {
            return a.bare || std::tie(a.shape, a.bits, a.grey) != std::tie(b.shape, b.bits, b.grey);
        };
        const bool equal = m_tags.empty() ? m_first.get_typeof("delay") != 0
                                          : std::ranges::adjacent_find(m_tags, differ) == m_tags.end();
        const VImage all = equal ? open("n=-1") : m_first;
        const int height = m_first.height();

        std::vector<VImage> pages;
        for (double values = 0; std::ssize(pages) < m_count;
             values += static_cast<double>(shapeOf(pages.back()).values())) {
            const auto index = static_cast<int>(pages.size());
            pages.push_back(equal ? all.crop(0, index * height, all.width(), height) : openPage(index));
            requireWithinLimit(shapeOf(pages.back()), m_name, values);
        }
        return pages;
    }

    [[nodiscard]] bool hasAlpha(const VImage& image, std::size_t page) const
    {
        return page < m_tags.size() ? m_tags[page].alpha : image.has_alpha();
    }

    [[nodiscard]] Origin originOf(const VImage& stored, std::size_t page) const
    {
        VImage fields =
            VImage::black(1, 1).copy(VImage::option()->set("xres", stored.xres())->set("yres", stored.yres()));
        copyMetadata(stored, fields);
        Origin origin{.shape = {}, .fields = fields, .format = stored.format()};
        if (stored.interpretation() == VIPS_INTERPRETATION_CMYK)
            origin.inks = toPlanar(stored, fullScale(depthOf(stored))).channelRange(0, 4);
        else if (const std::string profile = blobOf(stored, VIPS_META_ICC_NAME); !profile.empty())
            origin.profile = std::make_shared<const std::string>(profile);

        if (page < m_tags.size()) {
            origin.tiff = m_tags[page];
            origin.independent = m_tags[page].grey;
            origin.tiffExif = m_count == 1 ? readTiffExif(m_path) : "";
        } else if (!m_path.empty() && m_count == 1) {
            constexpr std::size_t longestPngHeader = 1 << 22;
            readPngHeader(readFileStart(m_path, longestPngHeader), origin);
            if (origin.profile)
                setBlob(fields, VIPS_META_ICC_NAME, *origin.profile);
        }
        return origin;
    }

    [[nodiscard]] Picture decode(const VImage& stored, std::size_t page) const
    {
        Origin origin = originOf(stored, page);
        const VImage image = asGreyOrRgb(stored);
        const SampleDepth depth = depthOf(image);
        const Image all = toPlanar(image, fullScale(depth));
        const int colours = all.channels() - (hasAlpha(image, page) ? 1 : 0);
        origin.shape = {colours, all.height(), all.width()};
        return {all.channelRange(0, colours), colours < all.channels() ? all.channelRange(colours, 1) : Image(), depth,
                std::make_shared<const Origin>(std::move(origin))};
    }

    vips::VSource m_source;
    std::string m_name;
    Path m_path;
    std::vector<TiffTags> m_tags;
    VImage m_first;
    int m_count = 1;
};

bool hasOwnReader(const Path& path)
{
    return std::set<std::string>{".npy", ".pfm", ".pbm", ".pgm", ".ppm", ".pnm"}.contains(extensionOf(path));
}

bool isRaw(const Path& path)
{
    return std::ranges::contains(rawExtensions(), extensionOf(path));
}

Picture readWithOwnReader(const Path& path)
{
    if (extensionOf(path) == ".pfm")
        return {readPfm(path), {}, SampleDepth::Float};
    if (extensionOf(path) != ".npy") {
        const auto [image, white] = readNetpbm(path);
        return {image,
                {},
                white > 255 ? SampleDepth::Bits16 : SampleDepth::Bits8,
                std::make_shared<const Origin>(
                    Origin{.shape = image.shape(), .lowBits = white == 1 ? 1 : 0, .white = white})};
    }
    const auto [image, depth, type] = readNpy(path);
    return {image, {}, depth, std::make_shared<const Origin>(Origin{.shape = image.shape(), .arrayType = type})};
}

auto explained(const auto& read, const std::string& name)
{
    startVips();
    try {
        return read();
    } catch (const vips::VError& error) {
        const std::string cause = causeOf(error);
        if (cause.contains("out of memory"))
            throw std::bad_alloc();
        throw Error("Cannot read {}: the file is damaged or cut short ({}). Use a complete copy.", name, cause);
    }
}

/// Through a source, because libvips reads square brackets at the end of a file name as options.
auto withVipsFile(const Path& path, const auto& use)
{
    return explained([&] { return use(VipsFile(vips::VSource::new_from_file(path.c_str()), path.string(), path)); },
                     path.string());
}

std::vector<Picture> readFileOfPages(const Path& path, NonFinite nonFinite, bool onlyOne)
{
    requireReadable(path);
    if (isRaw(path))
        return {readRaw(path)};
    std::vector<Picture> pages =
        hasOwnReader(path) ? std::vector{readWithOwnReader(path)} : withVipsFile(path, [&](const VipsFile& file) {
            if (onlyOne)
                file.requireOnePage();
            return file.read();
        });
    for (int number = 0; const Picture& page : pages) {
        const std::string name =
            pages.size() > 1 ? fmt::format("Page {} of {}", ++number, path.string()) : path.string();
        if (nonFinite == NonFinite::Refused && page.depth == SampleDepth::Float) {
            requireFinite(page.pixels, name);
            requireFinite(page.alpha, name);
        }
    }
    return pages;
}

} // namespace

std::vector<Picture> readPages(const Path& path, NonFinite nonFinite)
{
    return readFileOfPages(path, nonFinite, false);
}

Picture readPicture(const Path& path, NonFinite nonFinite)
{
    return readFileOfPages(path, nonFinite, true).front();
}

Shape readPictureShape(const Path& path)
{
    requireReadable(path);
    if (isRaw(path))
        return readRawShape(path);
    if (hasOwnReader(path))
        return readWithOwnReader(path).pixels.shape();
    return withVipsFile(path, [](const VipsFile& file) {
        file.requireOnePage();
        return file.shape();
    });
}

Picture decodePicture(std::string_view bytes, const std::string& name)
{
    return explained(
        [&] { return VipsFile(vips::VSource::new_from_memory(bytes.data(), bytes.size()), name, {}).read().front(); },
        name);
}

std::vector<std::string> readableExtensions()
{
    std::vector<std::string> extensions = writableExtensions();
    extensions.emplace_back(".jxl");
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
        if (!hidden && !entry.is_directory() && std::ranges::contains(extensions, extensionOf(entry.path())))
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

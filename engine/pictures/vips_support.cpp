#include "engine/pictures/vips_support.h"

#include "engine/base/error.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <regex>

namespace priorscope {

namespace {

/// Calls `use` with a zero of the format's type.
auto withSampleType(VipsBandFormat format, const auto& use)
{
    switch (format) {
    case VIPS_FORMAT_UCHAR:
        return use(std::uint8_t{});
    case VIPS_FORMAT_CHAR:
        return use(std::int8_t{});
    case VIPS_FORMAT_USHORT:
        return use(std::uint16_t{});
    case VIPS_FORMAT_SHORT:
        return use(std::int16_t{});
    case VIPS_FORMAT_UINT:
        return use(std::uint32_t{});
    case VIPS_FORMAT_INT:
        return use(std::int32_t{});
    case VIPS_FORMAT_FLOAT:
        return use(float{});
    case VIPS_FORMAT_DOUBLE:
        return use(double{});
    default:
        throw vips::VError("complex numbers are not a picture");
    }
}

} // namespace

Image toPlanar(const vips::VImage& image, double white)
{
    return withSampleType(image.format(), [&]<class Sample>(Sample /*zero*/) -> Image {
        const Shape shape{image.bands(), image.height(), image.width()};
        const auto bands = static_cast<std::size_t>(shape.channels);
        const std::size_t pixels = shape.pixels();
        const vips::VImage decoded = image.copy_memory();
        const std::span samples(static_cast<const Sample*>(decoded.data()), shape.values());
        std::vector<float> values(shape.values());
        for (std::size_t band = 0; band < bands; ++band) {
            for (std::size_t pixel = 0; pixel < pixels; ++pixel)
                values[(band * pixels) + pixel] =
                    static_cast<float>(samples[(pixel * bands) + band]) / static_cast<float>(white);
        }
        return {shape, std::move(values)};
    });
}

vips::VImage interleaved(const std::vector<Image>& parts, VipsBandFormat format, double white)
{
    std::vector<std::span<const float>> planes;
    for (const Image& part : parts) {
        for (int channel = 0; channel < part.channels(); ++channel)
            planes.push_back(part.plane(channel));
    }
    return withSampleType(format, [&]<class Sample>(Sample /*zero*/) {
        using Limits = std::numeric_limits<Sample>;
        const double highest = white > 1 ? white : Limits::max();
        std::vector<Sample> samples(planes.size() * planes.front().size());
        for (std::size_t band = 0; band < planes.size(); ++band) {
            for (std::size_t pixel = 0; pixel < planes[band].size(); ++pixel) {
                double value = planes[band][pixel] * white;
                if constexpr (Limits::is_integer)
                    value = std::min(highest, std::max<double>(Limits::lowest(), value + std::copysign(0.5, value)));
                samples[(pixel * planes.size()) + band] = static_cast<Sample>(value);
            }
        }
        return vips::VImage(vips_image_new_from_memory_copy(samples.data(), std::span(samples).size_bytes(),
                                                            parts.front().width(), parts.front().height(),
                                                            static_cast<int>(planes.size()), format));
    });
}

std::string blobOf(const vips::VImage& image, const char* name)
{
    if (image.get_typeof(name) == 0)
        return {};
    std::size_t size = 0;
    const void* bytes = image.get_blob(name, &size);
    return {static_cast<const char*>(bytes), size};
}

void setBlob(vips::VImage& image, const char* name, std::string_view bytes)
{
    vips_image_set_blob_copy(image.get_image(), name, bytes.data(), bytes.size());
}

void startVips()
{
    static std::once_flag started;
    std::call_once(started, [] {
        if (VIPS_INIT("priorscope") != 0)
            throw Error("libvips did not start: {}", vips_error_buffer());
        // The cache would answer with old pixels for a file that has changed.
        vips_cache_set_max(0);
        // Problems reach the user as errors; the warnings would only repeat them.
        g_log_set_handler(
            "VIPS", G_LOG_LEVEL_WARNING, [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {}, nullptr);
    });
}

std::string causeOf(const vips::VError& error)
{
    const std::string message = error.what();
    vips_error_clear();
    return message.substr(0, message.find('\n'));
}

std::string encoded(const vips::VImage& image, const std::string& saver)
{
    void* bytes = nullptr;
    std::size_t size = 0;
    image.write_to_buffer(saver.c_str(), &bytes, &size);
    const std::unique_ptr<void, decltype(&g_free)> owner(bytes, g_free);
    return {static_cast<const char*>(bytes), size};
}

void copyMetadata(const vips::VImage& from, vips::VImage& to)
{
    const auto copyField = [](VipsImage* /*source*/, const char* name, GValue* value, void* target) -> void* {
        static const std::regex kept(
            "icc-profile-data|exif-.*|xmp-data|iptc-data|image-description|png-comment-.*|resolution-unit|delay|loop");
        if (std::regex_match(name, kept))
            vips_image_set(static_cast<VipsImage*>(target), name, value);
        return nullptr;
    };
    vips_image_map(from.get_image(), copyField, to.get_image());
}

} // namespace priorscope

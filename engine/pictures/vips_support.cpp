#include "engine/pictures/vips_support.h"

#include "engine/base/error.h"

#include <mutex>
#include <regex>

namespace priorscope {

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

StagedFile stageEncoded(const Path& path, const vips::VImage& image, const char* saver)
{
    void* encoded = nullptr;
    std::size_t size = 0;
    image.write_to_buffer(saver, &encoded, &size);
    const std::unique_ptr<void, decltype(&g_free)> owner(encoded, g_free);
    return {path, {static_cast<const char*>(encoded), size}};
}

void copyMetadata(const vips::VImage& from, vips::VImage& to)
{
    const auto copyField = [](VipsImage* /*source*/, const char* name, GValue* value, void* target) -> void* {
        static const std::regex kept(
            "icc-profile-data|exif-.*|xmp-data|iptc-data|image-description|png-comment-.*|resolution-unit");
        if (std::regex_match(name, kept))
            vips_image_set(static_cast<VipsImage*>(target), name, value);
        return nullptr;
    };
    vips_image_map(from.get_image(), copyField, to.get_image());
}

} // namespace priorscope

#include "engine/pictures/animation.h"

#include "engine/base/error.h"
#include "engine/pictures/vips_support.h"

#include <algorithm>

namespace priorscope {
namespace {

const char* saverFor(const Path& path)
{
    if (extensionOf(path) == ".gif")
        return ".gif[effort=1,dither=0]";
    if (extensionOf(path) == ".webp")
        return ".webp[lossless,effort=0]";
    throw UsageError("Cannot tell which format to write the animation {} in. End its name with .gif or .webp.",
                     path.string());
}

} // namespace

void requireAnimationDestination(const Path& path)
{
    saverFor(path);
    requireWritable(path);
}

StagedFile stageAnimation(const Path& path, const std::vector<Bitmap>& frames)
{
    using vips::VImage;
    constexpr int wholeMilliseconds = 5000;
    constexpr int restMilliseconds = 1500;
    const char* saver = saverFor(path);
    startVips();
    try {
        std::vector<VImage> pages;
        pages.reserve(frames.size());
        for (const Bitmap& frame : frames)
            pages.emplace_back(vips_image_new_from_memory(frame.bytes.data(), frame.bytes.size(), frame.width,
                                                          frame.height, frame.channels, VIPS_FORMAT_UCHAR));
        const auto colours = frames.front().channels == 1 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
        VImage strip = VImage::arrayjoin(pages, VImage::option()->set("across", 1))
                           .copy(VImage::option()->set("interpretation", colours))
                           .colourspace(VIPS_INTERPRETATION_sRGB)
                           .copy();
        std::vector<int> delays(frames.size(),
                                std::clamp(wholeMilliseconds / static_cast<int>(frames.size()), 50, 400));
        delays.back() = restMilliseconds;
        strip.set(VIPS_META_PAGE_HEIGHT, frames.front().height);
        strip.set("delay", delays);
        strip.set("loop", 0);
        return stageEncoded(path, strip, saver);
    } catch (const vips::VError& error) {
        throw Error("Cannot write {} ({}). Try smaller pictures, or the other of .gif and .webp.", path.string(),
                    causeOf(error));
    }
}

} // namespace priorscope

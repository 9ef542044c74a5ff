#include "engine/pictures/animation.h"

#include "engine/base/error.h"
#include "engine/pictures/vips_support.h"

#include <algorithm>
#include <fstream>

namespace priorscope {
namespace {

constexpr int restMilliseconds = 1500;

int millisecondsEach(const std::vector<Bitmap>& frames)
{
    constexpr int wholeMilliseconds = 5000;
    return std::clamp(wholeMilliseconds / static_cast<int>(frames.size()), 50, 400);
}

std::string encodeLoop(const std::vector<Bitmap>& frames, const char* saver)
{
    using vips::VImage;
    std::vector<VImage> pages;
    pages.reserve(frames.size());
    for (const Bitmap& frame : frames)
        pages.emplace_back(vips_image_new_from_memory(frame.bytes.data(), frame.bytes.size(), frame.width, frame.height,
                                                      frame.channels, VIPS_FORMAT_UCHAR));
    const auto colours = frames.front().channels == 1 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
    VImage strip = VImage::arrayjoin(pages, VImage::option()->set("across", 1))
                       .copy(VImage::option()->set("interpretation", colours))
                       .colourspace(VIPS_INTERPRETATION_sRGB)
                       .copy();
    std::vector<int> delays(frames.size(), millisecondsEach(frames));
    delays.back() = restMilliseconds;
    strip.set(VIPS_META_PAGE_HEIGHT, frames.front().height);
    strip.set("delay", delays);
    strip.set("loop", 0);
    return encoded(strip, saver);
}

/// By the program, because linking its libraries would double the size of the package.
void encodeVideo(const Path& path, const std::vector<Bitmap>& frames)
{
    const ScratchFolder scratch;
    std::ofstream raw(scratch / "frames", std::ios::binary);
    for (const Bitmap& frame : frames)
        raw << std::string(frame.bytes.begin(), frame.bytes.end());
    if (!raw.flush())
        throw vips::VError("the folder for temporary files is full");

    const Bitmap& first = frames.front();
    std::vector<std::string> words{
        "ffmpeg",
        "-nostdin",
        "-loglevel",
        "error",
        "-y",
        "-f",
        "rawvideo",
        "-pixel_format",
        first.channels == 1 ? "gray" : "rgb24",
        "-video_size",
        fmt::format("{}x{}", first.width, first.height),
        "-framerate",
        fmt::format("1000/{}", millisecondsEach(frames)),
        "-i",
        "file:" + (scratch / "frames").string(),
        "-vf",
        fmt::format("pad=ceil(iw/2)*2:ceil(ih/2)*2,tpad=stop_mode=clone:stop_duration={}ms", restMilliseconds),
        "-r",
        "25",
        "-pix_fmt",
        "yuv420p",
        "-crf",
        "14",
        "-preset",
        "fast",
        "-f",
        "mp4",
        "file:" + path.string()};
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    char* complaint = nullptr;
    int status = 1;
    g_spawn_sync(nullptr, arguments.data(), nullptr, G_SPAWN_SEARCH_PATH, nullptr, nullptr, nullptr, &complaint,
                 &status, nullptr);
    const std::unique_ptr<char, decltype(&g_free)> owner(complaint, g_free);
    if (status != 0)
        throw vips::VError(complaint != nullptr ? complaint : "ffmpeg did not start");
}

} // namespace

void requireAnimationDestination(const Path& path)
{
    const std::string extension = extensionOf(path);
    if (extension != ".gif" && extension != ".webp" && extension != ".mp4")
        throw UsageError(
            "Cannot tell which format to write the animation {} in. End its name with .gif, .webp or .mp4.",
            path.string());
    if (extension == ".mp4" && !std::unique_ptr<char, decltype(&g_free)>(g_find_program_in_path("ffmpeg"), g_free))
        throw Error("An .mp4 file needs the program ffmpeg. Install that, or end the name with .gif or .webp.");
    requireWritable(path);
}

StagedFile stageAnimation(const Path& path, const std::vector<Bitmap>& frames)
{
    requireAnimationDestination(path);
    startVips();
    try {
        if (extensionOf(path) == ".mp4")
            return {path, [&](const Path& stage) { encodeVideo(stage, frames); }};
        return {path, encodeLoop(frames,
                                 extensionOf(path) == ".gif" ? ".gif[effort=1,dither=0]" : ".webp[lossless,effort=0]")};
    } catch (const vips::VError& error) {
        throw Error("Cannot write {} ({}). Try smaller pictures, or another format.", path.string(), causeOf(error));
    }
}

} // namespace priorscope

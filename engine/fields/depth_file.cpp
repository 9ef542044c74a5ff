#include "engine/fields/depth_file.h"

#include "engine/base/error.h"
#include "engine/pictures/opencv_view.h"
#include <set>

namespace priorscope {
namespace {

bool holdsOnlyFloats(const Path& path)
{
    return extensionOf(path) == ".npy" || extensionOf(path) == ".pfm";
}

} // namespace

Picture readDepth(const Path& path)
{
    const Picture picture = readPicture(path, NonFinite::Kept);
    const Image& pixels = picture.pixels;
    std::vector<float> values(pixels.shape().pixels());
    for (std::size_t i = 0; i < values.size(); ++i) {
        const float value = pixels.plane(0)[i];
        if (!std::isfinite(value) || (!picture.alpha.empty() && picture.alpha.plane(0)[i] == 0))
            continue;
        if (pixels.plane(pixels.channels() / 2)[i] != value || pixels.plane(pixels.channels() - 1)[i] != value)
            throw Error("{} is in colour, so it is not a depth map, or only a rendering of one. Use the map with one "
                        "number for each pixel.",
                        path.string());
        values[i] =
            picture.depth == SampleDepth::Float ? value : std::round(value * static_cast<float>(picture.white()));
    }
    return {{{1, pixels.height(), pixels.width()}, std::move(values)}, {}, picture.depth};
}

void requireDepthDestination(const Path& path, SampleDepth depth)
{
    requirePictureDestination(path);
    if (std::set<std::string>{".jpg", ".jpeg", ".avif", ".heic", ".heif", ".gif", ".pbm"}.contains(extensionOf(path))
        || !lossOnSaving(path, {{}, {}, depth}).empty())
        throw UsageError("A {} file would change this depth map's numbers. Use .tif, .pfm or .npy{}.",
                         extensionOf(path), depth == SampleDepth::Float ? "" : ", or .png");
}

StagedFile stageDepth(const Path& path, const Picture& map)
{
    requireDepthDestination(path, map.depth);
    const SampleDepth depth = holdsOnlyFloats(path) ? SampleDepth::Float : map.depth;
    return stagePicture(path, {stacked({planeView(map.pixels, 0) / fullScale(depth)}), {}, depth});
}

} // namespace priorscope

#include "engine/fields/pair_data.h"

#include "engine/base/area.h"
#include "engine/fields/depth_file.h"
#include "engine/fields/pairs.h"
#include "engine/formats/flo.h"
#include "engine/pictures/opencv_view.h"

#include <map>

namespace priorscope {
namespace {

constexpr std::size_t pairCount = 200'000;

cv::Size sizeFor(Use use)
{
    return use == Use::Depth ? cv::Size(80, 80) : cv::Size(144, 128);
}

Dataset datasetFor(Use use, std::function<Image(std::size_t)> read)
{
    const Shape shape{layoutOf(use).pairPlanes(), sizeFor(use).height, sizeFor(use).width};
    return {nameOf(use), std::vector(pairCount, shape), std::move(read), {}, use};
}

Image generatePair(Use use, Dice& dice)
{
    const cv::Size size = sizeFor(use);
    const int shapes = dice.below(6);
    if (use == Use::Flow)
        return flowPair(makeFlowScene(size, dice.scale(1, 16), shapes + 1, dice));
    DepthScene scene = makeDepthScene(size, dice.scale(2.5, 100), shapes, dice);
    if (dice.chance(0.4))
        scene.depth = ragged(scene.depth, dice.between(0.2, 0.6), dice);
    if (dice.chance(0.5)) // a disparity map
        scene.depth *= -1;
    return depthPair(scene, cv::Mat(size, CV_8U, greyLevels), dice);
}

struct RealScene {
    Path truth;
    std::vector<Path> pictures;

    [[nodiscard]] Use use() const { return extensionOf(truth) == ".flo" ? Use::Flow : Use::Depth; }

    /// From a random place, and perhaps mirrored.
    [[nodiscard]] Image pair(Dice& dice) const
    {
        const Image field = use() == Use::Flow ? readFlo(truth) : readDepth(truth).pixels;
        const cv::Size size = sizeFor(use());
        if (field.width() < size.width || field.height() < size.height)
            throw Error("{} is smaller than {} x {}.", truth.string(), size.width, size.height);
        if (use() == Use::Flow && pictures.size() != 2)
            throw Error("{} has {} frames beside it, not two.", truth.string(), pictures.size());
        const int top = dice.below(field.height() - size.height + 1);
        const int left = dice.below(field.width() - size.width + 1);
        const bool mirrored = dice.chance(0.5);
        const auto cut = [&](const Image& whole) {
            if (!whole.shape().sameSize(field.shape()))
                throw Error("{} and its pictures differ in size.", truth.string());
            cv::Mat part = toMat(crop(whole, {top, left, size.height, size.width}));
            if (mirrored)
                cv::flip(part, part, 1);
            return part;
        };
        const auto picture = [&](std::size_t index) {
            return cut(withChannels(readPicture(pictures[index]).pixels, 3));
        };

        cv::Mat part = cut(field);
        if (use() == Use::Flow) {
            cv::multiply(part, cv::Scalar(mirrored ? -1 : 1, 1), part);
            return flowPair({Frames::of(stacked({picture(0)}), stacked({picture(1)})), part});
        }
        double low = 0;
        double high = 0;
        cv::minMaxLoc(planeView(field, 0), &low, &high, nullptr, nullptr, planeView(field, 0) != 0);
        if (high == low)
            throw Error("{} has no two readings that differ.", truth.string());
        const cv::Mat guide = pictures.empty() ? cv::Mat(cv::Mat::zeros(size, CV_32FC3)) : picture(0);
        return depthPair({(part - low) * (dice.scale(8, 120) / (high - low)), guide}, part != 0, dice);
    }
};

std::vector<RealScene> scenesAmong(const std::vector<Path>& files)
{
    const std::vector<std::string> extensions = readableExtensions();
    std::map<Path, std::vector<Path>> pictures; // by folder
    for (const Path& file : files) {
        if (std::ranges::contains(extensions, extensionOf(file)))
            pictures[file.parent_path()].push_back(file);
    }
    std::vector<RealScene> scenes;
    for (const Path& file : files) {
        const std::string stem = file.stem().string();
        const std::vector<Path>& beside = pictures[file.parent_path()];
        const bool flow = extensionOf(file) == ".flo";
        if (!flow && ((stem != "depth" && stem != "disparity") || !std::ranges::contains(beside, file)))
            continue;
        const std::string prefix = flow ? stem.substr(0, stem.find_last_of("-_") + 1) : "colo";
        std::ranges::copy_if(beside, std::back_inserter(scenes.emplace_back(file).pictures),
                             [&](const Path& picture) { return picture.filename().string().starts_with(prefix); });
    }
    return scenes;
}

} // namespace

Dataset generatedPairs(Use use)
{
    return datasetFor(use, [use](std::size_t index) {
        Dice dice(index);
        return generatePair(use, dice);
    });
}

std::optional<Dataset> findPairs(const std::vector<Path>& files, const Notify& notify, const std::stop_token& stop)
{
    constexpr std::size_t scenesPerHeldOut = 5;
    std::vector<RealScene> scenes = scenesAmong(files);
    if (scenes.empty())
        return std::nullopt;
    const Use use = scenes.front().use();
    if (std::ranges::any_of(scenes, [&](const RealScene& scene) { return scene.use() != use; }))
        throw Error("The folder holds both depth maps and flows. Choose one that has only one kind.");
    std::string cause;
    std::erase_if(scenes, [&](const RealScene& scene) {
        throwIfStopped(stop);
        try {
            Dice dice(0);
            return scene.pair(dice).empty();
        } catch (const Error& error) {
            cause = error.what();
            if (notify)
                notify("Skipped. " + cause);
            return true;
        }
    });
    if (scenes.empty())
        throw Error("No scene in the folder can be used. {}", cause);

    std::vector<RealScene> training;
    std::vector<RealScene> heldOut;
    for (std::size_t rank = 1; const RealScene& scene : scenes)
        (scenes.size() > 1 && rank++ % std::min(scenesPerHeldOut, scenes.size()) == 0 ? heldOut : training)
            .push_back(scene);
    return datasetFor(use, [=](std::size_t index) {
        Dice dice(index);
        const bool validates = (index + 1) % picturesPerHeldOut == 0;
        const std::vector<RealScene>& pool = validates ? heldOut : training;
        if (pool.empty() || (!validates && index % 2 == 0))
            return generatePair(use, dice);
        return pool[static_cast<std::size_t>(dice.below(static_cast<int>(pool.size())))].pair(dice);
    });
}

} // namespace priorscope

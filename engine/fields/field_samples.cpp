#include "engine/fields/field_samples.h"

#include "engine/fields/pairs.h"
#include "engine/pictures/opencv_view.h"

namespace priorscope {
namespace {

constexpr int shapesInSample = 11;
// Beyond those of the training scenes.
constexpr std::uint64_t depthSeed = 1'000'003;
constexpr std::uint64_t flowSeed = 1'000'005;

} // namespace

DepthSample depthSample(int height, int width)
{
    constexpr double noise = 20;
    constexpr double nearest = 1500;
    Dice dice(depthSeed);
    const DepthScene scene = makeDepthScene({width, height}, 30, shapesInSample, dice);
    const cv::Mat truth = (scene.depth * noise) + nearest;
    cv::Mat readings = truth + (dice.noise(truth.size()) * noise);
    readings.setTo(0, sensorHoles(scene.depth, dice));
    return {{stacked({readings}), stacked({scene.guide})}, stacked({truth})};
}

FlowSample flowSample(int height, int width)
{
    Dice dice(flowSeed);
    const FlowScene scene = makeFlowScene({width, height}, 6, shapesInSample, dice);
    return {{stacked({scene.frames.first}), stacked({scene.frames.second})}, stacked({scene.flow})};
}

} // namespace priorscope

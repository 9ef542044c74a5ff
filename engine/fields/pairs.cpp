#include "engine/fields/pairs.h"

#include "engine/fields/depth_evidence.h"
#include "engine/pictures/opencv_view.h"

namespace priorscope {
namespace {

Image withTruth(const cv::Mat& truth, const cv::Mat& weights, const Image& evidence)
{
    std::vector parts{truth, weights};
    for (int channel = 0; channel < evidence.channels(); ++channel)
        parts.push_back(planeView(evidence, channel));
    return stacked(parts);
}

/// Noise that neighbours share, in coarse steps, with ragged edges.
cv::Mat sensorReadings(const cv::Mat& depth, Dice& dice)
{
    cv::Mat readings = ragged(depth, dice.between(0, 1), dice);
    readings += dice.waves(depth.size(), dice.scale(2, 7));
    readings += dice.noise(depth.size()) * 0.15;
    const double step = dice.scale(0.5, 4);
    readings.convertTo(readings, CV_32S, 1 / step);
    readings.convertTo(readings, CV_32F, step);
    return readings;
}

} // namespace

cv::Mat ragged(const cv::Mat& depth, double reach, Dice& dice)
{
    cv::Mat moved;
    cv::remap(depth, moved, positions(depth.size()) + (dice.waves(depth.size(), 3, 2) * reach), {}, cv::INTER_NEAREST,
              cv::BORDER_REPLICATE);
    return moved;
}

cv::Mat sensorHoles(const cv::Mat& depth, Dice& dice)
{
    constexpr double edge = 6;
    const cv::Size size = depth.size();
    const int across = 2 + dice.below(9);
    cv::Mat steps;
    cv::morphologyEx(depth, steps, cv::MORPH_GRADIENT, cv::Mat::ones(2 + dice.below(3), across, CV_8U));
    const cv::Mat shadows = (steps > edge) & (dice.waves(size, 16) > 0);
    const cv::Mat patches = dice.waves(size, dice.scale(3, 40));
    return shadows | (patches > dice.between(1.2, 3));
}

Image depthPair(const DepthScene& scene, const cv::Mat& valid, Dice& dice)
{
    constexpr double holeWeight = 0.008;
    const bool sensor = dice.chance(0.25);
    cv::Mat readings =
        sensor ? sensorReadings(scene.depth, dice) : cv::Mat(scene.depth + dice.noise(scene.depth.size()));
    cv::Mat known = dice.chance(0.6) ? cv::Mat(valid & ~sensorHoles(scene.depth, dice)) : valid.clone();
    known.at<uchar>(0, 0) = cv::countNonZero(known) == 0 ? 255 : known.at<uchar>(0, 0);
    // A sensor's noise has no one level, so the model must learn what the estimate of it means.
    const double unit = sensor ? std::max(estimateDepthNoise(readings, known), 0.3) : dice.between(0.95, 1.08);

    cv::Mat guide;
    if (dice.chance(0.65)) {
        const double misalignment = sensor ? 1.5 : 0.3;
        guide = warped(scene.guide, dice.waves(scene.depth.size(), 60, 2) * misalignment);
    }
    // The larger errors that a sensor leaves, and its ragged edges, must not drown the lessons of white noise.
    const cv::Mat weights = asWeights(valid).mul(cv::max(asWeights(known), holeWeight), sensor ? 0.05 : 1);
    return withTruth(scene.depth / unit, weights, depthEvidence(readings / unit, known, guide));
}

Image flowPair(const FlowScene& scene)
{
    const cv::Mat initial = searchFlow(scene.frames);
    const cv::Mat known = knownVectors(scene.flow);
    // Each scene counts by its relative gain, however fast it moves.
    const double error = cv::mean(endPointErrors(initial, scene.flow), known)[0];
    return withTruth(scene.flow.clone().setTo(0, ~known), asWeights(known) / (error + 0.15),
                     flowEvidence(scene.frames, initial));
}

} // namespace priorscope

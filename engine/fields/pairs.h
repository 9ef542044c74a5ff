#pragma once

// A scene with its truth becomes a training pair: the truth, the weight of each pixel's loss, and the evidence.

#include "engine/fields/scenes.h"

namespace priorscope {

/// Gives a map, which is in units of the noise to come, that noise and holes. `valid` marks where it is known.
Image depthPair(const DepthScene& scene, const cv::Mat& valid, Dice& dice);

/// With its edges moved at random, by about `reach` pixels.
cv::Mat ragged(const cv::Mat& depth, double reach, Dice& dice);

/// The holes of a sensor, as a mask: shadows along the edges, and patches that reflect nothing.
cv::Mat sensorHoles(const cv::Mat& depth, Dice& dice);

Image flowPair(const FlowScene& scene);

} // namespace priorscope

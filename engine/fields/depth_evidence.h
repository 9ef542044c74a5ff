#pragma once

// What a depth model is given. `known` is always an 8-bit mask of the pixels that have a reading.

#include "engine/base/image.h"

#include <opencv2/core.hpp>

#include <optional>

namespace priorscope {

/// Converts between a map's own units and ones in which its noise is 1 everywhere.
struct DepthScale {
    /// A sensor that triangulates has even noise in 1 / depth. Planes stay planes there, too.
    bool inverse = false;
    double sigma = 1; ///< At the middle depth, in the map's units.
    double unit = 1;
    double middle = 1;
    double lowest = 0;
    double highest = 0;

    /// A given `sigma` holds at every depth. A larger `trust` makes the noise count for less.
    static DepthScale of(const cv::Mat& depth, const cv::Mat& known, std::optional<double> sigma, double trust = 1);

    [[nodiscard]] cv::Mat inNoiseUnits(const cv::Mat& depth) const;
    /// Within the range of the readings, so that no result means "no reading".
    [[nodiscard]] cv::Mat inOwnUnits(const cv::Mat& values) const;
};

/// The standard deviation of the noise, or 0 where too few readings lie side by side.
double estimateDepthNoise(const cv::Mat& depth, const cv::Mat& known);

/// The planes of layoutOf(Use::Depth), for a map with noise of 1. `guide` is RGB, or empty.
Image depthEvidence(const cv::Mat& depth, const cv::Mat& known, const cv::Mat& guide);

} // namespace priorscope

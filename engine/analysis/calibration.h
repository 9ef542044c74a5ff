#pragma once

#include "engine/base/image.h"

#include <optional>

namespace priorscope {

/// How well a map of uncertainty foretells the true errors.
struct Calibration {
    /// The share of true values within 1.645 deviations of the mean, which should be 0.9. Values that are known
    /// exactly are left out.
    std::optional<double> coverage;
    /// Spearman's, between the RMS deviation and the RMS error of blocks of 8 x 8 pixels.
    std::optional<double> rankCorrelation;
};

Calibration calibrationOf(const Image& mean, const Image& deviation, const Image& truth);

} // namespace priorscope

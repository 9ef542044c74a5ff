#pragma once

#include "engine/restore/observation.h"

#include <ATen/core/Tensor.h>

namespace priorscope {

/// x = black + gain * Poisson((y - black) / gain) + Gaussian noise, all in intensities.
struct PhotonNoise {
    double gain = 0;
    double readNoise = 0;
    double black = 0;

    /// For a diagnosed observation.
    static PhotonNoise of(const Observation& observation);

    [[nodiscard]] at::Tensor varianceAt(const at::Tensor& y) const;

    /// The generalised Anscombe transform, which makes the noise nearly Gaussian, scaled to leave 0 and 1 in place.
    [[nodiscard]] at::Tensor stabilised(const at::Tensor& x) const;
    /// The noise's deviation after that.
    [[nodiscard]] double stabilisedLevel() const;
    /// The y whose stabilised noisy copies have these means (Makitalo and Foi, 2013).
    [[nodiscard]] at::Tensor unstabilised(const at::Tensor& means) const;
};

} // namespace priorscope

#pragma once

namespace priorscope {

/// Measures a change e of a picture as plain |e|^2 + rough |grad e|^2, which the Fourier transform makes diagonal.
struct Metric {
    double plain = 0;
    double rough = 0;

    [[nodiscard]] Metric times(double factor) const { return {plain * factor, rough * factor}; }
};

} // namespace priorscope

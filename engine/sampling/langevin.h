#pragma once

// Stochastic gradient Langevin dynamics (SGLD) on an energy U:
//     y <- y - (e / 2) grad U(y) + sqrt(e T) xi,   xi ~ N(0, I)
// It samples exp(-U / T) as e goes to 0, and is stable while e times U's curvature is below 4.

#include "engine/base/random.h"

#include <functional>
#include <span>

namespace priorscope {

struct LangevinOptions {
    int steps = 1;
    int averaged = 1; ///< The sample is the mean of this many last states.
    double stepSize = 0;
    double temperature = 1;
    double driftLimit = 0; ///< The most that the gradient may move a value in one step, or 0 for no limit.
};

struct LangevinResult {
    at::Tensor last;
    at::Tensor sample;
    double limitedShare = 0; ///< Of the values in the last step, those that met the drift limit.
};

/// Standard normal noise for a batch of chains. Each has its own generator, so its path does not depend on the others.
class ChainNoise {
public:
    explicit ChainNoise(std::span<Random> generators) : m_generators(generators) {}

    /// One step's noise for the chains `like`, which keep their shape from call to call.
    at::Tensor next(const at::Tensor& like);

private:
    std::span<Random> m_generators;
    at::Tensor m_draws;
    std::int64_t m_used = 0;
};

/// One step from `y`.
at::Tensor langevinStep(const at::Tensor& y, const at::Tensor& gradient, const at::Tensor& noise,
                        const LangevinOptions& options);

/// A batch of pictures, with U of each and its gradient.
struct ChainPoint {
    at::Tensor y;
    at::Tensor energies;
    at::Tensor gradient;
};

/// For each chain, the logarithm of Metropolis and Hastings's ratio for a step that had no drift limit.
at::Tensor logAcceptance(const ChainPoint& from, const ChainPoint& to, const LangevinOptions& options);

using GradientField = std::function<at::Tensor(const at::Tensor&)>;

/// Runs a chain from each picture of `start` [N, C, H, W]. Each has a generator in `generators`, on the
/// pictures' device.
LangevinResult runLangevin(const GradientField& gradient, const at::Tensor& start, const LangevinOptions& options,
                           std::span<Random> generators);

} // namespace priorscope

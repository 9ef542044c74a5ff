#include "engine/sampling/langevin.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>

namespace priorscope {

at::Tensor ChainNoise::next(const at::Tensor& like)
{
    // One call to a generator costs more than one small picture's noise.
    constexpr int stepsPerDraw = 8;
    if (m_used % stepsPerDraw == 0) {
        std::vector<at::Tensor> draws;
        for (Random& random : m_generators)
            draws.push_back(random.normal({stepsPerDraw, like.size(1), like.size(2), like.size(3)}));
        m_draws = at::stack(draws, 1);
    }
    return m_draws[m_used++ % stepsPerDraw];
}

at::Tensor langevinStep(const at::Tensor& y, const at::Tensor& gradient, const at::Tensor& noise,
                        const LangevinOptions& options)
{
    const at::Tensor drift = gradient.mul(-options.stepSize / 2);
    if (options.driftLimit > 0)
        drift.clamp_(-options.driftLimit, options.driftLimit);
    return drift.add_(y).add_(noise, std::sqrt(options.stepSize * options.temperature));
}

at::Tensor logAcceptance(const ChainPoint& from, const ChainPoint& to, const LangevinOptions& options)
{
    // The two proposals' squared lengths are large and nearly equal, so their difference is taken by algebra.
    const at::Tensor lean = to.y.sub(from.y).sub_(to.gradient.sub(from.gradient), options.stepSize / 4);
    const at::Tensor work = lean.mul_(from.gradient.add(to.gradient)).sum({1, 2, 3}, false, at::kDouble).div(2);
    return from.energies.sub(to.energies).add(work).div(options.temperature);
}

LangevinResult runLangevin(const GradientField& gradient, const at::Tensor& start, const LangevinOptions& options,
                           std::span<Random> generators)
{
    const at::NoGradGuard noGradient;
    const int averaged = std::min(options.averaged, options.steps);
    LangevinResult result{start, at::zeros_like(start)};
    ChainNoise noise(generators);
    for (int step = 0; step < options.steps; ++step) {
        const at::Tensor slope = gradient(result.last);
        if (options.driftLimit > 0 && step + 1 == options.steps)
            result.limitedShare =
                slope.mul(options.stepSize / 2).abs().gt(options.driftLimit).to(at::kFloat).mean().item<double>();
        result.last = langevinStep(result.last, slope, noise.next(start), options);
        if (step >= options.steps - averaged)
            result.sample.add_(result.last, 1.0 / averaged);
    }
    return result;
}

} // namespace priorscope

#include "engine/priors/tgv.h"

#include "engine/base/error.h"

#include <numbers>

namespace priorscope {
namespace {

constexpr float secondWeight = 2;
/// The two equal corners of E w are stored as one, with the length of both.
constexpr float cornerWeight = std::numbers::sqrt2_v<float> / 2;

} // namespace

Tgv::Tgv(double rounding)
    : DifferencePrior({{0, 0, Towards::Down},
                       {0, 1, Towards::Down, -1, 0},
                       {1, 0, Towards::Right},
                       {1, 2, Towards::Right, -1, 0},
                       {2, 1, Towards::Down},
                       {3, 2, Towards::Right},
                       {4, 1, Towards::Right, -cornerWeight, cornerWeight},
                       {4, 2, Towards::Down, -cornerWeight, cornerWeight}},
                      {{0, 2}, {2, 5, secondWeight}}),
      m_rounding(rounding)
{
}

Evaluation Tgv::evaluateOnCpu(const at::Tensor& y, const EvaluationRequest& request) const
{
    constexpr int mostSteps = 400;
    constexpr double flat = 2e-3;
    constexpr double momentum = 0.88;
    const double stepSize = m_rounding / (1 + (8 * secondWeight));
    const at::Tensor lifted = lift(y);
    const at::Tensor helper = lifted.slice(0, 1);
    if (m_helper.defined() && m_helper.sizes() == helper.sizes())
        helper.copy_(m_helper);
    Evaluation result = evaluateLifted(lifted, m_rounding, {});
    at::Tensor previous = helper.clone();
    for (int step = 0; step < mostSteps; ++step) {
        throwIfStopped(request.stop);
        const at::Tensor slope = result.gradient.slice(0, 1);
        if (slope.square().mean().item<double>() <= flat * flat)
            break;
        const at::Tensor next = helper.sub(slope, stepSize);
        helper.copy_(std::exchange(previous, next).lerp(next, 1 + momentum));
        result = evaluateLifted(lifted, m_rounding, {});
    }
    m_helper = helper.nan_to_num();
    // At the best w, its own change with y costs nothing.
    return {result.map, result.gradient[0]};
}

} // namespace priorscope

#pragma once

#include "engine/priors/cpu_regulariser.h"
#include "engine/problem/metric.h"

namespace priorscope {

/// R(y) = the least sum of the lengths of K(y, w), over a helper w that most such priors lack. That is not smooth,
/// but the primal-dual method needs only K and the dual's constraint. All tensors are on the CPU.
class NormPrior : public CpuRegulariser {
public:
    /// [1 + helpers, N, C, H, W]: y, and then a first guess at w.
    [[nodiscard]] virtual at::Tensor lift(const at::Tensor& y) const = 0;
    [[nodiscard]] virtual at::Tensor zeroDual(const at::Tensor& lifted) const = 0;

    /// Adds step K(lifted) to `dual`, and projects it onto the fields whose lengths are at most their weights.
    virtual void ascend(const at::Tensor& dual, const at::Tensor& lifted, double step) const = 0;
    /// lifted - step K'(dual)
    [[nodiscard]] virtual at::Tensor descend(const at::Tensor& lifted, const at::Tensor& dual, double step) const = 0;
    /// [N, 1, H, W]: the lengths of K(lifted) at each pixel, summed.
    [[nodiscard]] virtual at::Tensor shares(const at::Tensor& lifted) const = 0;

    /// A bound on K's squared norm.
    [[nodiscard]] virtual double squaredNorm() const = 0;
    /// A closer one: |K(y, w)|^2 is at most y's square in this metric, and squaredNorm() |w|^2.
    [[nodiscard]] virtual Metric bound() const = 0;
};

} // namespace priorscope

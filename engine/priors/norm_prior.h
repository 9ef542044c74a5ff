#pragma once

#include "engine/priors/regulariser.h"

namespace priorscope {

/// R(y) = the least sum of the lengths of K(y, w), over a helper w that most such priors lack. That is not smooth,
/// but the primal-dual method needs only K and the dual's constraint.
class NormPrior : public Regulariser {
public:
    /// [1 + helpers, N, C, H, W]: y, and then a first guess at w.
    [[nodiscard]] virtual at::Tensor lift(const at::Tensor& y) const { return y.unsqueeze(0); }
    [[nodiscard]] virtual at::Tensor apply(const at::Tensor& lifted) const = 0;
    [[nodiscard]] virtual at::Tensor adjoint(const at::Tensor& field) const = 0;
    /// A bound on K's squared norm.
    [[nodiscard]] virtual double squaredNorm() const = 0;

    /// [N, 1, H, W]: the lengths at each pixel, summed.
    [[nodiscard]] virtual at::Tensor shares(const at::Tensor& field) const = 0;
    /// In place, onto the fields whose lengths are at most their weights.
    virtual void project(const at::Tensor& dual) const = 0;
};

} // namespace priorscope

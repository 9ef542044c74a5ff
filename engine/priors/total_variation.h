#pragma once

#include "engine/priors/regulariser.h"

namespace priorscope {

/// Forward differences [2, N, C, H, W], down and to the right, zero at the far edges. The squared norm is at most 8.
at::Tensor differences(const at::Tensor& y);
at::Tensor differencesAdjoint(const at::Tensor& field);

/// The length of each pixel's vector in a field of differences.
at::Tensor lengths(const at::Tensor& field, double rounding = 0);

/// The sum over pixels and channels of the length of differences(y). Its `gradient` is a subgradient.
class TotalVariation final : public Regulariser {
public:
    /// With `rounding` e, each length t becomes sqrt(t^2 + e^2) - e, and the curvature is at most 8 / e.
    explicit TotalVariation(double rounding = 0) : m_rounding(rounding) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override;

private:
    double m_rounding;
};

} // namespace priorscope

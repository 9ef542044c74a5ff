#pragma once

#include "engine/priors/norm_prior.h"

namespace priorscope {

/// Forward differences [2, N, C, H, W], down and to the right, zero at the far edges. The squared norm is at most 8.
at::Tensor differences(const at::Tensor& y);
at::Tensor differencesAdjoint(const at::Tensor& field);

/// The length of each pixel's vector in a field of differences.
at::Tensor lengths(const at::Tensor& field, double rounding = 0);

/// The sum over pixels and channels of the length of differences(y). Its `gradient` is a subgradient.
class TotalVariation final : public NormPrior {
public:
    /// With `rounding` e, each length t becomes sqrt(t^2 + e^2) - e, and the curvature is at most 8 / e.
    explicit TotalVariation(double rounding = 0) : m_rounding(rounding) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override;

    [[nodiscard]] at::Tensor apply(const at::Tensor& lifted) const override { return differences(lifted[0]); }
    [[nodiscard]] at::Tensor adjoint(const at::Tensor& field) const override
    {
        return differencesAdjoint(field).unsqueeze(0);
    }
    [[nodiscard]] double squaredNorm() const override { return 8; }
    [[nodiscard]] at::Tensor shares(const at::Tensor& field) const override { return lengths(field).sum(1, true); }
    void project(const at::Tensor& dual) const override { dual.div_(lengths(dual).clamp_min_(1)); }

private:
    double m_rounding;
};

} // namespace priorscope

#pragma once

#include "engine/priors/difference_prior.h"

namespace priorscope {

/// The sum over pixels and channels of the length of the forward differences, which are zero at the far edges.
class TotalVariation final : public DifferencePrior {
public:
    /// With `rounding` e, each length t becomes sqrt(t^2 + e^2) - e, and the curvature is at most 8 / e.
    explicit TotalVariation(double rounding = 0)
        : DifferencePrior({{0, 0, Towards::Down}, {1, 0, Towards::Right}}, {{0, 2}}), m_rounding(rounding)
    {
    }

    [[nodiscard]] double squaredNorm() const override { return 8; }
    [[nodiscard]] Metric bound() const override { return {.rough = 1}; }

protected:
    [[nodiscard]] Evaluation evaluateOnCpu(const at::Tensor& y, const EvaluationRequest& request) const override
    {
        const auto [map, gradient] = evaluateLifted(y.unsqueeze(0), m_rounding, request);
        return {map, request.gradient ? gradient[0] : at::Tensor()};
    }

private:
    double m_rounding;
};

} // namespace priorscope

#pragma once

#include "engine/priors/norm_prior.h"

namespace priorscope {

/// Second-order total generalised variation of each channel (Bredies, Kunisch and Pock, 2010): the least
/// |grad y - w| + 2 |E w|, where E is the symmetrised gradient. Unlike TV it charges nothing for a ramp.
class Tgv final : public NormPrior {
public:
    /// evaluate() rounds the lengths as TotalVariation does, and then finds w by descent.
    explicit Tgv(double rounding) : m_rounding(rounding) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override;

    [[nodiscard]] at::Tensor lift(const at::Tensor& y) const override;
    [[nodiscard]] at::Tensor apply(const at::Tensor& lifted) const override;
    [[nodiscard]] at::Tensor adjoint(const at::Tensor& field) const override;
    [[nodiscard]] double squaredNorm() const override { return 12; }
    [[nodiscard]] at::Tensor shares(const at::Tensor& field) const override;
    void project(const at::Tensor& dual) const override;

private:
    [[nodiscard]] at::Tensor slopeAt(const at::Tensor& lifted) const;

    double m_rounding;
    mutable at::Tensor m_helper; ///< The last w, from which the next descent starts.
};

} // namespace priorscope

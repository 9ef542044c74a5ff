#pragma once

#include "engine/priors/difference_prior.h"

namespace priorscope {

/// Second-order total generalised variation of each channel (Bredies, Kunisch and Pock, 2010): the least
/// |grad y - w| + 2 |E w|, where E is the symmetrised gradient. Unlike TV it charges nothing for a ramp.
class Tgv final : public DifferencePrior {
public:
    /// evaluate() rounds the lengths as TotalVariation does, and then finds w by descent.
    explicit Tgv(double rounding);

    [[nodiscard]] double squaredNorm() const override { return 12; }
    [[nodiscard]] Metric bound() const override { return {.rough = 4.0 / 3}; }

protected:
    [[nodiscard]] Evaluation evaluateOnCpu(const at::Tensor& y, const EvaluationRequest& request) const override;

private:
    double m_rounding;
    mutable at::Tensor m_helper; ///< The last w, from which the next descent starts.
};

} // namespace priorscope

#pragma once

#include "engine/priors/norm_prior.h"

namespace priorscope {

/// The L1 norm of each channel's Haar details.
class WaveletSparsity final : public NormPrior {
public:
    /// As for TotalVariation.
    explicit WaveletSparsity(double rounding = 0) : m_rounding(rounding) {}

    [[nodiscard]] at::Tensor lift(const at::Tensor& y) const override { return y.unsqueeze(0); }
    [[nodiscard]] at::Tensor zeroDual(const at::Tensor& lifted) const override;
    void ascend(const at::Tensor& dual, const at::Tensor& lifted, double step) const override;
    [[nodiscard]] at::Tensor descend(const at::Tensor& lifted, const at::Tensor& dual, double step) const override;
    [[nodiscard]] at::Tensor shares(const at::Tensor& lifted) const override;
    [[nodiscard]] double squaredNorm() const override { return 1; }
    [[nodiscard]] Metric bound() const override { return {.plain = 1}; }

protected:
    [[nodiscard]] Evaluation evaluateOnCpu(const at::Tensor& y, const EvaluationRequest& request) const override;

private:
    double m_rounding;
};

/// Soft thresholding of the details, which is the prox of `threshold` times that norm.
at::Tensor shrinkWavelets(const at::Tensor& x, double threshold);

/// The same with BayesShrink's threshold for each band and channel of one picture (Chang, Yu and Vetterli, 2000).
at::Tensor shrinkWaveletsAdaptively(const at::Tensor& x, double noise);

} // namespace priorscope

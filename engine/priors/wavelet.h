#pragma once

#include "engine/priors/norm_prior.h"

namespace priorscope {

/// The L1 norm of each channel's orthonormal Haar details, down to a coarsest band of 8 to 16 pixels a side.
class WaveletSparsity final : public NormPrior {
public:
    /// As for TotalVariation.
    explicit WaveletSparsity(double rounding = 0) : m_rounding(rounding) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override;

    /// The coefficients in Mallat's layout, with zeros for the coarsest band.
    [[nodiscard]] at::Tensor apply(const at::Tensor& lifted) const override;
    [[nodiscard]] at::Tensor adjoint(const at::Tensor& field) const override;
    [[nodiscard]] double squaredNorm() const override { return 1; }
    [[nodiscard]] at::Tensor shares(const at::Tensor& field) const override;
    void project(const at::Tensor& dual) const override { dual.clamp_(-1, 1); }

private:
    double m_rounding;
};

/// Soft thresholding of the details, which is the prox of `threshold` times that norm.
at::Tensor shrinkWavelets(const at::Tensor& x, double threshold);

/// The same with BayesShrink's threshold for each band and channel (Chang, Yu and Vetterli, 2000).
at::Tensor shrinkWaveletsAdaptively(const at::Tensor& x, double noise);

} // namespace priorscope

#pragma once

#include <ATen/core/Tensor.h>

#include <stop_token>

namespace priorscope {

/// A periodic blur under a quadratic prior, in the Fourier domain and on the CPU. Pictures' spectra are unitary.
class SpectralProblem {
public:
    struct Solution {
        at::Tensor spectrum;
        double lambda = 0;
    };

    /// `blur` and `rough` are spectra: the kernel's, and that of R's quadratic form.
    SpectralProblem(const at::Tensor& x, const at::Tensor& blur, const at::Tensor& rough);

    [[nodiscard]] const at::Tensor& observed() const { return m_observed; }
    [[nodiscard]] at::Tensor pictureOf(const at::Tensor& spectrum) const;
    /// D
    [[nodiscard]] double misfitOf(const at::Tensor& spectrum) const;

    /// With no weight on R it leaves out only the frequencies that the blur has removed altogether.
    [[nodiscard]] at::Tensor filtered(double weightOfPrior) const;

    /// Orieux, Giovannelli and Rodet (2010): Gibbs sampling of the picture and of the precisions of noise and prior.
    /// Returns the mean of the Wiener filters' results, and of the precisions' ratio.
    [[nodiscard]] Solution sampled(const std::stop_token& stop) const;

private:
    [[nodiscard]] std::int64_t columns() const { return (m_width / 2) + 1; }
    /// A function from a column to all that is known of its frequency.
    [[nodiscard]] auto frequenciesIn(std::int64_t row) const;
    void forEach(const auto& visit) const;
    [[nodiscard]] double sum(const auto& term) const;

    std::int64_t m_width;
    double m_gain;
    at::Tensor m_observed;
    at::Tensor m_blur;
    at::Tensor m_rough;
};

} // namespace priorscope

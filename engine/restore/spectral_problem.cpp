#include "engine/restore/spectral_problem.h"

#include "engine/base/error.h"
#include "engine/base/fourier.h"
#include "engine/base/random.h"
#include "engine/base/rows.h"

#include <ATen/ops/empty_like.h>
#include <ATen/ops/view_as_complex.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>

namespace priorscope {
namespace {

using Complex = c10::complex<float>;

float squared(Complex z)
{
    return (z.real() * z.real()) + (z.imag() * z.imag());
}

Complex* valuesOf(const at::Tensor& spectrum)
{
    return spectrum.data_ptr<Complex>();
}

struct Frequency {
    std::int64_t index;
    Complex observed;
    Complex blur;
    float rough;

    [[nodiscard]] float stiffness(float weight) const { return std::max(squared(blur) + (weight * rough), 1e-12F); }
    [[nodiscard]] Complex filtered(float weight) const
    {
        return observed * Complex(blur.real(), -blur.imag()) * (1 / stiffness(weight));
    }
};

} // namespace

SpectralProblem::SpectralProblem(const at::Tensor& x, const at::Tensor& blur, const at::Tensor& rough)
    : m_width(x.size(3)), m_gain(std::sqrt(x.size(2) * m_width)), m_observed(toSpectrum(x.div(m_gain)).contiguous()),
      m_blur(blur.contiguous()), m_rough(rough.contiguous())
{
}

auto SpectralProblem::frequenciesIn(std::int64_t row) const
{
    const std::int64_t first = row * columns();
    const std::int64_t inPlane = row % m_observed.size(2) * columns();
    return [first, observed = valuesOf(m_observed) + first, blur = valuesOf(m_blur) + inPlane,
            rough = m_rough.data_ptr<float>() + inPlane](std::int64_t x) {
        return Frequency{first + x, observed[x], blur[x], rough[x]};
    };
}

void SpectralProblem::forEach(const auto& visit) const
{
    forEachRow(m_observed.numel() / columns(), columns(), 0,
               [&, count = columns()](std::int64_t row, float* /*scratch*/) {
                   const auto frequency = frequenciesIn(row);
                   for (std::int64_t x = 0; x < count; ++x)
                       visit(frequency(x));
               });
}

/// Half a spectrum stands for both halves, except in the columns that are their own mirror images.
double SpectralProblem::sum(const auto& term) const
{
    return sumOverRows(m_observed.numel() / columns(), columns(), [&](std::int64_t row) {
        const auto termAt = [&, frequency = frequenciesIn(row)](std::int64_t x) { return term(frequency(x)); };
        return (2 * sumAlong(columns(), termAt)) - termAt(0) - (m_width % 2 == 0 ? termAt(columns() - 1) : 0);
    });
}

at::Tensor SpectralProblem::pictureOf(const at::Tensor& spectrum) const
{
    return fromSpectrum(spectrum, m_width).mul_(m_gain);
}

double SpectralProblem::misfitOf(const at::Tensor& spectrum) const
{
    return sum([y = valuesOf(spectrum)](Frequency f) { return squared((f.blur * y[f.index]) - f.observed); }) / 2;
}

at::Tensor SpectralProblem::filtered(double weightOfPrior) const
{
    at::Tensor result = at::empty_like(m_observed);
    forEach([y = valuesOf(result), weight = static_cast<float>(weightOfPrior)](Frequency f) {
        y[f.index] = f.filtered(weight);
    });
    return result;
}

SpectralProblem::Solution SpectralProblem::sampled(const std::stop_token& stop) const
{
    constexpr int burnIn = 15;
    constexpr int kept = 30;
    const auto channels = static_cast<double>(m_observed.size(1));
    const double count = channels * m_gain * m_gain;
    Random random(0);
    const auto drawPrecision = [&](double freedom, double squares) {
        return random.gamma(std::max(freedom, 1.0) / 2) * 2 / std::max(squares, 1e-12);
    };
    double noisePrecision = 1;
    double priorPrecision = 1;
    Solution mean{at::zeros_like(m_observed)};
    for (int step = 0; step < burnIn + kept; ++step) {
        throwIfStopped(stop);
        const at::Tensor sample =
            at::view_as_complex(random.normal({1, m_observed.size(1), m_observed.size(2), m_observed.size(3), 2}));
        Complex* const y = valuesOf(sample);
        const auto weight = static_cast<float>(priorPrecision / noisePrecision);
        const auto variance = static_cast<float>(0.5 / noisePrecision);
        const float share = step < burnIn ? 0 : 1.0F / kept;
        forEach([=, sums = valuesOf(mean.spectrum)](Frequency f) {
            const Complex centre = f.filtered(weight);
            sums[f.index] += centre * share;
            y[f.index] = centre + (y[f.index] * std::sqrt(variance / f.stiffness(weight)));
        });
        mean.lambda += share / weight;
        noisePrecision = drawPrecision(count, 2 * misfitOf(sample));
        priorPrecision =
            drawPrecision(count - channels, sum([=](Frequency f) { return f.rough * squared(y[f.index]); }));
    }
    return mean;
}

} // namespace priorscope

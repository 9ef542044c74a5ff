#include "engine/restore/closed_forms.h"

#include "engine/base/fourier.h"
#include "engine/base/random.h"
#include "engine/priors/wavelet.h"
#include "engine/restore/smooth_fill.h"

#include <ATen/ops/ones_like.h>
#include <ATen/ops/view_as_complex.h>

namespace priorscope {
namespace {

/// The observation on the blur's canvas. The margin leads smoothly from each border round to the opposite one.
at::Tensor continued(const ProblemSetup& problem)
{
    if (!problem.blur || !problem.blur->hasMargin())
        return problem.observed;
    const at::Tensor& x = problem.observed;
    const at::Tensor canvas = problem.blur->embed(x);
    const at::Tensor known = problem.blur->embed(at::ones_like(x)).gt(0);
    const std::array shift{canvas.size(2) / 2, canvas.size(3) / 2};
    const at::Tensor filled =
        smoothFill(canvas.roll(shift, {2, 3}), known.roll(shift, {2, 3})).roll({-shift[0], -shift[1]}, {2, 3});
    return canvas.where(known, problem.blur->filter(filled, problem.blur->spectrum().abs()));
}

/// Half a spectrum stands for both halves, except in the columns that are their own mirror images.
double sumOverSpectrum(const at::Tensor& power, std::int64_t width)
{
    const auto sumOf = [](const at::Tensor& part) { return part.sum(-1).sum(at::kDouble).item<double>(); };
    return (2 * sumOf(power)) - sumOf(power.select(-1, 0)) - (width % 2 == 0 ? sumOf(power.select(-1, -1)) : 0);
}

struct Filtered {
    at::Tensor spectrum;
    double lambda = 0;
};

/// Orieux, Giovannelli and Rodet (2010): Gibbs sampling of the picture and of the precisions of noise and prior.
/// All spectra are unitary. Returns the mean of the Wiener filters' results, and of the precisions' ratio.
Filtered sampleWiener(const at::Tensor& observed, const at::Tensor& blur, const at::Tensor& penalty, std::int64_t width,
                      const std::stop_token& stop)
{
    constexpr int burnIn = 15;
    constexpr int kept = 30;
    const auto count = static_cast<double>(observed.size(1) * observed.size(2) * width);
    Random random(0, 0, observed.device());
    const auto drawPrecision = [&](double freedom, const at::Tensor& power) {
        const double squares = std::max(sumOverSpectrum(power, width), 1e-12);
        return random.gamma(std::max(freedom, 1.0) / 2) * 2 / squares;
    };

    const at::Tensor power = powerOf(blur);
    const at::Tensor matched = observed.mul(blur.conj());
    double noisePrecision = 1;
    double priorPrecision = 1;
    Filtered mean{observed.mul(0)};
    for (int step = 0; step < burnIn + kept; ++step) {
        throwIfStopped(stop);
        const at::Tensor variance = power.mul(noisePrecision).add(penalty, priorPrecision).reciprocal();
        const at::Tensor filtered = matched.mul(variance).mul_(noisePrecision);
        const at::Tensor noise =
            at::view_as_complex(random.normal({1, observed.size(1), observed.size(2), observed.size(3), 2}));
        const at::Tensor sample = noise.mul_(variance.div(2).sqrt_()).add_(filtered);
        if (step >= burnIn) {
            mean.spectrum.add_(filtered, 1.0 / kept);
            mean.lambda += noisePrecision / priorPrecision / kept;
        }
        noisePrecision = drawPrecision(count, powerOf(observed.sub(sample.mul(blur))));
        priorPrecision = drawPrecision(count - static_cast<double>(observed.size(1)), powerOf(sample).mul(penalty));
    }
    return mean;
}

} // namespace

ClosedForm solveInClosedForm(PriorFamily family, const ProblemSetup& problem, const Plan& plan, double sigma,
                             const std::stop_token& stop)
{
    if (family == PriorFamily::Wavelet) {
        const bool automatic = plan.lambda == plan.automaticLambda;
        const at::Tensor& x = problem.observed;
        const at::Tensor y = automatic ? shrinkWaveletsAdaptively(x, sigma / greyLevels)
                                       : shrinkWavelets(x, 1 / plan.levels.front().lambda);
        return {{x, 0}, {y, penalty(DataTerm::Squared, y.sub(x))}, plan.lambda};
    }
    const at::Tensor x = continued(problem);
    const std::int64_t width = x.size(3);
    const double gain = std::sqrt(x.size(2) * width);
    const at::Tensor observed = toSpectrum(x.div(gain));
    const at::Tensor rough = family == PriorFamily::Tikhonov ? roughnessSpectrum(x) : roughnessSpectrum(x).square();
    const at::Tensor blur = problem.blur ? problem.blur->spectrum() : at::ones_like(rough).to(observed.dtype());
    Filtered filtered{{}, plan.lambda};
    if (family == PriorFamily::UnsupervisedWiener) {
        filtered = sampleWiener(observed, blur, rough, width, stop);
    } else {
        // The inverse filter leaves out only the frequencies that the blur has removed altogether.
        const at::Tensor divisor = powerOf(blur).add_(rough, family == PriorFamily::Inverse ? 0 : 1 / plan.lambda);
        filtered.spectrum = observed.mul(blur.conj().mul(divisor.clamp_min_(1e-12).reciprocal_()));
    }
    const auto misfitOf = [&](const at::Tensor& spectrum) {
        return sumOverSpectrum(powerOf(spectrum.mul(blur).sub_(observed)), width) / 2;
    };
    return {{x, misfitOf(observed)},
            {fromSpectrum(filtered.spectrum, width).mul_(gain), misfitOf(filtered.spectrum)},
            filtered.lambda};
}

} // namespace priorscope

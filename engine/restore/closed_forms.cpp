#include "engine/restore/closed_forms.h"

#include "engine/base/random.h"
#include "engine/priors/wavelet.h"
#include "engine/restore/smooth_fill.h"

#include <ATen/ops/fft_irfft2.h>
#include <ATen/ops/fft_rfft2.h>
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

/// Orieux, Giovannelli and Rodet (2010): Gibbs sampling of the picture and of the precisions of noise and prior.
/// All spectra are unitary. Returns the mean of the Wiener filters' results, and of the precisions' ratio.
ClosedForm sampleWiener(const at::Tensor& observed, const at::Tensor& blur, const at::Tensor& penalty,
                        std::int64_t width, const std::stop_token& stop)
{
    constexpr int burnIn = 15;
    constexpr int kept = 30;
    // Half a spectrum stands for both halves, except in the columns that are their own mirror images.
    const at::Tensor copies = at::ones_like(penalty).mul(2);
    copies.select(1, 0).fill_(1);
    if (width % 2 == 0)
        copies.select(1, -1).fill_(1);
    const auto count = static_cast<double>(observed.size(1) * observed.size(2) * width);
    Random random(0, 0, observed.device());
    const auto drawPrecision = [&](double freedom, const at::Tensor& power) {
        const double squares = std::max(power.mul(copies).sum(at::kDouble).item<double>(), 1e-12);
        return random.gamma(std::max(freedom, 1.0) / 2) * 2 / squares;
    };

    const at::Tensor power = blur.abs().square();
    const at::Tensor matched = observed.mul(blur.conj());
    double noisePrecision = 1;
    double priorPrecision = 1;
    ClosedForm mean{observed.mul(0)};
    for (int step = 0; step < burnIn + kept; ++step) {
        throwIfStopped(stop);
        const at::Tensor variance = power.mul(noisePrecision).add(penalty, priorPrecision).reciprocal();
        const at::Tensor filtered = matched.mul(variance).mul_(noisePrecision);
        const at::Tensor noise =
            at::view_as_complex(random.normal({1, observed.size(1), observed.size(2), observed.size(3), 2}));
        const at::Tensor sample = noise.mul_(variance.div(2).sqrt_()).add_(filtered);
        if (step >= burnIn) {
            mean.picture.add_(filtered, 1.0 / kept);
            mean.lambda += noisePrecision / priorPrecision / kept;
        }
        noisePrecision = drawPrecision(count, observed.sub(sample.mul(blur)).abs().square());
        priorPrecision =
            drawPrecision(count - static_cast<double>(observed.size(1)), sample.abs().square().mul(penalty));
    }
    return mean;
}

} // namespace

ClosedForm solveInClosedForm(PriorFamily family, const ProblemSetup& problem, const Plan& plan, double sigma,
                             const std::stop_token& stop)
{
    if (family == PriorFamily::Wavelet) {
        const bool automatic = plan.lambda == plan.automaticLambda;
        return {automatic ? shrinkWaveletsAdaptively(problem.observed, sigma / greyLevels)
                          : shrinkWavelets(problem.observed, 1 / plan.levels.front().lambda),
                plan.lambda};
    }
    const at::Tensor x = continued(problem);
    const at::Tensor observed = at::fft_rfft2(x, {}, {2, 3}, "ortho");
    const at::Tensor penalty = family == PriorFamily::Tikhonov ? roughnessSpectrum(x) : roughnessSpectrum(x).square();
    const at::Tensor blur = problem.blur ? problem.blur->spectrum() : at::ones_like(penalty);
    ClosedForm result{{}, plan.lambda};
    if (family == PriorFamily::UnsupervisedWiener) {
        result = sampleWiener(observed, blur, penalty, x.size(3), stop);
    } else {
        // The inverse filter leaves out only the frequencies that the blur has removed altogether.
        const at::Tensor power = blur.abs().square();
        const at::Tensor divisor = family == PriorFamily::Inverse ? power : power.add(penalty, 1 / plan.lambda);
        result.picture = observed.mul(blur.conj()).div(divisor.clamp_min(1e-12));
    }
    result.picture = at::fft_irfft2(result.picture, x.sizes().slice(2), {2, 3}, "ortho");
    return result;
}

} // namespace priorscope

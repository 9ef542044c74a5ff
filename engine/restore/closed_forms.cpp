#include "engine/restore/closed_forms.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/wavelet.h"
#include "engine/restore/smooth_fill.h"
#include "engine/restore/spectral_problem.h"

#include <ATen/ops/ones_like.h>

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

} // namespace

ClosedForm solveInClosedForm(PriorFamily family, const ProblemSetup& problem, const Plan& plan, double sigma,
                             const std::stop_token& stop)
{
    if (family == PriorFamily::Wavelet) {
        const bool automatic = plan.lambda == plan.automaticLambda;
        const at::Tensor& x = problem.observed;
        const at::Tensor y = automatic ? shrinkWaveletsAdaptively(x, sigma / greyLevels)
                                       : shrinkWavelets(x, 1 / plan.levels.front().lambda);
        return {{x, 0}, {y, squaredDistance(y, x) / 2}, plan.lambda};
    }
    const at::Tensor x = continued(problem);
    const at::Tensor rough = family == PriorFamily::Tikhonov ? roughnessSpectrum(x) : roughnessSpectrum(x).square_();
    const SpectralProblem spectral(x, problem.blur ? problem.blur->spectrum() : at::ones_like(rough, at::kComplexFloat),
                                   rough);
    const auto [spectrum, lambda] =
        family == PriorFamily::UnsupervisedWiener
            ? spectral.sampled(stop)
            : SpectralProblem::Solution{spectral.filtered(family == PriorFamily::Inverse ? 0 : 1 / plan.lambda),
                                        plan.lambda};
    return {{x, spectral.misfitOf(spectral.observed())},
            {spectral.pictureOf(spectrum), spectral.misfitOf(spectrum)},
            lambda};
}

} // namespace priorscope

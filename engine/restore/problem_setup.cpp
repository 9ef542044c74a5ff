#include "engine/restore/problem_setup.h"

#include "engine/base/random.h"
#include "engine/base/tensor_image.h"
#include "engine/problem/reduction.h"
#include "engine/restore/clipping.h"
#include "engine/restore/impulses.h"
#include "engine/restore/noise_level.h"
#include "engine/restore/smooth_fill.h"

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/upsample_bicubic2d.h>

namespace priorscope {
namespace {

bool everyChannelHasOne(const at::Tensor& known)
{
    return known.flatten(2).any(2).all().item<bool>();
}

/// Colours differ from each other more smoothly than they vary, so each is filled as its difference from another.
at::Tensor firstDemosaic(const at::Tensor& x, const at::Tensor& known)
{
    const auto green = [](const at::Tensor& planes) { return planes.narrow(1, 1, 1); };
    const at::Tensor smooth = smoothFill(x, known);
    // Where red or blue is known, its departure from its own local mean is about green's too.
    const at::Tensor local = at::avg_pool2d(smooth, {3, 3}, {1, 1}, {1, 1}, false, false);
    const at::Tensor detail = smooth.sub(local).mul(known).sum(1, true);
    const at::Tensor guide = green(x).where(green(known), green(smooth).add(detail));
    return x.where(known, smoothFill(x.sub(guide), known).add(guide));
}

at::Tensor filled(const at::Tensor& x, const at::Tensor& known, Plan::Fill fill)
{
    if (fill == Plan::Fill::Smooth)
        return smoothFill(x, known);
    constexpr std::uint64_t stream = std::uint64_t{1} << 41U; // none that has drawn a mask
    return x.where(known, Random(0, stream).uniform(x.sizes()).mul(fill == Plan::Fill::Noise ? 1 : 0).to(x.device()));
}

/// People raise sigma to smooth more, or for camera noise. Only noise that is really there has shifted the means.
double clippedNoiseOf(const Image& image, const Plan& plan)
{
    constexpr double mostHidden = 1.7; // clipping itself lowers the estimate, by this much at black
    if (plan.unclippedNoise == 0 || !isClipped(toTensor(image)))
        return 0;
    return std::min(plan.unclippedNoise, mostHidden * estimateNoiseLevel(image) / greyLevels);
}

/// A grey picture saved as RGB has the same noise in each channel, which a colour prior would take for detail.
bool isGreyInColour(const Observation& observation)
{
    const Image& image = observation.image;
    return image.channels() == 3 && observation.mask.channels() <= 1
           && std::ranges::equal(image.plane(0), image.plane(1)) && std::ranges::equal(image.plane(0), image.plane(2));
}

} // namespace

Observation prepared(Observation observation, const RestoreOptions& options)
{
    validate(options);
    validateField(observation.sigma, sigmaInfo);
    requireConsistent(observation);
    if (observation.task == Task::Demosaic) {
        observation.image = preview(observation);
        observation.mask = bayerMask(observation.pattern, observation.image.height(), observation.image.width());
    } else if (isGreyInColour(observation)) {
        const PriorInfo prior = describePrior(options.prior.name);
        if (prior.family != PriorFamily::Script && std::ranges::count(prior.channels, 1) > 0)
            observation.image = observation.image.channelRange(0, 1);
    }
    return observation;
}

ProblemSetup setUpProblem(const Observation& observation, const Plan& plan, const c10::Device& device)
{
    const at::Tensor x = toTensor(observation.image).to(device);
    if (observation.task == Task::Deblur) {
        const auto blur = std::make_shared<Blur>(toTensor(observation.kernel).to(device), x.size(2), x.size(3),
                                                 observation.boundary == Boundary::Unknown);
        // Each prox starts from the margin that the last one left, so a rough solution is enough.
        const ConjugateGradientLimits limits{plan.solver == Solver::PrimalDual ? 2 : 10, 0.05};
        const auto fidelity = [=](const at::Tensor& data) {
            return std::make_shared<BlurFidelity>(blur, data, limits);
        };
        return {x, fidelity, blur->extend(x), blur};
    }

    if (observation.task == Task::Upscale) {
        const auto reduction = std::make_shared<Reduction>(x.size(2), x.size(3), observation.factor, device);
        const auto fidelity = [reduction, term = plan.dataTerm](const at::Tensor& data) {
            return std::make_shared<ReductionFidelity>(reduction, term, data);
        };
        const Shape large = restoredShape(observation);
        return {x, fidelity, fidelity(x)->prox(at::upsample_bicubic2d(x, {large.height, large.width}, false), 0, {})};
    }

    at::Tensor known;
    if (observation.task == Task::Inpaint || observation.task == Task::Demosaic) {
        known = toTensor(observation.mask).to(device).eq(0);
        if (!everyChannelHasOne(known))
            throw Error("The mask marks the whole picture as missing. Make it white only where pixels are missing.");
    }
    if (plan.findsImpulses) {
        known = findUndamaged(x);
        if (!everyChannelHasOne(known))
            known.reset();
    }
    const auto fidelity = [mask = std::make_shared<Mask>(known), term = plan.dataTerm](const at::Tensor& data) {
        return std::make_shared<MaskedFidelity>(mask, term, data);
    };
    if (observation.task == Task::Demosaic)
        return {x, fidelity, firstDemosaic(x, known)};
    return {
        x, fidelity, known.defined() ? filled(x, known, plan.fill) : x, {}, clippedNoiseOf(observation.image, plan)};
}

at::Tensor ProblemSetup::finished(const at::Tensor& canvas) const
{
    return clippedNoise > 0 ? unclipped(canvas, clippedNoise) : visible(canvas);
}

} // namespace priorscope

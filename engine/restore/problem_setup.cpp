#include "engine/restore/problem_setup.h"

#include "engine/base/random.h"
#include "engine/base/tensor_image.h"
#include "engine/problem/reduction.h"
#include "engine/restore/clipping.h"
#include "engine/restore/diagnosis.h"
#include "engine/restore/impulses.h"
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

/// People raise sigma to smooth more. Only noise that is really there has shifted the means.
double clippedNoiseOf(const Observation& observation, const Plan& plan, const Survey& survey)
{
    constexpr double mostHidden = 1.7; // clipping itself lowers the estimate, by this much at black
    if (!survey.clippedNoise)
        return 0;
    return isStabilised(observation) ? plan.unclippedNoise
                                     : std::min(plan.unclippedNoise, mostHidden * *survey.clippedNoise / greyLevels);
}

at::Tensor knownValues(const Observation& observation, const c10::Device& device)
{
    if (observation.mask.empty())
        return {};
    at::Tensor known = toTensor(observation.mask).to(device).eq(0);
    if (!everyChannelHasOne(known))
        throw Error("The mask marks the whole picture as missing. Make it white only where pixels are missing.");
    return known;
}

at::Tensor knownToBoth(const at::Tensor& known, const at::Tensor& other)
{
    return known.defined() ? known.logical_and(other) : other;
}

/// Each value's variance follows from the brightness around it, since its own is too noisy.
at::Tensor photonWeights(const at::Tensor& x, const PhotonNoise& noise, double sigma)
{
    constexpr double mostWeight = 6;
    const double usual = std::pow(sigma / greyLevels, 2);
    const at::Tensor variance = noise.varianceAt(at::avg_pool2d(x, 7, 1, 3, false, false));
    return variance.clamp_min_(usual / mostWeight).reciprocal_().mul_(usual);
}

ProblemSetup setUpDeblurring(const Observation& observation, const Plan& plan, bool saturates, at::Tensor x)
{
    constexpr double white = 0.99; // compression leaves burnt highlights a little below 1
    Trust trust{knownValues(observation, x.device())};
    if (trust.known.defined())
        x = smoothFill(x, trust.known);
    if (saturates && x.amax().item<double>() >= white)
        trust.saturated = x.ge(white);
    if (observation.noise == NoiseModel::Poisson)
        trust.weights = photonWeights(x, PhotonNoise::of(observation), plan.sigma);

    const auto blur = std::make_shared<Blur>(toTensor(observation.kernel).to(x.device()), x.size(2), x.size(3),
                                             observation.boundary == Boundary::Unknown);
    // Each prox starts from the margin that the last one left, so a rough solution is enough.
    const ConjugateGradientLimits limits{10, 0.05};
    const auto fidelity = [=](const at::Tensor& data) {
        return std::make_shared<BlurFidelity>(blur, data, limits, trust);
    };
    return {.observed = x,
            .fidelity = fidelity,
            .start = blur->scene(blur->extend(x)).contiguous(), // which is alike in a picture and in its tiles
            .blur = blur,
            .noiseShape = trust.weights.defined() ? trust.weights.rsqrt() : at::Tensor(),
            .saturated = saturates};
}

ProblemSetup setUpUpscaling(const Observation& observation, const Plan& plan, const at::Tensor& x)
{
    const auto reduction = std::make_shared<Reduction>(x.size(2), x.size(3), observation.factor, x.device());
    const auto fidelity = [reduction, term = plan.dataTerm](const at::Tensor& data) {
        return std::make_shared<ReductionFidelity>(reduction, term, data);
    };
    const Shape large = restoredShape(observation);
    return {x, fidelity, fidelity(x)->prox(at::upsample_bicubic2d(x, {large.height, large.width}, false), 0, {})};
}

/// For the tasks in which each observed value is one of the picture's.
ProblemSetup setUpPointwise(const Observation& observation, const Plan& plan, const at::Tensor& x)
{
    const bool mosaic = observation.task == Task::Demosaic;
    at::Tensor known = knownValues(observation, x.device());
    if (mosaic) {
        const Image unseen = bayerMask(observation.pattern, observation.image.height(), observation.image.width());
        known = knownToBoth(known, toTensor(unseen).to(x.device()).eq(0));
    }
    if (plan.findsImpulses) {
        if (const at::Tensor undamaged = knownToBoth(known, findUndamaged(x)); everyChannelHasOne(undamaged))
            known = undamaged;
    }
    const auto fidelity = [mask = std::make_shared<Mask>(known), term = plan.dataTerm](const at::Tensor& data) {
        return std::make_shared<MaskedFidelity>(mask, term, data);
    };
    if (mosaic)
        return {x, fidelity, firstDemosaic(x, known)};
    return {x, fidelity, known.defined() ? filled(x, known, plan.fill) : x};
}

} // namespace

Observation withNeededChannels(Observation observation, const Survey& survey, const PriorChoice& prior)
{
    if (observation.task != Task::Demosaic && survey.greyInColour && observation.mask.channels() <= 1) {
        const PriorInfo info = describePrior(prior.name);
        if (info.family != PriorFamily::Script && std::ranges::contains(info.channels, 1))
            observation.image = observation.image.channelRange(0, 1);
    }
    return observation;
}

ProblemSetup setUpProblem(const Observation& observation, const Plan& plan, const Survey& survey,
                          const c10::Device& device)
{
    const at::Tensor x =
        toTensor(observation.task == Task::Demosaic ? spreadMosaic(observation) : observation.image).to(device);
    if (observation.task == Task::Deblur)
        return setUpDeblurring(observation, plan, plan.freesHighlights && survey.endsAtWhite, x);
    if (observation.task == Task::Upscale)
        return setUpUpscaling(observation, plan, x);
    const auto stabiliser = isStabilised(observation) ? std::optional(PhotonNoise::of(observation)) : std::nullopt;
    ProblemSetup problem = setUpPointwise(observation, plan, stabiliser ? stabiliser->stabilised(x) : x);
    problem.clippedNoise = clippedNoiseOf(observation, plan, survey);
    problem.stabiliser = stabiliser;
    problem.development = observation.development;
    return problem;
}

at::Tensor ProblemSetup::finished(const at::Tensor& canvas) const
{
    at::Tensor picture = visible(canvas);
    if (saturated)
        picture = picture.clamp_max(1);
    if (clippedNoise > 0) // a count of no photons is a true one
        picture = unclipped(picture, clippedNoise, !stabiliser);
    if (stabiliser)
        picture = stabiliser->unstabilised(picture);
    return development ? development->apply(picture) : picture;
}

} // namespace priorscope

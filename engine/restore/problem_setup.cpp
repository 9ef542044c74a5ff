#include "engine/restore/problem_setup.h"

#include "engine/base/tensor_image.h"
#include "engine/restore/impulses.h"
#include "engine/restore/smooth_fill.h"

namespace priorscope {
namespace {

bool everyChannelHasOne(const at::Tensor& known)
{
    return known.flatten(2).any(2).all().item<bool>();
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
    if (isGreyInColour(observation)) {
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

    at::Tensor known;
    if (observation.task == Task::Inpaint) {
        known = toTensor(observation.mask).to(device).eq(0);
        if (!everyChannelHasOne(known))
            throw Error("The mask marks the whole picture as missing. Make it white only where pixels are missing.");
    }
    // Total variation keeps the plain L1 term, which makes it the classical TV-L1 model.
    if (observation.task == Task::Impulse && plan.solver != Solver::PrimalDual) {
        known = findUndamaged(x);
        if (!everyChannelHasOne(known))
            known.reset();
    }
    const auto fidelity = [mask = std::make_shared<Mask>(known), term = plan.dataTerm](const at::Tensor& data) {
        return std::make_shared<MaskedFidelity>(mask, term, data);
    };
    return {x, fidelity, known.defined() ? smoothFill(x, known) : x};
}

} // namespace priorscope

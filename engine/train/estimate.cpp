#include "engine/base/stopwatch.h"
#include "engine/base/tensor_image.h"
#include "engine/restore/test_scene.h"
#include "engine/train/prior_learner.h"
#include "engine/train/trainer.h"

#include <ATen/core/grad_mode.h>

namespace priorscope {
namespace {

/// The first run pays for memory and caches.
double quickest(int runs, const auto& work)
{
    double least = std::numeric_limits<double>::max();
    for (int run = 0; run < runs; ++run) {
        const Stopwatch stopwatch;
        work();
        least = std::min(least, stopwatch.seconds());
    }
    return least;
}

} // namespace

double estimateSecondsPerUpdate(const TrainOptions& options, const ComputeOptions& compute, const std::stop_token& stop)
{
    // Reviews and checkpoints, and for depth and flow the making of pairs.
    const double overhead = options.use == Use::Pictures ? 1.1 : 1.5;
    const c10::Device device = activate(compute);
    const int pixelBudget = device.is_cpu() ? 20'000 : 1'000'000;
    TrainOptions trial = options;
    trial.patch = std::min(options.patch, 128);
    trial.batch = std::clamp(pixelBudget / (trial.patch * trial.patch * options.chains.perPatch), 1, options.batch);
    trial.chains.steps = 1;
    trial.chains.buffer = trial.batch * trial.chains.perPatch;
    trial.scheme.steps = 1;

    Team alone;
    const at::Tensor scene = toTensor(makeTestScene({1, trial.patch, trial.patch}));
    PriorLearner parts(trial, datasetOf({toImage(scene.repeat({1, trial.planeCount(), 1, 1}))}), compute, alone);
    Learner& learner = parts.learner;
    PriorModel& model = parts.model;

    std::vector<at::Tensor> gradient;
    double seconds = quickest(3, [&] { gradient = learner.gradient(stop).parts; });
    if (options.objective == ObjectiveKind::Discriminative)
        seconds *= options.scheme.steps;
    if (isGenerative(options.objective) && options.objective != ObjectiveKind::Energy) {
        const at::NoGradGuard noGradient;
        const at::Tensor chains = learner.heldOut(1).clean.repeat({trial.batch * trial.chains.perPatch, 1, 1, 1});
        seconds += options.chains.steps
                   * quickest(5, [&] { std::ignore = model.quick()->evaluate(chains, {.stop = stop}).energy(); });
    }
    seconds *= 1.0 * options.batch * options.patch * options.patch / (trial.batch * trial.patch * trial.patch);

    Optimiser optimiser(trial.optimiser, trial.varianceDecay, model.parameters());
    seconds += quickest(2, [&] {
        constexpr int ordinaryStep = 3; // one in which SOAP keeps its bases
        optimiser.update(gradient, ordinaryStep, 0);
        model.project();
        std::ignore = model.quick();
    });
    return seconds * overhead;
}

} // namespace priorscope

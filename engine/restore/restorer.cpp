#include "engine/restore/restorer.h"

#include "engine/base/stopwatch.h"
#include "engine/base/tensor_image.h"
#include "engine/priors/prior.h"
#include "engine/priors/symmetrised.h"
#include "engine/restore/closed_forms.h"
#include "engine/restore/psnr.h"
#include "engine/solvers/solver.h"

namespace priorscope {
namespace {

/// Shows a result that took no iterations as the one step from the start.
Termination showClosedForm(const SolverRun& run, const at::Tensor& result)
{
    const Stage& stage = run.stages.front();
    for (int index = 0; const at::Tensor& y : {run.start, result}) {
        const Evaluation prior = stage.regulariser->evaluate(y, {.gradient = false});
        run.observer({{index++, stage.lambda * run.fidelity->value(y), prior.energy(), run.lipschitz}, 0, y, prior});
    }
    return result.isfinite().all().item<bool>() ? Termination::Completed : Termination::Diverged;
}

Termination solve(Solver solver, const Prior& prior, const SolverRun& run,
                  const std::function<at::Tensor()>& closedForm)
{
    try {
        if (solver == Solver::Unrolled && prior.structured() != nullptr)
            return solveStructured(run, *prior.structured());
        if (solver == Solver::ProximalGradient)
            return solveProximalGradient(run);
        if (solver == Solver::Accelerated)
            return solveAccelerated(run);
        if (solver == Solver::ClosedForm)
            return showClosedForm(run, closedForm());
        return solver == Solver::PrimalDual ? solvePrimalDual(run) : solveFixedSteps(run);
    } catch (const Stopped&) {
        return Termination::Stopped;
    }
}

std::vector<Stage> stagesOf(const Plan& plan, const Prior& prior, Quality quality)
{
    const bool backtracks =
        plan.solver == Solver::ProximalGradient || (plan.solver == Solver::Accelerated && plan.levels.size() == 1);
    // Digits and clothes have an upright, which a flip would lose.
    const bool averaged = quality == Quality::Best && followsNoise(prior.traits().family);
    std::vector<Stage> stages;
    stages.reserve(plan.levels.size());
    for (const Plan::Level& level : plan.levels) {
        const auto regulariser =
            prior.stepperAt(level.scale, backtracks ? Prior::Energies::Compared : Prior::Energies::OnlyReported);
        // A continuation turns the picture from step to step, which averages at no cost.
        const int first = plan.solver == Solver::Accelerated ? static_cast<int>(stages.size()) % symmetries : 0;
        const int steps = prior.structured() != nullptr
                              ? std::min(level.steps, prior.structured()->architecture.structure.steps)
                              : level.steps;
        stages.push_back(
            {symmetrised(regulariser, first, averaged ? symmetries : 1), level.lambda, level.scale, steps});
    }
    return stages;
}

} // namespace

struct Restorer::Memory {
    struct PriorKey {
        PriorChoice choice;
        int channels;
        ComputeOptions compute;
        std::filesystem::file_time_type modified;
        bool operator==(const PriorKey&) const = default;
    };

    std::optional<std::pair<PriorKey, Prior>> loaded;
    at::Tensor iterate;
    double progress = 0; ///< The share of its stages that the last run went through.

    const Prior& prior(const RestoreRequest& request, int channels)
    {
        std::error_code notAFile;
        const PriorChoice& choice = request.options.prior;
        const PriorKey key{choice, channels, request.compute, std::filesystem::last_write_time(choice.name, notAFile)};
        if (!loaded || loaded->first != key)
            loaded.emplace(key, Prior::load(choice, channels, request.compute));
        return loaded->second;
    }

    /// Moves the start of `run` to the last iterate, and returns how many stages that skips.
    std::size_t warmStart(SolverRun& run) const
    {
        // New settings need the second half of a continuation to take full effect.
        constexpr double mostSkipped = 0.5;
        if (!iterate.defined() || iterate.sizes() != run.start.sizes() || iterate.device() != run.start.device())
            return 0;
        // A prox with no weight changes nothing, except that it restores exact constraints.
        run.start = run.fidelity->prox(iterate, 0, {});
        const auto skipped =
            static_cast<std::size_t>(std::min(progress, mostSkipped) * static_cast<double>(run.stages.size()));
        run.stages = run.stages.subspan(skipped);
        return skipped;
    }
};

Restorer::Restorer() : m_memory(std::make_unique<Memory>()) {}

Restorer::~Restorer() = default;

RestoreSummary Restorer::restore(const RestoreRequest& request, const FrameObserver& observer,
                                 const std::stop_token& stop)
{
    const Stopwatch stopwatch;
    const c10::Device device = activate(request.compute);
    const Observation observation = prepared(request.observation, request.options);
    const Image damaged = preview(request.observation);
    if (!request.reference.empty())
        requireComparable(damaged, request.reference);
    const Prior& prior = m_memory->prior(request, observation.image.channels());
    const double sigma = noiseLevelOf(observation);
    const Plan plan = makePlan(prior.traits(), observation, sigma, request.options);
    const ProblemSetup problem = setUpProblem(observation, plan, device);

    const std::vector<Stage> stages = stagesOf(plan, prior, request.options.quality);
    SolverRun run{problem.fidelity(problem.observed),
                  stages,
                  problem.start,
                  plan.lipschitz,
                  plan.tolerance,
                  {},
                  stop,
                  plan.momentum};
    // The other solvers are defined by starting at the observation.
    const bool iterative = plan.solver == Solver::ProximalGradient || plan.solver == Solver::PrimalDual
                           || plan.solver == Solver::Accelerated;
    const std::size_t skipped = request.warmStart && iterative ? m_memory->warmStart(run) : 0;
    m_memory->iterate = run.start;

    RestoreSummary summary;
    summary.picture = damaged;
    summary.settings = {plan.solver, sigma, plan.lambda, plan.automaticLambda, plan.lambdaActs, 0};
    for (const Stage& stage : run.stages)
        summary.settings.mostIterations += stage.steps;

    double secondsInObserver = 0; // pauses are not the solver's time
    const auto publish = [&](Iteration record, const at::Tensor& picture, const at::Tensor& map) {
        summary.picture =
            withChannels(toImage(picture.is_same(problem.start) ? problem.visible(picture) : problem.finished(picture)),
                         damaged.channels());
        record.seconds = stopwatch.seconds() - secondsInObserver;
        if (!request.reference.empty())
            record.psnr = psnr(summary.picture, request.reference);
        summary.history.push_back(record);
        if (observer) {
            const Stopwatch waiting;
            observer({record, summary.settings, summary.picture, toImage(problem.visible(map))});
            secondsInObserver += waiting.seconds();
        }
    };
    run.observer = [&](const SolverState& state) {
        m_memory->iterate = state.iterate;
        m_memory->progress = static_cast<double>(skipped + state.stage) / static_cast<double>(stages.size());
        const bool untouched = state.record.index == 0 && state.iterate.is_same(problem.start);
        const auto denoised = [&] { return state.iterate.sub(state.prior.gradient, 1 / plan.lipschitz); };
        publish(state.record, plan.endsOnGradientStep && !untouched ? denoised() : state.iterate, state.prior.map);
        if (plan.solver == Solver::OneStep) {
            // The gradient step is the whole solver. Its energies are those of the one evaluation, at the input.
            Iteration step = state.record;
            step.index = 1;
            publish(step, denoised(), state.prior.map);
        }
    };

    summary.termination = solve(plan.solver, prior, run, [&] {
        const ClosedForm result = solveInClosedForm(prior.traits().family, problem, plan, sigma, stop);
        summary.settings.lambda = result.lambda;
        return result.picture;
    });
    if (summary.termination == Termination::Diverged) {
        m_memory->iterate.reset();
        throw Error("The energy stopped being a number after {} iterations. Check the noise level and lambda, and "
                    "that the picture's values are near 0..1.",
                    summary.iterations());
    }
    summary.seconds = stopwatch.seconds() - secondsInObserver;
    return summary;
}

} // namespace priorscope

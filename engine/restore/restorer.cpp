#include "engine/restore/restorer.h"

#include "engine/base/stopwatch.h"
#include "engine/base/tensor_image.h"
#include "engine/priors/prior.h"
#include "engine/restore/problem_setup.h"
#include "engine/restore/psnr.h"
#include "engine/solvers/solver.h"

namespace priorscope {
namespace {

Termination solve(Solver solver, const SolverRun& run)
{
    try {
        if (solver == Solver::ProximalGradient)
            return solveProximalGradient(run);
        return solver == Solver::PrimalDual ? solvePrimalDual(run) : solveFixedSteps(run);
    } catch (const Stopped&) {
        return Termination::Stopped;
    }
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
    if (!request.reference.empty())
        requireComparable(request.observation.image, request.reference);
    const Prior& prior = m_memory->prior(request, observation.image.channels());
    const double sigma = noiseLevelOf(observation);
    const Plan plan = makePlan(prior.traits(), observation.task, sigma, request.options);
    const ProblemSetup problem = setUpProblem(observation, plan, device);

    const auto energies =
        plan.solver == Solver::ProximalGradient ? Prior::Energies::Compared : Prior::Energies::OnlyReported;
    std::vector<Stage> stages;
    stages.reserve(plan.levels.size());
    for (const Plan::Level& level : plan.levels)
        stages.push_back({prior.at(level.scale, energies), level.lambda, level.scale, level.steps});
    SolverRun run{problem.fidelity(problem.observed), stages, problem.start, plan.lipschitz, plan.tolerance, {}, stop};
    // The other two solvers are defined by starting at the observation.
    const bool iterative = plan.solver == Solver::ProximalGradient || plan.solver == Solver::PrimalDual;
    const std::size_t skipped = request.warmStart && iterative ? m_memory->warmStart(run) : 0;
    m_memory->iterate = run.start;

    RestoreSummary summary;
    summary.picture = request.observation.image;
    summary.settings = {plan.solver, sigma, plan.lambda, plan.automaticLambda, plan.lambdaActs, 0};
    for (const Stage& stage : run.stages)
        summary.settings.mostIterations += stage.steps;

    double secondsInObserver = 0; // pauses are not the solver's time
    const auto publish = [&](Iteration record, const at::Tensor& picture, const at::Tensor& map) {
        summary.picture = withChannels(toImage(problem.visible(picture)), request.observation.image.channels());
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

    summary.termination = solve(plan.solver, run);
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

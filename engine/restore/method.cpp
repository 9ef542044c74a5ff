#include "engine/restore/method.h"

#include "engine/priors/symmetrised.h"
#include "engine/restore/closed_forms.h"
#include "engine/restore/diagnosis.h"

#include <cmath>

namespace priorscope {
namespace {

/// Shows a result that took no iterations as the one step from the start.
Termination showClosedForm(const SolverRun& run, const ClosedForm& form)
{
    const Stage& stage = run.stages.front();
    for (int index = 0; const auto& [y, misfit] : {form.start, form.result}) {
        const Evaluation prior = stage.regulariser->evaluate(y, {.gradient = false});
        run.observer({{index++, stage.lambda * misfit, prior.energy(), run.lipschitz}, 0, y, prior});
    }
    return std::isfinite(form.result.misfit) ? Termination::Completed : Termination::Diverged;
}

Termination runSolver(Solver solver, const Prior& prior, const SolverRun& run,
                      const std::function<ClosedForm()>& closedForm)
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

/// Moves the start of `run` to the last iterate, and returns how many stages that skips.
std::size_t resume(SolverRun& run, const WarmStart& warm, bool knowsGradient)
{
    // New settings need the second half of a continuation to take full effect.
    constexpr double mostSkipped = 0.5;
    const at::Tensor& iterate = warm.iterate;
    if (!iterate.defined() || iterate.sizes() != run.start.sizes() || iterate.device() != run.start.device())
        return 0;
    // A prox with no weight changes nothing, except that it restores exact constraints.
    run.start = run.fidelity->prox(iterate, 0, {});
    if (knowsGradient && run.start.equal(iterate))
        run.atStart = warm.evaluation;
    const auto skipped =
        static_cast<std::size_t>(std::min(warm.progress, mostSkipped) * static_cast<double>(run.stages.size()));
    run.stages = run.stages.subspan(skipped);
    return skipped;
}

} // namespace

Method::Method(const Prior& prior, const Prior* forCameras, const Observation& observation,
               const RestoreOptions& options)
    : m_prior(forCameras != nullptr && solvedAs(observation) == Task::Denoise ? forCameras : &prior),
      m_sigma(m_prior == forCameras ? observation.sigma.value_or(0) : whiteLevelOf(observation)),
      m_plan(makePlan(m_prior->traits(), observation, m_sigma, options)),
      m_stages(stagesOf(m_plan, *m_prior, options.quality)),
      m_energy{m_stages.size() == 1 ? m_prior : nullptr, m_stages.front().scale, options.quality}
{
    if (forCameras != nullptr && m_prior != forCameras) {
        // It has not learned to fill holes, so it takes only the last step, which denoises.
        Plan last = m_plan;
        last.levels = {m_plan.levels.back()};
        last.levels[0].scale *= observation.sigma.value_or(0) / m_plan.sigma;
        m_stages.back() = stagesOf(last, *forCameras, options.quality).front();
    }
}

bool Method::knowsGradient(const WarmStart& warm) const
{
    return m_energy.prior != nullptr && warm.energy == m_energy && warm.evaluation.gradient.defined();
}

Termination Method::solve(const ProblemSetup& problem, WarmStart& warm, const Observer& observer,
                          const std::stop_token& stop) const
{
    const Solver solver = m_plan.solver;
    SolverRun run{problem.fidelity(problem.observed),
                  m_stages,
                  problem.start,
                  m_plan.lipschitz,
                  m_plan.tolerance,
                  {},
                  stop,
                  m_plan.momentum};
    const std::size_t skipped = resumesEarlierRuns(solver) ? resume(run, warm, knowsGradient(warm)) : 0;
    warm = {run.start, warm.progress, m_energy, run.atStart};

    Step step{.record = {}, .mostSteps = 0, .lambda = m_plan.lambda, .picture = {}, .map = {}};
    for (const Stage& stage : run.stages)
        step.mostSteps += stage.steps;
    const auto show = [&](const SolverState& state, bool denoised) {
        step.picture = [&problem, state, denoised, lipschitz = m_plan.lipschitz] {
            if (denoised)
                return problem.finished(state.iterate.sub(state.prior.gradient, 1 / lipschitz));
            const bool asObserved = state.iterate.is_same(problem.observed) && !problem.stabiliser;
            return asObserved ? state.iterate : problem.finished(state.iterate);
        };
        observer(step);
    };
    run.observer = [&](const SolverState& state) {
        warm = {state.iterate, static_cast<double>(skipped + state.stage) / static_cast<double>(m_stages.size()),
                m_energy, state.prior};
        step.record = state.record;
        step.map = problem.visible(state.prior.map);
        const bool untouched = state.record.index == 0 && state.iterate.is_same(problem.start);
        show(state, m_plan.endsOnGradientStep && !untouched);
        if (resumesEarlierRuns(solver) && state.record.index == 0 && state.prior.gradient.defined()) {
            // The gradient barely changes in one step, so new settings can be seen long before it is found again.
            const auto picture = [&] {
                const at::Tensor descent = state.prior.gradient.div(run.lipschitz);
                const at::Tensor y =
                    run.fidelity->prox(state.iterate.sub(descent), run.stages.front().lambda / run.lipschitz, stop);
                return problem.finished(m_plan.endsOnGradientStep ? y.sub(descent) : y);
            };
            observer({.record = {1}, .picture = picture, .map = {}, .proposed = true});
        }
        if (solver == Solver::OneStep) {
            // The gradient step is the whole solver. Its energies are those of the one evaluation, at the input.
            step.record.index = 1;
            show(state, true);
        }
    };
    return runSolver(solver, *m_prior, run, [&] {
        ClosedForm result = solveInClosedForm(m_prior->traits().family, problem, m_plan, m_sigma, stop);
        step.lambda = result.lambda;
        return result;
    });
}

} // namespace priorscope

#include "engine/base/tensor_image.h"
#include "engine/solvers/descent.h"

namespace priorscope {
namespace {

/// Each stage is another energy and gets one step, so there is nothing to backtrack or restart on.
Termination followStages(const SolverRun& run, Descent& descent)
{
    at::Tensor previous = run.start;
    for (std::size_t stage = 1; stage <= run.stages.size(); ++stage) {
        const at::Tensor next = descent.propose(run.lipschitz);
        const bool last = stage == run.stages.size();
        descent.moveTo(last ? next : std::exchange(previous, next).lerp(next, 1 + run.momentum), {}, run.lipschitz);
        descent.enterStage(last ? stage - 1 : stage);
        if (!descent.report())
            return Termination::Diverged;
    }
    return Termination::Completed;
}

} // namespace

Termination solveAccelerated(const SolverRun& run)
{
    Descent descent(run);
    descent.enterStage(0);
    if (!descent.report())
        return Termination::Diverged;
    if (run.stages.size() > 1)
        return followStages(run, descent);

    at::Tensor previous = run.start;
    for (int sinceRestart = 0;; ++sinceRestart) {
        const at::Tensor from = descent.state().iterate;
        const std::optional<double> moved = descent.backtrack(true, Descent::Growth::Slow);
        if (!moved || !descent.report())
            return Termination::Diverged;
        const SolverState& state = descent.state();
        if (*moved * state.record.lipschitz / run.lipschitz < run.tolerance)
            return Termination::Converged;
        if (state.record.index >= descent.stage().steps)
            return Termination::IterationLimit;

        // O'Donoghue and Candes's restart: the step went against the momentum.
        const at::Tensor progress = state.iterate.sub(std::exchange(previous, state.iterate));
        if (innerProduct(state.iterate.sub(from), progress) < 0)
            sinceRestart = 0;
        if (sinceRestart > 0)
            descent.leapTo(state.iterate.add(progress, sinceRestart / (sinceRestart + 3.0)));
    }
}

} // namespace priorscope

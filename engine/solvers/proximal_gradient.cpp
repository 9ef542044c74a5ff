#include "engine/solvers/descent.h"

namespace priorscope {

Termination solveProximalGradient(const SolverRun& run)
{
    Descent descent(run);
    descent.enterStage(0);
    if (!descent.report())
        return Termination::Diverged;

    for (int stepsInStage = 1;; ++stepsInStage) {
        const bool lastStage = descent.state().stage + 1 == run.stages.size();
        const bool outOfSteps = stepsInStage >= descent.stage().steps;
        // The next stage has another gradient, so the last step before it needs only the energy.
        const std::optional<double> moved = descent.backtrack(lastStage || !outOfSteps);
        if (!moved)
            return Termination::Diverged;
        const bool converged = *moved * descent.state().record.lipschitz / run.lipschitz < run.tolerance;
        if ((converged || outOfSteps) && !lastStage) {
            descent.enterStage(descent.state().stage + 1);
            stepsInStage = 0;
        }
        if (!descent.report())
            return Termination::Diverged;
        if (lastStage && converged)
            return Termination::Converged;
        if (lastStage && outOfSteps)
            return run.stages.size() > 1 ? Termination::Completed : Termination::IterationLimit;
    }
}

Termination solveFixedSteps(const SolverRun& run)
{
    Descent descent(run);
    descent.enterStage(0);
    while (descent.report()) {
        const int stepsLeft = descent.stage().steps - descent.state().record.index;
        if (stepsLeft == 0)
            return Termination::Completed;
        const at::Tensor next = descent.propose(run.lipschitz);
        descent.moveTo(next, descent.evaluate(next, stepsLeft > 1), run.lipschitz);
    }
    return Termination::Diverged;
}

} // namespace priorscope

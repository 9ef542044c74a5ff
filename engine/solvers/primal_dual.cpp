#include "engine/base/error.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/norm_prior.h"
#include "engine/solvers/solver.h"

#include <ATen/ops/cat.h>

#include <cmath>

namespace priorscope {

Termination solvePrimalDual(const SolverRun& run)
{
    constexpr double usedConvexity = 0.35; // less than all of it converges sooner in practice
    const Stage& stage = run.stages.front();
    const auto& prior = dynamic_cast<const NormPrior&>(*stage.regulariser);
    at::Tensor lifted = prior.lift(run.start);
    // D is not convex in a helper.
    const double convexity = lifted.size(0) > 1 ? 0 : usedConvexity * stage.lambda * run.fidelity->convexity();
    double primalStep = 1 / run.lipschitz;
    double dualStep = run.lipschitz / prior.squaredNorm();

    const Splitting splitting = run.fidelity->split(run.start, stage.lambda, prior.bound().times(dualStep));
    const auto stepOnData = [&](const at::Tensor& v) -> SplitStep {
        if (splitting)
            return splitting(v.sub(lifted[0]).div_(primalStep));
        const at::Tensor y = run.fidelity->prox(v, stage.lambda * primalStep, run.stop);
        return {y, run.fidelity->value(y)};
    };

    SolverState state{{.dataEnergy = stage.lambda * run.fidelity->value(run.start)}, 0, run.start, {}};
    const at::Tensor dual = prior.zeroDual(lifted);
    at::Tensor extrapolated = lifted;
    double moved = std::numeric_limits<double>::infinity();
    for (Iteration& record = state.record;; ++record.index) {
        state.prior.map = prior.shares(lifted);
        record.priorEnergy = state.prior.energy();
        record.lipschitz = 1 / primalStep;
        if (!std::isfinite(record.priorEnergy))
            return Termination::Diverged;
        if (run.observer)
            run.observer(state);
        if (moved < run.tolerance)
            return Termination::Converged;
        if (record.index >= stage.steps)
            return Termination::IterationLimit;
        throwIfStopped(run.stop);

        prior.ascend(dual, extrapolated, dualStep);
        const at::Tensor descended = prior.descend(lifted, dual, primalStep);
        const auto [next, value] = stepOnData(descended[0]);
        record.dataEnergy = stage.lambda * value;

        // The iterate can stand still while the dual builds up, so the test waits for a few steps.
        constexpr int warmUpSteps = 10;
        if (record.index >= warmUpSteps)
            moved = std::sqrt(squaredDistance(next, state.iterate) / static_cast<double>(next.numel()))
                    / (primalStep * run.lipschitz);

        const at::Tensor previous = lifted;
        lifted = next.unsqueeze(0).contiguous();
        if (previous.size(0) > 1)
            lifted = at::cat({lifted, descended.slice(0, 1)});
        const double momentum = 1 / std::sqrt(1 + (2 * convexity * primalStep));
        primalStep *= momentum;
        dualStep /= momentum;
        state.iterate = next;
        extrapolated = previous.lerp(lifted, 1 + momentum);
    }
}

} // namespace priorscope

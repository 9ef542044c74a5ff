#include "engine/base/error.h"
#include "engine/base/tensor_image.h"
#include "engine/priors/norm_prior.h"
#include "engine/solvers/primal_dual_step.h"
#include "engine/solvers/solver.h"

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

    SolverState state{{}, 0, run.start, {}};
    at::Tensor field = prior.apply(lifted);
    at::Tensor extrapolated = field.clone();
    at::Tensor dual;
    const PrimalDualStep method{[&](const at::Tensor& z) {
                                    prior.project(z);
                                    return z;
                                },
                                [&](const at::Tensor& z) { return prior.adjoint(z).mul_(primalStep); },
                                [&](const at::Tensor& v) {
                                    v[0].copy_(run.fidelity->prox(v[0], stage.lambda * primalStep, run.stop));
                                    return v;
                                }};
    double moved = std::numeric_limits<double>::infinity();
    for (Iteration& record = state.record;; ++record.index) {
        state.prior.map = prior.shares(field);
        record.priorEnergy = state.prior.energy();
        record.dataEnergy = stage.lambda * run.fidelity->value(state.iterate);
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

        method.take(lifted, dual, extrapolated.mul_(dualStep));
        const at::Tensor next = lifted[0];

        // The iterate can stand still while the dual builds up, so the test waits for a few steps.
        constexpr int warmUpSteps = 10;
        if (record.index >= warmUpSteps) {
            const at::Tensor step = next.sub(state.iterate);
            moved =
                std::sqrt(innerProduct(step, step) / static_cast<double>(step.numel())) / (primalStep * run.lipschitz);
        }

        const double momentum = 1 / std::sqrt(1 + (2 * convexity * primalStep));
        primalStep *= momentum;
        dualStep /= momentum;
        state.iterate = next;
        const at::Tensor previous = std::exchange(field, prior.apply(lifted));
        extrapolated = previous.lerp(field, 1 + momentum);
    }
}

} // namespace priorscope

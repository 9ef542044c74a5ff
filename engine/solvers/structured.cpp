#include "engine/base/image.h"
#include "engine/solvers/solver.h"
#include "engine/structured/unrolling.h"

#include <ATen/ops/cat.h>

#include <cmath>

namespace priorscope {

Termination solveStructured(const SolverRun& run, const StructuredWeights& weights)
{
    const Stage& stage = run.stages.front();
    const double unit = stage.scale / greyLevels;
    const auto record = [&](const Unrolling& unrolling) {
        const at::Tensor y = unrolling.primal();
        return at::cat({y.mul(unit), unrolling.energyMap(y).mul_(unit * unit)}, 1);
    };
    for (int index = -1; const at::Tensor& planes : unrollInTiles(weights, run.start.div(unit), record, run.stop)) {
        if (++index > stage.steps)
            return Termination::IterationLimit;
        if (!planes.defined())
            continue;
        const at::Tensor y = index == 0 ? run.start : planes.slice(1, 0, -1);
        const Evaluation prior{planes.slice(1, -1), {}};
        const Iteration iteration{index, run.fidelity->value(y), prior.energy(), run.lipschitz, stage.scale};
        if (!std::isfinite(iteration.energy()))
            return Termination::Diverged;
        run.observer({iteration, 0, y, prior});
        throwIfStopped(run.stop);
    }
    return Termination::Completed;
}

} // namespace priorscope

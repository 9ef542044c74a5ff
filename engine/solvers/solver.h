#pragma once

// Every solver minimises E(y) = lambda D(y) + R(y). It blocks, shows each state to an observer, and throws
// Stopped when the stop token is triggered; the last state shown is then the work done so far.

#include "engine/priors/regulariser.h"
#include "engine/problem/fidelity.h"
#include "engine/solvers/iteration.h"

#include <functional>
#include <span>

namespace priorscope {

/// A part of a run in which the energy does not change.
struct Stage {
    std::shared_ptr<const Regulariser> regulariser;
    double lambda = 1;
    double scale = 0; ///< Only reported.
    int steps = 1;    ///< At most; a stage also ends when it has converged.
};

struct SolverState {
    Iteration record;
    std::size_t stage = 0;
    at::Tensor iterate;
    Evaluation prior; ///< At the iterate. The primal-dual solver leaves out the gradient.
};

struct SolverRun {
    std::shared_ptr<const Fidelity> fidelity;
    std::span<const Stage> stages;
    at::Tensor start;
    double lipschitz = 1; ///< The first L of each stage.
    double tolerance = 0; ///< Converged when a step of size 1 / lipschitz would move the pixels by less, as RMS.
    std::function<void(const SolverState&)> observer{};
    std::stop_token stop{};
    double momentum = 0;  ///< Of the accelerated solver, from stage to stage.
    Evaluation atStart{}; ///< Of the first stage, with its gradient, if an earlier run has left that.
};

/// Algorithm 3 of Zach's thesis. It steps to y' = prox(y - grad R(y) / L), and accepts y' and halves L if
/// R(y') <= R(y) + <y' - y, grad R(y)> + L |y' - y|^2 / 2; otherwise it doubles L and tries again.
/// E falls with every step of a stage. Several stages make a continuation over the noise scale.
Termination solveProximalGradient(const SolverRun& run);

/// The same step from a point that runs ahead of the iterate. On one stage this is FISTA with backtracking and
/// restarts. Over several it takes one step of size 1 / lipschitz on each, with a fixed momentum.
Termination solveAccelerated(const SolverRun& run);

/// The same step with L fixed, for all of the first stage's steps: the scheme of a discriminative prior.
/// With no steps it only evaluates the start.
Termination solveFixedSteps(const SolverRun& run);

/// Chambolle and Pock's primal-dual method, on the first stage, which must have a NormPrior, on the CPU. It converges
/// for every L, and is accelerated where D is strongly convex.
Termination solvePrimalDual(const SolverRun& run);

struct StructuredWeights;

/// The trained steps of a structured model, on a start whose noise is the first stage's scale. R is that of each
/// step's own filters.
Termination solveStructured(const SolverRun& run, const StructuredWeights& weights);

} // namespace priorscope

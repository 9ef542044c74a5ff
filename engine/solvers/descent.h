#pragma once

#include "engine/solvers/solver.h"

namespace priorscope {

/// The iterate of a proximal-gradient method, with R and its gradient there. Enter a stage first.
class Descent {
public:
    /// `run` must outlive it.
    explicit Descent(const SolverRun& run);

    [[nodiscard]] const Stage& stage() const { return m_run.stages[m_state.stage]; }
    [[nodiscard]] const SolverState& state() const { return m_state; }

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, bool gradient) const;
    [[nodiscard]] at::Tensor propose(double lipschitz) const;
    void moveTo(const at::Tensor& y, const Evaluation& prior, double lipschitz);
    void enterStage(std::size_t index);

    /// Moves without counting a step.
    void leapTo(const at::Tensor& y);

    /// After an accepted step, the next one that is tried is twice as long, or a ninth longer.
    enum class Growth : std::uint8_t { Doubling, Slow };

    /// One step of Algorithm 3. Returns its RMS size, or nothing if no step was accepted.
    std::optional<double> backtrack(bool wantGradient = true, Growth growth = Growth::Doubling);

    /// Completes the record and shows the state to the observer, unless its energy is no longer a number.
    [[nodiscard]] bool report();

private:
    const SolverRun& m_run;
    SolverState m_state;
    double m_nextLipschitz = 0;
};

} // namespace priorscope

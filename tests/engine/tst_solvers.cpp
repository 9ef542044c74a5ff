#include "engine/base/error.h"
#include "engine/priors/total_variation.h"
#include "engine/solvers/solver.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/ops/zeros.h>

namespace priorscope::test {
namespace {

/// curvature * |y|^2 / 2
class Bowl : public Regulariser {
public:
    explicit Bowl(double curvature) : m_curvature(curvature) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& /*request*/) const override
    {
        return {y.square().sum(1, true).mul(m_curvature / 2), y.mul(m_curvature)};
    }

private:
    double m_curvature;
};

class Solvers : public ::testing::Test {
protected:
    SolverRun runOn(const at::Tensor& x, DataTerm term, std::vector<Stage> given, double tolerance)
    {
        stages = std::move(given);
        states.clear();
        return {std::make_shared<MaskedFidelity>(std::make_shared<Mask>(), term, x), stages, x, 1, tolerance,
                [this](const SolverState& state) { states.push_back(state); }};
    }

    at::Tensor observed = Random(0).uniform({1, 2, 6, 7});
    std::vector<Stage> stages;
    std::vector<SolverState> states;
};

TEST_F(Solvers, BacktrackingFindsTheCurvatureAndTheMinimum)
{
    const SolverRun run = runOn(observed, DataTerm::Squared, {{std::make_shared<Bowl>(100), 25, 0, 200}}, 1e-2);
    EXPECT_EQ(solveProximalGradient(run), Termination::Converged);
    EXPECT_EQ(states.at(1).record.lipschitz, 128);
    EXPECT_LT(relativeError(states.back().iterate, observed.mul(25.0 / 125)), 1e-3);
    for (std::size_t i = 1; i < states.size(); ++i)
        EXPECT_LE(states[i].record.energy(), states[i - 1].record.energy() * (1 + 1e-6));
}

TEST_F(Solvers, AnAcceptedStepHalvesL)
{
    const SolverRun run = runOn(observed, DataTerm::Squared, {{std::make_shared<Bowl>(0.01), 0.01, 0, 3}}, 0);
    EXPECT_EQ(solveProximalGradient(run), Termination::IterationLimit);
    ASSERT_EQ(states.size(), 4U);
    EXPECT_EQ(states.back().record.lipschitz, 0.25);
}

TEST_F(Solvers, AContinuationEndsAtItsLastStagesMinimum)
{
    const SolverRun run =
        runOn(observed, DataTerm::Squared,
              {{std::make_shared<Bowl>(0.9), 1, 30, 2}, {std::make_shared<Bowl>(0.5), 1, 10, 100}}, 1e-6);
    EXPECT_EQ(solveProximalGradient(run), Termination::Converged);
    EXPECT_EQ(states.front().record.scale, 30);
    EXPECT_EQ(states.back().record.scale, 10);
    EXPECT_LT(relativeError(states.back().iterate, observed.div(1.5)), 1e-4);
}

TEST_F(Solvers, ANanEnergyIsDivergenceAndIsNeverShown)
{
    const SolverRun run = runOn(observed, DataTerm::Squared, {{std::make_shared<Bowl>(NAN), 1, 0, 5}}, 0);
    EXPECT_EQ(solveProximalGradient(run), Termination::Diverged);
    EXPECT_EQ(solveFixedSteps(run), Termination::Diverged);
    EXPECT_TRUE(states.empty());
}

TEST_F(Solvers, AllObeyTheStopToken)
{
    for (const auto solve : {solveProximalGradient, solveAccelerated, solveFixedSteps, solvePrimalDual}) {
        std::stop_source stop;
        int last = -1;
        SolverRun run = runOn(observed, DataTerm::Squared, {{std::make_shared<TotalVariation>(), 1, 0, 100}}, 0);
        run.stop = stop.get_token();
        run.observer = [&](const SolverState& state) {
            last = state.record.index;
            if (last == 2)
                stop.request_stop();
        };
        EXPECT_THROW(solve(run), Stopped);
        EXPECT_EQ(last, 2);
    }
}

// ROF moves each side of a straight edge towards the other by 1 / (lambda * its width).
TEST_F(Solvers, PrimalDualSolvesRofExactly)
{
    const at::Tensor edge = at::zeros({1, 1, 4, 15});
    edge.slice(3, 5).fill_(1);
    EXPECT_EQ(
        solvePrimalDual(runOn(edge, DataTerm::Squared, {{std::make_shared<TotalVariation>(), 2, 0, 20'000}}, 1e-6)),
        Termination::Converged);
    EXPECT_LT(relativeError(states.back().iterate, edge.mul(0.85).add(0.1)), 1e-3);
}

// A lone pixel of height h has a total variation of (2 + sqrt 2) h, and costs lambda h to remove.
TEST_F(Solvers, TvL1RemovesAnImpulseOnlyBelowTheCriticalLambda)
{
    const at::Tensor impulse = at::zeros({1, 1, 7, 7});
    impulse[0][0][3][3].fill_(1);
    for (const auto& [lambda, remaining] : {std::pair{3.0, 0.0}, {3.8, 1.0}}) {
        solvePrimalDual(
            runOn(impulse, DataTerm::Absolute, {{std::make_shared<TotalVariation>(), lambda, 0, 2000}}, 1e-7));
        EXPECT_NEAR(states.back().iterate.max().item<float>(), remaining, 1e-3);
    }
}

} // namespace
} // namespace priorscope::test

#include "engine/priors/tgv.h"
#include "engine/priors/total_variation.h"
#include "engine/priors/wavelet.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
#include "engine/solvers/solver.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/ops/arange.h>

namespace priorscope::test {
namespace {

Observation blurredScene(double sigma)
{
    DamageOptions damage;
    damage.blurSize = 7;
    return degrade({makeTestScene({1, 45, 64}), Task::Deblur, sigma, {}, {}, Boundary::Periodic}, damage);
}

/// K(lifted), by a step that is too short to be projected.
at::Tensor applied(const NormPrior& prior, const at::Tensor& lifted)
{
    constexpr double step = 1.0 / 1024;
    const at::Tensor dual = prior.zeroDual(lifted);
    prior.ascend(dual, lifted, step);
    return dual.div(step);
}

TEST(NormPriors, TotalVariationIsItsFormulaOnAnyNumberOfThreads)
{
    const at::Tensor y = Random(1).normal({2, 3, 150, 131});
    const at::Tensor lengths = differences(y).square().sum(0).add(0.01).sqrt();
    for (const int threads : {1, 3}) {
        activate({threads, "cpu"});
        const TotalVariation prior(0.1);
        const Evaluation result = prior.evaluate(y, {});
        EXPECT_LT(relativeError(result.map, lengths.sub(0.1).sum(1, true)), 1e-6);
        EXPECT_LT(relativeError(result.gradient, differencesAdjoint(differences(y).div(lengths))), 1e-6);
    }
    activate({});
}

TEST(NormPriors, DeblurringEndsWhereTheDataAndThePriorBalance)
{
    const Observation seen = degrade({makeTestScene({1, 40, 44}), Task::Deblur}, {.probability = {}, .blurSize = 7});
    const at::Tensor x = toTensor(seen.image);
    const auto blur = std::make_shared<Blur>(toTensor(seen.kernel), 40, 44, true);
    Random random(2);
    const Trust trust{random.uniform(x.sizes()).gt(0.2), {}, random.uniform(x.sizes()).add(0.5)};
    const auto fidelity = std::make_shared<BlurFidelity>(blur, x, ConjugateGradientLimits(), trust);
    constexpr double lambda = 300;
    const std::vector<std::shared_ptr<NormPrior>> priors{
        std::make_shared<TotalVariation>(), std::make_shared<Tgv>(0.01), std::make_shared<WaveletSparsity>()};
    for (const auto& prior : priors) {
        SolverState last;
        const std::array stages{Stage{prior, lambda, 0, 1500}};
        solvePrimalDual({fidelity, stages, blur->extend(x), 100, 0, [&](const SolverState& state) { last = state; }});
        EXPECT_NEAR(last.record.dataEnergy / (lambda * fidelity->value(last.iterate)), 1, 1e-3);
        // R(t y) = t R(y), and at the minimum E does not change with t.
        const at::Tensor blurred = blur->apply(last.iterate);
        const double pull = lambda * innerProduct(x.sub(blurred).mul(trust.weights).mul(trust.known), blurred);
        EXPECT_NEAR(pull / last.record.priorEnergy, 1, 0.01);
    }
}

TEST(NormPriors, HaveAnAdjointWithinTheirBound)
{
    Random random(0);
    const std::vector<std::shared_ptr<NormPrior>> priors{
        std::make_shared<TotalVariation>(), std::make_shared<Tgv>(0.01), std::make_shared<WaveletSparsity>()};
    for (const auto& prior : priors) {
        for (const auto& [height, width] : {std::pair{37, 70}, {1, 1}, {2, 3}}) {
            at::Tensor u = random.normal(prior->lift(random.normal({2, 3, height, width})).sizes());
            const at::Tensor field = random.normal(prior->zeroDual(u).sizes());
            EXPECT_NEAR(innerProduct(applied(*prior, u), field), innerProduct(u, prior->descend(u.mul(0), field, -1)),
                        1e-2);
            for (int iteration = 0; iteration < 30; ++iteration)
                u = prior->descend(u.mul(0), applied(*prior, u.div(u.norm().clamp_min(1e-9))), -1);
            const auto squares = [](const at::Tensor& x) { return x.square().sum().item<double>(); };
            const Metric bound = prior->bound();
            EXPECT_LE(squares(applied(*prior, u)),
                      1.001
                          * ((bound.plain * squares(u[0])) + (bound.rough * squares(differences(u[0])))
                             + (prior->squaredNorm() * squares(u.slice(0, 1)))));
            EXPECT_LE(u.norm().item<double>(), prior->squaredNorm() * 1.001);
        }
    }
}

TEST(Wavelets, SharesAddUpAndShrinkageIsTheProx)
{
    const Observation noisy = degrade({makeTestScene({3, 37, 70})}, {});
    const WaveletSparsity prior;
    const at::Tensor x = toTensor(noisy.image);
    EXPECT_NEAR(prior.evaluate(x, {}).energy() / applied(prior, prior.lift(x)).abs().sum().item<double>(), 1, 1e-5);
    EXPECT_GT(psnr(Restorer().restore({noisy, {{"wavelet"}, Solver::ClosedForm, 9}}).picture,
                   Restorer().restore({noisy, {{"wavelet"}, Solver::PrimalDual, 9}}).picture),
              55);
}

TEST(Tgv, KeepsARampThatTotalVariationStaircases)
{
    const Image ramp = toImage(at::arange(40, at::kFloat).div(40).expand({1, 1, 40, 40}));
    const Observation noisy = degrade({ramp}, {});
    EXPECT_GT(psnr(Restorer().restore({noisy, {{"tgv"}}}).picture, ramp),
              psnr(Restorer().restore({noisy, {{"tv"}}}).picture, ramp) + 2);
}

TEST(Filters, AreTheMinimaThatTheAcceleratedSolverReachesSooner)
{
    for (const char* prior : {"tikhonov", "wiener"}) {
        const auto solved = [&](Solver solver, int steps) {
            return Restorer().restore({blurredScene(2), {{prior}, solver, 2000, steps}}).picture;
        };
        const Image exact = solved(Solver::ClosedForm, 1);
        EXPECT_GT(psnr(solved(Solver::Accelerated, 500), exact), 60) << prior;
    }
    const Observation holes = degrade({makeTestScene({1, 40, 40}), Task::Inpaint}, {0.4, MissingPattern::Holes});
    const auto energyAfter = [&](Solver solver) {
        return Restorer().restore({holes, {{"wiener"}, solver, {}, 150}}).history.back().energy();
    };
    EXPECT_LT(energyAfter(Solver::Accelerated), energyAfter(Solver::ProximalGradient));
}

TEST(Filters, ReportTheEnergiesThatTheIterativeSolversDo)
{
    for (const int width : {63, 64}) {
        const Observation seen =
            degrade({makeTestScene({3, 45, width}), Task::Deblur, 9, {}, {}, Boundary::Periodic}, {});
        const auto solved = [&](Solver solver) {
            return Restorer().restore({seen, {{"tikhonov"}, solver, 20}}).history;
        };
        const std::vector<Iteration> exact = solved(Solver::ClosedForm);
        const std::vector<Iteration> iterated = solved(Solver::Accelerated);
        EXPECT_NEAR(exact.front().dataEnergy / iterated.front().dataEnergy, 1, 1e-4);
        EXPECT_NEAR(exact.back().energy() / iterated.back().energy(), 1, 1e-4);
    }
}

TEST(Filters, TheInverseIsExactWithoutNoiseAndWienerCopesWithIt)
{
    const Image clean = makeTestScene({1, 45, 64});
    const auto scoreOf = [&](double sigma, const char* prior) {
        return psnr(Restorer().restore({blurredScene(sigma), {{prior}}}).picture, clean);
    };
    EXPECT_GT(scoreOf(0, "inverse"), 70);
    EXPECT_GT(scoreOf(5, "wiener"), scoreOf(5, "inverse") + 5);
    EXPECT_GT(scoreOf(5, "wiener-unsupervised"), scoreOf(5, "wiener") - 0.7);
}

} // namespace
} // namespace priorscope::test

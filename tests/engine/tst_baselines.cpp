#include "engine/priors/tgv.h"
#include "engine/priors/total_variation.h"
#include "engine/priors/wavelet.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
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

TEST(NormPriors, HaveAnAdjointWithinTheirBound)
{
    Random random(0);
    const std::vector<std::shared_ptr<NormPrior>> priors{
        std::make_shared<TotalVariation>(), std::make_shared<Tgv>(0.01), std::make_shared<WaveletSparsity>()};
    for (const auto& prior : priors) {
        for (const auto& [height, width] : {std::pair{37, 70}, {1, 1}, {2, 3}}) {
            at::Tensor u = random.normal(prior->lift(random.normal({2, 3, height, width})).sizes());
            const at::Tensor field = random.normal(prior->apply(u).sizes());
            EXPECT_NEAR(innerProduct(prior->apply(u), field), innerProduct(u, prior->adjoint(field)), 1e-2);
            for (int iteration = 0; iteration < 30; ++iteration)
                u = prior->adjoint(prior->apply(u.div(u.norm().clamp_min(1e-9))));
            EXPECT_LE(u.norm().item<double>(), prior->squaredNorm() * 1.001);
        }
    }
}

TEST(Wavelets, SharesAddUpAndShrinkageIsTheProx)
{
    const Observation noisy = degrade({makeTestScene({3, 37, 70})}, {});
    const WaveletSparsity prior;
    const at::Tensor x = toTensor(noisy.image);
    EXPECT_NEAR(prior.evaluate(x, {}).energy() / prior.apply(prior.lift(x)).abs().sum().item<double>(), 1, 1e-5);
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

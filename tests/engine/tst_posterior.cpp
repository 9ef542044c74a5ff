#include "engine/analysis/calibration.h"
#include "engine/analysis/posterior.h"
#include "engine/data/generated.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "tests/support/checks.h"
#include "tests/support/gaussian.h"
#include "tests/support/tensors.h"

#include <ATen/ops/fft_fft2.h>
#include <ATen/ops/fft_ifft2.h>
#include <ATen/ops/real.h>
#include <ATen/ops/zeros.h>

namespace priorscope::test {
namespace {

constexpr int pictureSide = 32;
constexpr int samples = 40;
constexpr double priorMean = 0.5;
constexpr double priorVariance = 0.01;
constexpr double noiseLevel = 20;
constexpr double noiseVariance = noiseLevel * noiseLevel / (greyLevels * greyLevels);

/// The mean of the squared deviation where `chosen`, against the known variance. Opposed samples count as one.
void expectVariance(const PosteriorState& state, const at::Tensor& chosen, double variance, double bias = 0)
{
    const at::Tensor squares = toTensor(state.deviation).square().masked_select(chosen).mul(samples - 1).div(samples);
    const double standardError = std::sqrt(4.0 / samples / static_cast<double>(squares.numel()));
    EXPECT_NEAR(squares.mean().item<double>() / variance, 1, (4 * standardError) + bias);
}

class GaussianPosterior : public ::testing::Test {
protected:
    static PosteriorState sample(const Observation& observation, const RestoreOptions& options = {})
    {
        return finish(
            startPosterior(gaussianPrior(priorMean, std::sqrt(priorVariance)), {observation, options}, {samples, 20}));
    }

    at::Tensor x = Random(3).uniform({1, 1, pictureSide, pictureSide});
    at::Tensor everywhere = x.ge(0);
    double gain = priorVariance / (priorVariance + noiseVariance);
};

TEST_F(GaussianPosterior, OfDenoisingAndOfHolesIsKnown)
{
    const at::Tensor missing = Random(4).uniform(x.sizes()).lt(0.5);
    const at::Tensor shrunk = x.sub(priorMean).mul(gain).add(priorMean);
    const PosteriorState denoised = sample({toImage(x), Task::Denoise, noiseLevel});
    EXPECT_LT(relativeError(toTensor(denoised.mean), shrunk), 1e-3);
    expectVariance(denoised, everywhere, gain * noiseVariance);

    const PosteriorState noisy = sample({toImage(x), Task::Inpaint, noiseLevel, toImage(missing)});
    EXPECT_LT(relativeError(toTensor(noisy.mean), shrunk.masked_fill(missing, priorMean)), 1e-3);
    expectVariance(noisy, missing, priorVariance);
    expectVariance(noisy, missing.logical_not(), gain * noiseVariance);

    const PosteriorState exact = sample({toImage(x), Task::Inpaint, 0, toImage(missing)});
    EXPECT_TRUE(toTensor(exact.sample).eq(x).logical_or(missing).all().item<bool>());
    expectVariance(exact, missing, priorVariance);
}

TEST_F(GaussianPosterior, OfDeblurringIsKnown)
{
    const Image kernel({1, 1, 3}, {0.5F, 0.3F, 0.2F});
    const at::Tensor taps = at::zeros({1, 1, pictureSide, pictureSide});
    taps[0][0][0].slice(0, 0, 3).copy_(toTensor(kernel).flatten());
    const at::Tensor response = at::fft_fft2(taps.roll({-1}, {3}));
    const at::Tensor variances = response.abs().square().div(noiseVariance).add(1 / priorVariance).reciprocal();
    const at::Tensor mean =
        at::fft_ifft2(at::fft_fft2(x.sub(priorMean)).mul(response.conj()).mul(variances)).div(noiseVariance);

    const PosteriorState state = sample({toImage(x), Task::Deblur, noiseLevel, {}, kernel, Boundary::Periodic});
    EXPECT_LT(relativeError(toTensor(state.mean), at::real(mean).add(priorMean)), 1e-3);
    expectVariance(state, everywhere, variances.mean().item<double>());
}

TEST_F(GaussianPosterior, LambdaWeighsTheData)
{
    const PosteriorState state = sample({toImage(x), Task::Denoise, noiseLevel}, {.lambda = 300});
    expectVariance(state, everywhere, 1 / (300 + (1 / priorVariance)));
}

/// A score-matched network is the same at every scale but for its units, so the Gaussian that it can hold is flat.
TEST_F(GaussianPosterior, ByReverseDiffusionIsKnown)
{
    const Subject flat = Subject::of({std::make_shared<Quadratic>(0, 0), PriorTraits::scoreMatched(1), 1}, {{}, "cpu"});
    const PosteriorState state =
        finish(startPosterior(flat, {{toImage(x), Task::Denoise, noiseLevel}}, {samples, 400}));
    EXPECT_LT(relativeError(toTensor(state.mean), x), 1e-4);
    expectVariance(state, everywhere, noiseVariance * (1 - (1 / 196.0)));
}

TEST(Posterior, BeatsTheObservationWithEveryFamily)
{
    const Image clean = generatedShapes().read(0);
    const Observation noisy = degrade({clean, Task::Denoise, 50}, {});
    for (const char* name : {"natural", "natural-mu1", "natural-discriminative", "fashion-mu1", "tv"}) {
        const PosteriorState state = finish(startPosterior({noisy, {{name}}}, {4}));
        EXPECT_GT(psnr(state.mean, clean), psnr(noisy.image, clean) + 1) << name;
        EXPECT_GT(toTensor(state.deviation).mean().item<double>(), 0.01) << name;
    }
}

TEST(Calibration, TellsAGoodMapFromABadOne)
{
    Random random(0);
    const at::Tensor spread =
        random.uniform({1, 1, 12, 12}).mul(0.1).add(0.001).repeat_interleave(8, 2).repeat_interleave(8, 3);
    const Image truth = toImage(spread.mul(0).add(0.5));
    const Image mean = toImage(random.normal(spread.sizes()).mul(spread).add(0.5));
    const Calibration good = calibrationOf(mean, toImage(spread), truth);
    EXPECT_NEAR(good.coverage.value_or(0), 0.9, 0.015);
    EXPECT_GT(good.rankCorrelation, 0.95);
    const Calibration bad = calibrationOf(mean, toImage(spread.flip({2}).div(2)), truth);
    EXPECT_LT(bad.coverage, 0.7);
    EXPECT_LT(bad.rankCorrelation, 0.3);
}

} // namespace
} // namespace priorscope::test

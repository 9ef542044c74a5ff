#include "engine/analysis/chains.h"
#include "engine/analysis/eigenimage.h"
#include "engine/analysis/inspection.h"
#include "engine/analysis/landscape.h"
#include "engine/analysis/modes.h"
#include "engine/analysis/slice.h"
#include "engine/restore/test_scene.h"
#include "tests/support/checks.h"
#include "tests/support/gaussian.h"
#include "tests/support/scripts.h"
#include "tests/support/tensors.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>

#include <numbers>

namespace priorscope::test {
namespace {

at::Tensor valuesOf(const std::vector<Image>& pictures)
{
    std::vector<at::Tensor> tensors(pictures.size());
    std::ranges::transform(pictures, tensors.begin(), toTensor);
    return at::cat(tensors).to(at::kDouble);
}

/// Within four standard errors, for independent values.
void expectGaussian(const at::Tensor& values, double mean, double variance)
{
    const auto count = static_cast<double>(values.numel());
    EXPECT_NEAR(values.mean().item<double>(), mean, 4 * std::sqrt(variance / count));
    EXPECT_NEAR(values.var().item<double>() / variance, 1, 4 * std::sqrt(2 / count));
}

Image flat(double value, int side = 4)
{
    return toImage(at::full({1, 1, side, side}, value));
}

TEST(Chains, SampleAGaussianWithTheBiasOfTheirStep)
{
    const ChainControls controls{.stepSize = 0.01, .temperature = 2};
    const ChainState state = finish(startChains(gaussianPrior(0.3, 0.1), {{}, 64, 64, 8}, {40}, controls));
    expectGaussian(valuesOf(state.pictures), 0.3, 2 * 0.01 / (1 - (0.01 * 100 / 4)));
}

TEST(Chains, TheMetropolisTestRemovesThatBias)
{
    const ChainControls controls{.stepSize = 0.01, .temperature = 2, .metropolis = true};
    const ChainState state = finish(startChains(gaussianPrior(0.3, 0.1), {{}, 4, 4, 600}, {120}, controls));
    expectGaussian(valuesOf(state.pictures), 0.3, 2 * 0.01);
    EXPECT_GT(state.acceptance, 0.3);
    EXPECT_LT(state.acceptance, 0.9);
}

TEST(Chains, TuneTheirStepToTheBestAcceptance)
{
    const ChainState state =
        finish(startChains(gaussianPrior(0.3, 0.1), {{}, 24, 24, 16}, {300}, {.metropolis = true}));
    EXPECT_NEAR(state.acceptance.value_or(0), 0.574, 0.08);
    expectGaussian(valuesOf(state.pictures), 0.3, 0.01);
}

TEST(Chains, MuPushesThemAwayFromTheirStartWhileTheyRun)
{
    const auto chains = startChains(gaussianPrior(0.5, 0.1), {flat(0.6, 48), 0, 0, 4}, {200}, {});
    ASSERT_TRUE(chains->advance());
    chains->adjust({.stepSize = 0.002, .mu = 50});
    // 100 (y - 0.5) = 50 (y - 0.6) at y = 0.4, and the curvature that is left is 50.
    expectGaussian(valuesOf(finish(chains).pictures), 0.4, 1 / (50 * (1 - (0.002 * 50 / 4))));
}

TEST(Chains, AnnealOnlyAPriorThatHasANoiseScale)
{
    const auto natural = startChains(Subject::open({"natural"}, 1, {}), {{}, 12, 12, 1}, {4}, {});
    EXPECT_NEAR(natural->state().scale.value_or(0), 100, 1e-9);
    EXPECT_NEAR(finish(natural).scale.value_or(0), 5, 1e-9);
    EXPECT_CONTAINS(startChains(Subject::open({"tv"}, 1, {}), {}, {4, true}, {})->caveat(), "no noise scale");
}

TEST(Chains, RefuseTooManyPixels)
{
    EXPECT_ERROR(startChains(gaussianPrior(0, 1), {{}, 100'000, 100'000, 16}, {}, {}), "megapixels");
}

TEST(Modes, OfAGaussianAreItsMean)
{
    const ModeState state = finish(startModes(gaussianPrior(1.5, 0.1), {{}, 8, 8, 2}, {}));
    EXPECT_LT(valuesOf(state.pictures).sub(1.5).abs().max().item<double>(), 1e-4);
    EXPECT_LT(state.iteration, ModeOptions().iterations);
}

/// Half the sum of the squared differences, whose eigenvectors are the cosines of the DCT.
class Smoothness final : public Regulariser {
public:
    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& /*request*/) const override
    {
        const at::Tensor field = differences(y);
        return {field.square().sum(0).div(2), differencesAdjoint(field)};
    }
};

TEST(Eigenimage, OfAQuadraticIsATrueEigenvector)
{
    constexpr int rows = 5;
    constexpr int columns = 7;
    const auto smoothness = std::make_shared<Smoothness>();
    for (std::uint64_t seed = 0; seed < 3; ++seed) {
        const Image start = toImage(Random(seed).uniform({1, 1, rows, columns}).mul(0.4).add(0.3));
        const EigenState state =
            finish(startEigenimage(Subject::of({smoothness, {PriorFamily::Script}, 1}, exactCpu), start, {300}));
        ASSERT_TRUE(state.centred);
        const at::Tensor y = toTensor(state.picture).sub(toTensor(state.picture).mean());
        EXPECT_LT(relativeError(smoothness->evaluate(y, {}).gradient, y.mul(state.eigenvalue)), 1e-3);
        EXPECT_LT(state.residual, 1e-3 * state.initialResidual);

        double nearest = 1;
        for (int wave = 0; wave < rows * columns; ++wave) {
            const auto [down, across] = std::div(wave, columns);
            const double exact = 4 - (2 * std::cos(std::numbers::pi * down / rows))
                                 - (2 * std::cos(std::numbers::pi * across / columns));
            nearest = std::min(nearest, std::abs(state.eigenvalue - exact));
        }
        EXPECT_LT(nearest, 1e-4);
    }
}

TEST(Eigenimage, OfAShippedPriorCutsTheResidualFivefold)
{
    const EigenState state =
        finish(startEigenimage(Subject::open({"natural"}, 1, exactCpu), makeTestScene({1, 24, 24}), {80}));
    EXPECT_TRUE(state.centred);
    EXPECT_LT(5 * state.residual, state.initialResidual);
    EXPECT_GE(std::ranges::min(state.picture.values()), 0);
    EXPECT_LE(std::ranges::max(state.picture.values()), 1);
}

TEST(Eigenimage, RefusesAFlatPicture)
{
    EXPECT_ERROR(startEigenimage(Subject::open({"tv"}, 1, {}), flat(0.5), {}), "flat picture");
}

TEST(Landscape, OfAGaussianIsKnown)
{
    for (const auto& [noise, variance] : {std::pair{NoiseKind::Uniform, 1 / 12.0}, {NoiseKind::Gaussian, 1.0}}) {
        const auto path = startLandscape(gaussianPrior(0.5, 0.1), {flat(0.5, 100)}, {noise, 3});
        EXPECT_EQ(path->state().energies.front(), 0);
        ASSERT_TRUE(path->advance());
        EXPECT_EQ(path->state().epsilon, 0.5);
        EXPECT_NEAR(path->state().energies.front() / (50 * 1e4 * variance / 4), 1, 0.05);
        EXPECT_NEAR(path->state().squaredGradients.front() / path->state().energies.front(), 200, 0.01);
        EXPECT_EQ(finish(path).epsilon, 1);
    }
}

TEST(Slice, MapsTheEnergyAndDescendsToItsLowestPoint)
{
    Random random(1);
    const std::array pictures{flat(0.5), toImage(random.uniform({1, 1, 4, 4})), toImage(random.uniform({1, 1, 4, 4}))};
    const Subject prior = gaussianPrior(0.5, 0.1);
    const auto slice = startSlice(prior, pictures, 9);
    const SliceState state = finish(slice);
    const auto distance = [](MapPoint a, MapPoint b) { return std::hypot(a.x - b.x, a.y - b.y); };
    EXPECT_LT(distance(state.path.front(), state.corners[2]), 1e-5);
    EXPECT_LT(distance(state.path.back(), state.corners[0]), 1e-3);
    // R is a multiple of the squared distance from the first picture, on the map as among the pictures.
    const double multiple =
        inspect(prior, pictures[1]).energy / std::pow(distance(state.corners[1], state.corners[0]), 2);
    EXPECT_NEAR(state.map.at(0, 2, 6) / (multiple * std::pow(distance({0.75, 0.25}, state.corners[0]), 2)), 1, 1e-3);

    slice->descendFrom({1, 1});
    EXPECT_LT(distance(slice->state().path.front(), {1, 1}), 1e-5);
    EXPECT_ERROR(startSlice(prior, {flat(0), flat(0.5), flat(1)}, 9), "one line");
}

void expectEveryAnalysisGivesNumbers(const Subject& subject)
{
    const Image picture = makeTestScene({3, 12, 10});
    for (const bool metropolis : {false, true})
        requireFinite(
            finish(startChains(subject, {{}, 12, 10, 2}, {4}, {.mu = 1, .metropolis = metropolis, .denoise = true}))
                .pictures[0],
            "A sample");
    const auto modes = startModes(subject, {{}, 12, 10, 2}, {4});
    const ModeState noise = modes->state();
    EXPECT_LT(finish(modes).energies[0], noise.energies[0]);
    const EigenState eigen = finish(startEigenimage(subject, picture, {6}));
    EXPECT_LT(eigen.residual, eigen.initialResidual);
    EXPECT_GT(finish(startLandscape(subject, {picture}, {NoiseKind::Gaussian, 2})).squaredGradients[0], 0);
    requireFinite(finish(startSlice(subject, {picture, noise.pictures[0], noise.pictures[1]}, 3)).map, "The map");
    EXPECT_EQ(inspect(subject, picture).gradient.channels(), subject.channels);
}

TEST(Analyses, WorkForEveryFamilyOfPrior)
{
    const TemporaryFolder folder;
    saveScript(folder / "own.pt", "torch.log1p(50.0 * (y[:, :, 1:] - y[:, :, :-1]) ** 2).sum([1, 2, 3])");
    for (const std::string& name :
         std::vector<std::string>{"natural", "natural-mu1", "natural-discriminative", "fashion-mu1", "tv", "tgv",
                                  "wavelet", "tikhonov", "wiener", folder / "own.pt"}) {
        SCOPED_TRACE(name);
        expectEveryAnalysisGivesNumbers(Subject::openNearest({name, true}, 3, exactCpu));
    }
}

TEST(Analyses, HoldAPublishedCheckpointInRange)
{
    SKIP_WITHOUT_SHARED("reference");
    const Subject subject = Subject::open({shared("reference/tdv3-3-25-f32-gray.safetensors")}, 1, exactCpu);
    expectEveryAnalysisGivesNumbers(subject);
    const auto chains = startChains(subject, {{}, 12, 12, 1}, {5}, {});
    EXPECT_LE(valuesOf(finish(chains).pictures).sub(0.5).abs().max().item<double>(), 0.5);
    EXPECT_CONTAINS(chains->caveat(), "no lower bound");
}

TEST(Script, RunsOnlyWhenTrusted)
{
    const TemporaryFolder folder;
    const std::string file = folder / "own.pt";
    saveScript(file, gaussianEnergy, 3);
    EXPECT_EQ(describePrior(file).family, PriorFamily::Script);
    EXPECT_ERROR(Prior::load({file}, 1, {}), "add --trust");

    const Prior prior = Prior::load({file, true}, 3, exactCpu);
    const at::Tensor y = Random(0).uniform({2, 3, 5, 6});
    const Evaluation result = prior.at(25)->evaluate(y, {});
    EXPECT_LT(relativeError(result.energies(), y.sub(0.5).square().sum({1, 2, 3}).mul(50)), 1e-6);
    EXPECT_LT(relativeError(result.gradient, y.sub(0.5).mul(100)), 1e-6);
    EXPECT_EQ(prior.traits().temperature, 3);
}

TEST(Script, ThatMisbehavesIsNamedWithTheCause)
{
    const TemporaryFolder folder;
    const auto failure = [&](const std::string& expression) {
        saveScript(folder / "own.pt", expression);
        return errorOf([&] { finish(startModes(Subject::open({folder / "own.pt", true}, 1, {}), {{}, 4, 4, 2}, {})); });
    };
    EXPECT_CONTAINS(failure("y.sum()"), "an energy for each picture");
    EXPECT_CONTAINS(failure("y.view([-1, 7]).sum(1)"), "invalid for input");
    EXPECT_CONTAINS(failure("(-y).log().sum([1, 2, 3])"), "not a number");
    EXPECT_CONTAINS(failure("y.sum([1, 2, 3])"), "no lower bound");
}

} // namespace
} // namespace priorscope::test

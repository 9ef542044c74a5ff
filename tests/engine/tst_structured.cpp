#include "engine/analysis/inspection.h"
#include "engine/priors/catalogue.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
#include "engine/structured/run.h"
#include "engine/structured/unrolling.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/pixel_unshuffle.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>

namespace priorscope::test {
namespace {

/// The least of lambda |y - x|^2 / 2 + |dy/dx| + |dy/dy|, by projected gradients on the dual.
at::Tensor anisotropicTv(const at::Tensor& x, double lambda)
{
    at::Tensor dual = differences(x).zero_();
    for (int step = 0; step < 4000; ++step)
        dual = dual.add(differences(x.sub(differencesAdjoint(dual), 1 / lambda)), lambda / 8).clamp(-1, 1);
    return x.sub(differencesAdjoint(dual), 1 / lambda);
}

TEST(Structured, WithFiniteDifferencesItConvergesToAnisotropicTv)
{
    constexpr std::int64_t height = 10;
    constexpr std::int64_t width = 14;
    Random random(0);
    StructuredWeights weights = StructuredWeights::random(
        {.structure = {.filters = 8, .steps = 1000, .tied = true, .weighted = false}}, random);

    // Two differences for each pixel of a cell. Those that would leave the picture get no weight.
    const at::Tensor filters = at::zeros({8, 1, 6, 6});
    const at::Tensor h = at::ones({1, 8, height / 2, width / 2});
    for (std::int64_t index = 0; index < 8; ++index) {
        const std::int64_t row = index % 2;
        const std::int64_t column = index / 2 % 2;
        const std::int64_t down = index / 4;
        filters[index][0][2 + row][2 + column] = -1;
        filters[index][0][2 + row + down][3 + column - down] = 1;
        if ((down == 1 ? row : column) == 1)
            h[0][index].select(1 - down, -1).zero_();
    }
    weights.ofStep(0, "W").copy_(at::pixel_unshuffle(filters, 2));
    weights.ofStep(0, "rates")[0][2] = 0.25; // sigma_ex = 1, sigma_tau = 0.25, and lambda = 0.8
    weights.ofStep(0, "gains").fill_(-0.05); // sigma_rho = 0.45

    const at::Tensor x = random.normal({1, 1, height, width}).mul(2);
    x.slice(3, 6).add_(8);
    const at::Tensor expected = anisotropicTv(x, 0.8);
    EXPECT_GT(relativeError(x, expected), 0.2);
    EXPECT_LT(relativeError(Unrolling(weights, Prediction{x, h}).finish(), expected), 1e-4);
}

std::vector<StructuredArchitecture> everyKind()
{
    const StructureOptions small{.filters = 5, .steps = 3};
    std::vector<StructuredArchitecture> kinds(4, {.scales = 2, .features = 4, .structure = small});
    kinds[1].structure.tied = true;
    kinds[1].structure.weighted = false;
    kinds[2].structure.recurrence = Recurrence::Diffusion;
    kinds[3].use = Use::Flow;
    kinds[3].channels = 2;
    kinds[3].structure.unary = true;
    kinds[3].structure.distance = Distance::L1;
    return kinds;
}

TEST(Structured, GradientsThroughTheStepsMatchFiniteDifferences)
{
    for (const StructuredArchitecture& architecture : everyKind()) {
        Random random(1);
        StructuredWeights weights = StructuredWeights::random(architecture, random);
        for (auto& [name, tensor] : weights.tensors)
            tensor = tensor.add(random.normal(tensor.sizes()), 0.05).to(at::kDouble).requires_grad_();
        const at::Tensor evidence = random.normal({2, architecture.layout().planes(), 9, 12}).mul(2).to(at::kDouble);
        const auto loss = [&] { return Unrolling(weights, evidence).finish().square().mean(); };
        const std::vector<at::Tensor> gradients = torch::autograd::grad({loss()}, weights.parameters());

        const at::NoGradGuard noGradient;
        for (auto gradient = gradients.begin(); auto& [name, tensor] : weights.tensors) {
            constexpr double step = 1e-7;
            const at::Tensor direction = random.normal(tensor.sizes()).to(at::kDouble);
            const auto predicted = (gradient++)->mul(direction).sum().item<double>();
            const at::Tensor kept = tensor;
            tensor = kept.add(direction, step);
            const auto above = loss().item<double>();
            tensor = kept.sub(direction, step);
            const auto below = loss().item<double>();
            tensor = kept;
            EXPECT_NE(predicted, 0) << name;
            EXPECT_NEAR((above - below) / (2 * step), predicted, 1e-7 + (1e-4 * std::abs(predicted))) << name;
        }
    }
}

TEST(Structured, AFileKeepsEveryKindOfModel)
{
    for (const StructuredArchitecture& architecture : everyKind()) {
        Random random(0);
        const PriorFile prior{StructuredWeights::random(architecture, random), PriorTraits::structured()};
        TensorFile file = prior.encode();
        const PriorFile read = PriorFile::decode(file, "p");
        EXPECT_TRUE(std::get<StructuredWeights>(read.weights).architecture == architecture);
        EXPECT_TRUE(read.weights.firstFilters().equal(prior.weights.firstFilters()));
        file.tensors.erase("step.0.rates");
        EXPECT_ERROR(PriorFile::decode(file, "p"), "step.0.rates is missing");
    }
}

TEST(Structured, TilesLeaveNoSeamAndAnOffsetChangesNothing)
{
    const auto weights = std::get<StructuredWeights>(findPriorFile("structured", 1).weights);
    const at::Tensor x = toTensor(degrade({makeTestScene({1, 151, 203})}, {}).image).mul(greyLevels / 25);
    const auto solve = [&](const at::Tensor& input, std::int64_t side) {
        return unrollInTiles(weights, input, &Unrolling::primal, {}, side).back();
    };
    const at::Tensor whole = solve(x, 768);
    EXPECT_LT(solve(x, 64).sub(whole).abs().max().item<double>() * 25, 0.25); // grey levels
    EXPECT_LT(solve(x.add(3), 768).sub(3).sub(whole).abs().max().item<double>() * 25, 0.01);
}

TEST(Structured, RestoresStepByStepAndServesOtherTasks)
{
    for (const int channels : {1, 3}) {
        const Image clean = makeTestScene({channels, 45, 62});
        const RestoreOptions options{{"structured"}};
        const RestoreSummary denoised = Restorer().restore({degrade({clean}, {}), options, {}, clean});
        EXPECT_EQ(denoised.history.size(), 7U);
        EXPECT_GT(psnr(denoised.picture, clean), denoised.history.front().psnr.value_or(99) + 9);
        EXPECT_GT(psnr(Restorer().restore({degrade({clean, Task::Inpaint}, {}), options}).picture, clean), 28);
    }
}

TEST(Structured, OnlyTiedStepsHaveAnEnergy)
{
    const Image clean = makeTestScene({1, 32, 32});
    const Subject tied = Subject::open({"structured-tied"}, 1, {});
    EXPECT_GT(inspect(tied, degrade({clean}, {}).image).energy, 2 * inspect(tied, clean).energy);
    EXPECT_ERROR(inspect(Subject::open({"structured"}, 1, {}), clean), "has no energy");
    EXPECT_ERROR(Subject::open({"structured-depth"}, 1, {}), "is for depth, not for pictures");
}

TEST(Structured, TheDualStaysWithinTheEdgeWeights)
{
    const StructuredRun run = watchDenoising("structured", degrade({makeTestScene({1, 21, 30})}, {}).image, 25, {}, 3);
    ASSERT_EQ(run.steps.size(), 7U);
    for (const StructuredStep& step : run.steps) {
        EXPECT_EQ(step.dual.shape(), (Shape{1, 21, 30}));
        EXPECT_TRUE(toTensor(step.dual).abs().le(toTensor(run.weights)).all().item<bool>());
        EXPECT_EQ(toTensor(step.meanDual).sum().item<double>() > 0, step.index > 0);
    }
}

} // namespace
} // namespace priorscope::test

#include "engine/priors/prior_file.h"
#include "engine/solvers/solver.h"
#include "engine/tdv/fused_tdv.h"
#include "engine/tdv/torch_tdv.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/Context.h>
#include <torch/csrc/autograd/autograd.h>

namespace priorscope::test {
namespace {

TdvWeights randomWeights(const TdvArchitecture& architecture)
{
    Random random(1);
    return TdvWeights::random(architecture, random);
}

TdvWeights inDoublePrecision(TdvWeights weights)
{
    for (at::Tensor& filter : weights.filters)
        filter = filter.to(at::kDouble);
    return weights;
}

std::int64_t weightCount(const TdvArchitecture& architecture)
{
    std::int64_t count = 0;
    for (const at::Tensor& filter : randomWeights(architecture).filters)
        count += filter.numel();
    return count;
}

void expectKernelMatchesLibTorch(const TdvArchitecture& architecture,
                                 const std::vector<std::array<std::int64_t, 2>>& sizes)
{
    const TdvWeights weights = randomWeights(architecture);
    const TorchTdv reference(inDoublePrecision(weights), at::kDouble);
    const FusedTdv kernel(weights, Precision::Exact);
    Random random(2);
    for (const auto& [height, width] : sizes) {
        SCOPED_TRACE(fmt::format("{} x {}, {} features", width, height, architecture.features));
        const at::Tensor y = random.normal({2, architecture.channels, height, width});
        const Evaluation expected = reference.evaluate(y.to(at::kDouble), {});
        const Evaluation actual = kernel.evaluate(y, {});
        EXPECT_LT(relativeError(actual.map, expected.map), 1e-4);
        EXPECT_LT(relativeError(actual.gradient, expected.gradient), 1e-4);
    }
}

void expectPublishedOutputs(const std::shared_ptr<const Regulariser>& network, const UnrolledScheme& scheme,
                            const std::map<std::string, at::Tensor>& expected)
{
    for (const std::string crop : {"even", "odd", "mixed"}) {
        const at::Tensor x = expected.at(crop + ".input");
        const Evaluation result = network->evaluate(x, {});
        at::Tensor denoised;
        const std::array stages{Stage{network, scheme.lambda / scheme.stoppingTime, 0, scheme.steps}};
        solveFixedSteps({std::make_shared<MaskedFidelity>(std::make_shared<Mask>(), DataTerm::Squared, x), stages, x,
                         scheme.steps / scheme.stoppingTime, 0,
                         [&](const SolverState& state) { denoised = state.iterate; }});
        const std::array errors{
            relativeError(result.map.sum(at::kDouble), expected.at(crop + ".energy_map").sum(at::kDouble)),
            relativeError(result.map, expected.at(crop + ".energy_map")),
            relativeError(result.gradient, expected.at(crop + ".gradient")),
            relativeError(denoised, expected.at(crop + ".denoised"))};
        fmt::print("{}: energy, map, gradient and result differ by {:.1e}\n", crop, fmt::join(errors, ", "));
        for (const double error : errors)
            EXPECT_LE(error, 1e-4) << crop;
    }
}

TEST(Tdv, HasThePublishedNumberOfWeights)
{
    EXPECT_EQ(weightCount({1, 3, 3, 32}), 387'392);
    EXPECT_EQ(weightCount({3, 3, 3, 32}), 387'968);
    EXPECT_EQ(weightCount({1, 2, 2, 32}), 147'776);
}

TEST(Tdv, BothVersionsReproduceTheAuthorsOutputs)
{
    SKIP_WITHOUT_SHARED("reference");
    for (const std::string kind : {"gray", "color"}) {
        const PriorFile prior = readPrior(shared("reference/tdv3-3-25-f32-" + kind + ".safetensors"));
        const auto expected = readSafetensors(shared("reference/expected-" + kind + ".safetensors")).tensors;
        expectPublishedOutputs(std::make_shared<TorchTdv>(std::get<TdvWeights>(prior.weights)), prior.traits.scheme,
                               expected);
        expectPublishedOutputs(std::make_shared<FusedTdv>(std::get<TdvWeights>(prior.weights), Precision::Exact),
                               prior.traits.scheme, expected);
    }
}

TEST(Tdv, GradientMatchesFiniteDifferencesAndAutograd)
{
    for (const Potential potential : {Potential::Softplus, Potential::Identity}) {
        const TorchTdv network(inDoublePrecision(randomWeights({3, 2, 3, 8, potential})), at::kDouble);
        const at::Tensor y = Random(3).normal({1, 3, 11, 14}).to(at::kDouble);
        EXPECT_LT(gradientMismatch(network, y, 1e-5), 1e-7);

        const Evaluation result = network.evaluate(y.requires_grad_(), {});
        EXPECT_LT(relativeError(result.gradient, torch::autograd::grad({result.map.sum()}, {y}).front()), 1e-12);
    }
}

// Score matching differentiates the gradient, through the hand-written backward functions.
TEST(Tdv, GradientIsDifferentiableInTheWeights)
{
    const TdvWeights weights = inDoublePrecision(randomWeights({1, 1, 2, 4}));
    const at::Tensor y = Random(4).normal({2, 1, 7, 6}).to(at::kDouble);
    const auto loss = [&](const TdvWeights& at) {
        return TorchTdv(at, at::kDouble).evaluate(y, {}).gradient.square().sum();
    };
    for (std::size_t i = 0; i < weights.filters.size(); ++i) {
        const at::Tensor direction = Random(i).normal(weights.filters[i].sizes()).to(at::kDouble);
        const auto moved = [&](double step) {
            TdvWeights copy = weights;
            copy.filters[i] = weights.filters[i].add(direction, step).requires_grad_();
            return copy;
        };
        const TdvWeights centre = moved(0);
        const double predicted =
            innerProduct(torch::autograd::grad({loss(centre)}, {centre.filters[i]}).front(), direction);
        const auto measured = loss(moved(1e-6)).sub(loss(moved(-1e-6))).div(2e-6).item<double>();
        EXPECT_NEAR(predicted, measured, 1e-5 * std::abs(measured)) << "filter " << i;
    }
}

TEST(Tdv, KernelMatchesLibTorchOnEveryInstructionSet)
{
    for (const std::string& name : kernel::instructionSets()) {
        SCOPED_TRACE(name);
        kernel::holdToInstructionSet(name);
        EXPECT_EQ(kernel::instructionSets().front(), name);
        expectKernelMatchesLibTorch({3, 2, 3, 32}, {{1, 1}, {1, 9}, {2, 3}, {7, 1}, {17, 22}, {6, 95}, {5, 191}});
        expectKernelMatchesLibTorch({1, 1, 2, 48}, {{13, 10}});
    }
    kernel::holdToInstructionSet({});
}

TEST(Tdv, KernelMatchesLibTorchOnRandomShapes)
{
    Random random(5);
    for (int trial = 0; trial < 24; ++trial) {
        const auto upTo = [&](int most) { return 1 + static_cast<int>(random.below(most)); };
        activate({upTo(3), "cpu"});
        const TdvArchitecture architecture{upTo(4), upTo(2), upTo(4), upTo(24)};
        expectKernelMatchesLibTorch(architecture, {{upTo(12), upTo(200)}, {upTo(200), upTo(12)}});
    }
    expectKernelMatchesLibTorch({1, 1, 2, TdvArchitecture::maxFeatures}, {{5, 94}});
    activate({});
}

TEST(Tdv, AutomaticPrecisionKeepsTheEnergyAndBarelyMovesTheGradient)
{
    const TdvWeights weights = randomWeights({});
    const at::Tensor y = Random(6).normal({1, 3, 30, 41});
    const Evaluation exact = FusedTdv(weights, Precision::Exact).evaluate(y, {});
    const FusedTdv quick(weights, Precision::Auto);
    EXPECT_EQ(quick.evaluate(y, {}).energy(), exact.energy());
    EXPECT_EQ(quick.evaluate(y, {.gradient = false}).energy(), exact.energy());
    EXPECT_LT(relativeError(quick.evaluate(y, {}).gradient, exact.gradient), 2e-4);
}

TEST(Tdv, ALargerNetworkTakesSmallerTiles)
{
    const auto sideFor = [](const TdvArchitecture& architecture) {
        return FusedTdv(randomWeights(architecture), Precision::Auto).tileSide();
    };
    EXPECT_EQ(sideFor({3, 3, 3, 32}), 768);
    EXPECT_GT(sideFor({3, 1, 4, 16}), 1280);
    EXPECT_LT(sideFor({3, 3, 3, 64}), 576);
}

TEST(Tdv, ZeroMeanFiltersAreBlindToAnOffset)
{
    TdvWeights weights = randomWeights({3, 1, 2, 16});
    const at::Tensor y = Random(7).uniform({1, 3, 9, 12});
    const auto change = [&] {
        const FusedTdv network(weights, Precision::Exact);
        return relativeError(network.evaluate(y.add(2), {}).map, network.evaluate(y, {}).map);
    };
    EXPECT_GT(change(), 1e-2);
    weights.project(true);
    EXPECT_LT(change(), 1e-5);
    EXPECT_LE(weights.filters[TdvArchitecture::firstFilter].square().sum({1, 2, 3}).max().item<float>(), 1 + 1e-6);
}

TEST(Tdv, GpuMatchesTheKernel)
{
    if (!at::hasCUDA())
        GTEST_SKIP() << "Skipped: there is no GPU.";
    const c10::Device gpu = activate({.threads = {}, .device = "cuda"});
    const TdvWeights weights = randomWeights({});
    const at::Tensor y = Random(8).normal({2, 3, 37, 50});
    EXPECT_LT(relativeError(TorchTdv(weights.copyTo(gpu)).evaluate(y.to(gpu), {}).gradient.cpu(),
                            FusedTdv(weights, Precision::Exact).evaluate(y, {}).gradient),
              1e-4);
}

} // namespace
} // namespace priorscope::test

#include "engine/priors/catalogue.h"
#include "engine/priors/prior.h"
#include "engine/priors/tiled_regulariser.h"
#include "engine/priors/total_variation.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "engine/tdv/fused_tdv.h"
#include "engine/tdv/torch_tdv.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/ops/zeros.h>
#include <torch/version.h>

namespace priorscope::test {
namespace {

at::Tensor noisyScene(const Shape& shape)
{
    return toTensor(degrade({makeTestScene(shape)}, {}).image);
}

PriorFile smallPrior(int channels)
{
    Random random(0);
    return {TdvWeights::random({channels, 1, 2, 4}, random), PriorTraits::scoreMatched(4)};
}

TEST(Priors, EveryListedPriorMatchesFiniteDifferences)
{
    for (const PriorInfo& info : listPriors()) {
        if (info.family == PriorFamily::Inverse || info.name == "structured") // R is zero, or there is none
            continue;
        for (const int channels : info.channels) {
            const auto regulariser = Prior::load(info.name, channels, exactCpu).at(25);
            // A wavelet's corner is a single coefficient at zero, so the difference steps over many.
            const double tolerance = info.family == PriorFamily::Wavelet ? 1e-2 : 2e-3;
            EXPECT_LT(gradientMismatch(*regulariser, noisyScene({channels, 24, 31}), 5e-4), tolerance) << info.name;
        }
    }
}

TEST(Priors, TheFiniteDifferenceCheckCatchesAWrongGradient)
{
    struct Wrong : Regulariser {
        [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& /*request*/) const override
        {
            return {y.square(), y.mul(2.1)};
        }
    };
    EXPECT_GT(gradientMismatch(Wrong(), noisyScene({1, 8, 8}), 1e-3), 0.04);
}

TEST(Priors, TotalVariationOfAnEdgeIsItsHeightTimesItsLength)
{
    const at::Tensor y = at::zeros({1, 3, 5, 8});
    y.slice(3, 4).fill_(0.5);
    EXPECT_DOUBLE_EQ(TotalVariation().evaluate(y, {}).energy(), 3 * 5 * 0.5);
}

TEST(Priors, AFieldOfExpertsIsItsFormula)
{
    const at::Tensor filters = at::zeros({1, 1, 5, 5});
    filters[0][0][2][2] = -1;
    filters[0][0][2][4] = 1;
    const at::Tensor y = at::zeros({1, 1, 5, 8});
    y.slice(3, 4).fill_(3);
    // Two pixels of each row see the edge.
    EXPECT_NEAR(FieldOfExperts({filters, at::zeros({1, 1}).add(std::log(7))}).evaluate(y, {}).energy(),
                5 * 2 * 7 * std::log(1 + 9) / 2, 1e-3);
}

TEST(Priors, TilesLeaveNoSeamAndKeepTheGradientExact)
{
    const auto whole =
        std::make_shared<FusedTdv>(std::get<TdvWeights>(findPriorFile("natural", 1).weights), Precision::Exact);
    const TiledRegulariser tiled(whole, 96);
    const at::Tensor z = noisyScene({1, 150, 203}).sub(0.5).div(2 * 25 / greyLevels);
    const Evaluation expected = whole->evaluate(z, {});
    const Evaluation actual = tiled.evaluate(z, {});
    EXPECT_NEAR(actual.energy(), expected.energy(), 1e-4 * expected.energy());
    // A gradient of 1 / 32 is one noise deviation, so this is the largest difference in grey levels.
    EXPECT_LT(actual.gradient.sub(expected.gradient).abs().max().item<float>() * 32 * 25, 0.25);
    EXPECT_LT(gradientMismatch(tiled, z, 3e-3), 2e-3);

    const at::Tensor batch = Random(0).normal({5, 1, 60, 60}); // two at a time
    EXPECT_LT(relativeError(tiled.evaluate(batch, {}).gradient, whole->evaluate(batch, {}).gradient), 1e-5);
}

TEST(Priors, APublishedPthFileIsItsSafetensorsCopy)
{
    SKIP_WITHOUT_SHARED("reference");
    const PriorFile pickled = readPrior(shared("reference/tdv3-3-25-f32-color.pth"));
    const PriorFile plain = readPrior(shared("reference/tdv3-3-25-f32-color.safetensors"));
    EXPECT_TRUE(std::ranges::equal(pickled.weights.parameters(), plain.weights.parameters(),
                                   [](const at::Tensor& a, const at::Tensor& b) { return a.equal(b); }));
    EXPECT_EQ(pickled.traits.scheme.steps, plain.traits.scheme.steps);
    EXPECT_FLOAT_EQ(pickled.traits.scheme.stoppingTime, plain.traits.scheme.stoppingTime);
    EXPECT_FLOAT_EQ(pickled.traits.scheme.lambda, plain.traits.scheme.lambda);

    const TemporaryFolder folder;
    const std::string whole = readFile(shared("reference/tdv3-3-25-f32-color.pth"));
    for (const std::size_t kept : {0U, 20U, 300U, 5000U, 1'000'000U}) {
        writeFileAtomically(folder / "cut.pth", whole.substr(0, kept));
        EXPECT_ERROR(readPrior(folder / "cut.pth"), "Cannot read");
    }
}

TEST(Priors, APickleThatAsksForACallIsRefused)
{
    using namespace std::string_literals;
    const TemporaryFolder folder;
    writeFileAtomically(folder / "call.pth", "\x80\x02\x8a\x00.N.N.cbuiltins\nprint\n)R."s);
    EXPECT_ERROR(readPrior(folder / "call.pth"), "asks to run builtins.print");
}

TEST(Priors, AFileKeepsItsWeightsAndMetadata)
{
    const TemporaryFolder folder;
    PriorFile prior = smallPrior(3);
    prior.traits = PriorTraits::discriminative({2, 0.5, 0.25}, 15, {7, 0.0125, 0.3});
    prior.provenance = {{"dataset", "Bäume"}};
    writeSafetensors(folder / "p.safetensors", prior.encode());

    const PriorFile read = readPrior(folder / "p.safetensors");
    EXPECT_EQ(std::get<TdvWeights>(read.weights).architecture, std::get<TdvWeights>(prior.weights).architecture);
    EXPECT_EQ(read.encode().metadata, prior.encode().metadata);
    EXPECT_EQ(read.traits.scheme.stoppingTime, 0.0125);
    for (std::size_t i = 0; i < prior.weights.parameters().size(); ++i)
        EXPECT_TRUE(read.weights.parameters()[i].equal(prior.weights.parameters()[i]));
}

// The keys are spelled out, so that a change to the writer cannot hide one to the reader.
TEST(Priors, FormatVersion1Opens)
{
    const TensorFile file{smallPrior(1).weights.named(),
                          {{"format", "priorscope-prior"},
                           {"format_version", "1"},
                           {"family", "score-matched"},
                           {"potential", "softplus"}}};
    const PriorFile prior = PriorFile::decode(file, "p");
    EXPECT_EQ(prior.traits.family, PriorFamily::ScoreMatched);
    EXPECT_EQ(std::get<TdvWeights>(prior.weights).architecture, (TdvArchitecture{1, 1, 2, 4, Potential::Softplus}));
}

// Mixed precision, which a GPU uses by default, may move a result by no more than 0.02 dB.
TEST(Priors, Bfloat16FeaturesDenoiseAsWell)
{
    if constexpr (TORCH_VERSION_MAJOR < 2) {
        EXPECT_EQ(featureTypeFor(at::kCPU, Precision::Auto), at::kFloat);
        GTEST_SKIP() << "Skipped: this LibTorch lacks bfloat16 convolutions on a CPU.";
    }
    const Image clean = makeTestScene({1, 40, 40});
    const at::Tensor noisy = toTensor(degrade({clean}, {}).image);
    const PriorFile natural = findPriorFile("natural", 1);
    const auto scoreWith = [&](at::ScalarType type) {
        const auto regulariser =
            natural.traits.frame.around(std::make_shared<TorchTdv>(std::get<TdvWeights>(natural.weights), type));
        return psnr(toImage(noisy.sub(regulariser->evaluate(noisy, {}).gradient)), clean);
    };
    EXPECT_NEAR(scoreWith(at::kBFloat16), scoreWith(at::kFloat), 0.02);
}

TEST(Priors, ABadFileIsExplained)
{
    const auto errorAfter = [](const auto& edit) {
        TensorFile file = smallPrior(1).encode();
        edit(file);
        return errorOf([&] { PriorFile::decode(file, "p"); });
    };
    EXPECT_CONTAINS(errorAfter([](TensorFile& file) { file.metadata["format_version"] = "2"; }), "newer Priorscope");
    EXPECT_CONTAINS(errorAfter([](TensorFile& file) { file.tensors.erase("KN.weight"); }), "KN.weight is missing");
    EXPECT_CONTAINS(errorAfter([](TensorFile& file) { file.tensors["K1.weight"].fill_(NAN); }), "NaN");
    EXPECT_CONTAINS(errorAfter([](TensorFile& file) { file = {}; }), "no TDV weights");
    EXPECT_ERROR(describePrior("natrual"), "natural, natural-camera");
}

TEST(Priors, OneThatDoesNotFitThePictureIsExplained)
{
    const TemporaryFolder folder;
    writeSafetensors(folder / "p.safetensors", smallPrior(1).encode());
    EXPECT_ERROR(Prior::load({folder / "p.safetensors"}, 3, {}), "is for grey pictures, but this picture is colour");
    EXPECT_ERROR(Prior::load({"natural"}, 5, {}), "is for grey or colour pictures, but this picture is 5-channel");
}

} // namespace
} // namespace priorscope::test

#include "engine/analysis/posterior.h"
#include "engine/problem/reduction.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "tests/support/checks.h"
#include "tests/support/gaussian.h"
#include "tests/support/tensors.h"

#include <ATen/ops/arange.h>

namespace priorscope::test {
namespace {

TEST(Reduction, HasAnAdjointAnExactProxAndNoShift)
{
    Random random(0);
    for (const int factor : {2, 3, 4}) {
        const auto reduction = std::make_shared<Reduction>(5, 9, factor, at::kCPU);
        const at::Tensor x = random.normal({2, 3, 5, 9});
        const at::Tensor v = random.normal({2, 3, 5 * factor, 9 * factor});
        EXPECT_NEAR(innerProduct(reduction->apply(v), x), innerProduct(v, reduction->adjoint(x)), 1e-4);

        const at::Tensor y = ReductionFidelity(reduction, DataTerm::Squared, x).prox(v, 7, {});
        EXPECT_LT(relativeError(reduction->adjoint(x.sub(reduction->apply(y))).mul(7), y.sub(v)), 1e-4);
        EXPECT_LT(
            relativeError(reduction->apply(ReductionFidelity(reduction, DataTerm::Equality, x).prox(v, 0, {})), x),
            1e-4);

        // The middle of a small pixel is the middle of its large ones.
        const at::Tensor ramp = at::arange(9 * factor, at::kFloat).add(0.5).expand({1, 1, 5 * factor, -1});
        EXPECT_NEAR(reduction->apply(ramp)[0][0][0][4].item<double>(), 4.5 * factor, 1e-4);
    }
}

TEST(ThesisProtocol, StartsFromNoiseAndKeepsOneEnergyAndPlainL1)
{
    const Image clean = makeTestScene({1, 24, 24});
    for (const Task task : {Task::Inpaint, Task::Impulse}) {
        const Observation damaged = degrade({clean, task}, {});
        RestoreOptions options;
        options.protocol = Protocol::Thesis;
        options.iterations = 40;
        const RestoreSummary summary = Restorer().restore({damaged, options, {}, clean});
        EXPECT_EQ(summary.settings.solver, Solver::ProximalGradient);
        EXPECT_LT(summary.history.front().psnr.value_or(99), 16); // no hole was filled, and no impulse found
        EXPECT_GT(psnr(summary.picture, clean), 22);
        EXPECT_TRUE(std::ranges::is_sorted(summary.history, std::greater(), &Iteration::energy));
        EXPECT_EQ(summary.history.front().scale, summary.history.back().scale);
    }
}

TEST(Mosaic, EachPatternSeesTheColoursOfItsName)
{
    const Image colours = toImage(at::arange(3, at::kFloat).view({1, 3, 1, 1}).expand({1, 3, 3, 5}));
    for (const BayerPattern pattern :
         {BayerPattern::Rggb, BayerPattern::Bggr, BayerPattern::Grbg, BayerPattern::Gbrg}) {
        const Observation mosaic = degrade({.image = colours, .task = Task::Demosaic, .pattern = pattern}, {});
        std::string seen;
        for (const auto& [y, x] : {std::pair{0, 2}, {0, 3}, {1, 2}, {1, 3}})
            seen += std::string_view("rgb").at(static_cast<std::size_t>(mosaic.image.at(0, y, x)));
        EXPECT_EQ(seen, nameOf(pattern));
    }
}

TEST(Tasks, NaturalBeatsTotalVariationOnSmallPicturesMosaicsAndScratches)
{
    const Image clean = makeTestScene({3, 41, 47});
    Restorer restorer;
    for (const double sigma : {0.0, 10.0}) {
        for (const Task task : {Task::Upscale, Task::Demosaic, Task::Inpaint}) {
            const Observation whole{clean, task, sigma};
            const Observation damaged = degrade(whole, {{}, MissingPattern::Scratches});
            const auto scoreOf = [&](const char* prior) {
                return psnr(restorer.restore({damaged, {{prior}}}).picture, groundTruth(whole));
            };
            EXPECT_GT(scoreOf("natural"), scoreOf("tv") + 0.5) << nameOf(task) << sigma;
        }
    }
}

TEST(Tasks, HolesAndScratchesCoverTheirShare)
{
    for (const MissingPattern pattern : {MissingPattern::Holes, MissingPattern::Scratches}) {
        for (const double share : {0.0, 0.25, 0.95})
            EXPECT_NEAR(toTensor(degrade({makeTestScene({1, 30, 40}), Task::Inpaint}, {share, pattern}).mask)
                            .mean()
                            .item<double>(),
                        share, 1e-3);
    }
}

TEST(Tasks, EveryUpscaledSampleShrinksToTheObservation)
{
    const Observation small = degrade({makeTestScene({1, 16, 20}), Task::Upscale}, {});
    const PosteriorState state = finish(startPosterior({small}, {2}));
    EXPECT_GT(psnr(degrade({state.sample, Task::Upscale}, {}).image, small.image), 80);
    EXPECT_GT(toTensor(state.deviation).mean().item<double>(), 1e-3);
}

TEST(Denoising, MakesUpForClippedNoise)
{
    const Image dark = toImage(toTensor(makeTestScene({1, 64, 64})).mul(0.15));
    Observation noisy = degrade({dark, Task::Denoise, 40}, {});
    noisy.image = toImage(toTensor(noisy.image).clamp(0, 1));
    const auto biasOf = [&](const Image& image) {
        return toTensor(image).sub(toTensor(dark)).mean().item<double>() * greyLevels;
    };
    EXPECT_GT(biasOf(noisy.image), 6);
    EXPECT_NEAR(biasOf(Restorer().restore({noisy}).picture), 0, 1.5);

    // Shadows that are only black, not noisy, stay where they are under any sigma.
    const Image crushed = toImage(toTensor(dark).sub(toTensor(dark).mean()).clamp_min(0));
    EXPECT_NEAR(biasOf(Restorer().restore({{crushed, Task::Denoise, 40}}).picture), biasOf(crushed), 0.3);
}

TEST(Denoising, AtBestQualityCommutesWithATurn)
{
    const at::Tensor x = toTensor(degrade({makeTestScene({1, 21, 30})}, {}).image);
    const auto restored = [](const at::Tensor& picture, Quality quality) {
        return toTensor(Restorer().restore({{toImage(picture), Task::Denoise, 25}, {.quality = quality}}).picture);
    };
    const auto mismatch = [&](Quality quality) {
        return relativeError(restored(x.rot90(1, {2, 3}), quality), restored(x, quality).rot90(1, {2, 3}));
    };
    EXPECT_LT(mismatch(Quality::Best), 1e-5);
    EXPECT_GT(mismatch(Quality::Normal), 1e-3);
}

} // namespace
} // namespace priorscope::test

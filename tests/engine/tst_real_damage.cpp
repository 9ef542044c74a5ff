#include "engine/restore/blind_kernel.h"
#include "engine/restore/degrade.h"
#include "engine/restore/diagnosis.h"
#include "engine/restore/photon_noise.h"
#include "engine/restore/psnr.h"
#include "engine/restore/removed.h"
#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

#include <ATen/ops/full.h>
#include <ATen/ops/zeros.h>

namespace priorscope::test {
namespace {

Image restored(const Observation& observation, const std::string& prior = "natural-fast")
{
    return Restorer().restore({observation, {{prior}}}).picture;
}

/// With shadows near black, as photon noise needs to show itself.
Image contrasty(const Shape& shape)
{
    return toImage(toTensor(makeTestScene(shape)).sub(0.15).mul(1.3).clamp(0.02, 0.95));
}

double likeness(const Image& first, const Image& second)
{
    const at::Tensor a = toTensor(paddedKernel(centredKernel(first), 51));
    const at::Tensor b = toTensor(paddedKernel(centredKernel(second), 51));
    return innerProduct(a, b) / std::sqrt(innerProduct(a, a) * innerProduct(b, b));
}

TEST(Diagnosis, TellsTheKindsOfNoiseApart)
{
    const Image clean = contrasty({3, 200, 240});
    const Observation white = diagnosed({degrade({clean, Task::Denoise, 12}, {}).image});
    EXPECT_EQ(white.noise, NoiseModel::Gaussian);
    EXPECT_NEAR(white.sigma.value_or(0), 12, 0.6);

    const Observation photons = diagnosed({degrade({.image = clean, .peak = 40}, {}).image});
    EXPECT_EQ(photons.noise, NoiseModel::Poisson);
    EXPECT_NEAR(photons.peak.value_or(0), 40, 4);

    const at::Tensor alike = Random(1).normal({1, 1, 200, 240}).mul(0.04).add(Random(2).normal({1, 3, 200, 240}), 0.02);
    EXPECT_EQ(diagnosed({toImage(toTensor(clean).add(alike))}).noise, NoiseModel::Camera);

    const Image blotchy = degrade({.image = clean, .noise = NoiseModel::Camera}, {}).image;
    const Observation camera = diagnosed({blotchy});
    const double actual = greyLevels * std::pow(10, -psnr(blotchy, clean) / 20);
    EXPECT_EQ(camera.noise, NoiseModel::Camera);
    EXPECT_NEAR(camera.sigma.value_or(0), actual, 0.3 * actual);
    EXPECT_GT(psnr(restored({blotchy}), clean), psnr(blotchy, clean) + 3);
}

TEST(Diagnosis, SaysWhenAPictureIsTooFlatOrSmall)
{
    const Image flat = toImage(at::full({1, 1, 64, 64}, 0.5F));
    EXPECT_ERROR(diagnosed({flat}), "flat, so it has no noise");
    EXPECT_ERROR(diagnosed({makeTestScene({1, 5, 5})}), "too small to estimate its noise");
    EXPECT_ERROR(diagnosed({degrade({flat}, {}).image, Task::Deblur}), "flat, so its blur cannot");
    EXPECT_ERROR(diagnosed({makeTestScene({1, 30, 90}), Task::Deblur}), "too small to estimate its blur");
}

TEST(PhotonNoise, TheTransformEvensTheNoiseAndItsInverseHasNoBias)
{
    const PhotonNoise noise{0.1, 0.02};
    for (const float intensity : {0.1F, 0.4F, 1.0F}) {
        const Observation seen =
            degrade({.image = toImage(at::full({1, 1, 300, 300}, intensity)), .sigma = 5.1, .peak = 10}, {});
        const at::Tensor even = noise.stabilised(toTensor(seen.image));
        EXPECT_NEAR(noise.unstabilised(even.mean().view(1)).item<double>(), intensity, 0.004);
        EXPECT_NEAR(even.std().item<double>() / noise.stabilisedLevel(), 1, intensity < 0.2 ? 0.3 : 0.03);
    }
}

TEST(PhotonNoise, ItsModelBeatsTheGaussianOne)
{
    const Image clean = contrasty({1, 96, 96});
    for (const Task task : {Task::Denoise, Task::Deblur}) {
        const Observation seen = degrade({.image = clean, .task = task, .peak = task == Task::Denoise ? 8 : 200},
                                         {.probability = {}, .blurSize = 7});
        const double level = greyLevels * std::sqrt(toTensor(clean).mean().item<double>() / seen.peak.value_or(1));
        EXPECT_GT(psnr(restored(seen), clean), psnr(restored({seen.image, task, level, {}, seen.kernel}), clean))
            << nameOf(task);
    }
}

TEST(BlindDeblurring, FindsAShakeAndLeavesASharpPictureAlone)
{
    const Image clean = makeTestScene({1, 144, 144});
    const Observation shaken = degrade({clean, Task::Deblur, 1.5}, {.probability = {}, .blurSize = 11});
    EXPECT_GT(likeness(estimateKernel(shaken.image, {}, 17, {}), shaken.kernel), 0.8);

    const RestoreSummary sharp = Restorer().restore({{.image = clean, .task = Task::Deblur, .longestBlur = 7}});
    EXPECT_EQ(sharp.settings.observation.kernel.values().size(), 1);
    EXPECT_GT(psnr(sharp.picture, clean), 45);
}

TEST(Kernels, ComeFromAStrokeOrABead)
{
    const Image line = withStroke(paddedKernel({{1, 1, 1}, {0}}, 15), {{-4, 4}, {4, -4}});
    EXPECT_GT(likeness(line, makeKernel(BlurShape::Motion, 12.3, 0, 45)), 0.98);
    EXPECT_LT(likeness(line, makeKernel(BlurShape::Motion, 12.3, 0, -45)), 0.3);
    EXPECT_EQ(withoutStroke(line, {{0, 0}}).at(0, 7, 7), 0);

    const at::Tensor sky = at::full({1, 1, 80, 80}, 0.1F);
    sky[0][0][30][50] = 12;
    const Observation stars = degrade({toImage(sky), Task::Deblur, 0.5}, {.probability = {}, .blurSize = 13});
    EXPECT_GT(likeness(kernelOfBead(stars.image, 52, 29, 31), stars.kernel), 0.98);
    EXPECT_ERROR(kernelOfBead(stars.image, 10, 70, 15), "stands out");
}

TEST(Deblurring, BurntHighlightsDoNotRing)
{
    const Image clean = makeTestScene({1, 96, 96});
    const at::Tensor lit = toTensor(clean).clone();
    lit.slice(2, 46, 50).slice(3, 46, 50).fill_(15);
    Observation seen = degrade({toImage(lit), Task::Deblur, 1.5}, {.probability = {}, .blurSize = 11});
    seen.image = toImage(toTensor(seen.image).clamp(0, 1));
    const Image truth = toImage(lit.clamp(0, 1));
    const double freed = psnr(restored(seen), truth);

    // One value above white shows that nothing was clipped.
    seen.image = pasted(seen.image, {{{48, 48, 1, 1}, {{1, 1, 1}, {1.001F}}}});
    EXPECT_GT(freed, psnr(restored(seen), truth) + 3);
}

TEST(MixedDamage, OneProblemBeatsThreeSteps)
{
    const Image clean = makeTestScene({1, 96, 96});
    const Image mask = degrade({clean, Task::Inpaint}, {.probability = {}, .missing = MissingPattern::Scratches}).mask;
    const Observation seen = degrade({clean, Task::Deblur, 6, mask}, {.probability = {}, .blurSize = 9});
    const Image filled = restored({seen.image, Task::Inpaint, {}, mask});
    const Image calm = restored({filled, Task::Denoise, 6});
    EXPECT_GT(psnr(restored(seen), clean), psnr(restored({calm, Task::Deblur, 2, {}, seen.kernel}), clean));
}

TEST(Removed, LooksLessLikeNoiseWhenDetailIsLost)
{
    const Observation seen = degrade({makeTestScene({1, 128, 128}), Task::Denoise, 10}, {});
    const Removed right = removedBy(restored(seen), seen.image, seen);
    const Removed excessive = removedBy(restored({seen.image, Task::Denoise, 60}), seen.image, seen);
    EXPECT_NEAR(right.level, 10, 1);
    EXPECT_GT(right.noiseLikeness, 0.95);
    EXPECT_LT(excessive.noiseLikeness, 0.85);
}

class Parts : public testing::Test {
protected:
    static RestoreSummary restore(const Observation& observation, std::optional<int> tile)
    {
        return Restorer().restore({observation, {.prior = {"natural-fast"}, .tile = tile}});
    }

    Image clean = makeTestScene({1, 150, 203});
};

TEST_F(Parts, GiveTheResultOfTheWholeForEveryTask)
{
    for (const Task task : {Task::Denoise, Task::Impulse, Task::Inpaint, Task::Deblur, Task::Upscale, Task::Demosaic}) {
        SCOPED_TRACE(nameOf(task));
        const Observation kind{.image = withChannels(clean, task == Task::Demosaic ? 3 : 1), .task = task, .factor = 3};
        const Observation seen = degrade(kind, {.probability = {}, .blurSize = 7});
        const RestoreSummary whole = restore(seen, {});
        const RestoreSummary tiled = restore(seen, 160);
        EXPECT_EQ(whole.parts, 1);
        EXPECT_GT(tiled.parts, 3);
        EXPECT_NEAR(psnr(tiled.picture, groundTruth(kind)), psnr(whole.picture, groundTruth(kind)), 0.01);
        EXPECT_GT(psnr(tiled.picture, whole.picture), 58);
    }
}

TEST_F(Parts, SeeRoundTheBordersOfAPeriodicBlur)
{
    const Observation seen = degrade({.image = clean, .task = Task::Deblur, .boundary = Boundary::Periodic}, {});
    EXPECT_NEAR(psnr(restore(seen, 160).picture, clean), psnr(restore(seen, {}).picture, clean), 0.2);
}

TEST_F(Parts, SmallHolesAreFilledFromTheirSurroundingsAlone)
{
    const at::Tensor mask = at::zeros({1, 1, 150, 203});
    mask.slice(2, 0, 5).slice(3, 10, 19).fill_(1);
    mask.slice(2, 140, 150).slice(3, 197, 203).fill_(1);
    const Observation seen = degrade({clean, Task::Inpaint, {}, toImage(mask)}, {});
    double pixels = 0;
    const RestoreSummary summary = Restorer().restore({seen, {{"natural-fast"}}}, [&](const Frame& frame) {
        pixels += frame.record.index == 0 ? frame.area.pixels() : 0;
    });
    EXPECT_EQ(summary.parts, 2);
    EXPECT_LT(pixels, 1000);
    EXPECT_TRUE(toTensor(summary.picture).masked_fill(mask.gt(0), 0).equal(toTensor(seen.image)));
    EXPECT_GT(psnr(summary.picture, clean), 45);
}

TEST_F(Parts, AHoleThatIsWiderThanATileIsFilled)
{
    const at::Tensor mask = at::zeros({1, 1, 150, 203});
    mask.slice(3, 10, 203).fill_(1);
    const Image flat = toImage(at::full({1, 1, 150, 203}, 0.3F));
    EXPECT_GT(psnr(restore(degrade({flat, Task::Inpaint, {}, toImage(mask)}, {}), 128).picture, flat), 35);
}

TEST_F(Parts, APreviewAnswersAControlButNotTheFirstRunOfASmallPicture)
{
    RestoreRequest request{degrade({makeTestScene({1, 270, 280}), Task::Inpaint}, {}),
                           {.prior = {"natural-fast"}, .iterations = 2}};
    request.focus = Place{140, 135};
    Restorer restorer;
    for (const bool moved : {false, true}) {
        request.warmStart = moved;
        std::vector<Frame> frames;
        restorer.restore(request, [&](const Frame& frame) { frames.push_back(frame); });
        EXPECT_EQ(frames.front().area.width, moved ? 128 : 280);
        EXPECT_EQ(frames.back().area.width, 280);
    }
}

TEST_F(Parts, StartAtTheFocusAndEndWithTheWhole)
{
    RestoreRequest request{degrade({clean}, {}), {.prior = {"natural-fast"}, .tile = 128}};
    request.focus = Place{200, 140};
    std::vector<Frame> frames;
    const RestoreSummary summary = Restorer().restore(request, [&](const Frame& frame) { frames.push_back(frame); });
    EXPECT_EQ(frames.front().area.right(), 203);
    EXPECT_EQ(frames.front().area.bottom(), 150);
    EXPECT_TRUE(std::ranges::is_sorted(frames, {}, [](const Frame& frame) { return std::lround(frame.done * 1e6); }));
    EXPECT_TRUE(frames.back().picture.isSame(summary.picture));
}

} // namespace
} // namespace priorscope::test

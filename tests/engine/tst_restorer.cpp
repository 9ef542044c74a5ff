#include "engine/restore/degrade.h"
#include "engine/restore/impulses.h"
#include "engine/restore/noise_level.h"
#include "engine/restore/psnr.h"
#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
#include "engine/restore/units.h"
#include "tests/support/checks.h"
#include "tests/support/tensors.h"

namespace priorscope::test {
namespace {

constexpr std::array allTasks{Task::Denoise, Task::Impulse, Task::Inpaint, Task::Deblur};

Observation damaged(const Image& clean, Task task, int blurSize = 9)
{
    DamageOptions options;
    options.blurSize = blurSize;
    return degrade({clean, task}, options);
}

double meanOf(const at::Tensor& values)
{
    return values.to(at::kDouble).mean().item<double>();
}

TEST(Degrade, DamagesAsMuchAsAskedAndRepeats)
{
    const Image clean = makeTestScene({3, 120, 150});
    const at::Tensor noisy = toTensor(damaged(clean, Task::Denoise).image);
    EXPECT_NEAR(noisy.sub(toTensor(clean)).std().item<double>() * greyLevels, 25, 0.3);
    EXPECT_TRUE(noisy.equal(toTensor(damaged(clean, Task::Denoise).image)));
    EXPECT_FALSE(noisy.equal(toTensor(degrade({clean}, {}, 1).image)));

    const at::Tensor impulses = toTensor(damaged(clean, Task::Impulse).image);
    EXPECT_NEAR(meanOf(impulses.eq(0)), 0.1, 0.01);
    EXPECT_NEAR(meanOf(impulses.eq(1)), 0.1, 0.01);

    const at::Tensor rows = toTensor(degrade({clean, Task::Inpaint}, {0.3, MissingPattern::Rows, true}).mask);
    EXPECT_EQ(rows.size(1), 3);
    EXPECT_TRUE(rows.amin(3).equal(rows.amax(3)));
    EXPECT_NEAR(meanOf(rows), 0.3, 0.07);
}

TEST(NoiseLevel, IsFoundUnderTextureAndBesideFlatBorders)
{
    for (const double sigma : {2.0, 10.0, 50.0}) {
        const Image noisy = degrade({makeTestScene({3, 150, 200}), Task::Denoise, sigma}, {}).image;
        EXPECT_NEAR(estimateNoiseLevel(noisy), sigma, 0.05 * sigma);
        const at::Tensor framed = toTensor(noisy).clone();
        framed.slice(2, 0, 30).fill_(0.3);
        EXPECT_NEAR(estimateNoiseLevel(toImage(framed)), sigma, 0.1 * sigma);
    }
}

TEST(Impulses, AreFoundWithoutCondemningAWhiteSky)
{
    const at::Tensor scene = toTensor(makeTestScene({1, 100, 100})).clone();
    scene.slice(2, 0, 40).fill_(1);
    const at::Tensor x = toTensor(damaged(toImage(scene), Task::Impulse).image);
    const at::Tensor trusted = findUndamaged(x);
    EXPECT_EQ(meanOf(trusted.logical_and(x.ne(scene))), 0);
    EXPECT_GT(meanOf(trusted.slice(2, 0, 38)), 0.85);
}

TEST(Restorer, NaturalBeatsTotalVariationAtItsBestLambda)
{
    Restorer restorer;
    for (const int channels : {1, 3}) {
        const Image clean = makeTestScene({channels, 64, 72});
        for (const Task task : allTasks) {
            RestoreRequest request{damaged(clean, task)};
            const double learned = psnr(restorer.restore(request).picture, clean);
            request.options.prior = {"tv"};
            const RestoreSummary classical = restorer.restore(request);
            double best = psnr(classical.picture, clean);
            EXPECT_GT(best, psnr(request.observation.image, clean) + 2) << nameOf(task);
            for (const double factor : {0.5, 0.7, 1.4}) {
                request.options.lambda = factor * classical.settings.lambda;
                best = std::max(best, psnr(restorer.restore(request).picture, clean));
            }
            EXPECT_GT(learned, best + 0.5) << nameOf(task) << ", " << channelsText(channels);
        }
    }
}

TEST(Restorer, AlgorithmThreeDenoisesAsWellAsOneStep)
{
    const Image clean = makeTestScene({3, 64, 64});
    RestoreRequest request{.observation = damaged(clean, Task::Denoise), .reference = clean};
    const RestoreSummary once = Restorer().restore(request);
    request.options.solver = Solver::ProximalGradient;
    const RestoreSummary iterated = Restorer().restore(request);
    EXPECT_EQ(once.iterations(), 1);
    EXPECT_EQ(iterated.termination, Termination::Converged);
    EXPECT_GT(psnr(iterated.picture, clean), psnr(once.picture, clean) - 0.2);
    EXPECT_EQ(iterated.history.back().psnr, psnr(iterated.picture, clean));
}

TEST(Restorer, LambdaActsOnEveryTask)
{
    const Image clean = makeTestScene({1, 40, 40});
    Restorer restorer;
    for (const Task task : allTasks) {
        RestoreRequest request{damaged(clean, task), {.solver = Solver::ProximalGradient}};
        const RestoreSummary automatic = restorer.restore(request);
        request.options.lambda = automatic.settings.lambda / 16;
        EXPECT_LT(psnr(restorer.restore(request).picture, automatic.picture), 60) << nameOf(task);
    }
}

TEST(Restorer, WorksAtEverySizeFromOnePixel)
{
    Restorer restorer;
    for (const Shape shape : {Shape{1, 1, 1}, {3, 1, 1}, {3, 1, 5}, {1, 4, 1}, {1, 2, 3}}) {
        for (const Task task : allTasks) {
            for (const char* prior : {"natural", "tv"}) {
                SCOPED_TRACE(fmt::format("{}, {}, {}", sizeText(shape), nameOf(task), prior));
                Observation observation{makeTestScene(shape), task, canEstimateNoise(task) ? 1 : 0};
                if (task == Task::Inpaint)
                    observation.mask = toImage(toTensor(observation.image).mul(0));
                observation.kernel = makeKernel(BlurShape::Disc, 1, 0);
                const Image result = restorer.restore({observation, {{prior}}}).picture;
                EXPECT_GT(psnr(result, observation.image), 15);
            }
        }
    }
}

TEST(Restorer, InpaintingKeepsKnownPixelsAndIgnoresWhatIsUnderTheMask)
{
    Observation observation = damaged(makeTestScene({3, 30, 30}), Task::Inpaint);
    const at::Tensor missing = toTensor(observation.mask).gt(0);
    const at::Tensor result = toTensor(Restorer().restore({observation}).picture);
    EXPECT_TRUE(result.masked_fill(missing, 0).equal(toTensor(observation.image)));
    observation.image = toImage(toTensor(observation.image).masked_fill(missing, 1));
    EXPECT_TRUE(toTensor(Restorer().restore({observation}).picture).equal(result));
}

TEST(Restorer, AGreyPictureSavedAsRgbGivesTheGreyResult)
{
    const Image grey = damaged(makeTestScene({1, 40, 40}), Task::Denoise).image;
    const Image expected = withChannels(Restorer().restore({{grey}}).picture, 3);
    EXPECT_TRUE(toTensor(Restorer().restore({{withChannels(grey, 3)}}).picture).equal(toTensor(expected)));
}

TEST(Restorer, AStopKeepsTheWorkAndAWarmStartCarriesOn)
{
    const Image clean = makeTestScene({1, 48, 48});
    RestoreRequest request{damaged(clean, Task::Deblur)};
    const Image unbroken = Restorer().restore(request).picture;

    Restorer restorer;
    std::stop_source stop;
    const auto stopAtFive = [&](const Frame& frame) {
        if (frame.record.index == 5)
            stop.request_stop();
    };
    const RestoreSummary first = restorer.restore(request, stopAtFive, stop.get_token());
    EXPECT_EQ(first.termination, Termination::Stopped);
    EXPECT_EQ(first.iterations(), 5);

    request.warmStart = true;
    const RestoreSummary second = restorer.restore(request);
    EXPECT_EQ(second.history.front().priorEnergy, first.history.back().priorEnergy);
    EXPECT_GT(psnr(second.picture, unbroken), 60);
}

TEST(Restorer, ANewLambdaIsShownAtOnceAndNoOtherPriorsGradientIsReused)
{
    RestoreRequest request{damaged(makeTestScene({1, 48, 48}), Task::Denoise), {{"natural"}, Solver::ProximalGradient}};
    request.focus = Place();
    request.warmStart = true;
    Restorer restorer;
    const RestoreSummary first = restorer.restore(request);
    request.options.lambda = 2 * first.settings.lambda;
    std::vector<Frame> frames;
    const RestoreSummary second = restorer.restore(request, [&](const Frame& frame) { frames.push_back(frame); });
    ASSERT_GT(frames.size(), 2U);
    EXPECT_EQ(frames[0].record.priorEnergy, first.history.back().priorEnergy);
    EXPECT_EQ(frames[1].role, Frame::Role::Glimpse);
    EXPECT_GT(psnr(frames[1].picture, second.picture), psnr(first.picture, second.picture));
    EXPECT_EQ(second.history.size(), frames.size() - 1);

    request.options.prior = {"natural-fast"};
    EXPECT_NE(restorer.restore(request).history.front().priorEnergy, second.history.back().priorEnergy);
}

TEST(Units, AFaintSpotOnBlackIsStretchedWhicheverRowItIsIn)
{
    constexpr Shape shape{1, 16, 16};
    for (std::size_t row = 0; row < 16; ++row) {
        std::vector<float> values(shape.values());
        values[(row * 16) + 5] = 1e-4F;
        EXPECT_LT(naturalRange({Image(shape, values)}).span(), 1e-3) << row;
    }
}

TEST(Restorer, BadInputIsExplained)
{
    const Image picture = makeTestScene({1, 12, 16});
    const Image white = toImage(toTensor(picture).mul(0).add(1));
    const auto errorFor = [](const RestoreRequest& request) { return errorOf([&] { Restorer().restore(request); }); };
    EXPECT_CONTAINS(errorFor({{picture, Task::Inpaint}}), "needs a mask");
    EXPECT_CONTAINS(errorFor({{picture, Task::Inpaint, {}, centralCrop(white, 5, 6)}}),
                    "mask is 6 x 5 but the picture is 16 x 12");
    EXPECT_CONTAINS(errorFor({{picture, Task::Inpaint, {}, white}}), "whole picture as missing");
    EXPECT_CONTAINS(errorFor({{picture, Task::Deblur, {}, {}, makeKernel(BlurShape::Disc, 13, 0)}}),
                    "kernel is 13 x 13");
    EXPECT_CONTAINS(errorFor({{Image({1, 2, 2}, {0, 0, NAN, 0})}}), "NaN pixel at column 0, row 1");
    EXPECT_CONTAINS(errorFor({{picture}, {.lambda = -1}}), "lambda is -1");
    EXPECT_CONTAINS(errorFor({{picture}, {{"tv"}, Solver::OneStep}}), "Use primal-dual");
    RestoreRequest scored{{picture}};
    scored.reference = centralCrop(picture, 3, 3);
    EXPECT_CONTAINS(errorFor(scored), "reference is 3 x 3");
}

} // namespace
} // namespace priorscope::test

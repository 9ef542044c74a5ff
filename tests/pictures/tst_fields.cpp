#include "engine/base/area.h"
#include "engine/fields/depth_file.h"
#include "engine/fields/field_rendering.h"
#include "engine/fields/field_samples.h"
#include "engine/formats/flo.h"
#include "engine/pictures/training_pictures.h"
#include "engine/restore/test_scene.h"
#include "engine/train/settings.h"
#include "engine/train/trainer.h"
#include "tests/support/checks.h"

#include <cmath>
#include <random>

namespace priorscope::test {
namespace {

using namespace std::string_literals;

Image drawn(const Shape& shape, const std::function<double(int channel, int y, int x)>& value)
{
    std::vector<float> values;
    for (int channel = 0; channel < shape.channels; ++channel) {
        for (int y = 0; y < shape.height; ++y) {
            for (int x = 0; x < shape.width; ++x)
                values.push_back(static_cast<float>(value(channel, y, x)));
        }
    }
    return {shape, std::move(values)};
}

Image scaled(const Image& image, double factor)
{
    return drawn(image.shape(), [&](int channel, int y, int x) { return factor * image.at(channel, y, x); });
}

Image part(const Image& whole)
{
    return centralCrop(whole, 150, 201);
}

TEST(Depth, TheModelBeatsEveryBaselineInAnyUnits)
{
    const DepthSample sample = depthSample();
    const DepthRequest request{part(sample.request.depth), part(sample.request.guide)};
    // Where there were readings, since all methods share the filling of holes.
    const Image truth = withHolesOf(part(sample.truth), request.depth);
    const Refinement refined = refineDepth(request, {});
    EXPECT_NEAR(refined.sigma, 20, 2);
    EXPECT_GT(std::ranges::min(refined.result().values()), 0);
    for (const char* baseline : {"wiener", "bilateral", "tv", "tnrd-depth"}) {
        const double error = depthError(refineDepth(request, {baseline}).result(), truth);
        EXPECT_LT(depthError(refined.result(), truth), error) << baseline;
        EXPECT_LT(error, 0.6 * depthError(request.depth, truth)) << baseline;
    }
    const Image inMetres = refineDepth({scaled(request.depth, 1e-3), request.guide}, {}).result();
    EXPECT_LT(depthError(scaled(inMetres, 1e3), refined.result()), 0.1);
}

TEST(Depth, AHoleAcrossAnEdgeKeepsTheEdgeAndTakesNoTexture)
{
    std::mt19937 random(0); // NOLINT(bugprone-random-generator-seed): a test is repeatable
    std::normal_distribution<double> noise(0, 5);
    const Image truth = drawn({1, 64, 64}, [](int, int, int x) { return x < 30 ? 1000 : 2000; });
    const Image holed = drawn(truth.shape(), [&](int, int y, int x) {
        return y > 20 && y < 40 && x > 24 && x < 50 ? 0 : truth.at(0, y, x) + noise(random);
    });
    const Image guide =
        drawn({3, 64, 64}, [](int, int y, int x) { return x < 30 ? 0.1 : 0.6 + (0.3 * (((x / 4) + (y / 4)) % 2)); });
    EXPECT_LT(std::ranges::max(fieldErrors(refineDepth({holed, guide}, {}).result(), truth).values()), 10);
}

TEST(Depth, NoiseThatGrowsWithDistanceIsRemovedNearAndFar)
{
    std::mt19937 random(0); // NOLINT(bugprone-random-generator-seed): a test is repeatable
    std::normal_distribution<double> noise(0, 0.002);
    const Image truth = drawn({1, 64, 96}, [](int, int y, int x) { return x < 48 ? 1 + (y < 32 ? 0.02 : 0) : 5; });
    const Image noisy =
        drawn(truth.shape(), [&](int, int y, int x) { return 1 / ((1 / truth.at(0, y, x)) + noise(random)); });
    const Image refined = refineDepth({noisy}, {}).result();
    for (const int left : {0, 48}) {
        const auto half = [&](const Image& map) { return crop(map, {0, left, 64, 48}); };
        EXPECT_LT(depthError(half(refined), half(truth)), 0.3 * depthError(half(noisy), half(truth)));
    }
}

TEST(Depth, FilesKeepTheirNumbers)
{
    const TemporaryFolder folder;
    const Image map({1, 2, 3}, {0, 1, 2, 100, 254, 255});
    for (const SampleDepth depth : {SampleDepth::Bits8, SampleDepth::Bits16, SampleDepth::Float}) {
        const Image values = scaled(map, depth == SampleDepth::Bits8 ? 1 : 257);
        for (const std::string name : {"a.png", "a.pgm", "a.tif", "a.pfm", "a.npy"}) {
            if (depth == SampleDepth::Float && (name == "a.png" || name == "a.pgm")) {
                EXPECT_ERROR(stageDepth(folder / name, {values, {}, depth}), "would change");
                continue;
            }
            stageDepth(folder / name, {values, {}, depth}).commit();
            EXPECT_TRUE(std::ranges::equal(readDepth(folder / name).pixels.values(), values.values())) << name;
        }
    }
    // Middlebury's PFM runs from the bottom row up, with infinity for no reading.
    writeFileAtomically(folder / "b.pfm", "Pf\n1 2\n-1.0\n\0\0\x80\x7f\0\0\x20\x40"s);
    const Image read = readDepth(folder / "b.pfm").pixels;
    EXPECT_TRUE(std::ranges::equal(read.values(), std::array{2.5F, 0.0F}));
    stageDepth(folder / "c.pfm", {read, {}, SampleDepth::Float}).commit();
    EXPECT_TRUE(readFile(folder / "c.pfm").starts_with("Pf\n"));
    EXPECT_TRUE(readFile(folder / "c.pfm").ends_with("\0\0\0\0\0\0\x20\x40"s));
    writeFileAtomically(folder / "d.pfm", "Pf\r\n1 1\r\n1.0\r\n\x40\x20\0\0"s);
    EXPECT_EQ(readDepth(folder / "d.pfm").pixels.at(0, 0, 0), 2.5F);
    writeFileAtomically(folder / "d.pfm", "Pf\n2 1\n-1\n\0\0\0\0"s);
    EXPECT_ERROR(readDepth(folder / "d.pfm"), "is cut short");

    writePicture(folder / "colour.png", {makeTestScene({3, 8, 8})});
    EXPECT_ERROR(readDepth(folder / "colour.png"), "is in colour");
}

TEST(Flow, TheModelBeatsItsStartAndTotalVariation)
{
    const FlowSample sample = flowSample();
    const FlowRequest request{part(sample.request.first), part(sample.request.second)};
    const Image truth = part(sample.truth);
    const Refinement refined = refineFlow(request, {});
    EXPECT_LT(endPointError(refined.result(), truth), 0.9 * endPointError(refined.initial, truth));
    EXPECT_LT(endPointError(refined.result(), truth), endPointError(refineFlow(request, {"tv"}).result(), truth));
}

TEST(Flow, PointsFromTheFirstFrameToTheSecond)
{
    const Image scene = flowSample().request.first;
    const Image first = crop(scene, {100, 100, 96, 96});
    const Image second = crop(scene, {102, 97, 96, 96});
    const Image truth = drawn({2, 96, 96}, [](int channel, int, int) { return channel == 0 ? 3 : -2; });
    EXPECT_LT(endPointError(refineFlow({first, second}, {}).result(), truth), 0.15);
    EXPECT_NEAR(warpedFrame(second, truth).at(1, 40, 50), first.at(1, 40, 50), 1e-5);
    EXPECT_TRUE(std::ranges::equal(colourWheel({{2, 1, 1}, {5, 0}}, 5).values(), std::array{1.0F, 0.0F, 0.0F}));
}

TEST(Flow, UnknownVectorsAreLeftOutAndFilesAreChecked)
{
    const TemporaryFolder folder;
    const Image truth({2, 1, 3}, {3, 1e10, NAN, 4, 1e10, 0});
    const std::string bytes = encodeFlo(truth);
    EXPECT_TRUE(bytes.starts_with("PIEH\3\0\0\0\1\0\0\0\0\0\x40\x40\0\0\x80\x40"s));
    writeFileAtomically(folder / "a.flo", bytes);
    EXPECT_DOUBLE_EQ(endPointError({truth.shape(), std::vector<float>(6)}, readFlo(folder / "a.flo")), 5);
    const Image frame = makeTestScene({1, 1, 3});
    EXPECT_LT(std::ranges::max(refineFlow({frame, frame, truth}, {}).result().values()), 10);
    for (std::size_t length = 0; length < bytes.size(); ++length) {
        writeFileAtomically(folder / "a.flo", bytes.substr(0, length));
        EXPECT_ERROR(readFlo(folder / "a.flo"), length < 4 ? "is not a .flo file" : "is cut short");
    }
}

TEST(Fields, TinyAndFlatInputsGiveFiniteResultsAndBadOnesAMessage)
{
    for (const auto& [height, width] : {std::pair{1, 1}, {1, 9}, {2, 3}, {17, 5}, {8, 300}}) {
        const Image flat = drawn({1, height, width}, [](int, int, int) { return 7; });
        for (const char* prior : {"structured-depth", "wiener", "bilateral", "tv"})
            EXPECT_EQ(depthError(refineDepth({flat, flat}, {prior}).result(), flat), 0) << prior;
        const Image frame = makeTestScene({3, height, width});
        EXPECT_LT(endPointError(refineFlow({frame, frame}, {}).result(),
                                drawn({2, height, width}, [](int, int, int) { return 0; })),
                  0.1);
    }
    const Image small = makeTestScene({1, 8, 8});
    const Image large = makeTestScene({1, 8, 9});
    EXPECT_ERROR(refineDepth({scaled(small, 0)}, {}), "no valid reading");
    EXPECT_ERROR(refineDepth({small, large}, {}), "The guide is 9 x 8, but the depth map is 8 x 8");
    EXPECT_ERROR(refineFlow({small, large}, {}), "The second frame is 9 x 8");
    EXPECT_ERROR(refineDepth({small}, {"natural"}), "is for pictures, not for depth");
}

TEST(Pairs, AreSplitBySceneAndLeaveOutWhatIsUnknown)
{
    const TemporaryFolder folder;
    // The scene that is held out has readings only in every second column.
    for (const std::string scene : {"a", "b"}) {
        createFolder(folder / scene);
        const Image map =
            drawn({1, 90, 90}, [&](int, int y, int x) { return scene == "b" && x % 2 == 0 ? 0 : 50 + y; });
        stageDepth(folder / scene / "depth.png", {map}).commit();
    }
    EXPECT_EQ(openDataset(folder.path(), everyPictureFormat()).use, Use::Pictures);
    const Dataset data = openDataset(folder.path(), everyPictureFormat({{"objective", "structured"}}));
    ASSERT_EQ(data.use, Use::Depth);
    for (std::size_t index = 40; index < 60; ++index) {
        const Image pair = data.read(index);
        const auto unweighted = static_cast<std::size_t>(std::ranges::count(pair.plane(1), 0.0F));
        EXPECT_EQ(unweighted, index + 1 == picturesPerHeldOut ? pair.shape().pixels() / 2 : 0) << index;
    }
}

TEST(Pairs, TrainingOnThemResumesToTheSameBytes)
{
    for (const char* name : {"depth-scenes", "flow-scenes"}) {
        const TemporaryFolder folder;
        TrainRequest request{.options = {},
                             .compute = {1, "cpu"},
                             .data = openDataset(name, everyPictureFormat()),
                             .output = folder / "model.safetensors",
                             .checkpointEvery = {},
                             .snapshots = {}};
        request.options =
            resolveSettings({{"steps", 4}, {"features", 8}, {"filters", 8}, {"unrolled-steps", 2}}, request.data);
        train(request);
        const std::string unbroken = readFile(request.output);
        std::stop_source stop;
        EXPECT_FALSE(
            train(request, {.updated = [&](const TrainRecord&) { stop.request_stop(); }}, stop.get_token()).finished);
        request.resume = true;
        EXPECT_EQ(train(request).resumedFrom, 1);
        EXPECT_TRUE(readFile(request.output) == unbroken) << name;
    }
}

} // namespace
} // namespace priorscope::test

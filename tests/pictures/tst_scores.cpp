#include "engine/analysis/calibration.h"
#include "engine/analysis/posterior.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/rendering.h"
#include "engine/pictures/ssim.h"
#include "engine/pictures/test_set.h"
#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "tests/support/checks.h"

namespace priorscope::test {
namespace {

Image flat(float value)
{
    return {{1, 16, 16}, std::vector<float>(256, value)};
}

TEST(Scores, PsnrHasItsKnownValues)
{
    EXPECT_NEAR(psnr(flat(0.6F), flat(0.5F)), 20, 1e-4);
    EXPECT_NEAR(psnr(flat(3), flat(0.9F)), 20, 1e-4);
    EXPECT_NEAR(psnr(flat(3), flat(2)), 0, 1e-4);
}

TEST(Scores, SsimHasItsKnownValues)
{
    const Image scene = makeTestScene({3, 30, 40});
    EXPECT_NEAR(ssim(scene, scene), 1, 1e-4);
    EXPECT_NEAR(ssim(flat(0.2F), flat(0.4F)), 0.1601 / 0.2001, 1e-3);
    // A chequerboard of +-d on the same mean leaves only the contrast term, c2 / (d^2 + c2).
    std::vector<float> board(256);
    for (std::size_t i = 0; i < board.size(); ++i)
        board[i] = (i + (i / 16)) % 2 == 0 ? 0.47F : 0.53F;
    EXPECT_NEAR(ssim({{1, 16, 16}, board}, flat(0.5F)), 0.5, 1e-3);
}

TEST(Scores, RenderingClipsAndRounds)
{
    EXPECT_EQ(renderPicture({{3, 1, 2}, {-1, 0.2F, 1, 2, 0, 0.6F}}).bytes,
              (std::vector<std::uint8_t>{0, 255, 0, 51, 255, 153}));
    EXPECT_NEAR(errorMap({{3, 1, 1}, {0.3F, 0, 0}}, {{3, 1, 1}, {0, 0.3F, 0.3F}}).at(0, 0, 0), 0.3, 1e-6);
}

TEST(Scores, AListIsReadAsEditorsSaveIt)
{
    const TemporaryFolder folder;
    for (const char* name : {"a.png", "b c.png", "d.png"})
        writePicture(folder / name, {flat(0)});
    TestSetOptions options;
    options.list = folder / "list.txt";
    writeFileAtomically(options.list, "\xEF\xBB\xBF"
                                      "d\r\n\r\n b c.png \r\n");
    const std::vector<TestPicture> listed = listTestSet(folder.path(), options);
    EXPECT_TRUE(std::ranges::equal(listed, std::array{"d.png", "b c.png"}, {}, &TestPicture::name));
    writeFileAtomically(options.list, "e");
    EXPECT_ERROR(listTestSet(folder.path(), options), "names \"e\"");
}

// On two test pictures, so that a damaged or wrong weights file cannot ship.
TEST(Scores, TheNaturalPriorsDenoisePhotographsBetterThanTotalVariation)
{
    SKIP_WITHOUT_SHARED("data/bsds500");
    Restorer restorer;
    for (const bool grey : {true, false}) {
        const Image clean = listTestSet(shared("data/bsds500/val"), {{}, grey, 160}).at(grey ? 0 : 1).read();
        const double classical = scoreRestoration(restorer, {{clean}, {{"tv"}}}, {}, 0).psnr;
        for (const std::string prior : {"natural", "natural-mu0", "natural-mu1", "natural-discriminative"})
            EXPECT_GT(scoreRestoration(restorer, {{clean}, {prior}}, {}, 0).psnr, classical + 0.5) << prior;
    }
}

TEST(Scores, ThePosteriorIsCalibratedOnEveryTask)
{
    SKIP_WITHOUT_SHARED("data/bsds500/val");
    const Image clean = listTestSet(shared("data/bsds500/val"), {.crop = 40}).front().read();
    DamageOptions damage;
    damage.blurSize = 7;
    for (const Task task : {Task::Denoise, Task::Impulse, Task::Inpaint, Task::Deblur}) {
        SCOPED_TRACE(nameOf(task));
        const RestoreRequest request{degrade({clean, task}, damage)};
        const auto posterior = startPosterior(request, {});
        while (posterior->advance()) {
        }
        const PosteriorState& state = posterior->state();
        EXPECT_GT(psnr(state.mean, clean), psnr(Restorer().restore(request).picture, clean) - 1);
        EXPECT_NEAR(calibrationOf(state.mean, state.deviation, clean).coverage.value_or(0), 0.88, 0.08);
    }
}

} // namespace
} // namespace priorscope::test

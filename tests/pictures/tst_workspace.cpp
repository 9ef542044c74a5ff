#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "engine/workspace/restore_setup.h"
#include "tests/support/checks.h"

#include <regex>

namespace priorscope::test {
namespace {

class SavedWorkspace : public ::testing::Test {
protected:
    SavedWorkspace()
    {
        const Image kernel = makeKernel(BlurShape::Motion, 5);
        const Image mask = degrade({makeTestScene({1, 32, 40}), Task::Inpaint}, {.probability = 0.1}).mask;
        writePicture(photo, {degrade({makeTestScene({1, 32, 40}), Task::Deblur, 2, mask, kernel}, {}).image});
        std::filesystem::copy_file(resourceFolder() / "priors/natural-fast-grey.safetensors",
                                   folder / "it's mine.safetensors");
        setup = {Input::of(photo),
                 {false, {{}, Task::Deblur, 2, mask, kernel}, {}, KernelOrigin::File},
                 {.prior = {folder / "it's mine.safetensors"}, .lambda = 1.7, .iterations = 5}};
    }

    static Image resultOf(const RestoreSetup& some) { return some.run({}, {}, {}).pages.front().pixels; }

    static Image reopened(const Path& file)
    {
        const Workspace workspace = Workspace::read(file);
        return resultOf(explainedFor(file, [&] { return RestoreSetup::load(workspace, {}); }));
    }

    void save() const
    {
        Workspace workspace;
        setup.storeIn(workspace);
        workspace.write(saved);
    }

    TemporaryFolder folder;
    TemporaryFolder elsewhere;
    Path photo = folder / "-a $(touch x) 'b' é.png";
    Path saved = elsewhere / "work.priorscope";
    RestoreSetup setup;
};

TEST_F(SavedWorkspace, GivesTheSameResultWithoutItsFiles)
{
    const Image result = resultOf(setup);
    save();
    std::filesystem::remove_all(folder.path());
    EXPECT_EQ(psnr(reopened(saved), result), 100);

    writeFileAtomically(saved, "\xEF\xBB\xBF" + std::regex_replace(readFile(saved), std::regex("\n"), "\r\n"));
    EXPECT_EQ(psnr(reopened(saved), result), 100);
}

TEST_F(SavedWorkspace, KeepsSimulatedDamageAndAPictureThatHasNoFile)
{
    setup = {Input::of({makeTestScene({3, 24, 24})}, "Pasted"),
             {true, {{}, Task::Inpaint}, {.probability = {}, .seed = 7}},
             {{"tv"}}};
    save();
    EXPECT_EQ(psnr(reopened(saved), resultOf(setup)), 100);
}

TEST_F(SavedWorkspace, KeepsThePixelsOfAFileThatHasChangedSince)
{
    const Image result = resultOf(setup);
    writePicture(photo, {makeTestScene({1, 8, 8})});
    std::filesystem::last_write_time(photo, setup.input.modified + std::chrono::seconds(1));
    save();
    EXPECT_EQ(psnr(reopened(saved), result), 100);
}

TEST_F(SavedWorkspace, SaysWhatIsWrongWithOne)
{
    save();
    const std::string text = readFile(saved);
    for (const auto& [from, to, cause] : {std::tuple{"\"version\": 1", "\"version\": 2", "needs a newer"},
                                          {"\"lambda\": 1.7", "\"lambda\": 1,7", "not JSON (parse error at line"},
                                          {"\"lambda\": 1.7", "\"lambda\": -1", "lambda is -1"},
                                          {"iVBOR", "iVBOS", "is damaged"},
                                          {"\"plane\": 0", "\"plane\": 3", "plane is 3"}}) {
        std::string changed = text;
        writeFileAtomically(saved, changed.replace(text.find(from), std::strlen(from), to));
        EXPECT_ERROR(reopened(saved), cause);
        EXPECT_ERROR(reopened(saved), "work.priorscope");
    }
}

TEST_F(SavedWorkspace, Version1Opens)
{
    const Workspace workspace = Workspace::read(Path(PRIORSCOPE_SOURCE_DIR) / "tests/data/version-1.priorscope");
    const RestoreSetup old = RestoreSetup::load(workspace, {});
    EXPECT_EQ(old.damage.kind.task, Task::Inpaint);
    EXPECT_EQ(old.options.prior.name, "tv");
    EXPECT_NEAR(resultOf(old).at(0, 0, 1), 0.5, 0.01);
}

TEST_F(SavedWorkspace, ItsCommandGivesTheSameResult)
{
    for (const bool simulate : {false, true}) {
        setup.damage.simulate = simulate;
        const std::string line =
            fmt::format("cd {} && PATH={} && {} >/dev/null", shellWord(folder.path().string()),
                        shellWord(Path(PRIORSCOPE_CLI).parent_path().string()), setup.command(elsewhere.path()));
        ASSERT_EQ(std::system(line.c_str()), 0) << line; // NOLINT(concurrency-mt-unsafe,bugprone-command-processor)
        writePicture(elsewhere / "expected.png", {resultOf(setup)});
        EXPECT_GT(psnr(readPicture(folder / "-a $(touch x) 'b' é-restored.png").pixels,
                       readPicture(elsewhere / "expected.png").pixels),
                  55)
            << line;
        EXPECT_EQ(folder.names().size(), 3);
    }
}

} // namespace
} // namespace priorscope::test

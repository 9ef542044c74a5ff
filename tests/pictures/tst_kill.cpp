// In a program of its own, because it forks, and so must not have started any thread.

#include "engine/restore/test_scene.h"
#include "engine/train/run_files.h"
#include "engine/train/settings.h"
#include "engine/train/trainer.h"
#include "engine/workspace/restore_setup.h"
#include "tests/support/checks.h"

#include <sys/wait.h>

#include <csignal>
#include <random>
#include <thread>

namespace priorscope::test {
namespace {

pid_t inChild(const std::function<void()>& work)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(errorOf(work).empty() ? 0 : 1);
    return child;
}

bool isStaging(const TemporaryFolder& folder)
{
    return std::ranges::any_of(folder.names(), [](const std::string& name) { return name.ends_with(".part"); });
}

/// `saveForever` is killed a hundred times, and each time what it left must pass `read`.
void expectToSurvive(const TemporaryFolder& folder, const std::function<void()>& saveForever,
                     const std::function<void()>& read)
{
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable
    int duringSave = 0;
    for (int round = 0; round < 100; ++round) {
        const pid_t writer = inChild(saveForever);
        int status = 0;
        // Once a file exists, and from the start of the next save.
        while (std::ranges::all_of(folder.names(), [](const std::string& name) { return name.starts_with('.'); })
               || !isStaging(folder))
            ASSERT_EQ(waitpid(writer, &status, WNOHANG), 0);
        std::this_thread::sleep_for(std::chrono::microseconds(random() % (round % 2 == 0 ? 300 : 6000)));
        kill(writer, SIGKILL);
        waitpid(writer, &status, 0);
        duringSave += isStaging(folder) ? 1 : 0;
        waitpid(inChild(read), &status, 0);
        ASSERT_EQ(status, 0) << "in round " << round;
        for (const std::string& name : folder.names()) {
            if (name.ends_with(".part"))
                std::filesystem::remove(folder / name);
        }
    }
    EXPECT_GT(duringSave, 0);
    ::testing::Test::RecordProperty("killed_during_a_save", duringSave);
}

TEST(Kill, LeavesAResultWhole)
{
    const TemporaryFolder folder;
    const auto save = [&] {
        for (const Picture picture{makeTestScene({3, 96, 96})};;)
            writePicture(folder / "result.tif", picture);
    };
    expectToSurvive(folder, save, [&] { readPicture(folder / "result.tif"); });
}

TEST(Kill, LeavesAWorkspaceWhole)
{
    const TemporaryFolder folder;
    const auto save = [&] {
        Workspace workspace;
        workspace.attach(makeTestScene({3, 200, 200}), "picture");
        while (true)
            workspace.write(folder / "work.priorscope");
    };
    expectToSurvive(folder, save,
                    [&] { std::ignore = Workspace::read(folder / "work.priorscope").unpackImage({{"file", 0}}); });
}

TEST(Kill, LeavesACheckpointWhole)
{
    const TemporaryFolder folder;
    const auto learn = [&] {
        const Dataset data = datasetOf({makeTestScene({1, 16, 16})});
        const Json settings{{"steps", 1'000'000}, {"blocks", 1}, {"scales", 1},
                            {"features", 8},      {"batch", 1},  {"patch", 8}};
        train({resolveSettings(settings, data), {1, "cpu"}, data, folder / "mine.safetensors", 1, true, {}});
    };
    expectToSurvive(folder, learn, [&] { readStoredRun(checkpointPath(folder / "mine.safetensors")); });
}

} // namespace
} // namespace priorscope::test

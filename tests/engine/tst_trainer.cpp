#include "engine/base/tensor_image.h"
#include "engine/priors/catalogue.h"
#include "engine/restore/degrade.h"
#include "engine/restore/psnr.h"
#include "engine/restore/restorer.h"
#include "engine/restore/test_scene.h"
#include "engine/train/settings.h"
#include "engine/train/trainer.h"
#include "tests/support/checks.h"

#include <ATen/Context.h>

namespace priorscope::test {
namespace {

namespace fs = std::filesystem;

class Trainer : public ::testing::Test {
protected:
    Trainer()
    {
        request.compute = {1, "cpu"};
        request.output = folder / "prior.safetensors";
        request.data = datasetOf({makeTestScene({1, 96, 96}, 1), makeTestScene({1, 64, 128}, 2)});
        use(Json::object());
    }

    void use(const Json& changes)
    {
        Json settings{{"patch", 16}, {"steps", 12}, {"chain-steps", 4}, {"scheme-steps", 2}};
        if (!changes.contains("from"))
            settings.update({{"blocks", 1}, {"scales", 2}, {"features", 8}});
        settings.update(changes);
        request.options = resolveSettings(settings, request.data);
    }

    void trainUntil(int step) const
    {
        std::stop_source stop;
        const auto stopThere = [&](const TrainRecord& record) {
            if (record.step == step)
                stop.request_stop();
        };
        EXPECT_FALSE(train(request, {.updated = stopThere}, stop.get_token()).finished);
    }

    void expectResumedRunToEndOnTheSameBytes(int stopAt)
    {
        request.resume = false;
        train(request);
        const std::string unbroken = readFile(request.output);
        fs::remove(request.output);

        trainUntil(stopAt);
        EXPECT_EQ(folder.names(), std::vector<std::string>{"prior.checkpoint.safetensors"});
        request.resume = true;
        EXPECT_EQ(train(request).resumedFrom, stopAt);
        EXPECT_TRUE(readFile(request.output) == unbroken);
        EXPECT_EQ(folder.names(), std::vector<std::string>{"prior.safetensors"});
    }

    /// How much better than its input the trained prior makes a picture that it has not seen.
    [[nodiscard]] double denoisingGain() const
    {
        const Image clean = makeTestScene({1, 64, 64}, 3);
        const Observation noisy = degrade({clean}, {});
        return psnr(Restorer().restore({noisy, {{request.output}}}).picture, clean) - psnr(noisy.image, clean);
    }

    TemporaryFolder folder;
    TrainRequest request;
};

TEST_F(Trainer, LearnsToDenoiseAnUnseenPicture)
{
    for (const Json& settings :
         {Json{{"optimiser", "soap"}}, Json{{"optimiser", "adam"}}, Json{{"objective", "discriminative"}},
          Json{{"mu", 0.1}, {"chain-steps", 10}, {"learning-rate", 0.01}}}) {
        Json all{{"steps", 200}, {"learning-rate", 0.02}};
        all.update(settings);
        use(all);
        train(request);
        EXPECT_GT(denoisingGain(), settings.contains("mu") ? 4 : 6) << settings;
    }
}

TEST_F(Trainer, AResumedRunEndsOnTheSameBytes)
{
    for (const std::string_view objective : enumNames(ObjectiveKind{})) {
        SCOPED_TRACE(objective);
        use({{"objective", objective}, {"buffer", 8}});
        expectResumedRunToEndOnTheSameBytes(7);
    }
    const TrainSummary again = train(request);
    EXPECT_EQ(again.resumedFrom, 12);
    EXPECT_TRUE(again.finished && again.history.empty());
}

TEST_F(Trainer, ACheckpointThatIsOlderThanASettingResumes)
{
    use({{"sigma-tilt", 0}});
    trainUntil(3);
    const Path checkpoint = folder / "prior.checkpoint.safetensors";
    TensorFile file = readSafetensors(checkpoint);
    Json recipe = Json::parse(file.metadata.at("recipe"));
    ASSERT_EQ(recipe.erase("sigma-tilt"), 1U);
    file.metadata["recipe"] = recipe.dump();
    writeSafetensors(checkpoint, file);
    request.resume = true;
    EXPECT_EQ(train(request).resumedFrom, 3);
}

TEST_F(Trainer, ACheckpointIsNeitherOverwrittenNorMisused)
{
    trainUntil(3);
    EXPECT_ERROR(train(request), "unfinished run");
    request.resume = true;
    use({{"batch", 3}});
    EXPECT_ERROR(train(request), "other settings (batch was 8)");
    use(Json::object());
    request.data = datasetOf({makeTestScene({1, 96, 96}, 5), makeTestScene({1, 64, 128}, 2)});
    EXPECT_ERROR(train(request), "other data");
    const FileLock other(request.output);
    EXPECT_ERROR(train(request), "Another run is writing");
}

TEST_F(Trainer, GoesBackAfterADivergenceAndCanResumeAcrossIt)
{
    use({{"mu", 40}, {"chain-steps", 20}, {"persistent", 0}});
    std::string notes;
    const TrainSummary summary = train(request, {.notify = [&](const std::string& note) { notes += note; }});
    EXPECT_TRUE(summary.finished);
    EXPECT_GT(summary.setbacks, 0);
    EXPECT_EQ(summary.history.size(), 12U);
    EXPECT_CONTAINS(notes, "Going back to step 0, with steps half as large");
    EXPECT_EQ(readPrior(request.output).provenance.at("setbacks"), std::to_string(summary.setbacks));
    expectResumedRunToEndOnTheSameBytes(9);
}

TEST_F(Trainer, WithoutSafeguardsACollapseIsReportedOnceAndShown)
{
    use({{"mu", 40}, {"chain-steps", 12}, {"safeguards", false}});
    std::vector<std::string> notes;
    EXPECT_EQ(train(request, {.notify = [&](const std::string& note) { notes.push_back(note); }}).setbacks, 0);
    ASSERT_EQ(notes.size(), 1U);
    EXPECT_CONTAINS(notes.front(), "collapsed at step 1");
}

TEST_F(Trainer, StopsWithTheReasonAndWritesNoBadPrior)
{
    use({{"mu", 1000}, {"chain-steps", 60}, {"safeguards", false}});
    EXPECT_ERROR(train(request), "diverged at step 1, because the numbers overflowed. Switch the safeguards on");
    use({{"mu", 1000}, {"chain-steps", 60}});
    EXPECT_ERROR(train(request), "Smaller steps did not help");
    EXPECT_TRUE(folder.names().empty());
}

TEST_F(Trainer, EveryObjectiveStartsFromAnotherPriorWithoutSpoilingIt)
{
    for (const std::string_view objective : enumNames(ObjectiveKind{})) {
        const std::string parent = objective == "structured" ? "structured" : "natural";
        use({{"objective", objective},
             {"from", parent},
             {"steps", 1},
             {"learning-rate", 1e-6},
             {"scheme-steps", 10},
             {"batch", 1}});
        train(request);
        const PriorFile prior = readPrior(request.output);
        EXPECT_EQ(prior.weights.description(), findPriorFile(parent, 1).weights.description());
        EXPECT_EQ(prior.weights.features(), findPriorFile(parent, 1).weights.features());
        EXPECT_CONTAINS(prior.provenance.at("parent"), "BSDS500");
        EXPECT_GT(denoisingGain(), 9) << objective;
    }
}

TEST_F(Trainer, SnapshotsArePriorsAndDoNotChangeTheResult)
{
    use({{"mu", 1}, {"steps", 45}});
    train(request);
    const std::string unwatched = readFile(request.output);

    request.snapshots = folder / "snapshots";
    std::map<int, Path> kept;
    int step = 0;
    const auto keep = [&](const TrainView& view) {
        if (!view.file.empty())
            kept[view.step] = view.file;
    };
    train(request, {{}, [&](const TrainRecord& record) { step = record.step; }, keep, {}, [&] { return step == 6; }});
    EXPECT_TRUE(readFile(request.output) == unwatched);
    ASSERT_EQ(kept.size(), 5U); // steps 0, 7, 20, 40 and 45
    const StoredRun stored = readStoredRun(kept.at(7));
    EXPECT_EQ(stored.history.size(), 7U);
    EXPECT_EQ(stored.view.samples.size(), 6U);
    EXPECT_EQ(describePrior(kept.at(7)).mu, 1);
    exportPrior(kept.at(45), folder / "exported.safetensors");
    EXPECT_TRUE(readFile(folder / "exported.safetensors") == unwatched);
}

TEST_F(Trainer, ContradictorySettingsAreExplained)
{
    EXPECT_ERROR(use({{"objective", "contrastive"}, {"mu", 1}}), "belong to the objective loss-augmented");
    EXPECT_ERROR(use({{"mu", 1}, {"averaged", 9}}), "must not exceed chain-steps");
    EXPECT_ERROR(use({{"mu", 1}, {"buffer", 2}}), "must hold one update's 6 chains");
    EXPECT_ERROR(use({{"from", "natural"}, {"blocks", 2}}), "natural fixes blocks at 3");
    EXPECT_ERROR(use({{"sigma-min", 80}}), "must not exceed sigma-max");
    for (const Preset& preset : presets())
        EXPECT_EQ(errorOf([&] { resolveSettings(preset.settings, request.data); }), "") << preset.name;
}

TEST_F(Trainer, RecipesAreReadAsEditorsSaveThem)
{
    const auto read = [&](std::string_view text) {
        writeFileAtomically(folder / "recipe.json", text);
        return readRecipe(folder / "recipe.json");
    };
    EXPECT_EQ(read("\xEF\xBB\xBF{\r\n\"steps\": 7 // a comment\r\n}\r\n"), Json({{"steps", 7}}));
    EXPECT_ERROR(read(R"({"stepz": 7})"), "no setting named \"stepz\"");
    EXPECT_ERROR(read(R"({"steps": 0})"), "steps is 0");
    EXPECT_ERROR(read(R"({"version": 2})"), "newer Priorscope");
    EXPECT_ERROR(read("[1]"), "not a JSON object");
}

TEST_F(Trainer, TeachesAFieldOfExpertsAndAStructuredModelToDenoise)
{
    for (const Json& kind : {Json{{"network", "foe"}, {"features", 24}, {"filter-size", 5}},
                             Json{{"objective", "structured"}, {"filters", 24}, {"filter-size", 6}}}) {
        Json settings{{"steps", 60}, {"patch", 24}, {"learning-rate", 0.02}};
        settings.update(kind);
        use(settings);
        expectResumedRunToEndOnTheSameBytes(7);
        EXPECT_GT(denoisingGain(), 7) << kind;
    }
}

TEST_F(Trainer, WeightDecayShrinksTheFilters)
{
    const auto sizeAfter = [&](double decay) {
        use({{"objective", "structured"}, {"weight-decay", decay}, {"learning-rate", 0.02}});
        train(request);
        return readPrior(request.output).weights.firstFilters().norm().item<double>();
    };
    EXPECT_NEAR(sizeAfter(1) / sizeAfter(0), 0.89, 0.03); // exp(-sum of the learning rates)
}

TEST_F(Trainer, EveryShippedPriorHasTheRecipeThatMadeIt)
{
    int count = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(resourceFolder() / "priors")) {
        Json recipe = readRecipe(resourceFolder() / "recipes" / entry.path().filename().replace_extension(".json"));
        Json stored = Json::parse(readPrior(entry.path()).provenance.at("recipe"));
        if (stored.value("from", "") == "fast-grey.safetensors") // that file is shipped under this name
            stored["from"] = "natural-fast";
        request.data.use = readPrior(entry.path()).weights.use();
        EXPECT_EQ(recipeOf(resolveSettings(recipe, request.data)), recipeOf(resolveSettings(stored, request.data)))
            << entry.path();
        EXPECT_EQ(readPrior(entry.path()).provenance.at("steps"), recipe.at("steps").dump());
        ++count;
    }
    EXPECT_EQ(count, 30);
}

TEST_F(Trainer, EveryObjectiveTrainsOnAGpu)
{
    if (!at::hasCUDA())
        GTEST_SKIP() << "Skipped: there is no GPU.";
    request.compute = {{}, "cuda"};
    for (const std::string_view objective : enumNames(ObjectiveKind{})) {
        use({{"objective", objective},
             {"from", objective == "structured" ? "structured" : "natural"},
             {"learning-rate", 1e-5},
             {"scheme-steps", 10}});
        request.resume = false;
        trainUntil(5);
        request.resume = true;
        EXPECT_TRUE(train(request).finished);
        EXPECT_GT(denoisingGain(), 8) << objective;
    }
}

} // namespace
} // namespace priorscope::test

#include "engine/base/error.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/rendering.h"
#include "engine/restore/psnr.h"
#include "engine/restore/test_scene.h"
#include "tests/support/checks.h"
#include "tests/support/loopback_server.h"
#include "tests/support/scripts.h"

#include <nlohmann/json.hpp>
#include <sys/wait.h>

namespace priorscope::test {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

class Cli : public ::testing::Test {
protected:
    struct Outcome {
        int status;
        std::string out;
        std::string err;
    };

    Cli() { writePicture(folder / "clean.png", {makeTestScene({3, 48, 64})}); }

    /// `before` and `after` are shell text around the command.
    [[nodiscard]] Outcome run(const std::string& arguments, const std::string& before = {},
                              const std::string& after = {}) const
    {
        const TemporaryFolder logs;
        const std::string line =
            fmt::format("cd '{0}'; {3} '{1}' {2} >'{4}/out' 2>'{4}/err' {5}", folder.path().string(), PRIORSCOPE_CLI,
                        arguments, before, logs.path().string(), after);
        // NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-command-processor): users run it from a shell too
        const int status = std::system(line.c_str());
        return {WEXITSTATUS(status), readFile(logs / "out"), readFile(logs / "err")};
    }

    Json json(const std::string& arguments) const // NOLINT(modernize-use-nodiscard): often run for its files alone
    {
        const Outcome outcome = run(arguments + " --json");
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return Json::parse(outcome.out);
    }

    void expectFailure(const std::string& arguments, int status, const std::string& cause,
                       const std::string& before = {}) const
    {
        SCOPED_TRACE(arguments);
        const std::vector<std::string> names = folder.names();
        const Outcome outcome = run(arguments, before);
        EXPECT_EQ(outcome.status, status);
        EXPECT_EQ(outcome.out, "");
        EXPECT_CONTAINS(outcome.err, cause);
        EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
        EXPECT_EQ(folder.names(), names);
    }

    TemporaryFolder folder;
};

TEST_F(Cli, NoOutputReplacesAnInputUnlessAsked)
{
    fs::create_symlink(folder / "clean.png", folder / "link.png");
    expectFailure("restore clean.png ./clean.png", 2, "add --replace-input");
    expectFailure("restore clean.png link.png", 2, "would replace the input");
    expectFailure("degrade clean.png a.png --task inpaint --mask-out a.png", 2, "names the same file");
    expectFailure("energy clean.png --map clean.png", 2, "would replace the input");
    const std::string before = readFile(folder / "clean.png");
    json("degrade clean.png clean.png --replace-input");
    EXPECT_NE(readFile(folder / "clean.png"), before);
}

#ifndef __SANITIZE_ADDRESS__ // which needs terabytes of addresses
TEST_F(Cli, AHugeHeaderIsRefusedAndSoIsWorkBeyondTheMemory)
{
    using namespace std::string_literals;
    const std::string cap = "ulimit -v 2000000;";
    const std::string side = "\xA0\x86\x01\0"s; // 100,000
    const std::string tiff =
        "II*\0\x08\0\0\0\x06\0\0\x01\x04\0\x01\0\0\0"s + side + "\x01\x01\x04\0\x01\0\0\0"s + side
        + "\x02\x01\x03\0\x01\0\0\0\x08\0\0\0\x06\x01\x03\0\x01\0\0\0\x01\0\0\0\x11\x01\x04\0\x01\0\0\0\x08\0\0\0\x17\x01\x04\0\x01\0\0\0\x08\0\0\0\0\0\0\0"s;
    std::string npy = encodeNpy({{1, 1, 1}, {0}});
    for (const auto& [name, bytes] : {std::pair{"huge.pgm", "P5 100000 100000 255\n"s},
                                      {"huge.pfm", "Pf 100000 100000 -1\n"},
                                      {"huge.npy", npy.replace(npy.find("(1, 1)"), 19, "(100000, 100000), }")},
                                      {"huge.tif", tiff}}) {
        writeFileAtomically(folder / name, bytes);
        expectFailure(fmt::format("restore {} out.png", name), 1, "over the limit of 200 megapixels", cap);
    }
    writeFileAtomically(folder / "large.pgm", "P5 14000 14000 255\n");
    fs::resize_file(folder / "large.pgm", 14'001 * 14'000);
    expectFailure("restore large.pgm out.png --sigma 5 --prior wiener", 1, "not enough memory", cap);
}
#endif

TEST_F(Cli, RestoresEveryPageOrTheOneThatIsNamed)
{
    stagePages(folder / "pages.tif", {{makeTestScene({1, 20, 30})}, {makeTestScene({3, 16, 16})}}).commit();
    EXPECT_EQ(json("restore pages.tif all.tif --sigma 5 --prior tv --reference pages.tif").at("pages"), 2);
    EXPECT_EQ(readPages(folder / "all.tif").back().pixels.channels(), 3);
    expectFailure("restore pages.tif one.png --sigma 5", 1, "choose one with --page");
    json("restore pages.tif one.png --sigma 5 --prior tv --page 2");
    EXPECT_EQ(readPicture(folder / "one.png").pixels.width(), 16);
}

TEST_F(Cli, RestoresAWorkspace)
{
    fs::copy_file(Path(PRIORSCOPE_SOURCE_DIR) / "tests/data/version-1.priorscope", folder / "work.priorscope");
    EXPECT_EQ(json("restore work.priorscope out.npy").at("task"), "inpaint");
    expectFailure("restore work.priorscope other.npy --lambda 2", 2, "holds its own settings");
}

TEST_F(Cli, RefinesDepthAndFlow)
{
    writePicture(folder / "map.png", {resized({{1, 2, 2}, {0.2F, 0.3F, 0.5F, 0.7F}}, 48, 64), {}, SampleDepth::Bits16});
    json("degrade map.png noisy.png --sigma 5");
    const Json depth = json("refine-depth noisy.png out.png --guide clean.png --reference map.png");
    EXPECT_NEAR(depth.at("sigma").get<double>(), 5 * 257, 250);
    EXPECT_LT(depth.at("rmse"), 3 * 257);
    EXPECT_EQ(readPicture(folder / "out.png").depth, SampleDepth::Bits16);

    json("refine-flow clean.png clean.png out.flo --initial-out start.flo");
    const Json flow = json("refine-flow clean.png clean.png again.flo --initial out.flo --reference out.flo");
    EXPECT_EQ(flow.at("initial_epe"), 0);
    EXPECT_LT(flow.at("epe"), 0.1);
    writeFileAtomically(folder / "cut.flo", readFile(folder / "start.flo").substr(0, 500));
    expectFailure("refine-flow clean.png clean.png b.flo --initial cut.flo", 1, "cut.flo is cut short");
    EXPECT_EQ(json("train depth-scenes m.safetensors --no-unary --dry-run").at("recipe").at("unary"), false);
    expectFailure("refine-flow clean.png clean.png b.png", 2, "with .flo");
    expectFailure("refine-depth noisy.png b.jpg", 2, "would change");
    expectFailure("evaluate clean.png --task deblur --protocol thesis --boundary unknown", 2, "periodic borders");
}

TEST_F(Cli, RestoresWhatItDegraded)
{
    for (const auto& [damage, repair] :
         {std::pair{"--sigma 25", ""},
          {"--task impulse", "--task impulse"},
          {"--task inpaint --missing rows --mask-out m.png", "--mask m.png"},
          {"--task deblur --blur-size 9 --kernel-out k.png", "--task deblur --kernel k.png"}}) {
        SCOPED_TRACE(damage);
        const double before = json(fmt::format("degrade clean.png bad.png {}", damage)).at("psnr");
        const Json result = json(fmt::format("restore bad.png good.png --reference clean.png {}", repair));
        const double written = psnr(readPicture(folder / "good.png").pixels, readPicture(folder / "clean.png").pixels);
        EXPECT_GT(written, before + 5);
        EXPECT_NEAR(result.at("psnr").get<double>(), written, 0.3);
        EXPECT_EQ(result.at("history").size(), result.at("iterations").get<std::size_t>() + 1);
        for (const char* field : {"seconds", "sigma", "lambda", "termination", "ssim"})
            EXPECT_TRUE(result.contains(field)) << field;
    }
}

TEST_F(Cli, TheEnergyMapSumsToTheEnergyAndTheGradientDenoises)
{
    json("degrade clean.png bad.npy");
    const double energy = json("energy bad.npy --sigma 25 --map map.npy --gradient gradient.tif").at("energy");
    const Image map = readPicture(folder / "map.npy").pixels;
    EXPECT_NEAR(std::accumulate(map.values().begin(), map.values().end(), 0.0), energy, 1e-6 * energy);

    json("restore bad.npy good.npy --sigma 25");
    const auto valueIn = [&](const char* name) { return readPicture(folder / name).pixels.at(1, 20, 30); };
    EXPECT_NEAR(valueIn("bad.npy") - valueIn("gradient.tif"), valueIn("good.npy"), 1e-6);
}

TEST_F(Cli, ADiscriminativeCheckpointDenoisesByItsOwnScheme)
{
    SKIP_WITHOUT_SHARED("reference");
    json("degrade clean.png bad.npy --sigma 50");
    const Json result = json(fmt::format("restore bad.npy good.npy --sigma 50 --reference clean.png --prior '{}'",
                                         shared("reference/tdv3-3-25-f32-color.safetensors").string()));
    EXPECT_EQ(result.at("solver"), "unrolled");
    EXPECT_EQ(result.at("iterations"), 10);
    EXPECT_GT(result.at("psnr"), 28);
}

TEST_F(Cli, AnalysesAndRestoresWithATrustedModule)
{
    saveScript(folder / "own.pt", gaussianEnergy);
    expectFailure("modes out.npy --prior own.pt", 1, "add --trust");
    const std::string own = " --prior own.pt --trust";
    const auto valueIn = [&](const char* name) { return readPicture(folder / name).pixels.at(0, 2, 3); };

    const Json samples =
        json("sample out.npy --size 20x30 --count 4 --steps 60 --animation run.gif --csv run.csv" + own);
    EXPECT_NEAR(samples.at("energies").at(3).get<double>(), 600 / 2.0, 70);
    EXPECT_EQ(readPicture(folder / "out.npy").pixels.shape(), (Shape{1, 40, 60}));
    EXPECT_TRUE(readFile(folder / "run.gif").starts_with("GIF89a"));
    EXPECT_EQ(std::ranges::count(readFile(folder / "run.csv"), '\n'), 62);

    EXPECT_EQ(json("modes out.npy --size 8x8" + own).at("energies").size(), 4U);
    EXPECT_NEAR(valueIn("out.npy"), 0.5, 1e-4);

    const Json path = json("landscape clean.png --noise gaussian --points 5" + own);
    EXPECT_EQ(path.at("epsilon"), Json({0, 0.25, 0.5, 0.75, 1}));
    EXPECT_NEAR(path.at("gradient_norm").at(4).get<double>() / path.at("energy").at(4).get<double>(), 200, 0.01);

    // With noise as wide as the prior, the best guess lies half way between their means.
    json("restore clean.png map.npy --sigma 25.5" + own);
    json("posterior clean.png mean.npy --sigma 25.5 --steps 12 --deviation spread.npy" + own);
    EXPECT_NEAR(valueIn("map.npy"), (valueIn("clean.png") + 0.5) / 2, 1e-3);
    EXPECT_NEAR(valueIn("mean.npy"), valueIn("map.npy"), 1e-3);
    const Image spread = readPicture(folder / "spread.npy").pixels;
    EXPECT_NEAR(std::accumulate(spread.values().begin(), spread.values().end(), 0.0) / 9216, std::sqrt(0.005), 1e-3);

    const Json eigen = json("eigenimage clean.png out.png --prior tv");
    EXPECT_LT(eigen.at("residual"), eigen.at("initial_residual"));
    EXPECT_GT(eigen.at("eigenvalue"), 0);
    expectFailure("sample out2.png --size 28", 2, "such as 64x96");
    expectFailure("sample out2.png --animation run.avi", 2, ".gif, .webp or .mp4");
    expectFailure("posterior clean.png out2.png --deviation absent/d.png", 1, "Cannot write");
}

TEST_F(Cli, UpscalesAndDemosaics)
{
    const Image clean = readPicture(folder / "clean.png").pixels;
    writePicture(folder / "clear.png", {clean, clean.channelRange(0, 1)});
    json("degrade clear.png small.png --factor 4");
    EXPECT_GT(json("restore small.png large.png --factor 4 --reference clean.png").at("psnr"), 22);
    EXPECT_EQ(readPicture(folder / "large.png").alpha.shape(), (Shape{1, 48, 64}));

    json("degrade clean.png raw.png --pattern grbg");
    EXPECT_EQ(readPicture(folder / "raw.png").pixels.channels(), 1);
    EXPECT_GT(json("restore raw.png colour.png --pattern grbg --reference clean.png").at("psnr"), 30);
    expectFailure("restore raw.png out.png --task denoise --factor 2", 2, "--factor is for the task upscale");
    expectFailure("restore raw.png out.png --factor 5", 2, "from 2 to 4");
    expectFailure("restore raw.png out.png --factor 2 --prior inverse", 2, "does not suit the task upscale");
}

TEST_F(Cli, FitsLambdaFromAPoorStart)
{
    const Json fit = json("fit-lambda clean.png --prior tv --lambda 500");
    const auto scoreAt = [&](double factor) {
        return json(fmt::format("evaluate clean.png --prior tv --lambda {}", factor * fit.at("lambda").get<double>()))
            .at("psnr")
            .get<double>();
    };
    EXPECT_NEAR(scoreAt(1), fit.at("psnr").get<double>(), 1e-6);
    EXPECT_GT(scoreAt(1), std::max(scoreAt(0.75), scoreAt(1.3)));
    expectFailure("fit-lambda clean.png --prior tv --task inpaint", 1, "nothing to fit");
}

TEST_F(Cli, TakesPhotonNoiseAndDescribedBlur)
{
    const Json noisy = json("degrade clean.png photons.npy --noise poisson --peak 20");
    const Json found = json("restore photons.npy out.npy --noise poisson --reference clean.png");
    EXPECT_NEAR(found.at("peak").get<double>(), 20, 4);
    EXPECT_GT(found.at("psnr"), noisy.at("psnr").get<double>() + 10);
    const Json posterior = json("posterior photons.npy mean.npy --peak 20 --prior natural-fast --reference clean.png");
    EXPECT_GT(posterior.at("psnr"), noisy.at("psnr").get<double>() + 10);
    EXPECT_NEAR(posterior.at("coverage").get<double>(), 0.9, 0.1);

    const std::string blur = " --blur motion --blur-size 9 --blur-angle 30";
    const Json moved = json("degrade clean.png moved.png --task deblur" + blur);
    const Json sharp =
        json("restore moved.png out.png --prior natural-fast --kernel-out k.npy --reference clean.png" + blur);
    EXPECT_GT(sharp.at("psnr"), moved.at("psnr").get<double>() + 3);
    EXPECT_EQ(readPicture(folder / "k.npy").pixels.width(), 9);
}

TEST_F(Cli, ABatchNamesABadFileAndCarriesOn)
{
    fs::create_directory(folder / "in");
    fs::copy(folder / "clean.png", folder / "in/b.png");
    writeFileAtomically(folder / "in/a.png", "broken");
    const Outcome outcome = run("restore in out");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_CONTAINS(outcome.err, "a.png");
    EXPECT_TRUE(fs::exists(folder / "out/b.png"));
    expectFailure("restore in in/.", 2, "would replace the originals");
}

TEST_F(Cli, EvaluateWritesATable)
{
    fs::copy(folder / "clean.png", folder / "=sum.png");
    const Json result = json("evaluate . --sigma 15 --csv scores.csv");
    EXPECT_EQ(result.at("images"), 2);
    EXPECT_GT(result.at("psnr"), 33);
    EXPECT_CONTAINS(readFile(folder / "scores.csv"), "\n\"'=sum.png\",");
}

TEST_F(Cli, TrainingResumesAfterAKillAndFlagsOverrideTheRecipe)
{
    writeFileAtomically(
        folder / "r.json",
        R"({"steps": 5, "blocks": 1, "scales": 1, "features": 4, "patch": 8, "mu": 1, "chain-steps": 3})");
    const std::string train = "train . --recipe r.json --steps 400 --threads 1 --checkpoint-every 5 ";
    EXPECT_EQ(json(train + "whole.safetensors").at("steps"), 400);

    const std::string killAtFirstCheckpoint =
        "& while kill -0 $! && ! test -e cut.checkpoint.safetensors; do sleep 0.01; done; kill -9 $!; wait $!";
    EXPECT_EQ(run(train + "cut.safetensors", "", killAtFirstCheckpoint).status, 128 + SIGKILL);
    EXPECT_GT(json(train + "cut.safetensors --resume").at("resumed_from"), 0);
    EXPECT_TRUE(readFile(folder / "cut.safetensors") == readFile(folder / "whole.safetensors"));
    EXPECT_EQ(folder.names(),
              (std::vector<std::string>{"clean.png", "cut.safetensors", "r.json", "whole.safetensors"}));

    // A write that fails, as on a full disk, is reported and leaves the last checkpoint as it was.
    EXPECT_EQ(run(train + "cut.safetensors", "", killAtFirstCheckpoint).status, 128 + SIGKILL);
    const std::string checkpoint = readFile(folder / "cut.checkpoint.safetensors");
    const Outcome full = run(train + "cut.safetensors --resume", "ulimit -f 4;");
    EXPECT_EQ(full.status, 1);
    EXPECT_CONTAINS(full.err, "Free some space");
    EXPECT_TRUE(readFile(folder / "cut.checkpoint.safetensors") == checkpoint);
}

TEST_F(Cli, ADryRunShowsTheSettingsAndTrainsNothing)
{
    const Json plan = json("train strokes out.safetensors --preset quick --mu 1 --dry-run");
    EXPECT_EQ(plan.at("recipe").at("mu"), 1);
    EXPECT_EQ(plan.at("recipe").at("zero-mean"), false);
    EXPECT_GT(plan.at("estimated_seconds"), 0);
    EXPECT_FALSE(fs::exists(folder / "out.safetensors"));
    expectFailure("train strokes out.safetensors --device cuda:63", 1, "no GPU");
    expectFailure("train mnist out.safetensors", 1, "get-dataset mnist", "XDG_DATA_HOME=$PWD");
    const LoopbackServer server("not MNIST");
    expectFailure("get-dataset mnist --mirror " + server.address(), 1, "wrong checksum", "XDG_DATA_HOME=$PWD");
}

TEST_F(Cli, FailuresSayWhyInOneLineAndLeaveNothingBehind)
{
    writePicture(folder / "small.png", {makeTestScene({1, 8, 8})});
    expectFailure("restore absent.png out.png", 1, "absent.png: No such file");
    expectFailure("restore clean.png out.png --mask small.png", 1, "mask is 8 x 8");
    expectFailure("restore small.png out.png --kernel clean.png", 1, "choose a smaller kernel");
    expectFailure("restore clean.png absent/out.png", 1, "Cannot write");
    expectFailure("restore clean.png out.png --device cuda:63", 1, "no GPU");
    expectFailure("restore clean.png out.png --task inpaint", 2, "needs a mask");
    expectFailure("restore clean.png out.png --lambda 0", 2, "lambda is 0");
    expectFailure("restore clean.png out.png --task sharpen", 2, "one of: denoise");
    expectFailure("restore clean.png", 2, "OUT is required");
    expectFailure("degrade clean.png out.png --task inpaint --per-channel --mask-out m.png", 2, ".npy");
    expectFailure("bench --only nothing", 2, "tdv-481x321");
}

TEST_F(Cli, AFailedWriteKeepsTheOldFile)
{
    writeFileAtomically(folder / "out.npy", "old");
    expectFailure("restore clean.png out.npy", 1, "File too large", "ulimit -f 4;");
    EXPECT_EQ(readFile(folder / "out.npy"), "old");
}

TEST_F(Cli, EveryCommandHasHelpWithAnExample)
{
    for (const std::string command :
         {"restore", "degrade", "energy", "train", "evaluate", "priors", "bench", "demo", "get-dataset", "sample",
          "modes", "eigenimage", "landscape", "posterior", "fit-lambda", "refine-depth", "refine-flow"})
        EXPECT_CONTAINS(run(command + " --help").out, "Example:\n  priorscope-cli " + command);
}

TEST_F(Cli, ListsPriorsAndBenchmarks)
{
    const Json natural = json("priors").at("priors").at(0);
    EXPECT_EQ(natural.at("name"), "natural");
    EXPECT_EQ(natural.at("objective"), "score-matching");
    EXPECT_EQ(natural.at("channels"), Json({1, 3}));

    const Json cases = json("bench --only 64x28x28-exact").at("cases");
    ASSERT_EQ(cases.size(), 1U);
    EXPECT_GT(cases[0].at("seconds"), 0);
    EXPECT_GT(cases[0].at("peak_megabytes"), 0);
}

} // namespace
} // namespace priorscope::test

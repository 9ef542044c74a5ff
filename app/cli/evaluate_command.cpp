// `evaluate` and `fit-lambda`, which both damage and restore a set of clean pictures.

#include "app/cli/command.h"
#include "app/cli/damage_flags.h"
#include "app/cli/progress.h"
#include "engine/formats/csv.h"
#include "engine/pictures/fit_lambda.h"

namespace priorscope::cli {
namespace {

struct EvaluateArguments {
    std::string data;
    std::string csv;
    bool estimateSigma = false;
    TestSetOptions testSet;
    DamageFlags kind;
    DamageOptions damage;
    RestoreOptions options;
    ComputeOptions compute;
};

Report run(const EvaluateArguments& arguments, const std::stop_token& stop)
{
    if (!arguments.csv.empty())
        requireWritable(arguments.csv);
    RestoreRequest request{arguments.kind.read(arguments.options.protocol), arguments.options, arguments.compute};
    const std::vector<TestPicture> pictures = listTestSet(arguments.data, arguments.testSet);
    const auto count = static_cast<double>(pictures.size());

    Restorer restorer;
    Progress progress("Evaluating");
    Score mean;
    Json scores = Json::array();
    std::string table = "image,damaged_psnr,psnr,ssim,seconds\n";
    for (const auto& [name, read] : pictures) {
        request.observation.image = read();
        const Score score =
            scoreRestoration(restorer, request, arguments.damage, scores.size(), arguments.estimateSigma, stop);
        mean = {mean.damagedPsnr + (score.damagedPsnr / count), mean.psnr + (score.psnr / count),
                mean.ssim + (score.ssim / count), mean.seconds + (score.seconds / count)};
        scores.push_back({{"image", name}, {"psnr", score.psnr}, {"ssim", score.ssim}, {"seconds", score.seconds}});
        table += fmt::format("{},{:.4f},{:.4f},{:.5f},{:.3f}\n", csvText(name), score.damagedPsnr, score.psnr,
                             score.ssim, score.seconds);
        progress.update(static_cast<double>(scores.size()), count, name);
    }
    if (!arguments.csv.empty())
        writeFileAtomically(arguments.csv, table);
    return {{{"psnr", mean.psnr},
             {"ssim", mean.ssim},
             {"images", pictures.size()},
             {"damaged_psnr", mean.damagedPsnr},
             {"seconds_each", mean.seconds},
             {"scores", scores}},
            fmt::format("PSNR {:.3f} dB (damaged: {:.2f}), SSIM {:.4f}, over {} pictures at {:.2f} s each.", mean.psnr,
                        mean.damagedPsnr, mean.ssim, pictures.size(), mean.seconds)};
}

Report fit(const EvaluateArguments& arguments, const std::stop_token& stop)
{
    constexpr double usualTrials = 8;
    if (!arguments.csv.empty())
        requireWritable(arguments.csv);
    Progress progress("Fitting");
    double done = 0;
    const auto show = [&](double lambda, double decibels) {
        ++done;
        progress.update(done, std::max(usualTrials, done + 1),
                        fmt::format("lambda {:.4g}: {:.3f} dB", lambda, decibels));
    };
    const LambdaFit found =
        fitLambda(listTestSet(arguments.data, arguments.testSet),
                  {arguments.kind.read(arguments.options.protocol), arguments.options, arguments.compute},
                  arguments.damage, show, stop);
    Json trials = Json::array();
    std::string table = "lambda,psnr\n";
    for (const auto& [lambda, decibels] : found.psnr) {
        trials.push_back({{"lambda", lambda}, {"psnr", decibels}});
        table += fmt::format("{:.6g},{:.4f}\n", lambda, decibels);
    }
    if (!arguments.csv.empty())
        writeFileAtomically(arguments.csv, table);
    const double best = found.psnr.at(found.lambda);
    return {{{"lambda", found.lambda}, {"automatic_lambda", found.automaticLambda}, {"psnr", best}, {"trials", trials}},
            fmt::format("Lambda {:.4g} is best, at {:.3f} dB. The automatic one is {:.4g}.", found.lambda, best,
                        found.automaticLambda)};
}

std::shared_ptr<EvaluateArguments> addSharedFlags(CLI::App& command, const std::string& csvHelp)
{
    auto arguments = std::make_shared<EvaluateArguments>();
    command.add_option("DATA", arguments->data, "A folder of clean pictures, one picture, or an IDX file.")->required();
    command.add_option("--csv", arguments->csv, csvHelp);
    addFlags(command, arguments->testSet);
    arguments->kind.addTo(command, DamageFlags::addedNoiseDefault);
    addFlags(command, arguments->damage, "Damage");
    addFlags(command, arguments->options, "Restoration");
    addFlags(command, arguments->compute, "Hardware");
    return arguments;
}

} // namespace

Action defineEvaluate(CLI::App& command)
{
    const auto arguments = addSharedFlags(command, "Where to write each picture's scores.");
    command.add_flag("--estimate-sigma", arguments->estimateSigma, "Restore without being told the noise level.");
    return [arguments](const std::stop_token& stop) { return run(*arguments, stop); };
}

Action defineFitLambda(CLI::App& command)
{
    const auto arguments = addSharedFlags(command, "Where to write each lambda's score.");
    return [arguments](const std::stop_token& stop) { return fit(*arguments, stop); };
}

} // namespace priorscope::cli

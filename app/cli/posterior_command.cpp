#include "app/cli/analysis_flags.h"
#include "app/cli/damage_flags.h"
#include "engine/analysis/calibration.h"
#include "engine/analysis/posterior.h"
#include "engine/pictures/ssim.h"
#include "engine/restore/psnr.h"

namespace priorscope::cli {
namespace {

struct PosteriorArguments {
    std::string input;
    std::string mean;
    std::string deviation;
    std::string samples;
    std::string reference;
    FoundDamageFlags damage;
    RestoreOptions restoration;
    PosteriorOptions options;
    ComputeOptions compute;
    RunFiles files;
};

void addScores(Report& report, const PosteriorState& state, const Image& truth)
{
    const double decibels = psnr(state.mean, truth);
    const Calibration calibration = calibrationOf(state.mean, state.deviation, truth);
    report.json.update({{"psnr", decibels},
                        {"ssim", ssim(state.mean, truth)},
                        {"coverage", fieldToJson(calibration.coverage)},
                        {"rank_correlation", fieldToJson(calibration.rankCorrelation)}});
    report.text += fmt::format(" PSNR {:.2f} dB.", decibels);
    if (calibration.coverage)
        report.text +=
            fmt::format(" The 90 % intervals cover {:.1f} % of the true values.", 100 * *calibration.coverage);
}

Report run(PosteriorArguments& arguments, const std::stop_token& stop)
{
    constexpr std::size_t mostSamplesShown = 16;
    requirePictureDestination(arguments.mean);
    for (const std::string& output : {arguments.deviation, arguments.samples}) {
        if (!output.empty())
            requirePictureDestination(output);
    }
    arguments.files.requireDestinations();
    const Picture picture = readPicture(arguments.input);
    const RestoreRequest request{
        picture.observed(arguments.damage.read(arguments.restoration.protocol, picture.pixels)), arguments.restoration,
        arguments.compute};
    const Image truth = arguments.reference.empty() ? Image() : readPicture(arguments.reference).pixels;
    if (!truth.empty())
        requireComparable(restoredShape(request.observation), truth.shape());

    const Stopwatch stopwatch;
    const auto posterior = startPosterior(request, arguments.options, stop);
    std::vector<Image> samples;
    runToEnd(*posterior, "Sampling", posterior->state().count, [&](const PosteriorState& state) {
        if (state.drawn == 0)
            return 0;
        if (!arguments.samples.empty() && samples.size() < mostSamplesShown)
            samples.push_back(state.sample);
        arguments.files.record(
            state.drawn - 1,
            {{"samples", state.drawn}, {"psnr", truth.empty() ? Json() : Json(psnr(state.mean, truth))}},
            [&] { return state.sample; });
        return state.drawn;
    });

    const PosteriorState& last = posterior->state();
    std::vector<StagedFile> staged;
    stageResult(staged, arguments.mean, picture.withPixels(last.mean));
    if (!arguments.deviation.empty()) {
        const Image size = magnitude(last.deviation);
        staged.push_back(
            stageValues(arguments.deviation, last.deviation, renderFalseColour(size, {0, robustRange(size).high})));
    }
    if (!samples.empty())
        stageResult(staged, arguments.samples,
                    {gridOf(samples, extensionOf(arguments.samples) != ".npy"), {}, picture.depth});
    arguments.files.commitWith(std::move(staged), last.sample);

    Report report{{{"output", arguments.mean},
                   {"samples", last.drawn},
                   {"steps", last.steps},
                   {"sigma", last.sigma},
                   {"lambda", last.lambda},
                   {"seconds", stopwatch.seconds()},
                   {"caveat", posterior->caveat()}},
                  fmt::format("Wrote {}: sigma {:.3g}, {} samples of {} steps, {:.2f} s.", arguments.mean, last.sigma,
                              last.drawn, last.steps, stopwatch.seconds())};
    if (!truth.empty())
        addScores(report, last, truth);
    return report;
}

} // namespace

Action definePosterior(CLI::App& command)
{
    const auto arguments = std::make_shared<PosteriorArguments>();
    command.add_option("IN", arguments->input, "The damaged picture.")->required();
    command.add_option("MEAN", arguments->mean, "Where to write the mean of the samples.")->required();
    command.add_option("--deviation", arguments->deviation,
                       "Where to write their deviation: its values in .npy or .tif, otherwise in false colour.");
    command.add_option("--samples", arguments->samples, "Where to write the first 16 samples, as a grid.");
    command.add_option("--reference", arguments->reference, "The clean picture, for PSNR, SSIM and calibration.");
    arguments->files.addTo(command);
    addFlags(command, arguments->options, "Sampling");
    arguments->damage.addTo(command);
    addFlags(command, arguments->restoration, "Restoration");
    addFlags(command, arguments->compute, "Hardware");
    return [arguments](const std::stop_token& stop) { return run(*arguments, stop); };
}

} // namespace priorscope::cli

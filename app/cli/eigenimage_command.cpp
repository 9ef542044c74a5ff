#include "app/cli/analysis_flags.h"
#include "engine/analysis/eigenimage.h"

namespace priorscope::cli {
namespace {

struct EigenimageArguments {
    std::string input;
    std::string output;
    EigenOptions options;
    SubjectFlags subject;
    RunFiles files;
};

Report run(EigenimageArguments& arguments, const std::stop_token& stop)
{
    requirePictureDestination(arguments.output);
    arguments.files.requireDestinations();
    const Picture picture = readPicture(arguments.input);
    arguments.subject.compute.precision = Precision::Exact; // the steps come from differences of gradients
    const Stopwatch stopwatch;
    const auto search =
        startEigenimage(arguments.subject.open(picture.pixels.channels()), picture.pixels, arguments.options, stop);
    runToEnd(*search, "Searching", arguments.options.iterations, [&](const EigenState& state) {
        arguments.files.record(
            state.iteration,
            {{"iteration", state.iteration}, {"eigenvalue", state.eigenvalue}, {"residual", state.residual}},
            [&] { return state.picture; });
        return state.iteration;
    });

    const EigenState& last = search->state();
    std::vector<StagedFile> staged;
    stageResult(staged, arguments.output, picture.withPixels(last.picture));
    arguments.files.commitWith(std::move(staged), last.picture);
    return {{{"output", arguments.output},
             {"eigenvalue", last.eigenvalue},
             {"residual", last.residual},
             {"initial_residual", last.initialResidual},
             {"mean_subtracted", last.centred},
             {"iterations", last.iteration},
             {"seconds", stopwatch.seconds()},
             {"caveat", search->caveat()},
             {"history", arguments.files.columns()}},
            fmt::format("Wrote {}: eigenvalue {:.4g}, residual {:.3g} from {:.3g}, {} iterations, {:.2f} s.",
                        arguments.output, last.eigenvalue, last.residual, last.initialResidual, last.iteration,
                        stopwatch.seconds())};
}

} // namespace

Action defineEigenimage(CLI::App& command)
{
    const auto arguments = std::make_shared<EigenimageArguments>();
    command.add_option("IN", arguments->input, "The picture to start from.")->required();
    command.add_option("OUT", arguments->output, "The eigenimage to write.")->required();
    addFlags(command, arguments->options);
    arguments->files.addTo(command);
    arguments->subject.addTo(command);
    return [arguments](const std::stop_token& stop) { return run(*arguments, stop); };
}

} // namespace priorscope::cli

// `refine-depth` and `refine-flow`.

#include "app/cli/command.h"
#include "engine/fields/depth_file.h"
#include "engine/fields/field_rendering.h"
#include "engine/fields/refine.h"
#include "engine/formats/flo.h"

namespace priorscope::cli {
namespace {

struct DepthArguments {
    std::string input;
    std::string output;
    std::string guide;
    std::string reference;
    std::optional<double> sigma;
    RefineOptions options;
};

Report runDepth(const DepthArguments& arguments, const std::stop_token& stop)
{
    const Picture map = readDepth(arguments.input);
    requireDepthDestination(arguments.output, map.depth);
    const Image guide = arguments.guide.empty() ? Image() : readPicture(arguments.guide).pixels;
    const Image truth = arguments.reference.empty() ? Image() : readDepth(arguments.reference).pixels;
    const Refinement refinement = refineDepth({map.pixels, guide, arguments.sigma}, arguments.options, stop);

    Report report{
        {{"output", arguments.output}, {"seconds", refinement.seconds}, {"sigma", refinement.sigma}},
        fmt::format("Wrote {}: sigma {:.3g}, {:.2f} s", arguments.output, refinement.sigma, refinement.seconds)};
    if (!truth.empty()) {
        const double error = depthError(refinement.result(), truth);
        report.json["rmse"] = error;
        report.text += fmt::format(", RMS error {:.4g}", error);
    }
    stageDepth(arguments.output, map.withPixels(refinement.result())).commit();
    report.text += '.';
    return report;
}

struct FlowArguments {
    std::string first;
    std::string second;
    std::string output;
    std::string initial;
    std::string initialOutput;
    std::string reference;
    std::string wheel;
    RefineOptions options;
};

Report runFlow(const FlowArguments& arguments, const std::stop_token& stop)
{
    requireFloDestination(arguments.output);
    if (!arguments.initialOutput.empty())
        requireFloDestination(arguments.initialOutput);
    if (!arguments.wheel.empty())
        requirePictureDestination(arguments.wheel);
    const FlowRequest request{readPicture(arguments.first).pixels, readPicture(arguments.second).pixels,
                              arguments.initial.empty() ? Image() : readFlo(arguments.initial)};
    const Image truth = arguments.reference.empty() ? Image() : readFlo(arguments.reference);
    const Refinement refinement = refineFlow(request, arguments.options, stop);
    const Image& flow = refinement.result();

    Report report{{{"output", arguments.output}, {"seconds", refinement.seconds}},
                  fmt::format("Wrote {}: {:.2f} s", arguments.output, refinement.seconds)};
    if (!truth.empty()) {
        const double error = endPointError(flow, truth);
        const double initialError = endPointError(refinement.initial, truth);
        report.json.update({{"epe", error}, {"initial_epe", initialError}});
        report.text += fmt::format(", end-point error {:.3f} pixels, from {:.3f}", error, initialError);
    }
    std::vector<StagedFile> files;
    files.emplace_back(arguments.output, encodeFlo(flow));
    if (!arguments.initialOutput.empty())
        files.emplace_back(arguments.initialOutput, encodeFlo(refinement.initial));
    if (!arguments.wheel.empty())
        files.push_back(stagePicture(arguments.wheel, {colourWheel(flow, flowReach(flow))}));
    std::ranges::for_each(files, &StagedFile::commit);
    report.text += '.';
    return report;
}

} // namespace

Action defineRefineDepth(CLI::App& command)
{
    const auto arguments = std::make_shared<DepthArguments>();
    command.add_option("IN", arguments->input, "A depth or disparity map, in which 0 is no reading.")->required();
    command.add_option("OUT", arguments->output, "The map to write, in the same units.")->required();
    command.add_option("--guide", arguments->guide, "A picture of the same view, whose edges help.");
    command.add_option("--reference", arguments->reference, "The true map, for the error.");
    addFlag(command, arguments->sigma, depthSigmaInfo);
    addFlags(command, arguments->options);
    return [arguments](const std::stop_token& stop) { return runDepth(*arguments, stop); };
}

Action defineRefineFlow(CLI::App& command)
{
    const auto arguments = std::make_shared<FlowArguments>();
    command.add_option("FRAME1", arguments->first, "The picture that the flow starts from.")->required();
    command.add_option("FRAME2", arguments->second, "The picture that it leads to.")->required();
    command.add_option("OUT", arguments->output, "The .flo file to write.")->required();
    command.add_option("--initial", arguments->initial, "The .flo file to refine. Default: OpenCV's DIS.");
    command.add_option("--initial-out", arguments->initialOutput, "Where to write the flow that was refined.");
    command.add_option("--reference", arguments->reference, "The true flow, for the end-point error.");
    command.add_option("--wheel", arguments->wheel, "Where to write the flow as a picture, in the colour wheel.");
    addFlags(command, arguments->options);
    return [arguments](const std::stop_token& stop) { return runFlow(*arguments, stop); };
}

} // namespace priorscope::cli

#include "app/cli/command.h"
#include "engine/analysis/inspection.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/rendering.h"

namespace priorscope::cli {
namespace {

struct EnergyArguments {
    std::string input;
    PriorChoice prior;
    std::optional<double> sigma;
    std::string gradientOutput;
    std::string mapOutput;
    ComputeOptions compute;
};

Report run(const EnergyArguments& arguments, const std::stop_token& stop)
{
    for (const std::string& output : {arguments.gradientOutput, arguments.mapOutput}) {
        if (!output.empty())
            requirePictureDestination(output);
    }
    const Image picture = readPicture(arguments.input).pixels;
    const Inspection report =
        inspect(Subject::open(arguments.prior, picture.channels(), arguments.compute, arguments.sigma), picture, stop);
    if (!arguments.mapOutput.empty() && report.map.empty())
        throw Error("A TorchScript module gives one energy for the whole picture, so it has no map. Leave out --map.");

    std::vector<StagedFile> files;
    if (!arguments.gradientOutput.empty())
        files.push_back(stageValues(arguments.gradientOutput, report.gradient,
                                    renderPicture(report.gradient, signedRange(report.gradient))));
    if (!arguments.mapOutput.empty())
        files.push_back(
            stageValues(arguments.mapOutput, report.map, renderFalseColour(report.map, robustRange(report.map))));
    std::ranges::for_each(files, &StagedFile::commit);
    return {{{"energy", report.energy}, {"sigma", fieldToJson(report.scale)}}, fmt::format("{:.9g}", report.energy)};
}

} // namespace

Action defineEnergy(CLI::App& command)
{
    const auto arguments = std::make_shared<EnergyArguments>();
    command.add_option("IN", arguments->input, "The picture.")->required();
    addFlags(command, arguments->prior);
    addFlag(command, arguments->sigma, scaleInfo);
    command.add_option("--gradient", arguments->gradientOutput,
                       "Where to write the gradient: its values in .npy or .tif, otherwise around mid-grey.");
    command.add_option("--map", arguments->mapOutput,
                       "Where to write each pixel's share: its values in .npy or .tif, otherwise in false colour.");
    addFlags(command, arguments->compute, "Hardware");
    return [arguments](const std::stop_token& stop) { return run(*arguments, stop); };
}

} // namespace priorscope::cli

#include "app/cli/analysis_flags.h"
#include "engine/analysis/landscape.h"
#include "engine/pictures/test_set.h"

namespace priorscope::cli {
namespace {

struct LandscapeArguments {
    std::string input;
    TestSetOptions set{.limit = 16};
    LandscapeOptions options;
    SubjectFlags subject;
    RunFiles files;
};

Report run(LandscapeArguments& arguments, const std::stop_token& stop)
{
    arguments.files.requireDestinations();
    std::vector<Image> pictures;
    for (const TestPicture& picture : listTestSet(arguments.input, arguments.set))
        pictures.push_back(picture.read());
    if (pictures.empty())
        throw Error("{} holds no pictures.", arguments.input);
    const auto path =
        startLandscape(arguments.subject.open(pictures.front().channels()), pictures, arguments.options, stop);

    std::string table = fmt::format("{:>8} {:>14} {:>14}", "epsilon", "R", "|grad R|^2");
    runToEnd(*path, "Walking", arguments.options.points, [&](const LandscapeState& state) {
        const auto [lowEnergy, highEnergy] = std::ranges::minmax(state.energies);
        const auto [lowGradient, highGradient] = std::ranges::minmax(state.squaredGradients);
        arguments.files.record(state.point,
                               {{"epsilon", state.epsilon},
                                {"energy", meanOf(state.energies)},
                                {"gradient_norm", meanOf(state.squaredGradients)},
                                {"energy_low", lowEnergy},
                                {"energy_high", highEnergy},
                                {"gradient_norm_low", lowGradient},
                                {"gradient_norm_high", highGradient}},
                               [&] { return state.pictures.front(); });
        table += fmt::format("\n{:8.3f} {:14.6g} {:14.6g}", state.epsilon, meanOf(state.energies),
                             meanOf(state.squaredGradients));
        return state.point + 1;
    });
    arguments.files.commitWith({}, path->state().pictures.front());
    Json json = arguments.files.columns();
    json.update({{"images", pictures.size()}, {"caveat", path->caveat()}});
    return {json, table};
}

} // namespace

Action defineLandscape(CLI::App& command)
{
    const auto arguments = std::make_shared<LandscapeArguments>();
    command.add_option("IN", arguments->input, "A picture, or a folder or IDX file of them to average over.")
        ->required();
    addFlags(command, arguments->options);
    addFlags(command, arguments->set);
    arguments->files.addTo(command);
    arguments->subject.addTo(command);
    return [arguments](const std::stop_token& stop) { return run(*arguments, stop); };
}

} // namespace priorscope::cli

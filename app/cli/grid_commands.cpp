// `sample` and `modes`, which both take a set of starts to a grid of pictures.

#include "app/cli/analysis_flags.h"
#include "engine/analysis/chains.h"
#include "engine/analysis/modes.h"

#include <regex>

namespace priorscope::cli {
namespace {

struct GridFlags {
    std::string output;
    std::string start;
    std::string size;
    std::optional<int> count;
    std::optional<int> channels;
    std::uint64_t seed = 0;
    SubjectFlags subject;
    RunFiles files;

    void addTo(CLI::App& command, const std::string& sizeDefault, int countDefault)
    {
        command.add_option("OUT", output, "The grid to write. In an .npy file the pictures have no gaps.")->required();
        CLI::Option* from = command.add_option("--start", start, "A picture to start from. Default: uniform noise.");
        command.add_option("--size", size, "Of the noise. Default: " + sizeDefault + ".")
            ->type_name("HxW")
            ->excludes(from);
        addFlag(command, channels, {"channels", "Of the noise. Default: 3 if the prior has colour weights.", 1, 16})
            ->excludes(from);
        addFlag(command, count, countInfo)
            ->description(fmt::format("How many. Default: {} from noise, 1 from a picture.", countDefault));
        addFlag(command, seed, seedInfo);
        files.addTo(command);
        subject.addTo(command);
    }

    /// `side` gives the size of noise that suits a family.
    [[nodiscard]] std::pair<Subject, Starts> open(int countDefault, int (*side)(PriorFamily)) const
    {
        std::smatch parts;
        if (!size.empty() && !std::regex_match(size, parts, std::regex(R"((\d{1,6})[xX](\d{1,6}))")))
            throw UsageError("--size is \"{}\", but must be a height and a width, such as 64x96.", size);
        requirePictureDestination(output);
        files.requireDestinations();
        const Image picture = start.empty() ? Image() : readPicture(start).pixels;
        const Subject opened = subject.open(start.empty() ? channels : picture.channels());
        const auto extent = [&](std::size_t axis) {
            return size.empty() ? side(opened.family) : std::stoi(parts[axis]);
        };
        return {opened, {picture, extent(1), extent(2), count.value_or(start.empty() ? countDefault : 1), seed}};
    }

    Report finish(const std::vector<Image>& pictures, const std::vector<double>& energies, const std::string& caveat,
                  const Stopwatch& stopwatch)
    {
        const Image grid = gridOf(pictures, extensionOf(output) != ".npy");
        std::vector<StagedFile> staged;
        staged.push_back(stageValues(output, grid, renderPicture(grid)));
        files.commitWith(std::move(staged), gridOf(pictures));
        return {{{"output", output},
                 {"energies", energies},
                 {"seconds", stopwatch.seconds()},
                 {"caveat", caveat},
                 {"history", files.columns()}},
                fmt::format("Wrote {}: mean energy {:.6g}, {:.2f} s.", output, meanOf(energies), stopwatch.seconds())};
    }
};

constexpr int chainsByDefault = 16;
constexpr int modesByDefault = 4;

Report sample(GridFlags& grid, const ChainSchedule& schedule, const ChainControls& controls,
              const std::stop_token& stop)
{
    const auto [subject, starts] =
        grid.open(chainsByDefault, [](PriorFamily family) { return family == PriorFamily::Generative ? 28 : 48; });
    const Stopwatch stopwatch;
    const auto chains = startChains(subject, starts, schedule, controls, stop);
    runToEnd(*chains, "Sampling", schedule.steps, [&](const ChainState& state) {
        grid.files.record(state.step,
                          {{"step", state.step},
                           {"energy", meanOf(state.energies)},
                           {"distance", state.distance},
                           {"acceptance", fieldToJson(state.acceptance)}},
                          [&] { return gridOf(state.pictures); });
        return state.step;
    });
    const ChainState& last = chains->state();
    Report report = grid.finish(last.pictures, last.energies, chains->caveat(), stopwatch);
    report.json.update({{"steps", last.step},
                        {"step_size", last.stepSize},
                        {"temperature", last.temperature},
                        {"sigma", fieldToJson(last.scale)},
                        {"acceptance", fieldToJson(last.acceptance)}});
    if (last.acceptance)
        report.text += fmt::format(" Lately {:.0f} % of the steps were accepted.", 100 * *last.acceptance);
    return report;
}

Report findModes(GridFlags& grid, const ModeOptions& options, const std::stop_token& stop)
{
    const auto [subject, starts] = grid.open(modesByDefault, [](PriorFamily /*family*/) { return 64; });
    const Stopwatch stopwatch;
    const auto modes = startModes(subject, starts, options, stop);
    runToEnd(*modes, "Descending", options.iterations, [&](const ModeState& state) {
        grid.files.record(
            state.iteration,
            {{"iteration", state.iteration}, {"energy", meanOf(state.energies)}, {"contrast", meanOf(state.contrasts)}},
            [&] { return gridOf(state.pictures); });
        return state.iteration;
    });
    const ModeState& last = modes->state();
    Report report = grid.finish(last.pictures, last.energies, modes->caveat(), stopwatch);
    report.json.update({{"iterations", last.iteration}, {"contrasts", last.contrasts}});
    return report;
}

} // namespace

Action defineSample(CLI::App& command)
{
    const auto grid = std::make_shared<GridFlags>();
    const auto schedule = std::make_shared<ChainSchedule>();
    const auto controls = std::make_shared<ChainControls>();
    grid->addTo(command, "28x28 for a generative prior, otherwise 48x48", chainsByDefault);
    addFlags(command, *schedule, "Chains");
    addFlags(command, *controls, "Chains");
    return [=](const std::stop_token& stop) { return sample(*grid, *schedule, *controls, stop); };
}

Action defineModes(CLI::App& command)
{
    const auto grid = std::make_shared<GridFlags>();
    const auto options = std::make_shared<ModeOptions>();
    grid->addTo(command, "64x64", modesByDefault);
    addFlags(command, *options);
    return [=](const std::stop_token& stop) { return findModes(*grid, *options, stop); };
}

} // namespace priorscope::cli

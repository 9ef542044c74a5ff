#include "app/cli/command.h"
#include "app/cli/progress.h"
#include "engine/train/settings.h"
#include "engine/train/trainer.h"

#ifndef PRIORSCOPE_CORE_ONLY
#include "engine/pictures/training_pictures.h"
#endif

namespace priorscope::cli {
namespace {

struct TrainArguments {
    TrainRequest request;
    std::string data;
    std::string output;
    std::string preset;
    std::string recipe;
    std::string snapshots;
    bool dryRun = false;
};

PictureReader pictureReader([[maybe_unused]] const Json& settings)
{
#ifdef PRIORSCOPE_CORE_ONLY
    return PictureReader::npyOnly();
#else
    return everyPictureFormat(settings);
#endif
}

/// Flags override the recipe, which overrides the preset.
Json settingsOf(const TrainArguments& arguments, const CLI::App& command)
{
    Json settings = arguments.preset.empty() ? Json::object() : findPreset(arguments.preset).settings;
    if (!arguments.recipe.empty())
        settings.update(readRecipe(arguments.recipe));
    const Json flags = optionsToJson(arguments.request.options);
    for (const auto& [name, value] : flags.items()) {
        if (command.count("--" + name) > 0)
            settings[name] = value;
    }
    return settings;
}

Report describePlan(const TrainRequest& request, const std::stop_token& stop)
{
    const double seconds = estimateSecondsPerUpdate(request.options, request.compute, stop) * request.options.steps;
    const Json recipe = recipeOf(request.options);
    return {{{"recipe", recipe}, {"estimated_seconds", seconds}},
            fmt::format("{}\nIt would take about {:.1f} minutes on {}.",
                        recipe.dump(4, ' ', false, Json::error_handler_t::replace), seconds / 60,
                        hardwareText(request.compute))};
}

Report run(const TrainArguments& arguments, const CLI::App& command, const std::stop_token& stop)
{
    const Json settings = settingsOf(arguments, command);
    if (extensionOf(arguments.output) != ".safetensors")
        throw UsageError("A prior is a safetensors file. End the name {} with .safetensors.", arguments.output);
    const std::unique_ptr<Team> team = joinTeam();
    Progress progress("Training");
    TrainObserver observer;
    if (team->leads()) {
        requireWritable(arguments.output);
        observer.notify = [&](const std::string& note) { progress.note(note); };
    }

    TrainRequest request = arguments.request;
    request.output = arguments.output;
    request.snapshots = arguments.snapshots;
    request.team = team.get();
    request.data = openDataset(arguments.data, pictureReader(settings), observer.notify, stop);
    request.options = resolveSettings(settings, request.data);
    if (arguments.dryRun)
        return describePlan(request, stop);

    int stepsRun = 0;
    std::string validation;
    observer.updated = [&](const TrainRecord& record) {
        if (record.validationPsnr)
            validation = fmt::format(", validation {:.3f} dB", *record.validationPsnr);
        ++stepsRun;
        progress.update(stepsRun, stepsRun + request.options.steps - record.step,
                        fmt::format("step {}, loss {:.4f}{}", record.step, record.loss, validation));
    };
    const TrainSummary summary = train(request, observer, stop);
    if (!summary.finished)
        throw Error("Stopped at step {}. Run the same command with --resume to carry on.", summary.steps);
    if (!team->leads())
        return {.silent = true};
    return {{{"steps", summary.steps},
             {"resumed_from", summary.resumedFrom},
             {"setbacks", summary.setbacks},
             {"processes", team->size()},
             {"seconds", summary.seconds},
             {"history", historyToJson(summary.history)}},
            fmt::format("{} has {} steps, after {:.0f} s{}.", arguments.output, summary.steps, summary.seconds,
                        validation)};
}

} // namespace

Action defineTrain(CLI::App& command)
{
    const auto arguments = std::make_shared<TrainArguments>();
    TrainRequest& request = arguments->request;
    std::vector<std::string> presetNames(presets().size());
    std::ranges::transform(presets(), presetNames.begin(), &Preset::name);
    command
        .add_option("DATA", arguments->data,
                    "A folder of clean pictures, depth maps or flows, an IDX file, or one of: fashion, strokes, "
                    "shapes, mnist, bsds500, depth-scenes, flow-scenes.")
        ->required();
    command.add_option("OUT", arguments->output, "The prior to write, a .safetensors file.")->required();
    command.add_option("--preset", arguments->preset,
                       fmt::format("Start from one of: {}.", fmt::join(presetNames, ", ")));
    command.add_option("--recipe", arguments->recipe, "A JSON file of training settings. Flags override it.");
    command.add_flag("--dry-run", arguments->dryRun, "Print every setting and the estimated time, and train nothing.");
    addFlag(command, request.checkpointEvery,
            {"checkpoint-every", "Steps between checkpoints. One is written every minute in any case.", 1, 1e8});
    command.add_flag("--resume", request.resume, "Carry on from the checkpoint beside OUT, if there is one.");
    command.add_option("--snapshots", arguments->snapshots,
                       "A folder in which to keep the prior at every tenth of the run.");
    const std::string group = "Training (defaults suit the objective and the data; --dry-run shows them)";
    describe([&](auto& field, const OptionInfo& info) { addFlag(command, field, info, true)->group(group); },
             request.options);
    addFlags(command, request.compute, "Hardware");
    return [arguments, &command](const std::stop_token& stop) { return run(*arguments, command, stop); };
}

} // namespace priorscope::cli

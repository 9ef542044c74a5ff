#pragma once

#include "engine/base/files.h"
#include "engine/base/options_json.h"
#include "engine/lessons/scene.h"
#include "engine/workspace/restore_setup.h"

#include <span>

namespace priorscope {

/// Points that the user has drawn take the place of an experiment's own.
struct DrawnPoint {
    MapPoint place;
    bool second = false; ///< Of the other class.
};

/// What an experiment has beside its settings.
struct Laboratory {
    Path folder{}; ///< The lesson's, in which its files are.
    std::vector<DrawnPoint> drawn{};
    /// May block, which pauses the run.
    std::function<void(const Scene&)> show{};
    std::stop_token stop{};

    /// Throws Stopped on a stop.
    void present(const Scene& scene) const
    {
        throwIfStopped(stop);
        show(scene);
    }
};

/// Something that a lesson can run.
struct LessonExperiment {
    std::string_view name;
    /// Every setting, with those that are given in place. Throws a UsageError for one that is unknown or out of range.
    std::function<Json(const Json&)> complete;
    std::function<std::string_view(std::string_view setting)> helpFor;
    /// Blocks until the last scene has been shown.
    std::function<void(const Json&, const Laboratory&)> run;
    /// The same problem for Restore, given the last figures. Empty for an experiment that is not on pictures.
    std::function<RestoreSetup(const Json&, const Path& folder, const Figures&)> carryOn{};

    template <class Options> static Options optionsFrom(const Json& settings)
    {
        Options options;
        applyJson(settings, options);
        validate(options);
        return options;
    }

    template <class Options>
    static LessonExperiment of(std::string_view name, void (*run)(const Options&, const Laboratory&))
    {
        return {name, [](const Json& settings) { return optionsToJson(optionsFrom<Options>(settings)); },
                [](std::string_view setting) { return optionInfo<Options>(setting).help; },
                [run](const Json& settings, const Laboratory& laboratory) {
                    run(optionsFrom<Options>(settings), laboratory);
                }};
    }
};

std::span<const LessonExperiment> lessonExperiments();

// Each file of experiments lists its own.
std::vector<LessonExperiment> pictureExperiments();
std::vector<LessonExperiment> planeExperiments();
std::vector<LessonExperiment> learningExperiments();
std::vector<LessonExperiment> marginExperiments();

} // namespace priorscope

#pragma once

#include "engine/base/options_json.h"

#include <CLI/CLI.hpp>

#include <functional>
#include <stop_token>

namespace priorscope::cli {

/// What a command says when it ends: `json` with --json, otherwise `text`.
struct Report {
    Json json = Json::object();
    std::string text{};
    bool failed = false; ///< Some files of a batch failed, and have been named already.
    bool silent = false; ///< Another process of the team reports.
};

using Action = std::function<Report(const std::stop_token&)>;

// Each adds its options to `command`, and returns what to do once they are parsed.
Action defineRestore(CLI::App& command);
Action defineDegrade(CLI::App& command);
Action defineEnergy(CLI::App& command);
Action defineSample(CLI::App& command);
Action defineModes(CLI::App& command);
Action defineEigenimage(CLI::App& command);
Action defineLandscape(CLI::App& command);
Action definePosterior(CLI::App& command);
Action defineRefineDepth(CLI::App& command);
Action defineRefineFlow(CLI::App& command);
Action defineTrain(CLI::App& command);
Action defineEvaluate(CLI::App& command);
Action defineFitLambda(CLI::App& command);
Action defineGetDataset(CLI::App& command);
Action definePriors(CLI::App& command);
Action defineCheckLessons(CLI::App& command);
Action defineBench(CLI::App& command);
Action defineDemo(CLI::App& command);

template <class T> struct PlainType {
    using Type = T;
};
template <class T> struct PlainType<std::optional<T>> {
    using Type = T;
};

/// A switch also gets its --no- form if it `mayBeOn` without being given, or is on now.
template <class Field>
CLI::Option* addFlag(CLI::App& command, Field& field, const OptionInfo& info, bool mayBeOn = false)
{
    using Value = PlainType<Field>::Type;
    const std::string flag = fmt::format("--{}", info.name);
    const std::string help(info.help);
    if constexpr (std::is_same_v<Value, bool>) {
        const std::string names =
            mayBeOn || fieldToJson(field) != Json(false) ? fmt::format("{},!--no-{}", flag, info.name) : flag;
        return command.add_flag_function(names, [&field](std::int64_t votes) { field = votes > 0; }, help);
    } else if constexpr (std::is_enum_v<Value>) {
        const auto assign = [&field, flag](const std::string& text) { field = parseEnum<Value>(text, flag); };
        return command.add_option_function<std::string>(flag, assign, help)
            ->type_name(fmt::format("{}", fmt::join(enumNames(Value{}), "|")));
    } else {
        const auto assign = [&field, info](const Value& value) {
            validateField(value, info);
            field = value;
        };
        return command.add_option_function<Value>(flag, assign, help);
    }
}

/// Adds a flag for each described option.
template <class Options> void addFlags(CLI::App& command, Options& options, const std::string& group = "Options")
{
    describe(
        [&](auto& field, const OptionInfo& info) {
            CLI::Option* option = addFlag(command, field, info)->group(group);
            const Json initial = fieldToJson(field);
            if (initial.is_string() || initial.is_number())
                option->default_str(initial.is_string() ? initial.get<std::string>() : initial.dump());
        },
        options);
}

} // namespace priorscope::cli

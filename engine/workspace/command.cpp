#include "engine/pictures/damage_files.h"
#include "engine/workspace/restore_setup.h"

#include <chrono>

namespace priorscope {
namespace {

/// Those of `settings` that differ from `usual`.
std::string flagsOf(const Json& settings, const Json& usual = Json::object())
{
    std::string flags;
    for (const auto& [name, value] : settings.items()) {
        if (value.is_null() || value == usual.value(name, Json()))
            continue;
        // With =, because a value may start with a dash.
        flags += " --" + name
                 + (value.is_boolean() ? ""
                                       : '='
                                             + shellWord(value.is_string() ? value.get<std::string>()
                                                                           : fmt::to_string(value.get<double>())));
    }
    return flags;
}

std::string flagsOfKind(const Observation& kind)
{
    Json usual = optionsToJson(Observation());
    usual.erase("task");
    Json settings = optionsToJson(kind);
    for (const auto& [name, owner] :
         {std::pair{"boundary", Task::Deblur}, {"factor", Task::Upscale}, {"pattern", Task::Demosaic}}) {
        if (kind.task != owner)
            settings.erase(name);
    }
    if (kind.task == Task::Deblur && kind.kernel.empty())
        settings["blur-size"] = fieldToJson(kind.longestBlur);
    return flagsOf(settings, usual);
}

} // namespace

std::string shellWord(std::string_view text)
{
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./,:";
    if (!text.empty() && text.find_first_not_of(harmless) == std::string_view::npos)
        return std::string(text);
    std::string word = "'";
    for (const char letter : text)
        word += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return word + '\'';
}

std::string RestoreSetup::command(const Path& folder) const
{
    const Path own =
        folder / std::to_string(std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1));
    createFolder(own);
    const auto lasting = [&](const Path& file) {
        if (!ScratchFolder::holds(file) || file.parent_path() == own)
            return file;
        std::filesystem::copy_file(file, own / file.filename());
        return own / file.filename();
    };
    const auto saved = [&](const Image& values, const char* name, const char* type) {
        writeFileAtomically(own / name, encodeNpy(values, type));
        return shellWord((own / name).string());
    };

    // Damage that was made here is handed over as it came out, with its noise unclipped.
    const RestoreRequest solved = damage.simulate ? request() : RestoreRequest{damage.kind};
    const Observation& kind = solved.observation;
    const bool plain = input.stack->size() == 1 && input.stack->pages().front().depth != SampleDepth::Float;
    const Path named = input.home.empty() ? Path(input.name).filename() : input.home;
    const std::string output = fmt::format("{}{}-restored{}", named.is_absolute() ? "" : "./",
                                           Path(named).replace_extension().string(), plain ? ".png" : ".tif");

    std::string line = fmt::format("priorscope-cli restore {} {}",
                                   damage.simulate ? saved(kind.image, "damaged.npy", "f4")
                                                   : shellWord(lasting(input.fileIn(own)).string()),
                                   shellWord(output));
    line += flagsOfKind(kind);
    if (damage.simulate)
        line += " --reference=" + saved(solved.reference, "original.npy", "f4");
    const Image holes =
        damage.simulate ? Image() : input.stack->plane(input.plane).observed({.image = {}, .task = kind.task}).mask;
    if (!kind.mask.empty() && !std::ranges::equal(kind.mask.values(), holes.values()))
        line += " --mask=" + saved(kind.mask, "mask.npy", "b1");
    if (!kind.kernel.empty())
        line += " --kernel=" + saved(kind.kernel, "kernel.npy", "f4");

    RestoreOptions solving = options;
    solving.prior.name = lasting(solving.prior.name).string();
    std::error_code notEmpty;
    std::filesystem::remove(own, notEmpty);
    return line + flagsOf(optionsToJson(solving), optionsToJson(RestoreOptions()));
}

} // namespace priorscope

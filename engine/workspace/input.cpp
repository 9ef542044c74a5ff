#include "engine/workspace/input.h"

#include "engine/pictures/origin.h"
#include <cmath>

namespace priorscope {

Input Input::of(const Path& file)
{
    const Path whole = std::filesystem::absolute(file);
    std::error_code absent;
    const auto modified = std::filesystem::last_write_time(file, absent);
    return {
        std::make_shared<const Stack>(readPages(file)), 0, file.filename().string(), {}, false, whole, whole, modified};
}

Input Input::of(const Sample& sample)
{
    Input input = of(sample.load(), sample.title);
    input.credit = sample.credit;
    input.sheet = !sample.datasets.empty();
    return input;
}

Input Input::of(Picture picture, std::string name)
{
    return {std::make_shared<const Stack>(std::vector{std::move(picture)}), 0, std::move(name)};
}

Path Input::fileIn(const Path& folder) const
{
    if (std::error_code absent; std::filesystem::last_write_time(file, absent) == modified && !absent)
        return file;
    // A result that became the input has finer values than its file had.
    std::vector<Picture> pages = stack->pages();
    for (Picture& page : pages) {
        const auto fitsFile = [white = fullScale(page.depth)](float value) {
            return value >= 0 && value <= 1 && std::round(value * white) / white == value;
        };
        if (page.depth != SampleDepth::Float
            && (!std::ranges::all_of(page.pixels.values(), fitsFile) || (page.origin && !page.origin->inks.empty())))
            page.depth = SampleDepth::Float;
    }
    stagePages(folder / "input.tif", pages).commit();
    return folder / "input.tif";
}

Json Input::storeIn(Workspace& workspace) const
{
    const ScratchFolder scratch;
    return {{"picture", workspace.attach(fileIn(scratch.path()))},
            {"name", name},
            {"credit", credit},
            {"sheet", sheet},
            {"plane", plane},
            {"depth", nameOf(stack->pages().front().depth)}};
}

Input Input::load(const Json& stored, const Workspace& workspace, const Path& folder)
{
    Input input = of(workspace.unpack(stored.at("picture")));
    if (const auto depth = fieldFromJson<SampleDepth>(stored.at("depth"), {"depth", {}});
        depth != input.stack->pages().front().depth) {
        std::vector<Picture> pages = input.stack->pages();
        for (Picture& page : pages)
            page.depth = depth;
        input.stack = std::make_shared<const Stack>(pages);
    }
    input.name = stored.at("name").get<std::string>();
    input.credit = stored.at("credit").get<std::string>();
    input.sheet = stored.at("sheet").get<bool>();
    const OptionInfo planeInfo{"plane", {}, 0, input.stack->size() - 1.0};
    input.plane = fieldFromJson<int>(stored.at("plane"), planeInfo);
    validateField(input.plane, planeInfo);
    if (ScratchFolder::holds(input.home))
        input.home = input.credit.empty() ? folder / Path(input.name).filename() : Path();
    return input;
}

} // namespace priorscope

#include "engine/train/settings.h"

namespace priorscope {
namespace {

Json with(Json settings, const Json& changes)
{
    settings.update(changes);
    return settings;
}

} // namespace

const std::vector<Preset>& presets()
{
    static const Json quick{{"objective", "loss-augmented"}, {"mu", 0.1}, {"blocks", 2}, {"scales", 2}, {"steps", 600}};
    // The thesis gives no step size, and at its T = 1 a step that leaves the picture visible makes mu do nothing.
    static const Json thesis{{"objective", "loss-augmented"},
                             {"mu", 1},
                             {"steps", 10'000},
                             {"batch", 100},
                             {"chain-steps", 120},
                             {"averaged", 20},
                             {"persistent", 0},
                             {"blocks", 3},
                             {"scales", 3},
                             {"optimiser", "adam"},
                             {"learning-rate", 4e-4},
                             {"variance-decay", 0.999},
                             {"schedule", "constant"},
                             {"warm-up", 0}};
    static const std::vector<Preset> all{
        {"quick", "Quick: clothes", "Algorithm 2, small and quick.", "fashion", quick},
        {"strokes", "Quick: strokes", "The same, on generated pen strokes.", "strokes", quick},
        {"shapes", "Quick: shapes", "The same, on generated discs and boxes.", "shapes", quick},
        {"photographs",
         "Photographs: score matching",
         "The quickest way to a good prior for restoring.",
         "bsds500",
         {{"objective", "score-matching"}}},
        {"photographs-mu",
         "Photographs: Algorithm 2",
         "Carries on from the shipped prior, with μ.",
         "bsds500",
         {{"objective", "loss-augmented"}, {"mu", 1}, {"from", "natural"}}},
        {"experts",
         "Photographs: Field of Experts",
         "One layer of filters, learned in minutes.",
         "bsds500",
         {{"network", "foe"}, {"steps", 2000}}},
        {"structured",
         "Photographs: structured",
         "A primal-dual solver, unrolled and trained end to end.",
         "bsds500",
         {{"objective", "structured"}}},
        {"depth", "Depth: structured", "Removes noise from depth maps.", "depth-scenes", {{"objective", "structured"}}},
        {"flow", "Flow: structured", "Refines an optical flow.", "flow-scenes", {{"objective", "structured"}}},
        {"thesis", "The thesis: photographs", "Its own sizes and optimiser. It needs a GPU.", "bsds500",
         with(thesis, {{"patch", 93}})},
        {"thesis-digits", "The thesis: digits", "Its own chains and optimiser. It needs a GPU.", "mnist", thesis},
        {"collapse", "A collapse: no safeguards", "Watch the curvature grow until the chains blow up.", "strokes",
         with(quick, {{"mu", 0}, {"safeguards", false}, {"schedule", "constant"}, {"steps", 240}})},
        {"flat", "A collapse: energy loss", "With nothing to push it up, the energy goes flat.", "strokes",
         with(quick, {{"objective", "energy"}, {"mu", 0}, {"steps", 200}})},
    };
    return all;
}

const Preset& findPreset(std::string_view name)
{
    std::vector<std::string_view> names;
    for (const Preset& preset : presets()) {
        if (preset.name == name)
            return preset;
        names.push_back(preset.name);
    }
    throw UsageError("preset is \"{}\", but must be one of: {}.", name, fmt::join(names, ", "));
}

} // namespace priorscope

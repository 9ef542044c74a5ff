#pragma once

// The proximal deep structured model of Wang, Fidler and Urtasun (NIPS 2016):
//     E(y) = sum of g(y, unary(x)) + sum of h(x) |W y|
// A few primal-dual steps on E are unrolled, and trained with the networks that predict the unary term and h.

#include "engine/base/options.h"

#include <cstdint>

namespace priorscope {

/// What a model or a dataset is for.
enum class Use : std::uint8_t { Pictures, Depth, Flow };
constexpr auto enumNames(Use /*tag*/)
{
    return std::to_array<std::string_view>({"pictures", "depth", "flow"});
}

enum class Distance : std::uint8_t { L2, L1 };
constexpr auto enumNames(Distance /*tag*/)
{
    return std::to_array<std::string_view>({"l2", "l1"});
}

/// Diffusion is gradient descent with learned influence functions, as in Chen and Pock's TNRD.
enum class Recurrence : std::uint8_t { PrimalDual, Diffusion };
constexpr auto enumNames(Recurrence /*tag*/)
{
    return std::to_array<std::string_view>({"primal-dual", "diffusion"});
}

struct StructureOptions {
    int filters = 64;
    int steps = 6;
    bool tied = false;
    bool unary = false;
    bool weighted = true;
    Distance distance = Distance::L2;
    Recurrence recurrence = Recurrence::PrimalDual;

    bool operator==(const StructureOptions&) const = default;
};

void describe(auto&& visit, StructureOptions& o)
{
    visit(o.filters, OptionInfo{"filters", "Filters in the bank W.", 1, 256});
    visit(o.steps, OptionInfo{"unrolled-steps", "Steps of the unrolled solver.", 1, 1000});
    visit(o.tied, OptionInfo{"tied", "Use the same weights in every step, which makes the model a true energy.", 0, 1});
    visit(o.unary, OptionInfo{"unary", "Let a network correct the input that the data term pulls towards.", 0, 1});
    visit(o.weighted, OptionInfo{"edge-weights", "Let a network weigh each filter at each place.", 0, 1});
    visit(o.distance, OptionInfo{"data-term", "The distance to the input."});
    visit(o.recurrence, OptionInfo{"recurrence", "Diffusion is unrolled gradient descent, as in TNRD."});
}

inline constexpr OptionInfo filterSizeInfo{
    "filter-size", "Side of a filter: odd for a Field of Experts, and 2, 6, 10 or 14 for a structured model.", 1, 15};

/// The planes of a model's input, in this order. A training pair has the truth and a weight in front of them.
struct EvidenceLayout {
    int channels;  ///< The start: noisy values in units of their noise, or a flow in pixels.
    int proposals; ///< Corrections of the start, `channels` planes each, for the unary network to mix.
    int cues;      ///< What else the networks see.

    [[nodiscard]] constexpr int planes() const { return (channels * (1 + proposals)) + cues; }
    [[nodiscard]] constexpr int pairPlanes() const { return channels + 1 + planes(); }
};

constexpr EvidenceLayout layoutOf(Use use, int pictureChannels = 1)
{
    if (use == Use::Pictures)
        return {pictureChannels, 0, 0};
    return use == Use::Depth ? EvidenceLayout{1, 0, 4} : EvidenceLayout{2, 3, 10};
}

struct StructuredArchitecture {
    /// Filters and networks are applied at every second pixel, to cells of four pixels, which is what makes it quick.
    static constexpr int cell = 2;

    Use use = Use::Pictures;
    int channels = 1;
    int filterSize = 6;
    int blocks = 1; ///< The networks share a U-Net, with this many layers at each of its scales.
    int scales = 3;
    int features = 32;
    StructureOptions structure{};

    [[nodiscard]] EvidenceLayout layout() const { return layoutOf(use, channels); }
    [[nodiscard]] bool diffuses() const { return structure.recurrence == Recurrence::Diffusion; }
    [[nodiscard]] bool predictsWeights() const { return structure.weighted && !diffuses(); }
    [[nodiscard]] bool hasNetwork() const { return structure.unary || predictsWeights(); }
    [[nodiscard]] bool isEnergy() const { return structure.tied && !diffuses(); }
    bool operator==(const StructuredArchitecture&) const = default;
};

void describe(auto&& visit, StructuredArchitecture& o)
{
    visit(o.use, OptionInfo{"use", {}});
    visit(o.channels, OptionInfo{"channels", {}, 1, 3});
    visit(o.filterSize, filterSizeInfo);
    visit(o.blocks, OptionInfo{"blocks", {}, 1, 16});
    visit(o.scales, OptionInfo{"scales", {}, 1, 6});
    visit(o.features, OptionInfo{"features", {}, 1, 128});
    describe(visit, o.structure);
}

} // namespace priorscope

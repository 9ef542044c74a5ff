#pragma once

#include "engine/base/files.h"
#include "engine/base/options.h"
#include "engine/structured/architecture.h"

#include <cstdint>
#include <vector>

namespace priorscope {

/// How a prior's energy is defined, which decides the solvers that suit it.
enum class PriorFamily : std::uint8_t {
    /// R_s(y) = 2 s^2 F R((y - 1/2) / (2 s)) at every noise scale s, so y - grad R_s(y) denoises.
    ScoreMatched,
    /// Trained through a fixed number of proximal-gradient steps at one noise level.
    Discriminative,
    /// Trained by sampling, so that exp(-R / T) is the density of its data.
    Generative,
    /// The same, from weights that have a noise scale, which it keeps.
    ScaledGenerative,
    // Each classical prior is a family of its own.
    TotalVariation,
    Tgv,
    Wavelet,
    Tikhonov,
    Wiener,
    UnsupervisedWiener,
    Inverse,
    /// The user's own TorchScript module.
    Script,
    /// A solver that was unrolled and trained end to end.
    Structured,
};
constexpr auto enumNames(PriorFamily /*tag*/)
{
    return std::to_array<std::string_view>({"score-matched", "discriminative", "generative", "scaled-generative",
                                            "total-variation", "tgv", "wavelet", "tikhonov", "wiener",
                                            "wiener-unsupervised", "inverse", "torchscript", "structured"});
}

constexpr bool hasNoiseScale(PriorFamily family)
{
    return family == PriorFamily::ScoreMatched || family == PriorFamily::Discriminative
           || family == PriorFamily::ScaledGenerative;
}

/// Whether it restores with the picture in units of its noise, and so suits every level of that.
constexpr bool followsNoise(PriorFamily family)
{
    return hasNoiseScale(family) || family == PriorFamily::Structured;
}

/// Whether it is a network in a prior file, and so fits only the channels that it has weights for.
constexpr bool hasWeights(PriorFamily family)
{
    return followsNoise(family) || family == PriorFamily::Generative;
}

/// Whether R is a norm, and so is not smooth.
constexpr bool hasCorners(PriorFamily family)
{
    return family == PriorFamily::TotalVariation || family == PriorFamily::Tgv || family == PriorFamily::Wavelet;
}

/// Whether y - grad R(y) / L is the best estimate of the clean picture at every noise scale.
constexpr bool denoisesInOneStep(PriorFamily family)
{
    return family == PriorFamily::ScoreMatched || family == PriorFamily::ScaledGenerative;
}

struct PriorChoice {
    PriorChoice(std::string nameOrPath = "natural", bool trusted = false) : name(std::move(nameOrPath)), trust(trusted)
    {
    }

    std::string name;
    bool trust;

    bool operator==(const PriorChoice&) const = default;
};

void describe(auto&& visit, PriorChoice& o)
{
    visit(o.name, OptionInfo{"prior", "A name from the list of priors, a prior file, or a TorchScript module."});
    visit(o.trust, OptionInfo{"trust", "Let a TorchScript prior run. It is code, so trust only a known source.", 0, 1});
}

/// What a list of priors shows.
struct PriorInfo {
    std::string name;
    PriorFamily family = PriorFamily::ScoreMatched;
    std::string description{};
    std::string dataset{};
    std::string objective{};
    std::optional<double> mu{};
    std::vector<int> channels{}; ///< The channel counts that it has weights for.
    Use use = Use::Pictures;
};

/// Priors in this folder are listed under their files' names.
Path ownPriorsFolder();

/// The shipped priors, the user's own and the classical ones. With no `use`, those for all uses.
std::vector<PriorInfo> listPriors(std::optional<Use> use = Use::Pictures);

/// A name from listPriors(), or the path of a prior file or a TorchScript module, which it does not run.
PriorInfo describePrior(const std::string& nameOrPath);

/// The file behind a prior that not every Priorscope has, for pictures with `channels` if there is a choice.
std::optional<Path> fileOfOwnPrior(const std::string& nameOrPath, int channels);

/// The prior that removes camera noise in this one's place: NAME-camera, or itself if it was trained on such noise.
std::optional<std::string> cameraVariantOf(const std::string& nameOrPath, int channels);

/// "grey or colour", with " or " as the separator.
std::string channelsList(const PriorInfo& prior, std::string_view separator);

/// Throws an Error if a prior that is for `use` is `wanted` for another.
void requireUse(const std::string& name, Use use, Use wanted);

/// Throws an Error if the prior is learned and has no weights for pictures with `channels`.
void requireFitting(const PriorInfo& prior, int channels);

} // namespace priorscope

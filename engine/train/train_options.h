#pragma once

#include "engine/base/options.h"
#include "engine/restore/noise_model.h"
#include "engine/structured/architecture.h"
#include "engine/tdv/architecture.h"

#include <cstdint>

namespace priorscope {

enum class ObjectiveKind : std::uint8_t {
    ScoreMatching,
    LossAugmented,
    Contrastive,
    Persistent,
    Energy,
    Discriminative,
    Structured
};
constexpr auto enumNames(ObjectiveKind /*tag*/)
{
    return std::to_array<std::string_view>(
        {"score-matching", "loss-augmented", "contrastive", "persistent", "energy", "discriminative", "structured"});
}

/// Whether it trains exp(-R / T) as a density, with Langevin chains.
constexpr bool isGenerative(ObjectiveKind objective)
{
    return objective != ObjectiveKind::ScoreMatching && objective != ObjectiveKind::Discriminative
           && objective != ObjectiveKind::Structured;
}

/// The energy that any objective but the structured one trains.
enum class NetworkKind : std::uint8_t { Tdv, Foe };
constexpr auto enumNames(NetworkKind /*tag*/)
{
    return std::to_array<std::string_view>({"tdv", "foe"});
}

enum class OptimiserKind : std::uint8_t { Soap, Adam };
constexpr auto enumNames(OptimiserKind /*tag*/)
{
    return std::to_array<std::string_view>({"soap", "adam"});
}

enum class RateSchedule : std::uint8_t { Falling, Constant };
constexpr auto enumNames(RateSchedule /*tag*/)
{
    return std::to_array<std::string_view>({"falling", "constant"});
}

enum class ColourMode : std::uint8_t { Grey, Colour };
constexpr auto enumNames(ColourMode /*tag*/)
{
    return std::to_array<std::string_view>({"grey", "colour"});
}

enum class Augment : std::uint8_t { None, Flips, Turns };
constexpr auto enumNames(Augment /*tag*/)
{
    return std::to_array<std::string_view>({"none", "flips", "turns"});
}

/// Delta, the loss that the chains climb.
enum class ChainLoss : std::uint8_t { Squared, TotalVariation };
constexpr auto enumNames(ChainLoss /*tag*/)
{
    return std::to_array<std::string_view>({"squared", "tv"});
}

/// Of the generative objectives.
struct ChainOptions {
    double mu = 0;
    int steps = 20;
    int averaged = 3;
    int perPatch = 1;
    double stepSize = 0.05;
    double temperature = 0.25;
    double dataNoise = 25;
    double driftLimit = 0.3;
    double persistent = 0.34;
    int buffer = 64;
    double restart = 0.1;
    bool marginOnly = false;
    ChainLoss loss = ChainLoss::Squared;
    double lipschitzWeight = 0;
    double lipschitzBound = 0;
    double lift = 0;

    /// The noise level, 0..255, that the prior is validated and calibrated at.
    [[nodiscard]] double referenceSigma() const { return dataNoise >= 1 ? dataNoise : ChainOptions().dataNoise; }
};

void describe(auto&& visit, ChainOptions& o)
{
    visit(o.mu,
          OptionInfo{"mu", "How hard the chains are pushed away from the data. 0 is maximum likelihood.", 0, 1000});
    visit(o.steps, OptionInfo{"chain-steps", "K: Langevin steps in each update.", 1, 10'000});
    visit(o.averaged, OptionInfo{"averaged", "M: a sample is the mean of this many last states.", 1, 10'000});
    visit(o.perPatch, OptionInfo{"chains", "N_LA: chains for each patch.", 1, 64});
    visit(o.stepSize, OptionInfo{"step-size", "The Langevin step, epsilon.", 1e-8, 100});
    visit(o.temperature, OptionInfo{"temperature", "T: each step adds noise of sqrt(epsilon T).", 1e-8, 1000});
    visit(o.dataNoise, OptionInfo{"data-noise", "Noise added to the data, on the 0..255 scale.", 0, 255});
    visit(o.driftLimit,
          OptionInfo{"drift-limit", "The most that one step's gradient moves a value. 0 is no limit.", 0, 100});
    visit(o.persistent, OptionInfo{"persistent", "The share of chains that carry on from the replay buffer.", 0, 1});
    visit(o.buffer, OptionInfo{"buffer", "Chains in the replay buffer.", 1, 300'000});
    visit(o.restart, OptionInfo{"restart", "How often a persistent chain starts again from noise.", 0, 1});
    visit(o.marginOnly, OptionInfo{"margin-only", "Learn only from samples that violate the margin.", 0, 1});
    visit(o.loss, OptionInfo{"loss", "What mu multiplies: the squared distance to the data, or total variation."});
    visit(o.lipschitzWeight, OptionInfo{"lipschitz-weight", "Weight of the penalty on a steep energy.", 0, 1e6});
    visit(o.lipschitzBound,
          OptionInfo{"lipschitz-bound", "The norm of a patch's gradient that goes unpenalised.", 0, 1e6});
    visit(o.lift,
          OptionInfo{"lift", "Grey levels to shift the finished prior up by, so its black lies within 0..1.", 0, 25});
}

/// Of the discriminative objective.
struct SchemeOptions {
    int steps = 10;
    double sigma = 25;
};

void describe(auto&& visit, SchemeOptions& o)
{
    visit(o.steps, OptionInfo{"scheme-steps", "S: steps of the unrolled scheme.", 1, 100});
    visit(o.sigma, OptionInfo{"sigma", "The noise level that the scheme removes, on the 0..255 scale.", 0.1, 1000});
}

/// Of score matching, of a structured denoiser, and of generative training from a prior that has a noise scale.
struct NoiseRange {
    double low = 3;
    double high = 70;
    double tilt = 0;
    NoiseModel kind = NoiseModel::Gaussian;
};

void describe(auto&& visit, NoiseRange& o)
{
    visit(o.low, OptionInfo{"sigma-min", "Lowest noise level trained, on the 0..255 scale.", 0.1, 1000});
    visit(o.high, OptionInfo{"sigma-max", "Highest noise level trained.", 0.1, 1000});
    visit(o.tilt, OptionInfo{"sigma-tilt", "A denoiser's loss weighs a patch by this power of its noise level.", 0, 2});
    visit(o.kind, OptionInfo{"noise", "What score matching learns to remove: gaussian, or simulated camera noise."});
}

/// Everything that decides the trained weights. Many defaults depend on the objective, the data and the starting
/// prior, so make one with resolveSettings().
struct TrainOptions {
    ObjectiveKind objective = ObjectiveKind::ScoreMatching;
    std::string dataset;
    std::string from;
    ColourMode channels = ColourMode::Grey;
    NetworkKind network = NetworkKind::Tdv;
    int filterSize = 7;
    int blocks = 3;
    int scales = 3;
    int features = 32;
    bool zeroMean = true;
    int steps = 5000;
    int batch = 8;
    int patch = 48;
    Augment augment = Augment::Turns;
    int memory = 2000;
    OptimiserKind optimiser = OptimiserKind::Soap;
    double learningRate = 3e-3;
    double varianceDecay = 0.99;
    double weightDecay = 0;
    RateSchedule schedule = RateSchedule::Falling;
    int warmUp = 100;
    double clip = 0.5;
    bool safeguards = true;
    std::uint64_t seed = 0;
    NoiseRange noise;
    ChainOptions chains;
    SchemeOptions scheme;
    StructureOptions structure;
    Use use = Use::Pictures; ///< The data's, so no setting.

    [[nodiscard]] int channelCount() const { return layoutOf(use, channels == ColourMode::Grey ? 1 : 3).channels; }
    /// Of a patch, which for depth and flow is a pair.
    [[nodiscard]] int planeCount() const { return use == Use::Pictures ? channelCount() : layoutOf(use).pairPlanes(); }
};

void describe(auto&& visit, TrainOptions& o)
{
    using Limits = TdvArchitecture;
    visit(o.objective,
          OptionInfo{"objective", "What the weights learn. Default: score-matching, or loss-augmented with mu."});
    visit(o.dataset, OptionInfo{"dataset", "The data's name, for the prior's metadata. Default: the folder's."});
    visit(o.from, OptionInfo{"from", "Start from this prior's weights and architecture: a name or a file."});
    visit(o.channels, OptionInfo{"channels", "The pictures that the prior is for. Default: colour if any has it."});
    visit(o.network,
          OptionInfo{"network", "Total Deep Variation, or a Field of Experts with an expert for each feature."});
    visit(o.filterSize, filterSizeInfo);
    visit(o.blocks, OptionInfo{"blocks", "Macro blocks of TDV, or layers at each scale of a structured model.", 1,
                               Limits::maxBlocks});
    visit(o.scales, OptionInfo{"scales", "Scales in each macro block.", 1, Limits::maxScales});
    visit(o.features, OptionInfo{"features", "Feature channels. Multiples of 16 run best.", 1, Limits::maxFeatures});
    visit(o.zeroMean, OptionInfo{"zero-mean", "Make the prior blind to a constant offset. Default: for scenes.", 0, 1});
    visit(o.steps, OptionInfo{"steps", "Updates of the weights.", 1, 1e7});
    visit(o.batch, OptionInfo{"batch", "Patches in each update, over all processes.", 1, 4096});
    visit(o.patch, OptionInfo{"patch", "Side of a patch, in pixels.", 1, 1024});
    visit(o.augment, OptionInfo{"augment", "Mirror patches, or mirror and turn them. Default: turns for scenes."});
    visit(o.memory, OptionInfo{"memory", "Megabytes of pictures to keep. A larger folder is streamed.", 1, 1e7});
    visit(o.optimiser, OptionInfo{"optimiser", "SOAP is Adam in the eigenbasis of each filter's gradients."});
    visit(o.learningRate, OptionInfo{"learning-rate", "The optimiser's peak step size.", 1e-8, 1});
    visit(o.varianceDecay, OptionInfo{"variance-decay", "The optimiser's beta 2.", 0.5, 0.99999});
    visit(o.weightDecay,
          OptionInfo{"weight-decay", "Each update shrinks the filters by this times the learning rate.", 0, 1});
    visit(o.schedule, OptionInfo{"schedule", "Whether the learning rate falls to zero at the last update."});
    visit(o.warmUp, OptionInfo{"warm-up", "Updates over which the learning rate rises to its peak.", 0, 1e7});
    visit(o.clip, OptionInfo{"clip", "Largest norm of the weights' gradient. 0 is no limit.", 0, 1e6});
    visit(o.safeguards, OptionInfo{"safeguards",
                                   "Data noise, drift limit, clipping, persistent chains, and going back after a "
                                   "divergence. Switch them off to see a collapse.",
                                   0, 1});
    visit(o.seed, OptionInfo{"seed", "Seeds the first weights, the patches and the noise.", 0});
    describe(visit, o.noise);
    describe(visit, o.chains);
    describe(visit, o.scheme);
    describe(visit, o.structure);
}

} // namespace priorscope

#include "engine/train/settings.h"

#include "engine/priors/catalogue.h"

#include <cmath>

namespace priorscope {
namespace {

using enum ObjectiveKind;

void suitData(TrainOptions& options, const Dataset& data)
{
    options.dataset = data.title;
    options.channels = data.hasColour() ? ColourMode::Colour : ColourMode::Grey;
    options.patch = std::min(options.patch, data.typicalSide());
    if (data.showsObjects()) {
        options.blocks = 2;
        options.scales = 2;
        options.zeroMean = false;
        options.augment = Augment::None;
    }
}

void suitObjective(TrainOptions& options, ObjectiveKind objective)
{
    options.objective = objective;
    if (objective == Discriminative) {
        options.steps = 2000;
        options.batch = 4;
        options.patch = 40;
    } else if (isGenerative(objective)) {
        options.steps = 1000;
        options.batch = 6;
        options.patch = 32;
        options.warmUp = 50;
        options.clip = 1;
    }
    if (objective == Contrastive || objective == Persistent)
        options.chains.averaged = 1;
    if (objective == Contrastive || objective == Energy)
        options.chains.persistent = 0;
    if (objective == Persistent)
        options.chains.persistent = 1;
}

void suitParent(TrainOptions& options, const PriorFile& parent)
{
    options.blocks = parent.weights.architecture.blocks;
    options.scales = parent.weights.architecture.scales;
    options.features = parent.weights.architecture.features;
    options.zeroMean = parent.weights.hasZeroMean();
    if (!hasNoiseScale(parent.traits.family))
        return;
    // It already fits noisy data closely, so short, accurate chains from the data do least harm. At this
    // temperature R's curvature is 4, so that mu = 1 counts.
    ChainOptions& chains = options.chains;
    chains.steps = 10;
    chains.averaged = 1;
    chains.stepSize = 0.1;
    chains.temperature = 0.04;
    options.optimiser = isGenerative(options.objective) ? OptimiserKind::Adam : options.optimiser;
    if (options.objective == LossAugmented)
        chains.persistent = 0;
}

void removeSafeguards(TrainOptions& options)
{
    options.clip = 0;
    options.chains.dataNoise = 0;
    options.chains.driftLimit = 0;
    options.chains.temperature /= 30; // with no noise in the data, the samples should have little
    if (options.objective != Persistent)
        options.chains.persistent = 0;
}

double defaultLearningRate(const TrainOptions& options)
{
    const bool soap = options.optimiser == OptimiserKind::Soap;
    if (!options.from.empty() && options.objective != ScoreMatching)
        return soap ? 3e-4 : 1e-4;
    if (isGenerative(options.objective))
        return soap ? 4e-3 : 1e-3;
    return soap ? 3e-3 : 1.5e-3;
}

int bufferNeeded(const TrainOptions& options)
{
    return options.batch * options.chains.perPatch;
}

void requireCoherent(const TrainOptions& options)
{
    const ChainOptions& chains = options.chains;
    if (options.noise.low > options.noise.high)
        throw UsageError("sigma-min is {}, but must not exceed sigma-max, {}.", options.noise.low, options.noise.high);
    if (options.objective != LossAugmented && (chains.mu > 0 || chains.marginOnly))
        throw UsageError("mu and margin-only belong to the objective loss-augmented, not {}. Leave one of them out.",
                         nameOf(options.objective));
    if (chains.averaged > chains.steps)
        throw UsageError("averaged is {}, but must not exceed chain-steps, {}.", chains.averaged, chains.steps);
    if (chains.buffer < bufferNeeded(options))
        throw UsageError("buffer is {}, but must hold one update's {} chains.", chains.buffer, bufferNeeded(options));
}

template <class Group> void eraseGroup(Json& recipe, const Group& group)
{
    const Json names = optionsToJson(group);
    for (const auto& entry : names.items())
        recipe.erase(entry.key());
}

} // namespace

TrainOptions resolveSettings(const Json& settings, const Dataset& data)
{
    TrainOptions asked;
    asked.objective = settings.contains("mu") ? LossAugmented : ScoreMatching;
    suitData(asked, data);
    applyJson(settings, asked);
    validate(asked);

    TrainOptions options;
    suitObjective(options, asked.objective);
    suitData(options, data);
    if (!asked.from.empty())
        suitParent(options, findPriorFile(asked.from, asked.channelCount()));
    if (!asked.safeguards)
        removeSafeguards(options);
    const TrainOptions defaults = options;
    applyJson(settings, options);

    const auto network = [](const TrainOptions& o) { return std::array{o.blocks, o.scales, o.features}; };
    if (!asked.from.empty() && network(options) != network(defaults))
        throw UsageError("{} has {} blocks, {} scales and {} features. Leave those settings out to start from it.",
                         asked.from, defaults.blocks, defaults.scales, defaults.features);
    if (!settings.contains("learning-rate"))
        options.learningRate = defaultLearningRate(options);
    if (!settings.contains("warm-up"))
        options.warmUp = std::min(options.warmUp, options.steps / 10);
    if (!settings.contains("averaged"))
        options.chains.averaged = std::min(options.chains.averaged, options.chains.steps);
    if (!settings.contains("buffer"))
        options.chains.buffer = std::max(options.chains.buffer, bufferNeeded(options));
    requireCoherent(options);
    return options;
}

Json recipeOf(const TrainOptions& options)
{
    Json recipe = optionsToJson(options);
    const bool generative = isGenerative(options.objective);
    if (!generative)
        eraseGroup(recipe, options.chains);
    if (options.objective != Discriminative)
        eraseGroup(recipe, options.scheme);
    if (options.objective == Discriminative || (generative && options.from.empty()))
        eraseGroup(recipe, options.noise);
    if (options.objective != ScoreMatching)
        recipe.erase("sigma-tilt");
    return recipe;
}

Json readRecipe(const Path& path)
{
    constexpr int recipeVersion = 1;
    Json settings;
    TrainOptions options;
    try {
        settings = Json::parse(readFile(path), nullptr, true, true);
        if (settings.value("version", recipeVersion) > recipeVersion)
            throw Error("The recipe {} needs a newer Priorscope.", path.string());
        settings.erase("version");
        applyJson(settings, options);
        validate(options);
    } catch (const Json::exception& error) {
        throw Error("The recipe {} is not a JSON object in UTF-8: {}", path.string(), error.what());
    } catch (const UsageError& error) {
        throw Error("In the recipe {}: {}", path.string(), error.what());
    }
    if (const Path beside = path.parent_path() / options.from; std::filesystem::is_regular_file(beside))
        settings["from"] = beside.string();
    return settings;
}

} // namespace priorscope

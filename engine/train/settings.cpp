#include "engine/train/settings.h"

#include "engine/formats/text.h"
#include "engine/priors/catalogue.h"

#include <cmath>

namespace priorscope {
namespace {

using enum ObjectiveKind;

void suitData(TrainOptions& options, const Dataset& data)
{
    options.dataset = data.title;
    options.use = data.use;
    options.channels = data.use == Use::Pictures && data.hasColour() ? ColourMode::Colour : ColourMode::Grey;
    options.patch = std::min(options.patch, data.typicalSide());
    if (data.use != Use::Pictures) {
        // The pairs are mirrored as they are made, since a flow's values change with that.
        options.augment = Augment::None;
        options.patch = data.use == Use::Depth ? 64 : 96;
        options.batch = data.use == Use::Depth ? 4 : 2;
        options.structure.unary = true;
        options.structure.filters = 32;
        options.structure.distance = data.use == Use::Depth ? Distance::L2 : Distance::L1;
    }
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
    } else if (objective == Structured) {
        options.batch = 4;
        options.patch = 64;
        options.blocks = 1;
        options.filterSize = 6;
        options.structure.filters = 48;
        options.weightDecay = 0.01;
        options.noise = {10, 55, 1};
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

/// The settings that a parent fixes.
Json networkOf(const Weights& weights)
{
    if (const auto* tdv = std::get_if<TdvWeights>(&weights))
        return {{"network", "tdv"},
                {"blocks", tdv->architecture.blocks},
                {"scales", tdv->architecture.scales},
                {"features", tdv->architecture.features}};
    // Only TDV's weights can be turned from grey to colour, or back.
    const char* channels = weights.channels() == 3 ? "colour" : "grey";
    if (const auto* experts = std::get_if<FoeWeights>(&weights))
        return {{"network", "foe"},
                {"channels", channels},
                {"features", experts->experts()},
                {"filter-size", experts->size()}};
    Json settings = optionsToJson(std::get<StructuredWeights>(weights).architecture);
    settings.erase("use");
    settings["channels"] = channels;
    return settings;
}

void suitParent(TrainOptions& options, const PriorFile& parent)
{
    applyJson(networkOf(parent.weights), options);
    options.zeroMean = parent.weights.firstFilters().mean({1, 2, 3}).abs().max().item<double>() < 1e-5;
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
    if (!options.from.empty() && options.objective != ScoreMatching && options.objective != Structured)
        return soap ? 3e-4 : 1e-4;
    if (options.objective == Structured || options.network == NetworkKind::Foe)
        return soap ? 8e-3 : 3e-3;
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
    if (options.use != Use::Pictures && options.augment != Augment::None)
        throw UsageError("augment is for pictures. Pairs of {} are always mirrored, so leave it out.",
                         nameOf(options.use));
    if (options.objective != LossAugmented && (chains.mu > 0 || chains.marginOnly))
        throw UsageError("mu and margin-only belong to the objective loss-augmented, not {}. Leave one of them out.",
                         nameOf(options.objective));
    if (options.noise.kind == NoiseModel::Poisson)
        throw UsageError("A prior for gaussian noise serves poisson noise too. Leave out the setting noise.");
    if (options.objective != ScoreMatching && options.noise.kind == NoiseModel::Camera)
        throw UsageError("Camera noise belongs to the objective score-matching, not {}. Leave one of them out.",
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
    if (data.use != Use::Pictures)
        asked.objective = Structured;
    suitData(asked, data);
    applyJson(settings, asked);
    validate(asked);
    if (data.use != Use::Pictures && asked.objective != Structured)
        throw UsageError("Only the objective structured learns from {}. Choose that, or other data.", data.title);

    TrainOptions options;
    suitObjective(options, asked.objective);
    suitData(options, data);
    if (asked.network == NetworkKind::Foe)
        options.features = 48;
    Json inherited = Json::object();
    if (!asked.from.empty()) {
        const PriorFile parent = findPriorFile(asked.from, asked.channelCount());
        requireUse(asked.from, parent.weights.use(), data.use);
        if ((parent.traits.family == PriorFamily::Structured) != (asked.objective == Structured))
            throw UsageError("The objective {} cannot start from {}: only a structured model takes the objective "
                             "structured, and it takes no other.",
                             nameOf(asked.objective), asked.from);
        suitParent(options, parent);
        inherited = networkOf(parent.weights);
    }
    if (!asked.safeguards)
        removeSafeguards(options);
    applyJson(settings, options);

    for (const auto& [name, value] : inherited.items()) {
        if (settings.value(name, value) != value)
            throw UsageError("{} fixes {} at {}. Leave that setting out to start from it.", asked.from, name,
                             value.dump());
    }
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
    const bool structured = options.objective == Structured;
    const bool experts = !structured && options.network == NetworkKind::Foe;
    const bool pairs = options.use != Use::Pictures;
    if (!structured)
        eraseGroup(recipe, options.structure);
    if (pairs)
        eraseGroup(recipe, options.noise);
    for (const auto& [name, idle] : {std::pair{"sigma-tilt", options.objective != ScoreMatching && !structured},
                                     {"noise", options.objective != ScoreMatching},
                                     {"filter-size", !structured && !experts},
                                     {"network", structured},
                                     {"zero-mean", structured},
                                     {"blocks", experts},
                                     {"scales", experts},
                                     {"channels", pairs},
                                     {"augment", pairs},
                                     {"memory", pairs}}) {
        if (idle)
            recipe.erase(name);
    }
    return recipe;
}

Json readRecipe(const Path& path)
{
    constexpr int recipeVersion = 1;
    const std::string text = readText(path);
    Json settings;
    TrainOptions options;
    try {
        settings = parseJson(text);
        if (!settings.is_object())
            throw Error("it is not a JSON object");
        if (settings.value("version", Json()) > recipeVersion)
            throw Error("its version needs a newer Priorscope");
        settings.erase("version");
        applyJson(settings, options);
        validate(options);
    } catch (const UsageError& error) {
        throw Error("In the recipe {}: {}", path.string(), error.what());
    } catch (const Error& error) {
        throw Error("Cannot read the recipe {}: {}.", path.string(), error.what());
    }
    if (const Path beside = path.parent_path() / options.from; std::filesystem::is_regular_file(beside))
        settings["from"] = beside.string();
    return settings;
}

} // namespace priorscope

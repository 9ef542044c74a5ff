#include "engine/train/prior_model.h"

#include "engine/priors/catalogue.h"
#include "engine/tdv/fused_tdv.h"
#include "engine/tdv/torch_tdv.h"
#include "engine/train/settings.h"
#include "engine/train/streams.h"

#include <cmath>

namespace priorscope {
namespace {

PriorTraits generativeTraits(const TrainOptions& options, const std::optional<PriorTraits>& parent)
{
    const double sigma = options.chains.referenceSigma();
    const double temperature = options.chains.temperature;
    const double curvature = temperature / std::pow(sigma / greyLevels, 2); // of T (-log p), across the noise
    PriorTraits traits{PriorFamily::Generative, {static_cast<double>(options.features)}, sigma, curvature, temperature};
    if (!parent)
        return traits;
    if (hasNoiseScale(parent->family))
        traits.family = PriorFamily::ScaledGenerative;
    // The parent's density stays what it was, at the new temperature.
    const bool sampled = parent->family == PriorFamily::Generative || parent->family == PriorFamily::ScaledGenerative;
    const double stretch = hasNoiseScale(parent->family) ? std::pow(parent->sigma / sigma, 2) : 1;
    traits.frame = parent->frameAt(sigma).amplified(sampled ? stretch * temperature / parent->temperature
                                                            : curvature / parent->strength);
    return traits;
}

PriorTraits discriminativeTraits(const TrainOptions& options, const std::optional<PriorTraits>& parent)
{
    const auto [steps, sigma] = options.scheme;
    if (parent && parent->family == PriorFamily::Discriminative)
        return PriorTraits::discriminative(parent->frameAt(sigma), sigma,
                                           {steps, parent->scheme.stoppingTime, parent->scheme.lambda});
    // The scheme's iterates are less noisy than its input.
    const double scale = 0.48 * sigma;
    const EnergyFrame frame =
        parent ? parent->frameAt(scale).amplified(1 / parent->strength) : EnergyFrame::ofScore(scale, options.features);
    return PriorTraits::discriminative(frame, sigma, {steps, std::min(3.6, 1.0 * steps), 0.02});
}

Weights randomWeights(const TrainOptions& o)
{
    Random random(o.seed, streams::weights);
    if (o.objective == ObjectiveKind::Structured)
        return StructuredWeights::random(
            {o.use, o.channelCount(), o.filterSize, o.blocks, o.scales, o.features, o.structure}, random);
    if (o.network == NetworkKind::Foe)
        return FoeWeights::random(o.channelCount(), o.features, o.filterSize, random);
    return TdvWeights::random({o.channelCount(), o.blocks, o.scales, o.features}, random);
}

} // namespace

PriorFile startingPrior(const TrainOptions& options)
{
    PriorFile prior;
    std::optional<PriorTraits> parentTraits;
    if (options.from.empty()) {
        prior.weights = randomWeights(options);
    } else {
        const PriorFile parent = findPriorFile(options.from, options.channelCount());
        prior.weights = parent.weights;
        if (auto* tdv = std::get_if<TdvWeights>(&prior.weights))
            *tdv = tdv->withChannels(options.channelCount());
        parentTraits = parent.traits;
        prior.provenance["parent"] = Json(parent.provenance).dump(-1, ' ', false, Json::error_handler_t::replace);
    }

    if (options.objective == ObjectiveKind::Structured) {
        prior.traits = PriorTraits::structured();
    } else if (options.objective == ObjectiveKind::Discriminative) {
        prior.traits = discriminativeTraits(options, parentTraits);
    } else {
        if (auto* tdv = std::get_if<TdvWeights>(&prior.weights))
            tdv->architecture.potential = Potential::Softplus; // a density needs an energy that is bounded below
        prior.traits = isGenerative(options.objective) ? generativeTraits(options, parentTraits)
                                                       : PriorTraits::scoreMatched(options.features);
    }

    Json recipe = recipeOf(options);
    recipe["from"] = Path(options.from).filename().string(); // a shared prior should not reveal its maker's folders
    prior.provenance["recipe"] = recipe.dump(-1, ' ', false, Json::error_handler_t::replace);
    prior.provenance["objective"] = nameOf(options.objective);
    prior.provenance["dataset"] = options.dataset;
    if (options.objective == ObjectiveKind::LossAugmented)
        prior.provenance["mu"] = fmt::format("{:g}", options.chains.mu);
    return prior;
}

PriorModel::PriorModel(const Weights& start, bool zeroMean, const c10::Device& device, Precision precision)
    : m_weights(start.copyTo(device)), m_zeroMean(zeroMean)
{
    m_weights.project(zeroMean);
    for (const at::Tensor& parameter : m_weights.parameters())
        parameter.requires_grad_();
    if (const auto* experts = std::get_if<FoeWeights>(&m_weights))
        m_network = std::make_shared<FieldOfExperts>(*experts);
    if (const auto* tdv = std::get_if<TdvWeights>(&m_weights)) {
        m_network = std::make_shared<TorchTdv>(*tdv, featureTypeFor(device, precision));
        if (device.is_cpu())
            m_kernel = std::make_shared<FusedTdv>(*tdv, precision);
    }
}

std::shared_ptr<const Regulariser> PriorModel::quick()
{
    if (!m_kernel)
        return m_network;
    if (std::exchange(m_kernelIsStale, false))
        m_kernel->load(std::get<TdvWeights>(m_weights));
    return m_kernel;
}

void PriorModel::project()
{
    m_weights.project(m_zeroMean);
    changed();
}

} // namespace priorscope

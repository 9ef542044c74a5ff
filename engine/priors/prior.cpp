#include "engine/priors/prior.h"

#include "engine/base/image.h"
#include "engine/priors/catalogue.h"
#include "engine/priors/classical.h"
#include "engine/priors/script.h"
#include "engine/priors/tiled_regulariser.h"
#include "engine/structured/regularisers.h"
#include "engine/tdv/fused_tdv.h"
#include "engine/tdv/torch_tdv.h"

#include <ATen/ops/tensor.h>

namespace priorscope {

Prior Prior::load(const PriorChoice& choice, int channels, const ComputeOptions& compute)
{
    Prior prior = loadNearest(choice, channels, compute);
    if (prior.channels() == channels)
        return prior;
    requireFitting(describePrior(choice.name), channels);
    throw Error("The module {} is for {} pictures, but this picture is {}. Choose another picture or prior.",
                choice.name, channelsText(prior.channels()), channelsText(channels));
}

Prior Prior::loadNearest(const PriorChoice& choice, std::optional<int> preferred, const ComputeOptions& compute)
{
    if (const ClassicalPrior* classical = findClassicalPrior(choice.name)) {
        const PriorTraits traits{
            .family = classical->family, .strength = classical->curvature, .temperature = classical->temperature};
        Prior prior(classical->make(0), traits, preferred.value_or(1));
        if (traits.family == PriorFamily::TotalVariation || traits.family == PriorFamily::Tikhonov)
            prior.m_firstFilters = at::tensor({-1.F, 1.F, 0.F, 0.F, -1.F, 0.F, 1.F, 0.F}).view({2, 1, 2, 2});
        return prior;
    }
    if (isScript(choice.name)) {
        const Script script = loadScript(choice.name, choice.trust, activate(compute));
        PriorTraits traits{.family = PriorFamily::Script, .temperature = script.temperature};
        traits.strength = traits.temperature * std::pow(greyLevels / traits.sigma, 2);
        Prior prior(script.regulariser, traits, script.channels.value_or(preferred.value_or(1)));
        prior.m_firstFilters = script.firstFilters;
        return prior;
    }
    const PriorFile file = findPriorFile(choice.name, preferred.value_or(3));
    requireUse(choice.name, file.weights.use(), Use::Pictures);
    return {file, compute};
}

Prior::Prior(std::shared_ptr<const Regulariser> network, const PriorTraits& traits, int channels)
    : m_traits(traits), m_channels(channels), m_network(std::move(network)), m_roughNetwork(m_network)
{
}

Prior::Prior(const PriorFile& file, const ComputeOptions& compute)
    : m_traits(file.traits), m_channels(file.weights.channels()), m_firstFilters(file.weights.firstFilters())
{
    const c10::Device device = activate(compute);
    if (const auto* tdv = std::get_if<TdvWeights>(&file.weights)) {
        loadTdv(*tdv, device, compute.precision);
    } else if (const auto* experts = std::get_if<FoeWeights>(&file.weights)) {
        constexpr int tileSide = 320; // keeps the experts' responses in the cache
        m_network =
            std::make_shared<TiledRegulariser>(std::make_shared<FieldOfExperts>(experts->copyTo(device)), tileSide);
    } else {
        m_structured = std::get<StructuredWeights>(file.weights).copyTo(device);
        if (m_structured->architecture.isEnergy())
            m_network = std::make_shared<TiledRegulariser>(structuredEnergy(*m_structured));
    }
    if (!m_roughNetwork)
        m_roughNetwork = m_network;
}

void Prior::loadTdv(const TdvWeights& weights, const c10::Device& device, Precision precision)
{
    m_unbounded = weights.architecture.potential == Potential::Identity;
    if (device.is_cpu()) {
        const auto fused = std::make_shared<FusedTdv>(weights, precision);
        m_network = std::make_shared<TiledRegulariser>(fused, fused->tileSide());
        return;
    }
    const TdvWeights copy = weights.copyTo(device);
    m_network = std::make_shared<TiledRegulariser>(std::make_shared<TorchTdv>(copy));
    m_roughNetwork =
        std::make_shared<TiledRegulariser>(std::make_shared<TorchTdv>(copy, featureTypeFor(device, precision)));
}

std::shared_ptr<const Regulariser> Prior::at(double scale, Energies energies) const
{
    if (!m_network)
        throw Error("This model's steps each have their own filters, so it has no energy. The views Inside and Compare "
                    "show it. For an energy, choose structured-tied.");
    if (!hasWeights(m_traits.family))
        return m_network;
    return m_traits.frameAt(scale).around(energies == Energies::Compared ? m_network : m_roughNetwork);
}

std::shared_ptr<const Regulariser> Prior::stepperAt(double scale, Energies energies) const
{
    return m_structured ? m_traits.frameAt(scale).around(structuredDenoiser(*m_structured)) : at(scale, energies);
}

} // namespace priorscope

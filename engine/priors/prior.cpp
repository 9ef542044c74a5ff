#include "engine/priors/prior.h"

#include "engine/base/image.h"
#include "engine/priors/catalogue.h"
#include "engine/priors/classical.h"
#include "engine/priors/script.h"
#include "engine/priors/tiled_regulariser.h"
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
    return {findPriorFile(choice.name, preferred.value_or(3)), compute};
}

Prior::Prior(std::shared_ptr<const Regulariser> network, const PriorTraits& traits, int channels)
    : m_traits(traits), m_channels(channels), m_network(std::move(network)), m_roughNetwork(m_network)
{
}

Prior::Prior(const PriorFile& file, const ComputeOptions& compute)
    : m_traits(file.traits), m_channels(file.weights.architecture.channels),
      m_unbounded(file.weights.architecture.potential == Potential::Identity),
      m_firstFilters(file.weights.filters[TdvArchitecture::firstFilter])
{
    const c10::Device device = activate(compute);
    if (device.is_cpu()) {
        m_network = std::make_shared<TiledRegulariser>(std::make_shared<FusedTdv>(file.weights, compute.precision));
        m_roughNetwork = m_network;
    } else {
        const TdvWeights weights = file.weights.copyTo(device);
        m_network = std::make_shared<TiledRegulariser>(std::make_shared<TorchTdv>(weights));
        m_roughNetwork = std::make_shared<TiledRegulariser>(
            std::make_shared<TorchTdv>(weights, featureTypeFor(device, compute.precision)));
    }
}

std::shared_ptr<const Regulariser> Prior::at(double scale, Energies energies) const
{
    if (!hasWeights(m_traits.family))
        return m_network;
    return m_traits.frameAt(scale).around(energies == Energies::Compared ? m_network : m_roughNetwork);
}

} // namespace priorscope

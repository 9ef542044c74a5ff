#include "engine/tdv/weights.h"

#include "engine/formats/safetensors.h"

#include <ATen/core/grad_mode.h>

#include <cmath>

namespace priorscope {

TdvWeights TdvWeights::random(const TdvArchitecture& architecture, Random& random)
{
    constexpr double branchGain = 0.3;
    TdvWeights weights{architecture, {}};
    for (const TdvFilter& filter : architecture.filters()) {
        const auto fanIn = static_cast<double>(filter.shape[1] * filter.shape[2] * filter.shape[3]);
        const double deviation = (filter.closesBranch ? branchGain : 1.0) / std::sqrt(fanIn);
        weights.filters.push_back(random.normal(filter.shape).mul(deviation));
    }
    return weights;
}

TdvWeights TdvWeights::fromNamed(const std::map<std::string, at::Tensor>& tensors, Potential potential)
{
    using Limits = TdvArchitecture;
    const auto first = tensors.find("K1.weight");
    if (first == tensors.end() || first->second.dim() != 4)
        throw Error("it has no TDV weights");
    const std::int64_t features = first->second.size(0);
    const std::int64_t channels = first->second.size(1);

    TdvArchitecture architecture{static_cast<int>(channels), 1, 1, static_cast<int>(features), potential};
    while (tensors.contains(fmt::format("mb.{}.mb.0.0.conv1.weight", architecture.blocks)))
        ++architecture.blocks;
    while (tensors.contains(fmt::format("mb.0.mb.{}.0.conv1.weight", architecture.scales)))
        ++architecture.scales;
    if (channels < 1 || channels > Limits::maxChannels || features < 1 || features > Limits::maxFeatures
        || architecture.blocks > Limits::maxBlocks || architecture.scales > Limits::maxScales)
        throw Error("its network is outside the limits of {} channels, {} features, {} blocks and {} scales",
                    Limits::maxChannels, Limits::maxFeatures, Limits::maxBlocks, Limits::maxScales);

    TdvWeights weights{architecture, {}};
    for (const TdvFilter& filter : architecture.filters())
        weights.filters.push_back(requireTensor(tensors, filter.name, filter.shape));
    return weights;
}

std::map<std::string, at::Tensor> TdvWeights::named() const
{
    std::map<std::string, at::Tensor> tensors;
    for (auto filter = filters.begin(); const TdvFilter& description : architecture.filters())
        tensors[description.name] = *filter++;
    return tensors;
}

TdvWeights TdvWeights::copyTo(const c10::Device& device) const
{
    TdvWeights copy{architecture, {}};
    for (const at::Tensor& filter : filters)
        copy.filters.push_back(filter.detach().to(device).clone());
    return copy;
}

TdvWeights TdvWeights::withChannels(int channels) const
{
    TdvWeights converted = *this;
    if (channels != architecture.channels) {
        at::Tensor& first = converted.filters[TdvArchitecture::firstFilter];
        first = first.sum(1, true).div(channels).repeat({1, channels, 1, 1});
        converted.architecture.channels = channels;
    }
    return converted;
}

void TdvWeights::project(bool zeroMean)
{
    const at::NoGradGuard noGradient;
    at::Tensor& first = filters[TdvArchitecture::firstFilter];
    if (zeroMean)
        first.sub_(first.mean({1, 2, 3}, true));
    first.div_(first.square().sum({1, 2, 3}, true).sqrt().clamp_min(1));
}

std::string TdvWeights::description() const
{
    return fmt::format("TDV({}, {})", architecture.blocks, architecture.scales);
}

} // namespace priorscope

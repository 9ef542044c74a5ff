#include "engine/priors/foe.h"

#include "engine/structured/architecture.h"
#include "engine/tdv/architecture.h"
#include "engine/tdv/torch_ops.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/full.h>

#include <cmath>

namespace priorscope {

FoeWeights FoeWeights::random(int channels, int experts, int size, Random& random)
{
    if (size % 2 == 0)
        throw UsageError("filter-size is {}, but a Field of Experts takes an odd one.", size);
    // At these weights one gradient step already removes about the right amount of noise.
    return {random.normal({experts, channels, size, size}).div(std::sqrt(channels * size * size)),
            at::full({1, experts}, std::log(2.0 * channels / experts), at::kFloat)};
}

FoeWeights FoeWeights::fromNamed(const NamedTensors& tensors)
{
    const auto found = tensors.find("filters");
    if (found == tensors.end() || found->second.dim() != 4)
        throw Error("it has no filters");
    const at::IntArrayRef shape = found->second.sizes();
    if (found->second.numel() == 0 || shape[0] > TdvArchitecture::maxFeatures || shape[1] > TdvArchitecture::maxChannels
        || static_cast<double>(shape[2]) > filterSizeInfo.maximum || shape[2] % 2 == 0)
        throw Error("its filters are too many, too large, or of an even size");
    return {requireTensor(tensors, "filters", {shape[0], shape[1], shape[2], shape[2]}),
            requireTensor(tensors, "log_alpha", {1, shape[0]})};
}

std::string FoeWeights::description() const
{
    return fmt::format("Field of {0} experts of {1} x {1}", experts(), size());
}

FoeWeights FoeWeights::copyTo(const c10::Device& device) const
{
    return {filters.detach().to(device).clone(), logWeights.detach().to(device).clone()};
}

void FoeWeights::project(bool zeroMean) const
{
    const at::NoGradGuard noGradient;
    if (zeroMean)
        filters.sub_(filters.mean({1, 2, 3}, true));
}

Evaluation FieldOfExperts::evaluate(const at::Tensor& y, const EvaluationRequest& request) const
{
    throwIfStopped(request.stop);
    const at::Tensor alpha = m_weights.logWeights.exp().div(m_weights.experts()).view({1, -1, 1, 1});
    const auto weighted = [&](const at::Tensor& shares) {
        return request.pixelWeights.defined() ? shares.mul(request.pixelWeights) : shares;
    };
    const auto [doubledValue, slope] = torch_ops::activation(torch_ops::correlate(y, m_weights.filters));
    Evaluation result{weighted(at::conv2d(doubledValue, alpha.div(2))).contiguous(), {}};
    if (request.gradient)
        result.gradient =
            torch_ops::correlateAdjoint(weighted(slope), m_weights.filters.mul(alpha.transpose(0, 1)), y).contiguous();
    return result;
}

} // namespace priorscope

#include "engine/tdv/torch_tdv.h"

#include "engine/tdv/potential.h"
#include "engine/tdv/torch_ops.h"

#include <ATen/detail/CUDAHooksInterface.h>
#include <torch/version.h>

namespace priorscope {
namespace {

using Kind = TdvLayer::Kind;
using Pyramid = std::vector<at::Tensor>; // one map for each scale; undefined stands for zero

void addDownward(Pyramid& maps, std::size_t scale, const at::Tensor& filter)
{
    const at::Tensor halved = torch_ops::correlate(torch_ops::blur(maps[scale]), filter, 2);
    maps[scale + 1] = maps[scale + 1].defined() ? maps[scale + 1].add(halved) : halved;
}

void addUpward(Pyramid& maps, std::size_t scale, const at::Tensor& filter)
{
    const at::Tensor doubled = torch_ops::correlateAdjoint(maps[scale + 1], filter, maps[scale], 2);
    maps[scale] = maps[scale].add(torch_ops::blur(doubled));
}

bool hasFastBfloat16(const c10::Device& device)
{
    if (device.is_cuda())
        return at::detail::getCUDAHooks().supportsBFloat16ConvolutionWithCuDNNv8();
#if defined(__x86_64__) && TORCH_VERSION_MAJOR >= 2 // LibTorch 1 has no transposed convolution in bfloat16
    return __builtin_cpu_supports("avx512bf16");
#else
    return false;
#endif
}

} // namespace

at::ScalarType featureTypeFor(const c10::Device& device, Precision precision)
{
    return precision == Precision::Auto && hasFastBfloat16(device) ? at::kBFloat16 : at::kFloat;
}

TorchTdv::TorchTdv(TdvWeights weights, at::ScalarType featureType)
    : m_weights(std::move(weights)), m_layers(m_weights.architecture.layers()), m_featureType(featureType)
{
}

Evaluation TorchTdv::evaluate(const at::Tensor& y, const EvaluationRequest& request) const
{
    const TdvArchitecture& architecture = m_weights.architecture;
    const at::Tensor first = m_weights.filters[TdvArchitecture::firstFilter].to(y.scalar_type());
    const at::Tensor last = m_weights.filters[TdvArchitecture::lastFilter].to(y.scalar_type());
    std::vector<at::Tensor> filters;
    filters.reserve(m_weights.filters.size());
    for (const at::Tensor& filter : m_weights.filters)
        filters.push_back(filter.to(m_featureType).contiguous(at::MemoryFormat::ChannelsLast));

    Pyramid maps(static_cast<std::size_t>(architecture.scales));
    std::vector<at::Tensor> slopes;
    maps[0] = torch_ops::correlate(y, first).to(m_featureType);
    for (const auto [kind, scale, filter] : m_layers) {
        throwIfStopped(request.stop);
        if (kind == Kind::Micro) {
            const auto [doubled, slope] = torch_ops::activation(torch_ops::correlate(maps[scale], filters[filter]));
            maps[scale] = maps[scale].add(torch_ops::correlate(doubled, filters[filter + 1].mul(0.5)));
            if (request.gradient)
                slopes.push_back(slope);
            if (m_watcher)
                m_watcher({kind, scale, filter}, maps[scale]);
        } else {
            (kind == Kind::Down ? addDownward : addUpward)(maps, scale, filters[filter]);
        }
    }

    const at::Tensor response = maps[0].to(y.scalar_type()).mul(last).sum(1, true);
    const auto [map, responsePull] = applyPotential(response, architecture, request);
    Evaluation result{map, {}};
    if (!request.gradient)
        return result;

    Pyramid pulls(maps.size());
    maps.clear();
    pulls[0] = responsePull.permute({0, 2, 3, 1}).mul(last.flatten()).permute({0, 3, 1, 2}).to(m_featureType);
    for (std::size_t i = m_layers.size(); i-- > 0;) {
        throwIfStopped(request.stop);
        const auto [kind, scale, filter] = m_layers[i];
        if (kind == Kind::Micro) {
            at::Tensor& pull = pulls[scale];
            const at::Tensor inner = torch_ops::correlateAdjoint(pull, filters[filter + 1], pull).mul(slopes.back());
            pull = pull.add(torch_ops::correlateAdjoint(inner, filters[filter], pull));
            slopes.pop_back();
        } else {
            (kind == Kind::Down ? addUpward : addDownward)(pulls, scale, filters[filter]);
        }
    }
    result.gradient = torch_ops::correlateAdjoint(pulls[0].to(y.scalar_type()), first, y).contiguous();
    return result;
}

} // namespace priorscope

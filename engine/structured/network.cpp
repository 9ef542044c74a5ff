#include "engine/structured/network.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/pixel_shuffle.h>
#include <ATen/ops/pixel_unshuffle.h>
#include <ATen/ops/replication_pad2d.h>
#include <ATen/ops/upsample_nearest2d.h>

namespace priorscope {
namespace {

std::int64_t marginOf(const StructuredArchitecture& architecture)
{
    return (architecture.filterSize - cellSide) / 2;
}

at::Tensor cropped(const at::Tensor& values, std::int64_t margin, const at::Tensor& like)
{
    return values.narrow(2, margin, like.size(2)).narrow(3, margin, like.size(3));
}

at::Tensor layer(const StructuredWeights& weights, const std::string& name, const at::Tensor& x,
                 std::int64_t padding = 0, std::int64_t stride = 1)
{
    return at::conv2d(x, weights.tensors.at(name), weights.tensors.at(name + ".bias")[0], {stride, stride},
                      {padding, padding});
}

at::Tensor uNet(const StructuredWeights& weights, at::Tensor x, int scale) // NOLINT(misc-no-recursion): six deep
{
    for (int block = 0; block < weights.architecture.blocks; ++block)
        x = layer(weights, fmt::format("net.{}.{}", scale, block), x, 1).relu_();
    if (scale + 1 == weights.architecture.scales)
        return x;
    const std::string coarser = fmt::format("net.{}.", scale + 1);
    const at::Tensor context =
        layer(weights, coarser + "up", uNet(weights, layer(weights, coarser + "down", x, 1, 2).relu_(), scale + 1));
    const at::Tensor enlarged = at::upsample_nearest2d(context, {2 * context.size(2), 2 * context.size(3)});
    return layer(weights, coarser + "join", x.add(cropped(enlarged, 0, x)), 1).relu_();
}

} // namespace

at::Tensor toCells(const at::Tensor& values, const StructuredArchitecture& architecture)
{
    const std::int64_t margin = marginOf(architecture);
    const at::Tensor padded = at::replication_pad2d(
        values, {margin, margin + (values.size(3) % cellSide), margin, margin + (values.size(2) % cellSide)});
    return at::pixel_unshuffle(padded, cellSide).contiguous(at::MemoryFormat::ChannelsLast);
}

at::Tensor fromCells(const at::Tensor& cells, const StructuredArchitecture& architecture, const at::Tensor& like)
{
    return cropped(at::pixel_shuffle(cells.contiguous(), cellSide), marginOf(architecture), like);
}

Prediction predict(const StructuredWeights& weights, const at::Tensor& evidence)
{
    // An edge can be thousands of times the noise, and the layers above only need to know that it is large.
    constexpr double largestFeature = 8;
    const StructuredArchitecture& architecture = weights.architecture;
    const EvidenceLayout layout = architecture.layout();
    const std::vector<at::Tensor> parts =
        evidence.split_with_sizes({layout.channels, 1L * layout.channels * layout.proposals, layout.cues}, 1);
    Prediction prediction{parts[0], {}};
    at::Tensor features;
    if (architecture.hasNetwork()) {
        const at::Tensor seen = toCells(at::cat({parts[0], parts[1].mul(3).asinh(), parts[2]}, 1), architecture);
        features = uNet(weights, layer(weights, "net.in", seen).clamp(0, largestFeature), 0);
    }

    if (architecture.structure.unary) {
        const at::Tensor planes = at::pixel_shuffle(layer(weights, "net.unary", features).contiguous(), cellSide);
        const std::vector<at::Tensor> shares = cropped(planes, 0, evidence).split(layout.channels, 1);
        prediction.unary = prediction.unary.add(shares[0]);
        for (std::int64_t proposal = 0; proposal < layout.proposals; ++proposal)
            prediction.unary =
                prediction.unary.addcmul(shares[static_cast<std::size_t>(proposal) + 1],
                                         parts[1].narrow(1, proposal * layout.channels, layout.channels));
    }
    if (!architecture.diffuses()) {
        const at::Tensor base = weights.tensors.at("root_h")[0];
        const at::Tensor root = architecture.predictsWeights()
                                    ? at::conv2d(features, weights.tensors.at("net.weights"), base)
                                    : base.view({1, -1, 1, 1});
        prediction.weights = root.square();
    }
    return prediction;
}

} // namespace priorscope

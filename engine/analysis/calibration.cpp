#include "engine/analysis/calibration.h"

#include "engine/base/tensor_image.h"
#include "engine/restore/psnr.h"

#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/searchsorted.h>

#include <cmath>

namespace priorscope {
namespace {

/// Centred on zero. Equal blocks share their mean rank.
at::Tensor blockRanks(const at::Tensor& values)
{
    constexpr int side = 8;
    const at::Tensor blocks =
        at::avg_pool2d(values.square().mean(1, true), {side, side}, {side, side}, {0, 0}, true).flatten();
    const at::Tensor sorted = std::get<0>(blocks.sort());
    const at::Tensor ranks =
        at::searchsorted(sorted, blocks).add(at::searchsorted(sorted, blocks, false, true)).to(at::kDouble);
    return ranks.sub(ranks.mean());
}

} // namespace

Calibration calibrationOf(const Image& mean, const Image& deviation, const Image& truth)
{
    constexpr double halfWidth = 1.645;
    const at::Tensor error = toTensor(asScored(mean, truth)).sub(toTensor(truth)).abs();
    const at::Tensor spread = toTensor(deviation);
    Calibration result;
    if (const at::Tensor uncertain = spread.gt(0); uncertain.any().item<bool>())
        result.coverage =
            error.le(spread.mul(halfWidth)).masked_select(uncertain).to(at::kDouble).mean().item<double>();
    const at::Tensor a = blockRanks(spread);
    const at::Tensor b = blockRanks(error);
    if (const double norms = std::sqrt(innerProduct(a, a) * innerProduct(b, b)); norms > 0)
        result.rankCorrelation = innerProduct(a, b) / norms;
    return result;
}

} // namespace priorscope

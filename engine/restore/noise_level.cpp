#include "engine/restore/noise_level.h"

#include "engine/base/tensor_image.h"
#include "engine/problem/reduction.h"

#include <ATen/ops/arange.h>

#include <cmath>

namespace priorscope {
namespace {

constexpr std::int64_t patchSide = 8;

/// [count, rows * columns], from all over the picture and from every channel.
at::Tensor samplePatches(const Image& image, std::int64_t rows, std::int64_t columns)
{
    constexpr double mostPatches = 60'000;
    // An odd stride, so that the patches do not all sit at one place in a JPEG block or a Bayer cell.
    const auto stride = static_cast<std::int64_t>(std::sqrt(static_cast<double>(image.values().size()) / mostPatches));
    const std::int64_t oddStride = (stride / 2 * 2) + 1;
    return toTensor(image).unfold(2, rows, oddStride).unfold(3, columns, oddStride).reshape({-1, rows * columns});
}

/// Clipping hides noise, so patches near black or white are left out. So are those that touch a flat area, such
/// as a border or a caption.
at::Tensor withVisibleNoise(const at::Tensor& patches, std::int64_t rows, std::int64_t columns)
{
    constexpr std::int64_t keepOneIn = 10;
    const at::Tensor grid = patches.view({-1, rows, columns});
    const auto flatLines = [&](std::int64_t axis) { return grid.amin(axis).eq(grid.amax(axis)).sum(1); };
    const at::Tensor hidden =
        patches.eq(0).logical_or(patches.eq(1)).sum(1).add(flatLines(1), rows).add(flatLines(2), columns);
    const at::Tensor limit = std::get<0>(hidden.kthvalue((patches.size(0) / keepOneIn) + 1));
    return patches.index_select(0, hidden.le(limit).nonzero().flatten());
}

} // namespace

double estimateNoiseLevel(const Image& image)
{
    constexpr std::int64_t quietOneIn = 25;
    constexpr std::int64_t leastQuietPatches = 300;
    if (image.shape().pixels() == 1)
        return 0;
    const std::int64_t rows = std::min<std::int64_t>(patchSide, image.height());
    const std::int64_t columns = std::min<std::int64_t>(patchSide, image.width());
    const at::Tensor patches = withVisibleNoise(samplePatches(image, rows, columns), rows, columns);
    const at::Tensor power = patches.mm(cosineBasis(rows).kron(cosineBasis(columns)).t()).square_();

    const at::Tensor frequency = at::arange(rows).view({rows, 1}).add(at::arange(columns)).flatten();
    const at::Tensor high = frequency.mul(2).gt(rows + columns - 2);
    const at::Tensor low = frequency.gt(0).logical_and(high.logical_not());
    const std::int64_t count = std::min(power.size(0), std::max(power.size(0) / quietOneIn, leastQuietPatches));
    const at::Tensor quietest = std::get<1>(power.mv(low.to(at::kFloat)).topk(count, 0, false));
    return greyLevels * std::sqrt(power.index_select(0, quietest).mean(0).masked_select(high).mean().item<double>());
}

} // namespace priorscope

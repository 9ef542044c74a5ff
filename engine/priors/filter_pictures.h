#pragma once

#include "engine/base/tensor_image.h"

namespace priorscope {

/// Filters [count, C, rows, columns], each scaled to -1..1 and enlarged `zoom` times. Those that are neither grey nor
/// colour show their first channel.
inline std::vector<Image> filterPictures(const at::Tensor& all, int zoom)
{
    constexpr int mostFilters = 128;
    if (!all.defined() || all.numel() == 0)
        return {};
    const at::Tensor filters =
        all.slice(0, 0, mostFilters).slice(1, 0, all.size(1) == 3 ? 3 : 1).to(at::kFloat).nan_to_num();
    const at::Tensor scaled = filters.div(filters.abs().amax({1, 2, 3}, true).clamp_min(1e-12));
    return toImages(scaled.repeat_interleave(zoom, 2).repeat_interleave(zoom, 3));
}

} // namespace priorscope

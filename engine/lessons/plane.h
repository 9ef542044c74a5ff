#pragma once

// The unit square, on which the small experiments take place. A set of points is a tensor [N, 2].

#include "engine/base/tensor_image.h"
#include "engine/lessons/scene.h"

#include <ATen/ATen.h>

namespace priorscope {

inline constexpr int planeSide = 64;

/// Row by row, with the outer points on the square's edges.
inline at::Tensor planeGrid(int side = planeSide)
{
    const at::Tensor axis = at::linspace(0, 1, side);
    return at::stack({axis.repeat({side}), axis.repeat_interleave(side)}, 1);
}

/// Of values on planeGrid(), from the least to `depth` above it.
inline Panel contourPanel(std::string title, const at::Tensor& values, double depth)
{
    const auto least = values.min().item<double>();
    return {std::move(title),
            toImage(values.reshape({1, 1, planeSide, planeSide}).clone()),
            Panel::Look::Contours,
            {least, least + depth}};
}

inline std::vector<MapPoint> pointsOf(const at::Tensor& points)
{
    const at::Tensor plain = points.reshape({-1, 2}).to(at::kDouble).contiguous();
    const std::span values(plain.data_ptr<double>(), static_cast<std::size_t>(plain.numel()));
    std::vector<MapPoint> result;
    for (std::size_t i = 0; i < values.size(); i += 2)
        result.push_back({values[i], values[i + 1]});
    return result;
}

} // namespace priorscope

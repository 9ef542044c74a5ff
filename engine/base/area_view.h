#pragma once

#include "engine/base/area.h"
#include "engine/base/tensor_image.h"

namespace priorscope {

/// Of an [N, C, H, W] tensor that holds all of `area`.
inline at::Tensor viewOf(const at::Tensor& whole, const Area& area)
{
    return whole.narrow(2, area.top, area.height).narrow(3, area.left, area.width);
}

} // namespace priorscope

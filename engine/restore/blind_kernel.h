#pragma once

#include "engine/base/compute.h"
#include "engine/base/image.h"

#include <optional>
#include <stop_token>

namespace priorscope {

/// How wide a blur is looked for, unless a width is given.
int usualLongestBlur(const Shape& picture);

/// The kernel that blurred a picture, at most `longest` pixels across, centred. For a sharp picture it is one pixel.
/// `mask` may be empty. Throws an Error if the picture is too small or too flat to tell.
Image estimateKernel(const Image& image, const Image& mask, std::optional<int> longest, const ComputeOptions& compute,
                     const std::stop_token& stop = {});

} // namespace priorscope

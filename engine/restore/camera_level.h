#pragma once

#include "engine/base/compute.h"
#include "engine/base/image.h"

namespace priorscope {

/// Statistics cannot tell fine texture from a camera's noise, but a prior that was trained on both mostly can. This
/// lowers `level`, 0..255, to one at which that prior removes about as much as it was told to expect.
double confirmCameraLevel(const Image& image, double level, const ComputeOptions& compute, const std::stop_token& stop);

} // namespace priorscope

#pragma once

#include "engine/base/image.h"

#include <cstdint>

namespace priorscope {

// Each adds marks until `share` of the pixels are missing.

/// Discs of 4 to 16 pixels across.
Image holesMask(int height, int width, double share, std::uint64_t seed);

/// Gently curved lines of 1 to 3 pixels' width.
Image scratchesMask(int height, int width, double share, std::uint64_t seed);

} // namespace priorscope

#pragma once

#include "engine/base/image.h"
#include "engine/base/options.h"

namespace priorscope {

inline constexpr OptionInfo dustSensitivityInfo{"sensitivity", "Larger finds fainter dust. Default: 1.", 0.25, 4};

/// A mask of the specks and thin lines that are much brighter or darker than a calm surrounding, as dust and scratches
/// on a scan are. A greater `sensitivity` marks more.
Image findDust(const Image& picture, double sensitivity = 1);

} // namespace priorscope

#pragma once

// A network trained on flipped and turned pictures is only nearly the same for each of them, so its errors average out.

#include "engine/priors/regulariser.h"

#include <memory>

namespace priorscope {

inline constexpr int symmetries = 8;

/// The mean of a regulariser over `count` of the flips and quarter turns, from number `first` on. 0 is the picture
/// as it is.
std::shared_ptr<const Regulariser> symmetrised(std::shared_ptr<const Regulariser> base, int first, int count);

} // namespace priorscope

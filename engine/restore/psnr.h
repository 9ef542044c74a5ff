#pragma once

#include "engine/base/image.h"

namespace priorscope {

/// Throws an Error if the shapes differ.
void requireComparable(const Shape& image, const Shape& reference);

/// Scores are of the picture as it would be saved: clipped to 0..1, unless the reference itself leaves that range.
Image asScored(const Image& image, const Image& reference);

/// In dB for a peak of 1, and at most 100.
double psnr(const Image& image, const Image& reference);

} // namespace priorscope

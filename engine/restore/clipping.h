#pragma once

// Noise that is cut off at black and white no longer averages to zero, so a denoiser leaves shadows too light and
// highlights too dark. Undoing the known shift of the mean mends that (Foi, 2009).

#include <ATen/core/Tensor.h>

namespace priorscope {

/// Whether the values stay within 0..1, and pile up at an end.
bool isClipped(const at::Tensor& x);

/// The values whose clipped noisy copies have the means `denoised`. `noise` is in intensities.
at::Tensor unclipped(const at::Tensor& denoised, double noise, bool alsoAtBlack = true);

} // namespace priorscope

#pragma once

// The real-input Fourier transform of the last two axes. LibTorch's own runs on one CPU thread, and these on all.

#include <ATen/core/Tensor.h>

namespace priorscope {

at::Tensor toSpectrum(const at::Tensor& x);
/// A spectrum does not tell whether the picture's `width` was even.
at::Tensor fromSpectrum(const at::Tensor& spectrum, std::int64_t width);

/// The squared magnitudes, without the roots that `abs` takes.
at::Tensor powerOf(const at::Tensor& spectrum);

} // namespace priorscope

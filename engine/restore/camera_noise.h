#pragma once

// The noise in a finished photograph. Demosaicing, the camera's own smoothing and sharpening, the tone curve and JPEG
// leave it correlated, coarser in colour than in brightness, and stronger at some brightnesses than at others.

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace priorscope {

/// How many numbers from 0 to 1 describe one simulated camera.
inline constexpr std::int64_t cameraDice = 20;

/// Noisy copies of `clean` [N, C, H, W], from unit white noise of that shape. Each picture has its own level
/// [N, 1, 1, 1], in intensities, and its own camera in `dice` [N, cameraDice]. `gridShift` moves the JPEG blocks.
at::Tensor simulateCamera(const at::Tensor& clean, const at::Tensor& white, const at::Tensor& levels,
                          const at::Tensor& dice, int gridShift = 0);

/// Brightness and two colour differences, orthonormal, for three channels. Other counts pass unchanged.
at::Tensor toOpponent(const at::Tensor& x);
at::Tensor fromOpponent(const at::Tensor& x);

} // namespace priorscope

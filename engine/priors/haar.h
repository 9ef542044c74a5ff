#pragma once

// The orthonormal Haar transform of [N, C, H, W] on the CPU, down to a coarsest band of 8 to 16 pixels a side.
// Coefficients are in Mallat's layout, with zeros for the coarsest band. An odd last sample stays as it is.

#include <ATen/core/Tensor.h>

namespace priorscope {

at::Tensor haarDetails(const at::Tensor& y);
/// Its adjoint.
at::Tensor fromHaarDetails(const at::Tensor& details);
/// Shares out each coefficient's cost among the pixels that it describes.
at::Tensor spreadOverPixels(const at::Tensor& costs);

/// Views of the three bands of each level.
std::vector<at::Tensor> haarBands(const at::Tensor& details);

} // namespace priorscope

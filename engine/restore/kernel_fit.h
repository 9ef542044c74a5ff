#pragma once

#include "engine/problem/operators.h"

namespace priorscope {

/// The kernel, non-negative and of the size of `start`, that best turns the gradients of `sharp` into those of
/// `blurred`. Both are periodic canvases. It favours a smooth kernel that stays near where `start` is bright. Its sum
/// is about 1.
at::Tensor fitKernel(const at::Tensor& start, const at::Tensor& sharp, const at::Tensor& blurred);

} // namespace priorscope

#pragma once

// TDV's building blocks in LibTorch, on [N, C, H, W] tensors. All are differentiable to any order, except
// that activation() is differentiable once, in both of its outputs.

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace priorscope::torch_ops {

/// A correlation with a filter of odd size, repeating the edge pixels. Stride 2 gives ceil(n / 2) samples.
at::Tensor correlate(const at::Tensor& x, const at::Tensor& filter, std::int64_t stride = 1);

/// The adjoint of correlate(), whose input had the height and width of `like`.
at::Tensor correlateAdjoint(const at::Tensor& x, const at::Tensor& filter, const at::Tensor& like,
                            std::int64_t stride = 1);

/// The 5x5 binomial blur with symmetric padding, which is its own adjoint.
at::Tensor blur(const at::Tensor& x);

struct Activation {
    at::Tensor doubledValue; ///< 2 phi(t) = log(1 + t^2). Halving the next filter is cheaper than halving this.
    at::Tensor slope;        ///< phi'(t) = t / (1 + t^2)
};
Activation activation(const at::Tensor& t);

} // namespace priorscope::torch_ops

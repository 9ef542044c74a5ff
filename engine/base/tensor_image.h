#pragma once

#include "engine/base/image.h"

#include <ATen/core/Tensor.h>

namespace priorscope {

/// A [1, C, H, W] view of the image's storage. Never write to it.
at::Tensor toTensor(const Image& image);

/// The image in a [1, C, H, W] tensor. Storage is shared where possible, so do not write to the tensor afterwards.
Image toImage(const at::Tensor& tensor);

/// The images of a batch [N, C, H, W], as copies.
std::vector<Image> toImages(const at::Tensor& batch);

/// The sum of the elementwise product, accumulated in double precision.
double innerProduct(const at::Tensor& a, const at::Tensor& b);
double squaredDistance(const at::Tensor& a, const at::Tensor& b);

} // namespace priorscope

#include "engine/restore/development.h"

#include <ATen/ops/tensor.h>

namespace priorscope {

at::Tensor Development::apply(const at::Tensor& linear) const
{
    const auto tensorOf = [&](at::ArrayRef<float> values) { return at::tensor(values).to(linear.device()); };
    // Clipping all channels at the level of the first to saturate keeps burnt highlights white.
    const at::Tensor balanced = linear.mul(tensorOf(gains).view({1, 3, 1, 1})).clamp_max_(1);
    const at::Tensor light =
        tensorOf(matrix).view({3, 3}).matmul(balanced.flatten(2)).view(linear.sizes()).clamp_(0, 1);
    return light.pow(1 / 2.4).mul_(1.055).sub_(0.055).where(light.gt(0.0031308), light.mul(12.92));
}

} // namespace priorscope

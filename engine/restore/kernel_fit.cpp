#include "engine/restore/kernel_fit.h"

#include "engine/base/fourier.h"
#include "engine/base/tensor_image.h"

#include <ATen/ops/avg_pool2d.h>

namespace priorscope {
namespace {

/// The middle `side` x `side` of a periodic map whose origin is at its top left.
at::Tensor aroundOrigin(const at::Tensor& map, std::int64_t side)
{
    return map.roll({side / 2, side / 2}, {2, 3}).slice(2, 0, side).slice(3, 0, side);
}

/// argmin over k >= 0 of <k, autocorrelation * k> / 2 - <k, target>, by FISTA from `kernel`.
at::Tensor solve(at::Tensor kernel, const at::Tensor& autocorrelation, const at::Tensor& target)
{
    constexpr int steps = 30;
    const Blur gram(autocorrelation, kernel.size(2), kernel.size(3), true);
    const double step = 1 / std::max(gram.spectrum().abs().max().item<double>(), 1e-20);
    at::Tensor ahead = kernel;
    for (int index = 0; index < steps; ++index) {
        const at::Tensor slope = gram.apply(gram.embed(ahead)).sub(target);
        const at::Tensor before = std::exchange(kernel, ahead.sub(slope, step).relu_());
        ahead = before.lerp(kernel, 1 + (index / (index + 3.0)));
    }
    return kernel;
}

} // namespace

at::Tensor fitKernel(const at::Tensor& start, const at::Tensor& sharp, const at::Tensor& blurred)
{
    // Both are shares of the gradients' power.
    constexpr double smoothness = 0.01;
    constexpr double sparseness = 0.008;
    constexpr double faint = 0.03;
    const std::int64_t side = start.size(2);
    const at::Tensor roughness = roughnessSpectrum(sharp);
    const at::Tensor spectrum = toSpectrum(sharp);
    const at::Tensor matched = spectrum.conj().mul(roughness);
    const auto inSpace = [&](const at::Tensor& x) { return fromSpectrum(x, sharp.size(3)); };
    const at::Tensor autocorrelation = inSpace(matched.mul(spectrum));
    const auto power = autocorrelation.max().item<double>();
    const at::Tensor gram = autocorrelation.add(inSpace(roughness.to(spectrum.dtype())), smoothness * power);

    const at::Tensor near = at::avg_pool2d(start, 3, 1, 1);
    const at::Tensor cost = near.div(near.max().mul(faint)).square_().add_(1).reciprocal_();
    const at::Tensor target = aroundOrigin(inSpace(toSpectrum(blurred).mul_(matched)), side);
    return solve(start, aroundOrigin(gram, (2 * side) - 1), target.sub(cost, sparseness * power));
}

} // namespace priorscope

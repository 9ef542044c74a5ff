#include "engine/priors/wavelet.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/haar.h"

#include <ATen/ops/zeros_like.h>

namespace priorscope {
namespace {

at::Tensor sharesOf(const at::Tensor& costs)
{
    return spreadOverPixels(costs.size(1) == 1 ? costs : costs.sum(1, true));
}

} // namespace

Evaluation WaveletSparsity::evaluateOnCpu(const at::Tensor& y, const EvaluationRequest& request) const
{
    if (m_rounding == 0 && !request.gradient)
        return {shares(lift(y)), {}};
    const at::Tensor field = haarDetails(y);
    const at::Tensor length = field.square().add_(m_rounding * m_rounding).sqrt_();
    return {sharesOf(length.sub(m_rounding)),
            request.gradient ? fromHaarDetails(field.div(length.clamp_min(std::numeric_limits<float>::min())))
                             : at::Tensor()};
}

at::Tensor WaveletSparsity::zeroDual(const at::Tensor& lifted) const
{
    return at::zeros_like(lifted[0]);
}

void WaveletSparsity::ascend(const at::Tensor& dual, const at::Tensor& lifted, double step) const
{
    dual.add_(haarDetails(lifted[0]), step).clamp_(-1, 1);
}

at::Tensor WaveletSparsity::descend(const at::Tensor& lifted, const at::Tensor& dual, double step) const
{
    return lifted.sub(fromHaarDetails(dual), step);
}

at::Tensor WaveletSparsity::shares(const at::Tensor& lifted) const
{
    return sharesOf(haarDetails(lifted[0]).abs_());
}

at::Tensor shrinkWavelets(const at::Tensor& x, double threshold)
{
    return x.sub(fromHaarDetails(haarDetails(x).clamp_(-threshold, threshold)));
}

at::Tensor shrinkWaveletsAdaptively(const at::Tensor& x, double noise)
{
    const at::Tensor details = haarDetails(x);
    const double variance = noise * noise;
    for (std::int64_t channel = 0; channel < details.size(1); ++channel) {
        for (const at::Tensor& band : haarBands(details.narrow(1, channel, 1))) {
            if (band.numel() == 0)
                continue;
            const double power = innerProduct(band, band) / static_cast<double>(band.numel());
            const double threshold = variance / std::sqrt(std::max(power - variance, 1e-12));
            band.clamp_(-threshold, threshold);
        }
    }
    return x.sub(fromHaarDetails(details));
}

} // namespace priorscope

#include "engine/priors/wavelet.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>

#include <bit>
#include <numbers>

namespace priorscope {
namespace {

constexpr double haarWeight = std::numbers::sqrt2 / 2;

/// Views of the part that each level splits, the whole picture first and the coarsest band last.
std::vector<at::Tensor> bandsOf(const at::Tensor& coefficients)
{
    const auto side = static_cast<std::uint64_t>(std::min(coefficients.size(2), coefficients.size(3)));
    std::vector<at::Tensor> bands{coefficients};
    for (int level = std::max(std::bit_width(side) - 4, 1); level > 0; --level) {
        const at::Tensor band = bands.back();
        bands.push_back(band.slice(2, 0, (band.size(2) + 1) / 2).slice(3, 0, (band.size(3) + 1) / 2));
    }
    return bands;
}

/// Views of the three bands of details that lie around `coarse` within `band`.
std::array<at::Tensor, 3> detailsOf(const at::Tensor& band, const at::Tensor& coarse)
{
    const at::Tensor lower = band.slice(2, coarse.size(2));
    return {band.slice(2, 0, coarse.size(2)).slice(3, coarse.size(3)), lower.slice(3, 0, coarse.size(3)),
            lower.slice(3, coarse.size(3))};
}

/// Sums, then an odd last sample as it is, then differences.
void splitBand(const at::Tensor& band, std::int64_t axis)
{
    const std::int64_t paired = band.size(axis) / 2 * 2;
    const at::Tensor even = band.slice(axis, 0, paired, 2);
    const at::Tensor odd = band.slice(axis, 1, paired, 2);
    band.copy_(
        at::cat({even.add(odd).mul_(haarWeight), band.slice(axis, paired), even.sub(odd).mul_(haarWeight)}, axis));
}

void mergeBand(const at::Tensor& band, std::int64_t axis)
{
    const std::int64_t pairs = band.size(axis) / 2;
    const at::Tensor sums = band.narrow(axis, 0, pairs);
    const at::Tensor differences = band.slice(axis, band.size(axis) - pairs);
    const at::Tensor woven =
        at::stack({sums.add(differences), sums.sub(differences)}, axis + 1).flatten(axis, axis + 1);
    band.copy_(at::cat({woven.mul_(haarWeight), band.slice(axis, pairs, band.size(axis) - pairs)}, axis));
}

at::Tensor detailCoefficients(const at::Tensor& y)
{
    const std::vector<at::Tensor> bands = bandsOf(y.clone());
    for (std::size_t level = 0; level + 1 < bands.size(); ++level) {
        splitBand(bands[level], 2);
        splitBand(bands[level], 3);
    }
    bands.back().zero_();
    return bands.front();
}

at::Tensor fromDetails(const at::Tensor& coefficients)
{
    const std::vector<at::Tensor> bands = bandsOf(coefficients.clone());
    bands.back().zero_();
    for (std::size_t level = bands.size() - 1; level-- > 0;) {
        mergeBand(bands[level], 3);
        mergeBand(bands[level], 2);
    }
    return bands.front();
}

} // namespace

Evaluation WaveletSparsity::evaluate(const at::Tensor& y, const EvaluationRequest& request) const
{
    const at::Tensor field = detailCoefficients(y);
    const at::Tensor length = field.square().add_(m_rounding * m_rounding).sqrt_();
    return {shares(length.sub(m_rounding)),
            request.gradient ? fromDetails(field.div(length.clamp_min(std::numeric_limits<float>::min())))
                             : at::Tensor()};
}

at::Tensor WaveletSparsity::apply(const at::Tensor& lifted) const
{
    return detailCoefficients(lifted[0]);
}

at::Tensor WaveletSparsity::adjoint(const at::Tensor& field) const
{
    return fromDetails(field).unsqueeze(0);
}

at::Tensor WaveletSparsity::shares(const at::Tensor& field) const
{
    // Each coefficient's cost goes to the pixels that it describes.
    const std::vector<at::Tensor> bands = bandsOf(field.abs().sum(1, true));
    for (std::size_t level = bands.size() - 1; level-- > 0;) {
        for (const std::int64_t axis : {3, 2}) {
            const at::Tensor& band = bands[level];
            const std::int64_t pairs = band.size(axis) / 2;
            const at::Tensor differences = band.slice(axis, band.size(axis) - pairs);
            band.narrow(axis, 0, pairs).add_(differences).mul_(haarWeight);
            differences.zero_();
            mergeBand(band, axis);
        }
    }
    return bands.front();
}

at::Tensor shrinkWavelets(const at::Tensor& x, double threshold)
{
    return x.sub(fromDetails(detailCoefficients(x).clamp_(-threshold, threshold)));
}

at::Tensor shrinkWaveletsAdaptively(const at::Tensor& x, double noise)
{
    const std::vector<at::Tensor> bands = bandsOf(detailCoefficients(x));
    for (std::size_t level = 0; level + 1 < bands.size(); ++level) {
        for (const at::Tensor& details : detailsOf(bands[level], bands[level + 1])) {
            const at::Tensor threshold =
                details.square().mean({2, 3}, true).sub_(noise * noise).clamp_min_(1e-12).rsqrt_().mul_(noise * noise);
            details.copy_(details.minimum(threshold).maximum(threshold.neg()));
        }
    }
    return x.sub(fromDetails(bands.front()));
}

} // namespace priorscope

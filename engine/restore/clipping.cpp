#include "engine/restore/clipping.h"

#include <ATen/ops/tensor.h>

#include <cmath>
#include <numbers>

namespace priorscope {
namespace {

/// The mean of max(y + noise n, 0).
double meanAboveZero(double y, double noise)
{
    const double t = y / noise / std::numbers::sqrt2;
    return (y * std::erfc(-t) / 2) + (noise * std::exp(-t * t) * std::numbers::inv_sqrtpi / std::numbers::sqrt2);
}

} // namespace

bool isClipped(const at::Tensor& x)
{
    constexpr double leastShare = 1e-3;
    return x.amin().item<float>() >= 0 && x.amax().item<float>() <= 1
           && x.eq(0).logical_or_(x.eq(1)).count_nonzero().item<double>() > leastShare * static_cast<double>(x.numel());
}

at::Tensor unclipped(const at::Tensor& denoised, double noise, bool alsoAtBlack)
{
    constexpr int steps = 4096;
    std::vector<float> shifts(steps + 1);
    for (int step = 0, y = 0; float& shift : shifts) {
        const auto meanAt = [&](double value) {
            return (alsoAtBlack ? meanAboveZero(value / steps, noise) : value / steps)
                   - meanAboveZero((value / steps) - 1, noise);
        };
        while (y < steps && meanAt(y + 0.5) * steps < step)
            ++y;
        shift = static_cast<float>(y - step++) / steps;
    }
    const at::Tensor within = denoised.clamp(0, 1);
    return at::tensor(shifts)
        .to(denoised.device())
        .take(within.mul(steps).round_().to(at::kLong))
        .add_(within)
        .clamp_(0, 1);
}

} // namespace priorscope

#include "engine/priors/classical.h"

#include "engine/base/image.h"
#include "engine/base/rows.h"
#include "engine/priors/tgv.h"
#include "engine/priors/total_variation.h"
#include "engine/priors/wavelet.h"

#include <ATen/ops/empty_like.h>

namespace priorscope {
namespace {

/// `combine(here, up, down, left, right)` at each pixel of a contiguous picture, with periodic borders.
at::Tensor withNeighbours(const at::Tensor& y, const auto& combine)
{
    at::Tensor result = at::empty_like(y);
    const std::int64_t height = y.size(2);
    const std::int64_t width = y.size(3);
    const auto* const values = y.data_ptr<float>();
    auto* const results = result.data_ptr<float>();
    forEachRow(y.numel() / width, width, 2, [&](std::int64_t row, float* wrapped) {
        const float* here = values + (row * width);
        const float* up = here + ((row % height == 0 ? height - 1 : -1) * width);
        const float* down = here + ((row % height == height - 1 ? 1 - height : 1) * width);
        float* const lefts = wrapped;
        float* const rights = wrapped + width;
        std::rotate_copy(here, here + width - 1, here + width, lefts);
        std::rotate_copy(here, here + 1, here + width, rights);
        float* const to = results + (row * width);
        for (std::int64_t x = 0; x < width; ++x)
            to[x] = combine(here[x], up[x], down[x], lefts[x], rights[x]);
    });
    return result;
}

constexpr auto minusLaplacian = [](float here, float up, float down, float left, float right) {
    return (4 * here) - up - down - left - right;
};

/// Half the squared gradient for order 1, half the squared Laplacian for order 2, and nothing for order 0. The borders
/// are periodic, so that the Fourier transform makes it diagonal.
class Smoothness final : public CpuRegulariser {
public:
    explicit Smoothness(int order) : m_order(order) {}

protected:
    [[nodiscard]] Evaluation evaluateOnCpu(const at::Tensor& y, const EvaluationRequest& request) const override
    {
        if (m_order == 0)
            return {y.sum(1, true).zero_(), y.mul(0)};
        const auto slopes = [](float here, float /*up*/, float down, float /*left*/, float right) {
            return (((down - here) * (down - here)) + ((right - here) * (right - here))) / 2;
        };
        const auto bends = [](auto... values) { return minusLaplacian(values...) * minusLaplacian(values...) / 2; };
        const at::Tensor shares = m_order == 1 ? withNeighbours(y, slopes) : withNeighbours(y, bends);
        Evaluation result{y.size(1) == 1 ? shares : shares.sum(1, true), {}};
        if (request.gradient)
            result.gradient = withNeighbours(m_order == 1 ? y : withNeighbours(y, minusLaplacian), minusLaplacian);
        return result;
    }

private:
    int m_order;
};

template <class Kind> std::shared_ptr<const Regulariser> rounded(double rounding)
{
    return std::make_shared<Kind>(rounding);
}

std::shared_ptr<const Regulariser> roundedTgv(double rounding)
{
    return std::make_shared<Tgv>(std::max(rounding, 1 / greyLevels)); // the descent on its helper needs a slope
}

template <int Order> std::shared_ptr<const Regulariser> smoothness(double /*rounding*/)
{
    return std::make_shared<Smoothness>(Order);
}

constexpr std::array<ClassicalPrior, 7> priors{{
    {"tv", PriorFamily::TotalVariation, "Total variation of each channel: ROF, or TV-L1 for impulses", 1 / 12.0, 8,
     rounded<TotalVariation>},
    {"tgv", PriorFamily::Tgv, "Total generalised variation, which also allows ramps", 1 / 12.0, 8, roundedTgv},
    {"wavelet", PriorFamily::Wavelet, "Sparse Haar wavelets: shrinkage", 1 / 16.0, 1, rounded<WaveletSparsity>},
    {"tikhonov", PriorFamily::Tikhonov, "The squared gradient", 0.008, 8, smoothness<1>},
    {"wiener", PriorFamily::Wiener, "The squared Laplacian: the Wiener filter", 0.016, 64, smoothness<2>},
    {"wiener-unsupervised", PriorFamily::UnsupervisedWiener,
     "The Wiener filter, with the noise and its balance found by Gibbs sampling", 0.016, 64, smoothness<2>},
    {"inverse", PriorFamily::Inverse, "No prior at all: the inverse filter", 1, 1, smoothness<0>},
}};

} // namespace

std::span<const ClassicalPrior> classicalPriors()
{
    return priors;
}

const ClassicalPrior* findClassicalPrior(std::string_view name)
{
    const auto* const found = std::ranges::find(priors, name, &ClassicalPrior::name);
    return found == priors.end() ? nullptr : found;
}

const ClassicalPrior* findClassicalPrior(PriorFamily family)
{
    const auto* const found = std::ranges::find(priors, family, &ClassicalPrior::family);
    return found == priors.end() ? nullptr : found;
}

} // namespace priorscope

#include "engine/priors/classical.h"

#include "engine/base/image.h"
#include "engine/priors/tgv.h"
#include "engine/priors/total_variation.h"
#include "engine/priors/wavelet.h"

namespace priorscope {
namespace {

/// Minus the Laplacian, with periodic borders.
at::Tensor roughness(const at::Tensor& y)
{
    at::Tensor rough = y.mul(4);
    for (const std::int64_t axis : {2, 3}) {
        rough.slice(axis, 1).sub_(y.slice(axis, 0, -1));
        rough.slice(axis, 0, -1).sub_(y.slice(axis, 1));
        rough.select(axis, 0).sub_(y.select(axis, -1));
        rough.select(axis, -1).sub_(y.select(axis, 0));
    }
    return rough;
}

/// Half the squared gradient for order 1, half the squared Laplacian for order 2, and nothing for order 0. The borders
/// are periodic, so that the Fourier transform makes it diagonal.
class Smoothness final : public Regulariser {
public:
    explicit Smoothness(int order) : m_order(order) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override
    {
        if (m_order == 0)
            return {y.sum(1, true).zero_(), y.mul(0)};
        const auto slope = [&](const at::Tensor& x) { return request.gradient ? roughness(x) : at::Tensor(); };
        if (m_order == 1)
            return {y.sub(y.roll(-1, 2)).square_().add_(y.sub(y.roll(-1, 3)).square_()).sum(1, true).div_(2), slope(y)};
        const at::Tensor rough = roughness(y);
        return {rough.square().sum(1, true).div_(2), slope(rough)};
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

#include "engine/analysis/density.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/classical.h"

#include <ATen/ops/cat.h>

#include <cmath>

namespace priorscope {
namespace {

constexpr double cornerRounding = 4 / greyLevels;

double rootMeanSquare(const at::Tensor& values)
{
    return std::sqrt(innerProduct(values, values) / static_cast<double>(values.numel()));
}

} // namespace

Subject Subject::open(const PriorChoice& choice, std::optional<int> channels, const ComputeOptions& compute,
                      std::optional<double> scale)
{
    return of(channels ? Prior::load(choice, *channels, compute) : Prior::loadNearest(choice, {}, compute), compute,
              scale);
}

Subject Subject::openNearest(const PriorChoice& choice, int preferred, const ComputeOptions& compute,
                             std::optional<double> scale)
{
    return of(Prior::loadNearest(choice, preferred, compute), compute, scale);
}

Subject Subject::of(Prior prior, const ComputeOptions& compute, std::optional<double> scale)
{
    validateField(scale, scaleInfo);
    const auto shared = std::make_shared<const Prior>(std::move(prior));
    const PriorFamily family = shared->traits().family;
    return {shared, family, shared->channels(), compute, hasNoiseScale(family) ? scale : std::nullopt};
}

Density::Density(Subject subject, std::stop_token stop)
    : m_subject(std::move(subject)), m_device(activate(m_subject.compute)), m_stop(std::move(stop)),
      m_scale(m_subject.scale.value_or(prior().traits().sigma))
{
    if (family() == PriorFamily::Inverse)
        throw Error("The inverse filter has no prior to look at. Choose another.");
    if (hasCorners(family()))
        m_rounded = findClassicalPrior(family())->make(cornerRounding);
}

std::shared_ptr<const Regulariser> Density::regulariser() const
{
    return m_rounded ? m_rounded : prior().at(m_scale);
}

Evaluation Density::evaluate(const at::Tensor& y, bool gradient) const
{
    throwIfStopped(m_stop);
    Evaluation result = regulariser()->evaluate(y, {.gradient = gradient, .stop = m_stop});
    if (!std::isfinite(result.energy() + (gradient ? result.gradient.sum().item<double>() : 0)))
        throw Error("The prior's energy or its gradient is not a number here. Check that the picture's values are near "
                    "0..1, and that the energy is smooth and has a lower bound.");
    return result;
}

double Density::temperature() const
{
    const PriorTraits& traits = prior().traits();
    if (family() == PriorFamily::ScaledGenerative)
        return traits.temperature * std::pow(m_scale / traits.sigma, 2);
    // Tweedie's formula: the step that removes noise of s is s^2 times the gradient of -log p.
    return hasNoiseScale(family()) ? traits.strength * std::pow(m_scale / greyLevels, 2) : traits.temperature;
}

double Density::curvature(const at::Tensor& y) const
{
    const PriorTraits& traits = prior().traits();
    if (hasCorners(family()))
        return traits.strength / cornerRounding;
    if (family() == PriorFamily::Discriminative)
        return traits.scheme.steps * traits.strength;
    if (family() != PriorFamily::Script && family() != PriorFamily::Structured)
        return traits.strength;

    // The power method, at the picture and at a flat one, where most regularisers are at their stiffest.
    constexpr int iterations = 8;
    const at::Tensor first = y.slice(0, 0, 1);
    Random random(0, 0, m_device);
    double largest = traits.temperature; // so that no step is longer than the whole range of intensities
    for (const at::Tensor& point : {first, random.normal(first.sizes()).mul(0.01).add(0.5)}) {
        const at::Tensor gradient = evaluate(point).gradient;
        at::Tensor direction = random.normal(first.sizes());
        for (int iteration = 0; iteration < iterations; ++iteration) {
            const double before = rootMeanSquare(direction);
            if (before == 0)
                break;
            direction = hessianTimes(point, gradient, direction.div(before), 0.01);
            largest = std::max(largest, rootMeanSquare(direction));
        }
    }
    return largest;
}

at::Tensor Density::hessianTimes(const at::Tensor& y, const at::Tensor& gradient, const at::Tensor& direction,
                                 double reach) const
{
    const double size = rootMeanSquare(direction);
    return size == 0 ? direction : evaluate(y.add(direction, reach / size)).gradient.sub(gradient).mul_(size / reach);
}

at::Tensor Density::denoised(const at::Tensor& y, at::Tensor gradient) const
{
    if (!describesNoisyPictures())
        return y;
    const PriorTraits& traits = prior().traits();
    if (!gradient.defined())
        gradient = evaluate(y).gradient;
    if (family() != PriorFamily::Discriminative)
        return y.sub(gradient, 1 / traits.strength);
    const auto [steps, stoppingTime, lambda] = traits.scheme;
    at::Tensor iterate = y;
    for (int step = 0; step < steps; ++step)
        iterate = iterate.sub(step == 0 ? gradient : evaluate(iterate).gradient, stoppingTime / steps)
                      .lerp(y, lambda / (steps + lambda));
    return iterate;
}

std::string Density::smoothingCaveat() const
{
    if (family() == PriorFamily::Structured)
        return "Its corners are rounded, and any edge weights come from the picture that it is shown.";
    return hasCorners(family()) ? fmt::format("It is not smooth, so its corners are rounded over {} grey levels.",
                                              cornerRounding * greyLevels)
                                : "";
}

at::Tensor Density::take(const Image& picture) const
{
    if (picture.empty())
        throw Error("There is no picture.");
    requireFinite(picture, "The picture");
    return toTensor(withChannels(picture, m_subject.channels)).to(m_device);
}

at::Tensor Density::take(const Starts& starts, std::vector<Random>& generators) const
{
    constexpr double mostPixels = 20e6;
    validateField(starts.count, countInfo);
    const bool fromNoise = starts.picture.empty();
    const Shape shape = fromNoise ? Shape{m_subject.channels, starts.height, starts.width} : starts.picture.shape();
    if (shape.height < 1 || shape.width < 1 || static_cast<double>(shape.pixels()) * starts.count > mostPixels)
        throw UsageError(
            "{} pictures of {} are not from 1 pixel to {} megapixels in all. Choose another size or count.",
            starts.count, sizeText(shape), mostPixels / 1e6);
    std::vector<at::Tensor> pictures(static_cast<std::size_t>(starts.count),
                                     fromNoise ? at::Tensor() : take(starts.picture));
    generators.clear();
    for (at::Tensor& picture : pictures) {
        generators.emplace_back(starts.seed, generators.size(), m_device);
        if (fromNoise)
            picture = generators.back().uniform({1, shape.channels, shape.height, shape.width});
    }
    return at::cat(pictures);
}

std::vector<double> toNumbers(const at::Tensor& values)
{
    const at::Tensor plain = values.to(at::kCPU, at::kDouble).contiguous();
    const std::span<const double> numbers(plain.data_ptr<double>(), static_cast<std::size_t>(plain.numel()));
    return {numbers.begin(), numbers.end()};
}

} // namespace priorscope

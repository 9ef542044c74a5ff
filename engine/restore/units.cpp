#include "engine/restore/units.h"

#include "engine/base/tensor_image.h"
#include "engine/priors/script.h"
#include "engine/restore/survey.h"

#include <ATen/ATen.h>

namespace priorscope {
namespace {

/// With a typical value in place of each missing one.
at::Tensor knownPartOf(const Image& picture, const Image& mask)
{
    at::Tensor x = toTensor(picture);
    if (mask.empty())
        return x;
    const at::Tensor marked = x.masked_fill(toTensor(mask).gt(0), NAN);
    return marked.nan_to_num(toTensor(excerptOf(toImage(marked))).nanmedian().nan_to_num().item<double>());
}

ValueRange joined(const std::optional<ValueRange>& first, const at::Tensor& low, const at::Tensor& high)
{
    const ValueRange second{low.item<double>(), high.item<double>()};
    return first ? ValueRange{std::min(first->low, second.low), std::max(first->high, second.high)} : second;
}

} // namespace

ValueRange naturalRange(const std::vector<Image>& pictures, const Image& mask)
{
    constexpr double dimmest = 0.26; // 14 bits in 16 reach a quarter
    constexpr double overshoot = 0.5;
    constexpr double rare = 0.002;

    std::optional<ValueRange> extremes;
    std::optional<ValueRange> scenes;
    bool eightBits = true;
    for (const Image& picture : pictures) {
        const at::Tensor x = knownPartOf(picture, mask);
        extremes = joined(extremes, x.amin(), x.amax());
        // Averaging tells the scene's range from that of its noise.
        const at::Tensor excerpt = toTensor(excerptOf(toImage(x))).nan_to_num();
        const at::Tensor means = at::avg_pool2d(excerpt, 8, 8, 0, true, false).flatten();
        const auto tail = static_cast<std::int64_t>(rare * static_cast<double>(means.numel()));
        scenes =
            joined(scenes, std::get<0>(means.kthvalue(1 + tail)), std::get<0>(means.kthvalue(means.numel() - tail)));
        const at::Tensor levels = excerpt.slice(2, 0, {}, 7).mul(greyLevels);
        eightBits = eightBits && levels.sub(levels.round()).abs_().max().item<double>() < 1e-3;
    }

    const ValueRange all = extremes.value_or(ValueRange());
    const ValueRange scene = scenes.value_or(ValueRange());
    const bool beyond = scene.low < -overshoot || scene.high > 1 + overshoot;
    const bool dim = all.span() < dimmest && (!eightBits || all.span() * greyLevels < 0.5);
    if ((!beyond && !dim) || !std::isfinite(all.span()) || all.span() <= 0)
        return {};

    // A few hot pixels or a sun must not flatten the rest.
    const double reach = scene.span() > 0 ? 2 * scene.span() : all.span();
    ValueRange range{std::max(all.low, scene.low - reach), std::min(all.high, scene.high + reach)};
    if (range.low > 0 && range.low < range.high / 4)
        range.low = 0; // no light stays black
    return range;
}

Image rescaled(const Image& image, ValueRange from, ValueRange to)
{
    if (from == to || image.empty())
        return image;
    return toImage(toTensor(image).sub(from.low).div_(from.span()).mul_(to.span()).add_(to.low));
}

Observation withRescaledNoise(Observation observation, ValueRange from, ValueRange to)
{
    if (from == to)
        return observation;
    const double gain = to.span() / from.span();
    if (observation.sigma)
        *observation.sigma *= gain;
    if (observation.peak) {
        *observation.peak /= gain;
        observation.black = ((observation.black - from.low) * gain) + to.low;
    }
    return observation;
}

ValueRange rangeFor(const Observation& observation, const std::string& prior)
{
    if (observation.development || isScript(prior))
        return {};
    return observation.range ? *observation.range : naturalRange({observation.image}, observation.mask);
}

} // namespace priorscope

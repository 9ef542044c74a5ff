#include "engine/restore/observation.h"

#include "engine/base/tensor_image.h"

#include <ATen/ops/avg_pool2d.h>

#include <numeric>

namespace priorscope {
namespace {

at::Tensor enlarged(const at::Tensor& x, int factor)
{
    return x.repeat_interleave(factor, 2).repeat_interleave(factor, 3);
}

void requireFittingMask(const Image& mask, const Shape& picture)
{
    if (mask.empty())
        throw Error("Inpainting needs a mask: a picture that is white where pixels are missing, or transparency.");
    if (!mask.shape().sameSize(picture))
        throw Error("The mask is {} but the picture is {}; use a mask of the picture's size.", sizeText(mask.shape()),
                    sizeText(picture));
    if (mask.channels() != 1 && mask.channels() != picture.channels)
        throw Error("The mask has {} channels but the picture has {}; use a mask with one channel.", mask.channels(),
                    picture.channels);
}

void requireFittingKernel(const Image& kernel, const Shape& picture)
{
    if (kernel.height() > picture.height || kernel.width() > picture.width)
        throw Error("The blur kernel is {} but the picture is {}; choose a smaller kernel.", sizeText(kernel.shape()),
                    sizeText(picture));
}

} // namespace

bool Observation::isSame(const Observation& other) const
{
    const auto numbers = [](const Observation& o) {
        return std::tie(o.task, o.sigma, o.boundary, o.factor, o.pattern, o.noise, o.peak, o.black, o.longestBlur,
                        o.development, o.range);
    };
    return numbers(*this) == numbers(other) && image.isSame(other.image) && mask.isSame(other.mask)
           && kernel.isSame(other.kernel);
}

void requireConsistent(const Observation& observation)
{
    requireFitting(observation);
    requireFinite(observation.image, "The picture");
}

void requireFitting(const Observation& observation)
{
    if (observation.image.empty())
        throw Error("There is no picture.");
    validateField(observation.sigma, sigmaInfo);
    validateField(observation.peak, peakInfo);
    if (observation.task == Task::Upscale && !observation.mask.empty())
        throw UsageError("Upscaling takes no mask. Inpaint the picture first, and upscale the result.");
    if (observation.task == Task::Inpaint || !observation.mask.empty())
        requireFittingMask(observation.mask, observation.image.shape());
    if (observation.task == Task::Deblur)
        requireFittingKernel(observation.kernel, observation.image.shape());
    const Shape& shape = observation.image.shape();
    if (observation.task == Task::Demosaic
        && ((shape.channels != 1 && shape.channels != 3) || std::min(shape.height, shape.width) < 2))
        throw Error("A mosaic must be grey or colour and at least 2 x 2, but this picture is {} and {}.",
                    channelsText(shape.channels), sizeText(shape));
    if (observation.task == Task::Upscale) {
        constexpr std::size_t mostMegapixels = 400;
        validateField(observation.factor, factorInfo);
        if (restoredShape(observation).pixels() > mostMegapixels * 1'000'000)
            throw Error("Upscaling {} by {} gives over {} megapixels. Crop the picture, or lower the factor.",
                        sizeText(shape), observation.factor, mostMegapixels);
    }
}

Shape restoredShape(const Observation& observation)
{
    const int factor = enlargementOf(observation);
    const auto [channels, height, width] = observation.image.shape();
    return {observation.task == Task::Demosaic ? 3 : channels, height * factor, width * factor};
}

Image preview(const Observation& observation)
{
    const Image& image = observation.image;
    if (observation.task == Task::Upscale)
        return toImage(enlarged(toTensor(image), observation.factor));
    if (observation.task != Task::Demosaic)
        return image;
    if (!observation.development)
        return spreadMosaic(observation);
    const at::Tensor counts = toTensor(bayerMask(observation.pattern, 2, 2)).eq(0).sum({2, 3}, true);
    const at::Tensor cells = at::avg_pool2d(toTensor(spreadMosaic(observation)), 2, 2, 0, true, true, 1).div_(counts);
    return crop(toImage(enlarged(observation.development->apply(cells), 2)), Area::of(image.shape()));
}

Image spreadMosaic(const Observation& observation)
{
    const Image& image = observation.image;
    return toImage(toTensor(image).mul(toTensor(bayerMask(observation.pattern, image.height(), image.width())).eq(0)));
}

Image bayerMask(BayerPattern pattern, int height, int width)
{
    std::vector<float> cell;
    for (const char channel : {'r', 'g', 'b'})
        std::ranges::transform(nameOf(pattern), std::back_inserter(cell),
                               [&](char seen) { return seen == channel ? 0.0F : 1.0F; });
    return toImage(toTensor({{3, 2, 2}, cell})
                       .repeat({1, 1, (height + 1) / 2, (width + 1) / 2})
                       .slice(2, 0, height)
                       .slice(3, 0, width));
}

Observation crop(Observation observation, const Area& area)
{
    requireFitting(observation);
    if (area != Area::of(observation.image.shape()))
        observation.boundary = Boundary::Unknown;
    observation.image = crop(observation.image, area);
    observation.mask = crop(observation.mask, area);
    return observation;
}

Image binaryMask(const Image& drawing)
{
    const float threshold = std::max(std::ranges::max(drawing.values()), 0.0F) / 2;
    std::vector<float> missing(drawing.values().size());
    std::ranges::transform(drawing.values(), missing.begin(),
                           [&](float value) { return value > threshold ? 1.0F : 0.0F; });
    return {drawing.shape(), std::move(missing)};
}

Image normalisedKernel(const Image& drawing)
{
    const Image grey = withChannels(drawing, 1);
    const double sum = std::accumulate(grey.values().begin(), grey.values().end(), 0.0);
    if (sum <= 0 || !std::isfinite(sum))
        throw Error("The blur kernel sums to {}, so it cannot be normalised; use one that is bright on black.", sum);
    std::vector<float> values(grey.values().size());
    std::ranges::transform(grey.values(), values.begin(), [&](float value) { return static_cast<float>(value / sum); });
    return {grey.shape(), std::move(values)};
}

} // namespace priorscope

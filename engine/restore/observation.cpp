#include "engine/restore/observation.h"

#include "engine/base/tensor_image.h"
#include "engine/restore/noise_level.h"

#include <numeric>

namespace priorscope {
namespace {

void requireFittingMask(const Image& mask, const Shape& picture)
{
    if (mask.empty())
        throw UsageError("Inpainting needs a mask: a picture that is white where pixels are missing.");
    if (!mask.shape().sameSize(picture))
        throw Error("The mask is {} but the picture is {}; use a mask of the picture's size.", sizeText(mask.shape()),
                    sizeText(picture));
    if (mask.channels() != 1 && mask.channels() != picture.channels)
        throw Error("The mask has {} channels but the picture has {}; use a mask with one channel.", mask.channels(),
                    picture.channels);
}

void requireFittingKernel(const Image& kernel, const Shape& picture)
{
    if (kernel.empty())
        throw UsageError("Deblurring needs the blur's kernel, as a picture or an .npy file.");
    if (kernel.height() > picture.height || kernel.width() > picture.width)
        throw Error("The blur kernel is {} but the picture is {}; choose a smaller kernel.", sizeText(kernel.shape()),
                    sizeText(picture));
}

} // namespace

void requireConsistent(const Observation& observation)
{
    if (observation.image.empty())
        throw Error("There is no picture.");
    requireFinite(observation.image, "The picture");
    if (observation.task == Task::Inpaint)
        requireFittingMask(observation.mask, observation.image.shape());
    if (observation.task == Task::Deblur)
        requireFittingKernel(observation.kernel, observation.image.shape());
    const Shape& shape = observation.image.shape();
    if (observation.task == Task::Demosaic
        && ((shape.channels != 1 && shape.channels != 3) || std::min(shape.height, shape.width) < 2))
        throw Error("A mosaic must be grey or colour and at least 2 x 2, but this picture is {} and {}.",
                    channelsText(shape.channels), sizeText(shape));
    if (observation.task == Task::Upscale) {
        constexpr int longestSide = 16'384; // the reduction is a dense matrix along each axis
        validateField(observation.factor, factorInfo);
        if (std::max(shape.height, shape.width) > longestSide / observation.factor)
            throw Error("Upscaling {} by {} gives a side of over {} pixels. Crop the picture, or lower the factor.",
                        sizeText(shape), observation.factor, longestSide);
    }
}

Shape restoredShape(const Observation& observation)
{
    const int factor = observation.task == Task::Upscale ? observation.factor : 1;
    const auto [channels, height, width] = observation.image.shape();
    return {observation.task == Task::Demosaic ? 3 : channels, height * factor, width * factor};
}

Image preview(const Observation& observation)
{
    const Image& image = observation.image;
    if (observation.task == Task::Upscale)
        return toImage(
            toTensor(image).repeat_interleave(observation.factor, 2).repeat_interleave(observation.factor, 3));
    if (observation.task == Task::Demosaic)
        return toImage(
            toTensor(image).mul(toTensor(bayerMask(observation.pattern, image.height(), image.width())).eq(0)));
    return image;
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

double noiseLevelOf(const Observation& observation)
{
    if (observation.sigma)
        return *observation.sigma;
    return canEstimateNoise(observation.task) ? estimateNoiseLevel(observation.image) : 0;
}

Observation crop(Observation observation, int top, int left, int height, int width)
{
    requireConsistent(observation);
    if (height < observation.image.height() || width < observation.image.width())
        observation.boundary = Boundary::Unknown;
    observation.image = crop(observation.image, top, left, height, width);
    if (observation.task == Task::Inpaint)
        observation.mask = crop(observation.mask, top, left, height, width);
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
    if (sum <= 0)
        throw Error("The blur kernel sums to {}, so it cannot be normalised; use one that is bright on black.", sum);
    std::vector<float> values(grey.values().size());
    std::ranges::transform(grey.values(), values.begin(), [&](float value) { return static_cast<float>(value / sum); });
    return {grey.shape(), std::move(values)};
}

} // namespace priorscope

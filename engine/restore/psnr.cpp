#include "engine/restore/psnr.h"

#include "engine/base/error.h"
#include "engine/base/tensor_image.h"

#include <cmath>

namespace priorscope {

void requireComparable(const Shape& image, const Shape& reference)
{
    if (image != reference)
        throw Error("The reference is {} and {}, but the picture is {} and {}; use its clean original.",
                    sizeText(reference), channelsText(reference.channels), sizeText(image),
                    channelsText(image.channels));
}

Image asScored(const Image& image, const Image& reference)
{
    requireComparable(image.shape(), reference.shape());
    const at::Tensor truth = toTensor(reference);
    const bool inUnitRange = truth.amin().item<float>() >= 0 && truth.amax().item<float>() <= 1;
    return inUnitRange ? toImage(toTensor(image).clamp(0, 1)) : image;
}

double psnr(const Image& image, const Image& reference)
{
    constexpr double leastError = 1e-10;
    const at::Tensor error = toTensor(asScored(image, reference)).sub(toTensor(reference));
    return -10 * std::log10(std::max(innerProduct(error, error) / static_cast<double>(error.numel()), leastError));
}

} // namespace priorscope

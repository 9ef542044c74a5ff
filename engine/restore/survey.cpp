#include "engine/restore/survey.h"

#include "engine/base/tensor_image.h"
#include "engine/restore/clipping.h"
#include "engine/restore/noise_level.h"

namespace priorscope {

Survey surveyOf(const Image& image, bool stretched)
{
    // A sum is far quicker than a search, and is finite only if every value is.
    if (!toTensor(image).sum().isfinite().item<bool>())
        requireFinite(image, "The picture");
    const Image excerpt = excerptOf(image);
    Survey survey{toTensor(excerpt).amax().item<float>() <= 1, isGreyInColour(image)};
    if (constexpr int fewestInPile = 16; stretched && toTensor(excerpt).eq(1).sum().item<int>() < fewestInPile)
        survey.endsAtWhite = false;
    if (isClipped(toTensor(excerpt)))
        survey.clippedNoise = estimateNoiseLevel(excerpt);
    return survey;
}

bool isGreyInColour(const Image& image)
{
    return image.channels() == 3 && std::ranges::equal(image.plane(0), image.plane(1))
           && std::ranges::equal(image.plane(0), image.plane(2));
}

Image excerptOf(const Image& image)
{
    constexpr int side = 96;
    constexpr int most = 12;
    constexpr std::size_t mostPixels = 2'000'000;
    if (image.shape().pixels() <= mostPixels)
        return image;
    return toImage(squaresOf(image, side, most).permute({2, 0, 3, 1, 4}).flatten(3).flatten(1, 2).unsqueeze(0));
}

at::Tensor squaresOf(const Image& image, int side, int most)
{
    at::Tensor squares = toTensor(image)[0];
    for (const std::int64_t axis : {1, 2}) {
        const std::int64_t size = squares.size(axis);
        const std::int64_t count = std::clamp<std::int64_t>(size / side, 1, most);
        const std::int64_t length = std::min<std::int64_t>(side, size);
        const std::int64_t stride = std::max(size / count / 2 * 2, length);
        squares = squares.slice(axis, (stride - length) / 4 * 2).unfold(axis, length, stride).slice(axis, 0, count);
    }
    return squares.permute({1, 2, 0, 3, 4});
}

} // namespace priorscope

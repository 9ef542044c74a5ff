#include "engine/pictures/origin.h"
#include "engine/pictures/picture_file.h"
#include "engine/pictures/rendering.h"

namespace priorscope {
namespace {

bool fillsTransparency(const Picture& picture, const Observation& kind)
{
    return kind.task == Task::Inpaint && kind.mask.empty() && !picture.alpha.empty()
           && std::ranges::min(picture.alpha.values()) < 1;
}

} // namespace

Observation Picture::observed(Observation kind) const
{
    kind.image = pixels;
    kind.range = range;
    if (fillsTransparency(*this, kind)) {
        // An eraser's soft edge still has some of what was erased.
        std::vector<float> missing(alpha.values().size());
        std::ranges::transform(alpha.values(), missing.begin(),
                               [](float opacity) { return opacity < 1 ? 1.0F : 0.0F; });
        kind.mask = {alpha.shape(), std::move(missing)};
    }
    const bool ofTheSensor = kind.task == Task::Denoise || kind.task == Task::Demosaic;
    if (!sensor || !ofTheSensor || kind.noise.value_or(NoiseModel::Poisson) != NoiseModel::Poisson
        || (kind.sigma && !kind.noise && !kind.peak))
        return kind;
    Observation raw = *sensor;
    raw.mask = kind.mask;
    raw.sigma = kind.sigma;
    raw.peak = kind.peak;
    return raw;
}

Picture Picture::restored(Image result, const Observation& kind) const
{
    Picture picture = withPixels(std::move(result));
    if (fillsTransparency(*this, kind))
        picture.alpha = {};
    return picture;
}

Picture Picture::withPixels(Image replacement) const
{
    const Shape shape = replacement.shape();
    return {std::move(replacement),
            alpha.empty() || alpha.shape().sameSize(shape) ? alpha : resized(alpha, shape.height, shape.width),
            depth,
            origin,
            {},
            range};
}

bool Picture::hasIndependentChannels() const
{
    return pixels.channels() > 1 && (pixels.channels() != 3 || (origin && origin->independent));
}

std::shared_ptr<const std::string> Picture::profile() const
{
    return origin && origin->shape.channels == pixels.channels() ? origin->profile : nullptr;
}

double Picture::white() const
{
    return origin && origin->white > 0 ? static_cast<float>(origin->white) : fullScale(depth);
}

} // namespace priorscope

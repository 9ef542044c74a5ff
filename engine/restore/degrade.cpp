#include "engine/restore/degrade.h"

#include "engine/base/random.h"
#include "engine/base/tensor_image.h"
#include "engine/problem/reduction.h"
#include "engine/restore/drawn_masks.h"

namespace priorscope {
namespace {

Image randomMask(const Shape& shape, MissingPattern missing, double probability, Random& random)
{
    if (missing == MissingPattern::Holes || missing == MissingPattern::Scratches) {
        const auto seed = static_cast<std::uint64_t>(random.below(std::numeric_limits<int>::max()));
        return (missing == MissingPattern::Holes ? holesMask : scratchesMask)(shape.height, shape.width, probability,
                                                                              seed);
    }
    const at::Tensor draws =
        random.uniform({1, shape.channels, shape.height, missing == MissingPattern::Rows ? 1 : shape.width});
    return toImage(draws.lt(probability).expand({1, shape.channels, shape.height, shape.width}));
}

/// What the camera sees, before noise and before anything goes missing.
at::Tensor sensed(const Observation& clean)
{
    at::Tensor y = toTensor(groundTruth(clean));
    const auto [channels, height, width] = clean.image.shape();
    if (clean.task == Task::Upscale) {
        if (std::min(height, width) < clean.factor)
            throw Error("A picture of {} is too small to shrink by {}.", sizeText(clean.image.shape()), clean.factor);
        return Reduction(height / clean.factor, width / clean.factor, clean.factor, at::kCPU).apply(y);
    }
    requireConsistent(clean);
    if (clean.task == Task::Demosaic) {
        if (channels != 3)
            throw Error("A mosaic is made from a colour picture, but this one is {}. Choose another.",
                        channelsText(channels));
        return toTensor(preview(clean)).sum(1, true);
    }
    if (clean.task != Task::Deblur)
        return y;
    const Blur blur(toTensor(clean.kernel), height, width, clean.boundary == Boundary::Unknown);
    return blur.apply(blur.extend(y));
}

} // namespace

double defaultSigma(Task task)
{
    if (task == Task::Denoise)
        return 25;
    return task == Task::Deblur ? 2.55 : 0;
}

double defaultProbability(Task task, MissingPattern missing)
{
    if (task == Task::Impulse)
        return 0.2;
    return missing == MissingPattern::Holes || missing == MissingPattern::Scratches ? 0.1 : 0.5;
}

Image groundTruth(const Observation& clean)
{
    const Image& image = clean.image;
    if (clean.task != Task::Upscale || std::min(image.height(), image.width()) < clean.factor)
        return image;
    validateField(clean.factor, factorInfo);
    return crop(image, 0, 0, image.height() / clean.factor * clean.factor, image.width() / clean.factor * clean.factor);
}

Observation degrade(Observation clean, const DamageOptions& options, std::uint64_t stream)
{
    validate(options);
    Observation damaged = std::move(clean);
    const Task task = damaged.task;
    const auto [channels, height, width] = damaged.image.shape();
    const double probability = options.probability.value_or(defaultProbability(task, options.missing));
    const int independent = options.perChannel ? channels : 1;
    Random random(options.seed, stream);

    damaged.sigma = damaged.sigma.value_or(defaultSigma(task));
    if (task == Task::Inpaint && damaged.mask.empty())
        damaged.mask = randomMask({independent, height, width}, options.missing, probability, random);
    if (task == Task::Deblur && damaged.kernel.empty())
        damaged.kernel = makeKernel(options.blur, options.blurSize, options.seed);

    at::Tensor x = sensed(damaged);
    if (*damaged.sigma > 0)
        x = x.add(random.normal(x.sizes()), *damaged.sigma / greyLevels);
    if (task == Task::Inpaint)
        x = Mask(toTensor(damaged.mask).eq(0)).apply(x);
    if (task == Task::Impulse) {
        const at::Tensor draws = random.uniform({1, independent, height, width});
        x = x.masked_fill(draws.lt(probability), 1).masked_fill(draws.lt(probability / 2), 0);
    }
    damaged.image = toImage(x);
    return damaged;
}

} // namespace priorscope

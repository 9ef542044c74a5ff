#include "engine/restore/degrade.h"

#include "engine/base/random.h"
#include "engine/base/tensor_image.h"
#include "engine/problem/reduction.h"
#include "engine/restore/camera_noise.h"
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

at::Tensor withNoise(const at::Tensor& y, const Observation& kind, Random& random)
{
    const double level = kind.sigma.value_or(0) / greyLevels;
    at::Tensor x = y;
    if (kind.noise == NoiseModel::Poisson)
        x = random.poisson(y.clamp_min(0).mul(kind.peak.value_or(1))).div(kind.peak.value_or(1));
    if (level == 0)
        return x;
    const at::Tensor white = random.normal(y.sizes());
    if (kind.noise == NoiseModel::Camera)
        return simulateCamera(y, white, y.new_full({1, 1, 1, 1}, level), random.uniform({1, cameraDice}));
    return x.add(white, level);
}

} // namespace

double defaultSigma(Task task, NoiseModel noise)
{
    if (noise == NoiseModel::Poisson)
        return 0;
    if (task == Task::Denoise)
        return noise == NoiseModel::Camera ? 8 : 25;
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
    return crop(image,
                {0, 0, image.height() / clean.factor * clean.factor, image.width() / clean.factor * clean.factor});
}

Image sensed(const Observation& clean)
{
    const at::Tensor y = toTensor(groundTruth(clean));
    const auto [channels, height, width] = clean.image.shape();
    if (clean.task == Task::Upscale) {
        if (std::min(height, width) < clean.factor)
            throw Error("A picture of {} is too small to shrink by {}.", sizeText(clean.image.shape()), clean.factor);
        if (constexpr int longestSide = 16'384; std::max(height, width) > longestSide) // a dense matrix for each axis
            throw Error("A side of over {} pixels is too long to shrink. Crop the picture.", longestSide);
        return toImage(Reduction(height / clean.factor, width / clean.factor, clean.factor, at::kCPU).apply(y));
    }
    requireConsistent(clean);
    if (clean.task == Task::Demosaic) {
        if (channels != 3)
            throw Error("A mosaic is made from a colour picture, but this one is {}. Choose another.",
                        channelsText(channels));
        return toImage(toTensor(spreadMosaic(clean)).sum(1, true));
    }
    if (clean.task != Task::Deblur)
        return toImage(y);
    const Blur blur(toTensor(clean.kernel), height, width, clean.boundary == Boundary::Unknown);
    return toImage(blur.apply(blur.extend(y)));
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

    const NoiseModel noise = damaged.noise.value_or(damaged.peak ? NoiseModel::Poisson : NoiseModel::Gaussian);
    damaged.noise = noise;
    damaged.sigma = damaged.sigma.value_or(defaultSigma(task, noise));
    if (noise == NoiseModel::Poisson)
        damaged.peak = damaged.peak.value_or(defaultPeak);
    if (task == Task::Inpaint && damaged.mask.empty())
        damaged.mask = randomMask({independent, height, width}, options.missing, probability, random);
    if (task == Task::Deblur && damaged.kernel.empty())
        damaged.kernel = makeKernel(options.blur, options.blurSize, options.seed, options.blurAngle);

    at::Tensor x = withNoise(toTensor(sensed(damaged)), damaged, random);
    if (!damaged.mask.empty())
        x = Mask(toTensor(damaged.mask).eq(0)).apply(x);
    if (task == Task::Impulse) {
        const at::Tensor draws = random.uniform({1, independent, height, width});
        x = x.masked_fill(draws.lt(probability), 1).masked_fill(draws.lt(probability / 2), 0);
    }
    damaged.image = toImage(x);
    return damaged;
}

} // namespace priorscope

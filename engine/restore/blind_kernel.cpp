// The kernel and the picture are improved in turn, from coarse to fine. The most likely pair would be the blurred
// picture and no blur, because a restoration is smoother than the scene. So the picture gets noise before the prior
// denoises it: the result is then a true conditional mean, and regressing the data on it does not bias the kernel.

#include "engine/restore/blind_kernel.h"

#include "engine/base/area_view.h"
#include "engine/base/random.h"
#include "engine/priors/prior.h"
#include "engine/priors/symmetrised.h"
#include "engine/problem/fidelity.h"
#include "engine/restore/blur_kernels.h"
#include "engine/restore/kernel_fit.h"
#include "engine/restore/noise_level.h"
#include "engine/restore/smooth_fill.h"

#include <ATen/ops/_upsample_bilinear2d_aa.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/upsample_bilinear2d.h>

#include <cmath>
#include <numbers>

namespace priorscope {
namespace {

/// Grey, and stretched to the contrast that the constants here were tuned for.
struct Evidence {
    at::Tensor grey;
    at::Tensor unknown; ///< 1 where a pixel is missing or burnt out.
    double sigma = 0;
};

/// [1, 2, H - 1, W - 1]
at::Tensor gradientsOf(const at::Tensor& x)
{
    return at::cat({x.diff(1, 2).slice(3, 0, -1), x.diff(1, 3).slice(2, 0, -1)}, 1);
}

/// The square whose edges are strong in every direction.
Area bestWindow(const at::Tensor& grey, const at::Tensor& unknown, int side)
{
    constexpr int cell = 16;
    const Area whole{0, 0, static_cast<int>(grey.size(2)), static_cast<int>(grey.size(3))};
    Area window{0, 0, std::min(side, whole.height), std::min(side, whole.width)};
    const at::Tensor usable = at::avg_pool2d(at::avg_pool2d(unknown, 2), 2, 1).eq(0);
    const at::Tensor slopes = gradientsOf(at::avg_pool2d(grey, 2)).mul(usable);
    const at::Tensor cells =
        at::avg_pool2d(at::cat({slopes.square(), slopes.prod(1, true)}, 1), cell / 2, cell / 2, 0, true);
    const at::Tensor sums = at::avg_pool2d(cells, {window.height / cell, window.width / cell}, 1)[0];
    const at::Tensor strength = sums[0].mul(sums[1]).sub(sums[2].square());
    const auto best = std::div(strength.argmax().item<int>(), static_cast<int>(strength.size(1)));
    window.top = std::min(best.quot * cell, whole.height - window.height);
    window.left = std::min(best.rem * cell, whole.width - window.width);
    return window;
}

void requireEdges(const at::Tensor& grey)
{
    // Averaging leaves little of any noise, and second differences nothing of a ramp.
    const auto bend = [](const at::Tensor& y) {
        return gradientsOf(y).diff(1, 2).square().mean().sqrt().item<double>();
    };
    constexpr std::int64_t cell = 6;
    if (bend(at::avg_pool2d(grey, cell)) <= (1.5 * bend(grey) / cell) + (1e-5 * grey.abs().max().item<double>()))
        throw Error("The picture is flat, so its blur cannot be estimated. Give a kernel, or describe the blur.");
}

Evidence evidenceOf(const Image& image, const Image& mask, int side)
{
    constexpr double usualContrast = 0.2;
    constexpr double mostBurnt = 0.1; // more is a white ground, whose edges are needed
    const at::Tensor grey = toTensor(image).mean(1, true);
    const at::Tensor missing = mask.empty() ? grey.isnan() : toTensor(mask).amax(1, true).gt(0);
    const at::Tensor burnt = grey.ge(0.99).logical_and_(grey.le(1));
    const bool hasHighlights = burnt.mean(at::kFloat).item<double>() < mostBurnt;
    const at::Tensor unknown = (hasHighlights ? missing.logical_or(burnt) : missing).to(at::kFloat);

    const Area window = bestWindow(grey, unknown, side);
    const at::Tensor holes = viewOf(missing, window);
    const at::Tensor filled = smoothFill(viewOf(grey, window), holes.logical_not());
    requireEdges(filled);
    const at::Tensor stretched = filled.sub(filled.mean()).mul_(usualContrast / filled.std().item<double>()).add_(0.5);
    return {stretched, viewOf(unknown, window), estimateNoiseLevel(toImage(stretched))};
}

Evidence shrunk(const Evidence& evidence, double scale)
{
    const auto side = [&](std::int64_t axis) {
        return std::lround(static_cast<double>(evidence.grey.size(axis)) * scale);
    };
    const auto shrink = [&](const at::Tensor& x) {
        return at::_upsample_bilinear2d_aa(x, std::array{side(2), side(3)}, false);
    };
    return {shrink(evidence.grey), shrink(evidence.unknown), evidence.sigma * scale};
}

at::Tensor inSquare(const Image& kernel, int side)
{
    return toTensor(normalisedKernel(centralCrop(paddedKernel(kernel, side), side, side)));
}

Image enlarged(const Image& kernel, double factor)
{
    const Image padded = paddedKernel(kernel, std::max(kernel.height(), kernel.width()) + 2);
    const std::int64_t side = (2 * std::lround((padded.width() - 1) * factor / 2)) + 1;
    return toImage(at::upsample_bilinear2d(toTensor(padded), {side, side}, true));
}

/// Drops the faint specks that noise leaves, but not the faint rim of what is bright.
Image cleaned(const at::Tensor& kernel)
{
    const at::Tensor near = at::avg_pool2d(kernel, 3, 1, 1);
    return centredKernel(toImage(kernel.mul(near.gt(near.max().mul(0.03)))));
}

/// Improves a kernel at one scale.
Image refine(at::Tensor kernel, const Evidence& evidence, const Prior& prior, const c10::Device& device,
             const std::stop_token& stop)
{
    constexpr int rounds = 36;
    constexpr int averaged = 10;
    constexpr double firstScale = 35;
    constexpr double lastScale = 8;
    constexpr double leastNoise = 2;
    constexpr double excessNoise = 1.1; // makes up for the detail that the blur has removed for good
    const at::Tensor& grey = evidence.grey;
    const at::Tensor known = evidence.unknown.lt(0.25);
    Random random(0);
    at::Tensor sharp;
    at::Tensor sum = kernel.mul(0);
    for (int round = 0; round < rounds; ++round) {
        const auto blur = std::make_shared<Blur>(kernel, grey.size(2), grey.size(3), true);
        const BlurFidelity fidelity(blur, grey, {4, 0.05}, {known});
        const double scale = firstScale * std::pow(lastScale / firstScale, round / (rounds - 1.0));
        const auto regulariser = symmetrised(prior.at(scale, Prior::Energies::OnlyReported), round % symmetries, 1);
        if (round == 0)
            sharp = blur->extend(grey);
        for (int step = 0; step < (round == 0 ? 4 : 1); ++step) {
            const at::Tensor noisy =
                fidelity.prox(sharp, std::pow(scale / std::max(1.5 * evidence.sigma, leastNoise), 2), stop)
                    .add_(random.normal(sharp.sizes()), excessNoise * scale / greyLevels);
            sharp = noisy.sub(regulariser->evaluate(noisy.to(device), {.stop = stop}).gradient.cpu());
        }

        // Where there are no data they are taken to be as predicted, which makes the fit a convolution.
        const at::Tensor blurred = blur->filter(sharp, blur->spectrum());
        blur->frame(blurred).copy_(grey.where(known, blur->frame(blurred)));
        kernel = fitKernel(kernel, sharp, blurred);
        if (!kernel.sum().gt(0).item<bool>())
            throw Error("The picture has no clear edges, so its blur cannot be estimated. Describe the blur instead.");
        kernel = kernel.div(kernel.sum());
        if (round >= rounds - averaged)
            sum.add_(kernel);
    }
    return cleaned(sum);
}

/// The most light that any 3 x 3 pixels hold.
double concentrationOf(const Image& kernel)
{
    return at::avg_pool2d(toTensor(paddedKernel(kernel, 3)), 3, 1, 1, false, true, 1).max().item<double>();
}

} // namespace

int usualLongestBlur(const Shape& picture)
{
    return std::clamp(std::min(picture.height, picture.width) / 8, 35, 75);
}

Image estimateKernel(const Image& image, const Image& mask, std::optional<int> longest, const ComputeOptions& compute,
                     const std::stop_token& stop)
{
    constexpr int leastSide = 48;
    constexpr double coarsestRadius = 2.5;
    constexpr double ofSharpLens = 0.64;
    const int shorter = std::min(image.height(), image.width());
    if (shorter < leastSide)
        throw Error(
            "A picture of {} is too small to estimate its blur: that takes {} pixels each way. Give a kernel, or "
            "describe the blur.",
            sizeText(image.shape()), leastSide);
    const int radius = std::max(std::min(longest.value_or(usualLongestBlur(image.shape())), shorter / 3) / 2, 1);
    const Evidence evidence = evidenceOf(image, mask, std::max(272, 10 * radius));
    const Prior prior = Prior::load({"natural-fast"}, 1, compute);

    Image kernel = makeKernel(BlurShape::Gaussian, 2);
    for (auto level = std::max(static_cast<int>(std::ceil(2 * std::log2(radius / coarsestRadius))), 0); level >= 0;
         --level) {
        const double scale = std::pow(std::numbers::sqrt2, -level);
        const int side = (2 * static_cast<int>(std::ceil(radius * scale))) + 1;
        kernel = refine(inSquare(enlarged(kernel, std::numbers::sqrt2), side), shrunk(evidence, scale), prior,
                        activate(compute), stop);
    }
    return concentrationOf(kernel) > ofSharpLens ? Image({1, 1, 1}, {1}) : kernel;
}

} // namespace priorscope

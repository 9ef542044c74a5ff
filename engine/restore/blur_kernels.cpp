#include "engine/restore/blur_kernels.h"

#include "engine/base/tensor_image.h"
#include "engine/base/unit_random.h"
#include "engine/restore/observation.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/ones_like.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

namespace priorscope {
namespace {

using PathPoint = Stroke::value_type;

/// A sum of a few harmonics, centred on its mean and scaled to reach `radius`.
std::vector<PathPoint> shakePath(double radius, std::uint64_t seed)
{
    constexpr int samples = 400;
    constexpr int harmonics = 5;
    std::mt19937_64 random(seed);
    const auto draw = [&] { return (2 * unitRandom<double>(random)) - 1; };
    std::vector<PathPoint> path(samples);
    for (int harmonic = 1; harmonic <= harmonics; ++harmonic) {
        const PathPoint amplitude{draw(), draw()};
        for (int sample = 0; PathPoint& point : path)
            point += amplitude * std::cos(std::numbers::pi * harmonic * sample++ / samples) / std::pow(harmonic, 1.3);
    }
    const PathPoint centre = std::accumulate(path.begin(), path.end(), PathPoint()) / static_cast<double>(samples);
    double reach = 0;
    for (const PathPoint& point : path)
        reach = std::max({reach, std::abs((point - centre).real()), std::abs((point - centre).imag())});
    for (PathPoint& point : path)
        point = (point - centre) * radius / reach;
    return path;
}

/// Points at even, short distances along a stroke.
std::vector<PathPoint> pathAlong(const Stroke& stroke)
{
    constexpr double pointsPerPixel = 16;
    std::vector<PathPoint> path(stroke.begin(), stroke.begin() + (stroke.empty() ? 0 : 1));
    for (std::size_t corner = 1; corner < stroke.size(); ++corner) {
        const PathPoint step = stroke[corner] - stroke[corner - 1];
        const double count = std::ceil(std::abs(step) * pointsPerPixel);
        for (int index = 1; index <= count; ++index)
            path.push_back(stroke[corner - 1] + (step * (index / count)));
    }
    return path;
}

Image drawn(const Shape& shape, const auto& weightAt)
{
    std::vector<float> values;
    for (int y = -(shape.height / 2); y < shape.height - (shape.height / 2); ++y) {
        for (int x = -(shape.width / 2); x < shape.width - (shape.width / 2); ++x)
            values.push_back(static_cast<float>(weightAt(PathPoint(x, y))));
    }
    return {shape, std::move(values)};
}

/// The light that a point leaves on each pixel as it moves along `path`.
Image exposure(const Shape& shape, const std::vector<PathPoint>& path)
{
    const auto tent = [](double distance) { return std::max(0.0, 1 - std::abs(distance)); };
    return drawn(shape, [&](PathPoint offset) {
        double light = 0;
        for (const PathPoint& point : path)
            light += tent((point - offset).real()) * tent((point - offset).imag());
        return light;
    });
}

/// The part of `lit` that is joined to `seed`.
at::Tensor joinedTo(at::Tensor seed, const at::Tensor& lit)
{
    for (at::Tensor before; !before.defined() || !before.equal(seed);)
        before = std::exchange(seed, at::max_pool2d(seed, 3, 1, 1).mul(lit));
    return seed;
}

} // namespace

Image makeKernel(BlurShape shape, double size, std::uint64_t seed, double angle)
{
    const double halfSize = size / 2;
    const int radius = static_cast<int>(std::ceil(halfSize - 0.5));
    const Shape square{1, (2 * radius) + 1, (2 * radius) + 1};
    if (shape == BlurShape::Gaussian) // three deviations to the edge
        return normalisedKernel(
            drawn(square, [&](PathPoint at) { return std::exp(-std::norm(at * 3.0 / halfSize) / 2); }));
    if (shape == BlurShape::Disc)
        return normalisedKernel(
            drawn(square, [&](PathPoint at) { return std::clamp(halfSize + 0.5 - std::abs(at), 0.0, 1.0); }));
    const PathPoint end = std::polar(std::max(halfSize - 0.5, 0.0), -angle * std::numbers::pi / 180);
    return normalisedKernel(
        exposure(square, shape == BlurShape::Motion ? pathAlong({-end, end}) : shakePath(radius, seed)));
}

Image withStroke(const Image& kernel, const Stroke& stroke)
{
    const at::Tensor old = toTensor(kernel);
    const at::Tensor added = toTensor(exposure(kernel.shape(), pathAlong(stroke)));
    const auto typical = [](const at::Tensor& x) {
        return innerProduct(x, x) / std::max(x.sum().item<double>(), 1e-12);
    };
    if (typical(added) == 0)
        return kernel;
    return toImage(old.maximum(added.mul((typical(old) > 0 ? typical(old) : 1) / typical(added))));
}

Image withoutStroke(const Image& kernel, const Stroke& stroke)
{
    return toImage(toTensor(kernel).masked_fill(toTensor(exposure(kernel.shape(), pathAlong(stroke))).gt(0), 0));
}

Image paddedKernel(const Image& kernel, int side)
{
    const int radius = std::max({side, kernel.height(), kernel.width()}) / 2;
    const auto before = [&](int size) { return radius - (size / 2); };
    const auto after = [&](int size) { return radius - ((size - 1) / 2); };
    return toImage(at::constant_pad_nd(toTensor(kernel), {before(kernel.width()), after(kernel.width()),
                                                          before(kernel.height()), after(kernel.height())}));
}

Image centredKernel(const Image& kernel)
{
    at::Tensor values = toTensor(normalisedKernel(kernel));
    for (const std::int64_t axis : {2, 3}) {
        const at::Tensor profile = values.sum(5 - axis).flatten();
        const at::Tensor place = at::arange(profile.size(0), at::kFloat);
        const std::int64_t centre = std::lround(innerProduct(profile, place));
        const auto reach = place.sub(centre).abs().mul(profile.ne(0)).max().item<std::int64_t>();
        const std::int64_t before = reach - centre;
        const std::int64_t after = centre + reach + 1 - profile.size(0);
        values = axis == 3 ? at::constant_pad_nd(values, {before, after})
                           : at::constant_pad_nd(values, {0, 0, before, after});
    }
    return toImage(values);
}

Image kernelOfBead(const Image& picture, int x, int y, int size)
{
    constexpr double deviationsPerMedian = 1.4826;
    if (x < 0 || y < 0 || x >= picture.width() || y >= picture.height())
        throw Error("The bead at {}, {} lies outside the picture, which is {}.", x, y, sizeText(picture.shape()));
    const int radius = (size / 2) + 2;
    const int top = std::max(y - radius, 0);
    const int left = std::max(x - radius, 0);
    const at::Tensor colours = toTensor(picture).slice(2, top, y + radius + 1).slice(3, left, x + radius + 1);
    const at::Tensor window = colours.mean(1, true);
    const at::Tensor rim = at::ones_like(window, at::kBool);
    rim.slice(2, 2, -2).slice(3, 2, -2).fill_(false);
    const at::Tensor light = window.sub(window.masked_select(rim).median());
    const double noise = deviationsPerMedian * light.masked_select(rim).abs().median().item<double>();

    // The mark need only be near the bead.
    const at::Tensor near = light.mul(0);
    const auto around = [&](const at::Tensor& all) {
        const int reach = std::max(radius / 3, 2);
        return all.slice(2, std::max(y - top - reach, 0), y - top + reach + 1)
            .slice(3, std::max(x - left - reach, 0), x - left + reach + 1);
    };
    around(near).copy_(around(light));
    const auto height = near.max().item<double>();
    if (height <= std::max(6 * noise, 1e-6))
        throw Error("Nothing at {}, {} stands out from its surroundings. Mark a bright bead or star on a plain ground.",
                    x, y);
    const at::Tensor bead =
        joinedTo(near.eq(height).to(at::kFloat), light.gt(std::max(1.5 * noise, height / 200)).to(at::kFloat));
    if (colours.eq(1).mul(bead).sum({2, 3}).max().item<double>() > 2)
        throw Error("The bead at {}, {} is overexposed, so its shape is lost. Mark a fainter one.", x, y);
    if (light.mul(bead).mul(rim).max().item<double>() > std::max(height / 4, 5 * noise))
        throw Error("What is at {}, {} is cut off by the border, or wider than {} pixels. Mark another, or raise the "
                    "size.",
                    x, y, size);
    return centredKernel(toImage(light.mul(bead)));
}

} // namespace priorscope

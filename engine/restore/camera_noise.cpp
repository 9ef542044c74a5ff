#include "engine/restore/camera_noise.h"

#include "engine/base/fourier.h"
#include "engine/base/image.h"
#include "engine/problem/reduction.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/fft_fftfreq.h>
#include <ATen/ops/fft_rfftfreq.h>
#include <ATen/ops/replication_pad2d.h>
#include <ATen/ops/tensor.h>

#include <cmath>
#include <numbers>

namespace priorscope {
namespace {

/// Deals out one number for each picture at a time, as [N, 1, 1, 1].
class Dice {
public:
    explicit Dice(at::Tensor numbers) : m_numbers(std::move(numbers)) {}

    at::Tensor between(double low, double high)
    {
        return m_numbers.select(1, m_next++).reshape({-1, 1, 1, 1}).mul(high - low).add(low);
    }
    at::Tensor logBetween(double low, double high) { return between(std::log(low), std::log(high)).exp(); }
    at::Tensor chance(double probability) { return between(0, 1).lt(probability); }

private:
    at::Tensor m_numbers;
    std::int64_t m_next = 0;
};

at::Tensor mixChannels(const at::Tensor& x, bool inverse)
{
    if (x.size(1) != 3)
        return x;
    at::Tensor basis = at::tensor({1.0F, 1.0F, 1.0F, 1.0F, 0.0F, -1.0F, 1.0F, -2.0F, 1.0F}).view({3, 3});
    basis = basis.div(basis.norm(2, 1, true)).to(x.device());
    return (inverse ? basis.t() : basis).matmul(x.flatten(2)).view(x.sizes());
}

at::Tensor withUnitSize(const at::Tensor& x, at::IntArrayRef axes)
{
    return x.div(x.square().mean(axes, true).sqrt().clamp_min(1e-12));
}

/// `first` for the brightness, and `rest` for the other channels.
at::Tensor byChannel(const at::Tensor& first, const at::Tensor& rest, std::int64_t channels)
{
    return channels == 3 ? at::cat({first, rest, rest}, 1) : first;
}

at::Tensor grain(const at::Tensor& white, Dice& dice)
{
    const std::int64_t height = white.size(2);
    const std::int64_t width = white.size(3);
    const at::Tensor frequency = at::fft_fftfreq(height, 1.0, white.options())
                                     .square()
                                     .view({-1, 1})
                                     .add(at::fft_rfftfreq(width, 1.0, white.options()).square())
                                     .mul(-2 * std::numbers::pi * std::numbers::pi);
    const auto blur = [&](const at::Tensor& radius) { return frequency.mul(radius.square()).exp(); };

    // Some noise is alike in every channel, as a scanner's is, and some of that is white.
    const at::Tensor kind = dice.between(0, 1);
    const at::Tensor alike = kind.lt(0.25);
    const at::Tensor radius = dice.logBetween(0.35, 1.6);
    const at::Tensor sharpening = dice.between(-1.5, 2).relu();
    const at::Tensor mottle = dice.between(-1.5, 1.5).relu();
    const at::Tensor fine = blur(radius).mul(blur(radius.add(0.7)).neg().add(1).mul(sharpening).add(1));
    const at::Tensor luma = fine.addcmul(mottle, blur(dice.logBetween(1.2, 3.5))).masked_fill(kind.lt(0.05), 1);
    const at::Tensor speckle = dice.logBetween(0.01, 0.5);
    const at::Tensor chroma = luma.where(alike, blur(dice.logBetween(0.7, 4)).addcmul(speckle, fine));
    const at::Tensor chromaShare = dice.logBetween(0.12, 1.3).masked_fill(alike, 1);

    const std::int64_t channels = white.size(1);
    const at::Tensor spectrum = toSpectrum(white).mul(byChannel(luma, chroma, channels));
    const at::Tensor shaped = withUnitSize(fromSpectrum(spectrum, width), {2, 3});
    const at::Tensor noise = fromOpponent(shaped.mul(byChannel(chromaShare.pow(0), chromaShare, channels)));

    // White balance amplifies red and blue, and smoothing in the camera leaves the largest values standing.
    const at::Tensor red = dice.logBetween(0.85, 1.35);
    const at::Tensor blue = dice.logBetween(0.85, 1.5);
    const at::Tensor balanced = channels == 3 ? noise.mul(at::cat({red, red.pow(0), blue}, 1)) : noise;
    const at::Tensor peakiness = dice.between(-0.8, 0.4).relu();
    return balanced.mul(balanced.square().mean(1, true).add(1e-3).pow(peakiness.div(2)));
}

at::Tensor strengthAt(const at::Tensor& clean, Dice& dice)
{
    const at::Tensor offset = clean.lerp(clean.mean(1, true), 0.5).sub(0.4);
    const at::Tensor slope = dice.between(-1.8, 0.9);
    const at::Tensor bend = dice.between(-3, 0.3);
    return slope.addcmul(bend, offset).mul(offset).mul(dice.chance(0.75)).exp();
}

/// Rounds the cosine coefficients of each block, to steps that grow with the frequency.
at::Tensor compressed(const at::Tensor& x, const at::Tensor& step, const at::Tensor& chromaFactor, int shift)
{
    constexpr std::int64_t side = 8;
    const std::int64_t top = shift % side;
    const std::int64_t left = shift / side % side;
    const auto after = [](std::int64_t length) { return (side - (length % side)) % side; };
    const at::Tensor padded =
        at::replication_pad2d(toOpponent(x), {left, after(left + x.size(3)), top, after(top + x.size(2))});
    const at::Tensor basis = cosineBasis(side).kron(cosineBasis(side)).to(x.device());
    const at::Tensor blocks = padded.unfold(2, side, side).unfold(3, side, side);
    const at::Tensor order = at::arange(side, x.options());
    const at::Tensor growth = order.view({side, 1}).add(order).flatten().div(4).add(0.5);
    const at::Tensor steps = byChannel(step, step.mul(chromaFactor), x.size(1)).unsqueeze(4).mul(growth);
    const at::Tensor rounded = blocks.flatten(4).matmul(basis.t()).div(steps).round().mul(steps).matmul(basis);
    const at::Tensor whole = rounded.view(blocks.sizes()).transpose(3, 4).reshape(padded.sizes());
    return fromOpponent(whole.narrow(2, top, x.size(2)).narrow(3, left, x.size(3)));
}

} // namespace

at::Tensor toOpponent(const at::Tensor& x)
{
    return mixChannels(x, false);
}

at::Tensor fromOpponent(const at::Tensor& x)
{
    return mixChannels(x, true);
}

at::Tensor simulateCamera(const at::Tensor& clean, const at::Tensor& white, const at::Tensor& levels,
                          const at::Tensor& dice, int gridShift)
{
    Dice camera(dice);
    const at::Tensor shaped = grain(white, camera);
    const at::Tensor noisy =
        clean.addcmul(levels, withUnitSize(shaped.mul(strengthAt(clean, camera)), {1, 2, 3})).clamp(0, 1);
    const at::Tensor step = levels.mul(camera.logBetween(0.3, 1.8)).clamp_min(1e-6);
    const at::Tensor saved = compressed(noisy, step, camera.between(1, 2), gridShift);
    return saved.where(camera.chance(0.5), noisy).clamp(0, 1).mul(greyLevels).round().div(greyLevels);
}

} // namespace priorscope

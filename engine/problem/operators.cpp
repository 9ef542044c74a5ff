#include "engine/problem/operators.h"

#include "engine/base/fourier.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/complex.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/zeros.h>

#include <numbers>

namespace priorscope {
namespace {

/// The first length from `least` on with no prime factor above 5, since Fourier transforms are fastest there.
std::int64_t smoothLength(std::int64_t least)
{
    for (std::int64_t length = least;; ++length) {
        std::int64_t rest = length;
        for (const std::int64_t prime : {2, 3, 5}) {
            while (rest % prime == 0)
                rest /= prime;
        }
        if (rest == 1)
            return length;
    }
}

} // namespace

at::Tensor roughnessSpectrum(const at::Tensor& x)
{
    const auto along = [&](std::int64_t size, std::int64_t count) {
        return at::arange(count, x.options()).mul(std::numbers::pi / static_cast<double>(size)).sin().square().mul(4);
    };
    return along(x.size(2), x.size(2)).unsqueeze(1).add(along(x.size(3), (x.size(3) / 2) + 1));
}

at::Tensor Mask::apply(const at::Tensor& y) const
{
    return isIdentity() ? y : y.mul(m_known);
}

at::Tensor Mask::choose(const at::Tensor& whereKnown, const at::Tensor& elsewhere) const
{
    return isIdentity() ? whereKnown : whereKnown.where(m_known, elsewhere);
}

Blur::Blur(const at::Tensor& kernel, std::int64_t height, std::int64_t width, bool withMargin)
    : m_frame{height, width}, m_canvas(m_frame)
{
    const std::int64_t rows = kernel.size(2);
    const std::int64_t columns = kernel.size(3);
    if (withMargin) {
        m_offset = {rows / 2, columns / 2};
        m_canvas = {smoothLength(height + (2 * m_offset[0])), smoothLength(width + (2 * m_offset[1]))};
    }
    // A kernel has so few taps that its transform is quickest term by term.
    const auto waves = [&](std::int64_t frequencies, std::int64_t taps, std::int64_t period) {
        const at::Tensor phase = at::arange(frequencies, at::kDouble)
                                     .outer(at::arange(taps, at::kDouble).sub_(taps / 2))
                                     .mul_(-2 * std::numbers::pi / static_cast<double>(period));
        return at::complex(phase.cos(), phase.sin()).to(kernel.device(), at::kComplexFloat);
    };
    m_spectrum = waves(m_canvas[0], rows, m_canvas[0])
                     .mm(kernel[0][0].to(at::kComplexFloat).mm(waves((m_canvas[1] / 2) + 1, columns, m_canvas[1]).t()))
                     .unsqueeze(0)
                     .unsqueeze(0);
}

at::Tensor Blur::apply(const at::Tensor& y) const
{
    return frame(filter(completed(y), m_spectrum));
}

at::Tensor Blur::adjoint(const at::Tensor& x) const
{
    return filter(embed(x), m_spectrum.conj());
}

at::Tensor Blur::frame(const at::Tensor& canvas) const
{
    return canvas.narrow(2, m_offset[0], m_frame[0]).narrow(3, m_offset[1], m_frame[1]);
}

at::Tensor Blur::scene(const at::Tensor& canvas) const
{
    return canvas.narrow(2, 0, m_frame[0] + (2 * m_offset[0])).narrow(3, 0, m_frame[1] + (2 * m_offset[1]));
}

at::Tensor Blur::completed(const at::Tensor& scene) const
{
    const std::int64_t rows = m_canvas[0] - scene.size(2);
    const std::int64_t columns = m_canvas[1] - scene.size(3);
    return rows + columns == 0 ? scene : at::constant_pad_nd(scene, {0, columns, 0, rows});
}

at::Tensor Blur::embed(const at::Tensor& x) const
{
    at::Tensor canvas = at::zeros({x.size(0), x.size(1), m_canvas[0], m_canvas[1]}, x.options());
    frame(canvas).copy_(x);
    return canvas;
}

at::Tensor Blur::extend(const at::Tensor& x) const
{
    const auto mirrored = [&](std::size_t axis) {
        const std::int64_t period = 2 * m_frame.at(axis);
        const at::Tensor phase =
            at::arange(m_canvas.at(axis), x.options().dtype(at::kLong)).sub(m_offset.at(axis)).remainder(period);
        return phase.minimum(phase.neg().add(period - 1));
    };
    return x.index_select(2, mirrored(0)).index_select(3, mirrored(1));
}

at::Tensor Blur::filter(const at::Tensor& canvas, const at::Tensor& response) const
{
    return fromSpectrum(toSpectrum(canvas).mul_(response), m_canvas[1]);
}

} // namespace priorscope

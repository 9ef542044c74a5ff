#include "engine/base/fourier.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/fft_fft.h>
#include <ATen/ops/fft_ifft.h>
#include <ATen/ops/fft_irfft.h>
#include <ATen/ops/fft_rfft.h>
#include <ATen/ops/imag.h>
#include <ATen/ops/real.h>

namespace priorscope {
namespace {

constexpr std::int64_t rowAxis = -2;
constexpr std::int64_t columnAxis = -1;

/// `transform` of each thread's slice of `x` along `axis`, put together with `width` columns of `type`.
at::Tensor inSlices(const at::Tensor& x, std::int64_t axis, std::int64_t width, at::ScalarType type,
                    const auto& transform)
{
    constexpr std::int64_t fewestValues = 1 << 14;
    if (!x.is_cpu() || at::get_num_threads() == 1 || x.numel() < 2 * fewestValues)
        return transform(x);
    std::vector<std::int64_t> shape = x.sizes().vec();
    shape.back() = width;
    at::Tensor whole = at::empty(shape, type);
    at::parallel_for(0, x.size(axis), 1 + (fewestValues * x.size(axis) / x.numel()),
                     [&](std::int64_t begin, std::int64_t end) {
                         whole.slice(axis, begin, end).copy_(transform(x.slice(axis, begin, end)));
                     });
    return whole;
}

} // namespace

at::Tensor toSpectrum(const at::Tensor& x)
{
    const std::int64_t width = (x.size(columnAxis) / 2) + 1;
    const at::ScalarType type = at::toComplexType(x.scalar_type());
    const at::Tensor half =
        inSlices(x, rowAxis, width, type, [](const at::Tensor& rows) { return at::fft_rfft(rows); });
    return inSlices(half, columnAxis, width, type,
                    [](const at::Tensor& columns) { return at::fft_fft(columns, {}, rowAxis); });
}

at::Tensor powerOf(const at::Tensor& spectrum)
{
    const at::Tensor imaginary = at::imag(spectrum);
    return at::real(spectrum).square().addcmul_(imaginary, imaginary);
}

at::Tensor fromSpectrum(const at::Tensor& spectrum, std::int64_t width)
{
    const at::ScalarType type = spectrum.scalar_type();
    const at::Tensor half = inSlices(spectrum, columnAxis, spectrum.size(columnAxis), type,
                                     [](const at::Tensor& columns) { return at::fft_ifft(columns, {}, rowAxis); });
    return inSlices(half, rowAxis, width, at::toRealValueType(type),
                    [&](const at::Tensor& rows) { return at::fft_irfft(rows, width); });
}

} // namespace priorscope

#include "engine/problem/reduction.h"

#include "engine/tdv/architecture.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>

#include <cmath>
#include <numbers>

namespace priorscope {
namespace {

double bicubic(double distance)
{
    const double t = std::abs(distance);
    if (t < 1)
        return (((1.5 * t) - 2.5) * t * t) + 1;
    return t < 2 ? (((((-0.5 * t) + 2.5) * t) - 4) * t) + 2 : 0;
}

at::Tensor multiplyAlong(std::int64_t axis, const at::Tensor& matrix, const at::Tensor& x)
{
    return axis == -1 ? x.matmul(matrix.t()) : matrix.matmul(x);
}

} // namespace

at::Tensor cosineBasis(std::int64_t size, at::ScalarType type)
{
    const at::Tensor index = at::arange(size, at::kDouble);
    const at::Tensor waves = index.outer(index.add(0.5)).mul_(std::numbers::pi / static_cast<double>(size)).cos_();
    return waves.div_(waves.square().sum(1, true).sqrt()).to(type);
}

Reduction::Reduction(std::int64_t height, std::int64_t width, int factor, const c10::Device& device)
    : m_rows(axisOf(height, factor, device)), m_columns(axisOf(width, factor, device))
{
}

Reduction::Axis Reduction::axisOf(std::int64_t size, int factor, const c10::Device& device)
{
    constexpr int blockSize = 32;
    const int small = static_cast<int>(size);
    const int large = small * factor;
    Axis axis{large, {}, cosineBasis(size).to(device), {}};
    for (int first = 0; first < small; first += blockSize) {
        const int end = std::min(first + blockSize, small);
        const int firstLarge = std::max((first - 2) * factor, 0);
        const at::Tensor weights = at::zeros({end - first, std::min((end + 2) * factor, large) - firstLarge});
        auto entries = weights.accessor<float, 2>();
        for (int row = first; row < end; ++row) {
            const double centre = ((row + 0.5) * factor) - 0.5;
            for (int column = (row - 2) * factor; column < (row + 3) * factor; ++column)
                entries[row - first][mirrorIndex(column, large) - firstLarge] +=
                    static_cast<float>(bicubic((column - centre) / factor) / factor);
        }
        axis.blocks.push_back({firstLarge, weights.to(device)});
    }
    axis.power = axis.adjoint(axis.basis, -1).square_().sum(1);
    return axis;
}

at::Tensor Reduction::Axis::apply(const at::Tensor& y, std::int64_t axis) const
{
    std::vector<at::Tensor> pieces(blocks.size());
    std::ranges::transform(blocks, pieces.begin(), [&](const Block& block) {
        return multiplyAlong(axis, block.weights, y.narrow(axis, block.firstLarge, block.weights.size(1)));
    });
    return at::cat(pieces, axis);
}

at::Tensor Reduction::Axis::adjoint(const at::Tensor& x, std::int64_t axis) const
{
    std::vector<std::int64_t> shape = x.sizes().vec();
    shape.end()[axis] = large;
    at::Tensor y = at::zeros(shape, x.options());
    for (std::int64_t first = 0; const auto& [firstLarge, weights] : blocks) {
        y.narrow(axis, firstLarge, weights.size(1))
            .add_(multiplyAlong(axis, weights.t(), x.narrow(axis, first, weights.size(0))));
        first += weights.size(0);
    }
    return y;
}

at::Tensor Reduction::apply(const at::Tensor& y) const
{
    return m_columns.apply(m_rows.apply(y, -2), -1);
}

at::Tensor Reduction::adjoint(const at::Tensor& x) const
{
    return m_rows.adjoint(m_columns.adjoint(x, -1), -2);
}

at::Tensor Reduction::solve(const at::Tensor& x, double shift) const
{
    const at::Tensor spectrum = m_rows.basis.matmul(x.matmul(m_columns.basis.t()));
    return m_rows.basis.t()
        .matmul(spectrum.div_(m_rows.power.outer(m_columns.power).add_(shift)))
        .matmul(m_columns.basis);
}

ReductionFidelity::ReductionFidelity(std::shared_ptr<const Reduction> reduction, DataTerm term, at::Tensor observed)
    : m_reduction(std::move(reduction)), m_term(term), m_observed(std::move(observed))
{
}

double ReductionFidelity::value(const at::Tensor& y) const
{
    // An iterate meets the equality, but only to rounding.
    return m_term == DataTerm::Equality ? 0 : penalty(m_term, m_reduction->apply(y).sub(m_observed));
}

at::Tensor ReductionFidelity::prox(const at::Tensor& v, double tau, const std::stop_token& /*stop*/) const
{
    if (m_term != DataTerm::Equality && tau == 0)
        return v;
    const at::Tensor residual = m_observed.sub(m_reduction->apply(v));
    return m_reduction->adjoint(m_reduction->solve(residual, m_term == DataTerm::Equality ? 0 : 1 / tau)).add_(v);
}

} // namespace priorscope

#include "engine/problem/reduction.h"

#include "engine/tdv/architecture.h"

#include <ATen/ops/arange.h>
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
    const int large = static_cast<int>(size) * factor;
    const at::Tensor weights = at::zeros({size, large});
    auto entries = weights.accessor<float, 2>();
    for (int row = 0; row < size; ++row) {
        const double centre = ((row + 0.5) * factor) - 0.5;
        for (int column = (row - 2) * factor; column < (row + 3) * factor; ++column)
            entries[row][mirrorIndex(column, large)] +=
                static_cast<float>(bicubic((column - centre) / factor) / factor);
    }
    const at::Tensor basis = cosineBasis(size);
    return {weights.to(device), basis.to(device), basis.mm(weights).square_().sum(1).to(device)};
}

at::Tensor Reduction::apply(const at::Tensor& y) const
{
    return m_rows.weights.matmul(y.matmul(m_columns.weights.t()));
}

at::Tensor Reduction::adjoint(const at::Tensor& x) const
{
    return m_rows.weights.t().matmul(x).matmul(m_columns.weights);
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

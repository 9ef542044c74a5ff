#include "engine/tdv/kernel/packing.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/tensor.h>

namespace priorscope::kernel {
namespace {

/// From [out, in, rows, columns] to a Filter's layout, with whole groups of features.
at::Tensor pack(const at::Tensor& filter)
{
    const auto missing = [&](std::int64_t axis) {
        return (groupsFor(filter.size(axis)) * groupSize) - filter.size(axis);
    };
    const at::Tensor points = filter.flatten(2).permute({2, 1, 0}).to(at::kFloat);
    return at::constant_pad_nd(points, {0, missing(0), 0, missing(1)})
        .unfold(2, groupSize, groupSize)
        .transpose(1, 2)
        .contiguous();
}

/// G g G^T, with the G that matches the transforms in convolver-inl.h.
at::Tensor toWinogradDomain(const at::Tensor& filter)
{
    const at::Tensor g = at::tensor({6.0, 0.0, 0.0, -4.0, -4.0, -4.0, -4.0, 4.0, -4.0, //
                                     1.0, 2.0, 4.0, 1.0, -2.0, 4.0, 0.0, 0.0, 24.0},
                                    at::kDouble)
                             .view({tileInput, 3})
                             .div(24);
    return filter.to(at::kDouble).flatten(2).matmul(g.kron(g).t());
}

} // namespace

PackedFilter::PackedFilter(const at::Tensor& forward, const at::Tensor& backward, Narrow narrow)
    : m_forward(pack(forward)), m_backward(pack(backward)),
      m_inputs(narrow == Narrow::Input ? forward.size(1) : m_forward.size(2)),
      m_outputs(narrow == Narrow::Output ? forward.size(0) : m_backward.size(2))
{
}

PackedFilter PackedFilter::winograd(const at::Tensor& filter, Narrow narrow)
{
    return {toWinogradDomain(filter), toWinogradDomain(filter.transpose(0, 1).flip({2, 3})), narrow};
}

PackedFilter PackedFilter::direct(const at::Tensor& filter)
{
    return {filter, filter.transpose(0, 1), Narrow::Neither};
}

Filter PackedFilter::operator[](Direction direction) const
{
    return direction == Direction::Forward ? Filter{m_forward.data_ptr<float>(), m_inputs, m_outputs}
                                           : Filter{m_backward.data_ptr<float>(), m_outputs, m_inputs};
}

} // namespace priorscope::kernel

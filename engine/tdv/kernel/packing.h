#pragma once

#include "engine/tdv/kernel/passes.h"

#include <ATen/core/Tensor.h>

namespace priorscope::kernel {

/// A filter [out, in, rows, columns] in the kernel's layout, with its adjoint.
class PackedFilter {
public:
    /// The side, if any, on which it meets planes and not a map of whole groups.
    enum class Narrow : std::uint8_t { Neither, Input, Output };

    PackedFilter() = default;
    /// For a Convolver.
    static PackedFilter winograd(const at::Tensor& filter, Narrow narrow = Narrow::Neither);
    /// Tap by tap, for resampling.
    static PackedFilter direct(const at::Tensor& filter);

    [[nodiscard]] Filter operator[](Direction direction) const;

private:
    PackedFilter(const at::Tensor& forward, const at::Tensor& backward, Narrow narrow);

    at::Tensor m_forward;
    at::Tensor m_backward;
    Index m_inputs = 0;
    Index m_outputs = 0;
};

} // namespace priorscope::kernel

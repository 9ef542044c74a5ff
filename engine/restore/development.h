#pragma once

#include <array>

namespace at {
class Tensor;
}

namespace priorscope {

/// From a sensor's linear colours to sRGB.
struct Development {
    std::array<float, 3> gains{1, 1, 1}; ///< The white balance. The least is 1.
    std::array<float, 9> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};

    /// For [N, 3, H, W].
    [[nodiscard]] at::Tensor apply(const at::Tensor& linear) const;
    bool operator==(const Development&) const = default;
};

} // namespace priorscope

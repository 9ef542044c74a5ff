#pragma once

#include "engine/structured/weights.h"

namespace priorscope {

inline constexpr std::int64_t cellSide = StructuredArchitecture::cell;

/// Values [N, C, H, W] as cells [N, 4 C, rows, columns], with the margin that the model's filters read.
at::Tensor toCells(const at::Tensor& values, const StructuredArchitecture& architecture);
/// The reverse, for values that had the height and width of `like`.
at::Tensor fromCells(const at::Tensor& cells, const StructuredArchitecture& architecture, const at::Tensor& like);

struct Prediction {
    at::Tensor unary;   ///< [N, C, H, W]: what the data term pulls towards.
    at::Tensor weights; ///< h, [N, filters, H / 2, W / 2] or [1, filters, 1, 1]. Undefined for diffusion.
};

/// `evidence` has the planes of the architecture's layout.
Prediction predict(const StructuredWeights& weights, const at::Tensor& evidence);

} // namespace priorscope

#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

namespace priorscope {

/// Chambolle and Pock's step, for the solver and for the structured model that unrolls it:
///     z <- project(z + sigma K ybar),   y <- prox(y - tau K^T z)
/// The maps include their step sizes, and may overwrite their arguments, except `descent`.
struct PrimalDualStep {
    using Map = std::function<at::Tensor(const at::Tensor&)>;

    Map project;
    Map descent; ///< tau K^T
    Map prox;

    /// `ascent` is sigma K ybar, and is overwritten. An undefined `dual` is zero.
    void take(at::Tensor& primal, at::Tensor& dual, const at::Tensor& ascent) const
    {
        dual = project(dual.defined() ? ascent.add_(dual) : ascent);
        primal = prox(primal.sub(descent(dual)));
    }
};

} // namespace priorscope

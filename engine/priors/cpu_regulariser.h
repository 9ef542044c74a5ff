#pragma once

#include "engine/priors/regulariser.h"

namespace priorscope {

/// A classical prior. These are loops over rows that stay in the cache, so tensors come to the CPU and go back.
class CpuRegulariser : public Regulariser {
public:
    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const final
    {
        const at::Tensor weights = request.pixelWeights.defined() ? request.pixelWeights.cpu() : at::Tensor();
        const auto [map, gradient] = evaluateOnCpu(y.cpu().contiguous(), {request.gradient, weights, request.stop});
        return {map.to(y.device()), request.gradient ? gradient.to(y.device()) : at::Tensor()};
    }

protected:
    /// `y` is contiguous.
    [[nodiscard]] virtual Evaluation evaluateOnCpu(const at::Tensor& y, const EvaluationRequest& request) const = 0;
};

} // namespace priorscope

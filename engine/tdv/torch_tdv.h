#pragma once

#include "engine/base/compute.h"
#include "engine/priors/regulariser.h"
#include "engine/tdv/weights.h"

namespace priorscope {

/// TDV in LibTorch: for training, for GPUs, and as the reference for the fused kernel.
/// The gradient is an explicit reverse pass, so autograd differentiates it as it does the energy: with
/// respect to the weights for score matching, or to the picture for a Hessian-vector product.
class TorchTdv final : public Regulariser {
public:
    /// Shares the weights' tensors. K1 and KN work in the picture's type, the layers between in `featureType`.
    explicit TorchTdv(TdvWeights weights, at::ScalarType featureType = at::kFloat);

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override;

    /// Is shown the features after each micro block, on the way forwards.
    using Watcher = std::function<void(const TdvLayer&, const at::Tensor&)>;
    void watch(Watcher watcher) { m_watcher = std::move(watcher); }

private:
    Watcher m_watcher;
    TdvWeights m_weights;
    std::vector<TdvLayer> m_layers;
    at::ScalarType m_featureType;
};

/// bfloat16 where the precision allows it and the device's convolutions are faster for it, otherwise float32.
at::ScalarType featureTypeFor(const c10::Device& device, Precision precision);

} // namespace priorscope

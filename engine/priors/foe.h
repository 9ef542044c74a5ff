#pragma once

// Roth and Black's Field of Experts, with Student-t experts:
//     R(y) = (1/F) * sum over pixels and F filters k of alpha_k * log(1 + (k * y)^2) / 2

#include "engine/base/random.h"
#include "engine/formats/safetensors.h"
#include "engine/priors/regulariser.h"

namespace priorscope {

struct FoeWeights {
    at::Tensor filters;    ///< [F, C, size, size]
    at::Tensor logWeights; ///< [1, F]: the logarithms of alpha.

    static FoeWeights random(int channels, int experts, int size, Random& random);
    /// Throws if a tensor is missing, misshapen or not finite.
    static FoeWeights fromNamed(const NamedTensors& tensors);

    [[nodiscard]] int experts() const { return static_cast<int>(filters.size(0)); }
    [[nodiscard]] int channels() const { return static_cast<int>(filters.size(1)); }
    [[nodiscard]] int size() const { return static_cast<int>(filters.size(2)); }
    [[nodiscard]] NamedTensors named() const { return {{"filters", filters}, {"log_alpha", logWeights}}; }
    [[nodiscard]] std::vector<at::Tensor> parameters() const { return {filters, logWeights}; }
    [[nodiscard]] at::Tensor firstFilters() const { return filters; }
    [[nodiscard]] std::string description() const;
    [[nodiscard]] FoeWeights copyTo(const c10::Device& device) const;

    void project(bool zeroMean) const;
};

/// Differentiable by its weights, whose storage it shares.
class FieldOfExperts final : public Regulariser {
public:
    explicit FieldOfExperts(FoeWeights weights) : m_weights(std::move(weights)) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& request) const override;

private:
    FoeWeights m_weights;
};

} // namespace priorscope

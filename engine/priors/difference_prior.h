#pragma once

#include "engine/priors/norm_prior.h"

namespace priorscope {

/// A NormPrior whose K combines each pixel with the next one down or to the right, in each channel alone.
class DifferencePrior : public NormPrior {
public:
    enum class Towards : std::uint8_t { Down, Right };

    /// Adds here * u + next * (u's neighbour) to a component of K, wherever there is that neighbour.
    struct Term {
        int component;
        int source; ///< u: 0 for y, and then the helper's parts.
        Towards towards;
        float here = -1;
        float next = 1;
    };

    /// Components `begin` up to `end` make a vector, whose length costs `weight`.
    struct Norm {
        int begin;
        int end;
        float weight = 1;
    };

    [[nodiscard]] at::Tensor lift(const at::Tensor& y) const override;
    [[nodiscard]] at::Tensor zeroDual(const at::Tensor& lifted) const override;
    void ascend(const at::Tensor& dual, const at::Tensor& lifted, double step) const override;
    [[nodiscard]] at::Tensor descend(const at::Tensor& lifted, const at::Tensor& dual, double step) const override;
    [[nodiscard]] at::Tensor shares(const at::Tensor& lifted) const override;

protected:
    /// Both are in the order of their components.
    DifferencePrior(std::vector<Term> terms, std::vector<Norm> norms);

    /// R with each length t as sqrt(t^2 + rounding^2) - rounding. The gradient is a subgradient, and is lifted too.
    [[nodiscard]] Evaluation evaluateLifted(const at::Tensor& lifted, double rounding,
                                            const EvaluationRequest& request) const;

private:
    struct Rows;

    [[nodiscard]] int components() const { return m_norms.back().end; }
    void addApplied(const Rows& lifted, bool lastRow, float factor, const Rows& field) const;

    std::vector<Term> m_terms;
    std::vector<Norm> m_norms;
    int m_sources;
};

} // namespace priorscope

#pragma once

#include "engine/analysis/analysis.h"
#include "engine/priors/prior.h"

namespace priorscope::test {

/// R(y) = precision |y - mean|^2 / 2
class Quadratic final : public Regulariser {
public:
    Quadratic(double mean, double precision) : m_mean(mean), m_precision(precision) {}

    [[nodiscard]] Evaluation evaluate(const at::Tensor& y, const EvaluationRequest& /*request*/) const override
    {
        const at::Tensor offset = y.sub(m_mean);
        return {offset.square().sum(1, true).mul(m_precision / 2), offset.mul(m_precision)};
    }

private:
    double m_mean;
    double m_precision;
};

/// A grey prior of independent Gaussian values, at temperature 1.
inline Subject gaussianPrior(double mean, double deviation)
{
    const PriorTraits traits{.family = PriorFamily::Script, .strength = 100};
    return Subject::of({std::make_shared<Quadratic>(mean, 1 / (deviation * deviation)), traits, 1}, {{}, "cpu"});
}

template <class Pointer> auto finish(const Pointer& analysis)
{
    while (analysis->advance()) {
    }
    return analysis->state();
}

} // namespace priorscope::test

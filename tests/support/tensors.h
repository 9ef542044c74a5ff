#pragma once

#include "engine/base/compute.h"
#include "engine/base/random.h"
#include "engine/base/tensor_image.h"
#include "engine/priors/regulariser.h"

#include <cmath>

namespace priorscope::test {

inline const ComputeOptions exactCpu{{}, "cpu", Precision::Exact};

inline double relativeError(const at::Tensor& actual, const at::Tensor& expected)
{
    return actual.to(at::kDouble).sub(expected).norm().div(expected.norm()).item<double>();
}

/// How far a central difference along a random direction is from what the gradient predicts, relative to that.
inline double gradientMismatch(const Regulariser& regulariser, const at::Tensor& y, double step)
{
    const at::Tensor gradient = regulariser.evaluate(y, {}).gradient;
    // Leaning on the gradient keeps the derivative well away from zero.
    const at::Tensor direction = Random(9).normal(y.sizes()).add(gradient.div(gradient.std())).to(y.scalar_type());
    const auto energyAt = [&](double t) {
        return regulariser.evaluate(y.add(direction, t), {.gradient = false}).energy();
    };
    const double predicted = innerProduct(gradient, direction);
    return std::abs(((energyAt(step) - energyAt(-step)) / (2 * step)) - predicted) / std::abs(predicted);
}

} // namespace priorscope::test

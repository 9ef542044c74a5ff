#pragma once

#include "engine/base/compute.h"
#include "engine/base/random.h"
#include "engine/base/tensor_image.h"
#include "engine/priors/regulariser.h"

#include <ATen/ops/stack.h>
#include <cmath>

namespace priorscope::test {

inline const ComputeOptions exactCpu{{}, "cpu", Precision::Exact};

inline double relativeError(const at::Tensor& actual, const at::Tensor& expected)
{
    return actual.to(at::kDouble).sub(expected).norm().div(expected.norm()).item<double>();
}

/// Forward differences [2, N, C, H, W], down and to the right, zero at the far edges.
inline at::Tensor differences(const at::Tensor& y)
{
    return at::stack({y.diff(1, 2, {}, y.slice(2, -1)), y.diff(1, 3, {}, y.slice(3, -1))});
}

inline at::Tensor differencesAdjoint(const at::Tensor& field)
{
    const auto along = [&](std::int64_t axis) {
        const at::Tensor inner = field[axis - 2].clone();
        inner.select(axis, -1).zero_();
        return inner.roll(1, axis).sub(inner);
    };
    return along(2).add(along(3));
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

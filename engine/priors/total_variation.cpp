#include "engine/priors/total_variation.h"

#include <ATen/ops/sub.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>

namespace priorscope {
namespace {

at::Tensor allButFirst(const at::Tensor& y, std::int64_t axis)
{
    return y.slice(axis, 1);
}

at::Tensor allButLast(const at::Tensor& y, std::int64_t axis)
{
    return y.slice(axis, 0, -1);
}

} // namespace

at::Tensor differences(const at::Tensor& y)
{
    at::Tensor field = at::zeros({2, y.size(0), y.size(1), y.size(2), y.size(3)}, y.options());
    for (const std::int64_t axis : {2, 3}) {
        at::Tensor component = allButLast(field[axis - 2], axis);
        at::sub_out(component, allButFirst(y, axis), allButLast(y, axis));
    }
    return field;
}

at::Tensor differencesAdjoint(const at::Tensor& field)
{
    at::Tensor y = at::zeros_like(field[0]);
    for (const std::int64_t axis : {2, 3}) {
        const at::Tensor component = allButLast(field[axis - 2], axis);
        allButFirst(y, axis).add_(component);
        allButLast(y, axis).sub_(component);
    }
    return y;
}

at::Tensor lengths(const at::Tensor& field, double rounding)
{
    const at::Tensor squares = field[0].square();
    for (std::int64_t component = 1; component < field.size(0); ++component)
        squares.addcmul_(field[component], field[component]);
    return (rounding > 0 ? squares.add_(rounding * rounding) : squares).sqrt_();
}

Evaluation TotalVariation::evaluate(const at::Tensor& y, const EvaluationRequest& request) const
{
    const at::Tensor field = differences(y);
    const at::Tensor length = lengths(field, m_rounding);
    const auto weighted = [&](const at::Tensor& share) {
        return request.pixelWeights.defined() ? share.mul(request.pixelWeights) : share;
    };
    Evaluation result{weighted(length.sub(m_rounding).sum(1, true)), {}};
    if (request.gradient)
        result.gradient = differencesAdjoint(weighted(field.div(length.clamp_min(std::numeric_limits<float>::min()))));
    return result;
}

} // namespace priorscope

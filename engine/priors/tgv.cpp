#include "engine/priors/tgv.h"

#include "engine/base/error.h"
#include "engine/priors/total_variation.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>

#include <numbers>

namespace priorscope {
namespace {

constexpr double secondWeight = 2;
/// The two equal corners of E w are stored as one, with the length of both.
constexpr double cornerWeight = std::numbers::sqrt2 / 2;

at::Tensor firstOrder(const at::Tensor& field)
{
    return field.slice(0, 0, 2);
}

at::Tensor secondOrder(const at::Tensor& field)
{
    return field.slice(0, 2);
}

/// In place. The last row has no difference downwards, and the last column none to the right, for w to explain.
at::Tensor withinPicture(const at::Tensor& field)
{
    field[0].select(2, -1).zero_();
    field[1].select(3, -1).zero_();
    return field;
}

} // namespace

at::Tensor Tgv::lift(const at::Tensor& y) const
{
    return at::cat({y.unsqueeze(0), differences(y).zero_()});
}

at::Tensor Tgv::apply(const at::Tensor& lifted) const
{
    const at::Tensor down = differences(lifted[1]);
    const at::Tensor right = differences(lifted[2]);
    return at::cat({withinPicture(differences(lifted[0]).sub_(lifted.slice(0, 1))),
                    at::stack({down[0], right[1], down[1].add(right[0]).mul_(cornerWeight)})});
}

at::Tensor Tgv::adjoint(const at::Tensor& field) const
{
    const at::Tensor first = withinPicture(firstOrder(field).clone());
    const at::Tensor corner = field[4].mul(cornerWeight);
    return at::stack({differencesAdjoint(first), differencesAdjoint(at::stack({field[2], corner})).sub_(first[0]),
                      differencesAdjoint(at::stack({corner, field[3]})).sub_(first[1])});
}

at::Tensor Tgv::shares(const at::Tensor& field) const
{
    return lengths(firstOrder(field)).add_(lengths(secondOrder(field)), secondWeight).sum(1, true);
}

void Tgv::project(const at::Tensor& dual) const
{
    firstOrder(dual).div_(lengths(firstOrder(dual)).clamp_min_(1));
    secondOrder(dual).div_(lengths(secondOrder(dual)).div_(secondWeight).clamp_min_(1));
}

at::Tensor Tgv::slopeAt(const at::Tensor& lifted) const
{
    const at::Tensor field = apply(lifted);
    firstOrder(field).div_(lengths(firstOrder(field), m_rounding));
    secondOrder(field).div_(lengths(secondOrder(field), m_rounding).div_(secondWeight));
    return adjoint(field);
}

Evaluation Tgv::evaluate(const at::Tensor& y, const EvaluationRequest& request) const
{
    constexpr int mostSteps = 400;
    constexpr double flat = 2e-3;
    constexpr double momentum = 0.88;
    const double stepSize = m_rounding / (1 + (8 * secondWeight));
    const at::Tensor lifted = lift(y);
    const at::Tensor helper = lifted.slice(0, 1);
    if (m_helper.defined() && m_helper.sizes() == helper.sizes() && m_helper.device() == helper.device())
        helper.copy_(m_helper);
    at::Tensor slope = slopeAt(lifted);
    at::Tensor previous = helper.clone();
    for (int step = 0; step < mostSteps && slope.slice(0, 1).square().mean().item<double>() > flat * flat; ++step) {
        throwIfStopped(request.stop);
        const at::Tensor next = helper.sub(slope.slice(0, 1), stepSize);
        helper.copy_(std::exchange(previous, next).lerp(next, 1 + momentum));
        slope = slopeAt(lifted);
    }
    m_helper = helper.nan_to_num();
    // At the best w, its own change with y costs nothing.
    const at::Tensor field = apply(lifted);
    const at::Tensor rounded =
        lengths(firstOrder(field), m_rounding).add_(lengths(secondOrder(field), m_rounding), secondWeight);
    return {rounded.sub_((1 + secondWeight) * m_rounding).sum(1, true), slope[0]};
}

} // namespace priorscope

// Trains a structured model end to end, through its unrolled steps, on pairs of an input and its truth.

#include "engine/base/image.h"
#include "engine/structured/unrolling.h"
#include "engine/train/objectives/objectives.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones_like.h>

#include <cmath>

namespace priorscope {
namespace {

/// In the model's units.
struct Pairs {
    at::Tensor truth;
    at::Tensor weight; ///< Of each pixel's loss. 0 where the truth is unknown.
    at::Tensor evidence;
};

class Structured final : public Objective {
public:
    Structured(TrainOptions options, const StructuredWeights& weights)
        : m_options(std::move(options)), m_weights(&weights)
    {
    }

    [[nodiscard]] Lesson learn(const Batch& batch) const override
    {
        const Pairs pairs = pairsOf(batch);
        const at::Tensor loss = lossOf(solve(pairs, batch), pairs);
        return {.loss = loss, .instability = denoises() ? denoisingInstability(loss, batch.step, m_options) : 0};
    }

    [[nodiscard]] int passesPerPatch() const override { return m_options.structure.steps; }

    [[nodiscard]] Assessment assess(const Batch& heldOut) const override
    {
        const at::NoGradGuard noGradient;
        const Pairs pairs = pairsOf(heldOut);
        const at::Tensor result = solve(pairs, heldOut);
        if (denoises())
            return {psnrOf(result.mul(unit()), heldOut.clean), m_traits};
        const at::Tensor start = pairs.evidence.slice(1, 0, result.size(1));
        const auto ratio = lossOf(start, pairs).div(lossOf(result, pairs)).item<double>();
        return {(m_options.use == Use::Flow ? 20 : 10) * std::log10(ratio), m_traits};
    }

    [[nodiscard]] Illustration illustrate(const Batch& heldOut) const override
    {
        const at::NoGradGuard noGradient;
        const Pairs pairs = pairsOf(heldOut);
        const at::Tensor result = solve(pairs, heldOut);
        if (denoises())
            return {heldOut.clean, result.mul(unit())};
        // Each on the scale of its input. A flow's components become red and blue.
        const at::Tensor start = pairs.evidence.slice(1, 0, result.size(1));
        const at::Tensor middle = start.amax({2, 3}, true).add(start.amin({2, 3}, true)).div(2);
        const at::Tensor reach = start.sub(middle).abs().amax({1, 2, 3}, true).clamp_min(1e-3);
        const auto shown = [&](const at::Tensor& field) {
            const at::Tensor planes = field.sub(middle).div(reach.mul(2)).add(0.5);
            return planes.size(1) == 1 ? planes
                                       : at::cat({planes.slice(1, 0, 1), planes.mean(1, true), planes.slice(1, 1)}, 1);
        };
        return {shown(start), shown(result)};
    }

private:
    [[nodiscard]] bool denoises() const { return m_options.use == Use::Pictures; }
    [[nodiscard]] double unit() const { return m_traits.sigma / greyLevels; }

    [[nodiscard]] Pairs pairsOf(const Batch& batch) const
    {
        const int channels = m_weights->channels();
        if (!denoises())
            return {batch.clean.slice(1, 0, channels), batch.clean.narrow(1, channels, 1),
                    batch.clean.slice(1, channels + 1)};
        const at::Tensor levels = batch.levels.defined() ? batch.levels : at::ones_like(batch.clean).mul(unit());
        const at::Tensor truth = batch.clean.div(levels);
        return {truth, levels.div(unit()).pow(m_options.noise.tilt), truth.add(batch.noise)};
    }

    [[nodiscard]] at::Tensor solve(const Pairs& pairs, const Batch& batch) const
    {
        return Unrolling(*m_weights, pairs.evidence).finish(batch.stop);
    }

    /// The squared error for pictures, and the end-point error for flow. For depth it is squared only near the
    /// truth, or a hole that was filled from the wrong side would outweigh all the noise.
    [[nodiscard]] at::Tensor lossOf(const at::Tensor& result, const Pairs& pairs) const
    {
        constexpr double knee = 3;
        at::Tensor loss = result.sub(pairs.truth).square();
        if (m_options.use == Use::Depth)
            loss = loss.add(knee * knee).sqrt().sub(knee).mul(2 * knee);
        if (m_options.use == Use::Flow)
            loss = loss.sum(1, true).add(1e-4).sqrt();
        return loss.mul(pairs.weight).mean();
    }

    TrainOptions m_options;
    const StructuredWeights* m_weights;
    PriorTraits m_traits = PriorTraits::structured();
};

} // namespace

std::unique_ptr<Objective> makeStructured(const TrainOptions& options, const StructuredWeights& weights)
{
    return std::make_unique<Structured>(options, weights);
}

} // namespace priorscope

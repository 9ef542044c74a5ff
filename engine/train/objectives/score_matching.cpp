// Denoising score matching. With N(z) = F R(z) and z = (y - 1/2) / (2 sigma), grad N(z) is trained to
// predict the unit noise n in y = clean + sigma n. One network then serves every sigma.

#include "engine/base/image.h"
#include "engine/train/objectives/objectives.h"

#include <ATen/core/grad_mode.h>

namespace priorscope {
namespace {

class ScoreMatching final : public Objective {
public:
    ScoreMatching(TrainOptions options, Model& model, const PriorTraits& traits)
        : m_options(std::move(options)), m_model(&model), m_traits(traits)
    {
    }

    [[nodiscard]] Lesson learn(const Batch& batch) const override
    {
        const at::Tensor z = batch.clean.addcmul(batch.levels, batch.noise).sub(0.5).div(batch.levels.mul(2));
        const at::Tensor predicted = m_model->differentiable()->evaluate(z, {.stop = batch.stop}).gradient;
        // The error falls about as 1 / sigma, so a tilt of 1 makes a decibel worth the same at every level.
        const at::Tensor weights = batch.levels.div(m_traits.sigma / greyLevels).pow(m_options.noise.tilt);
        const at::Tensor loss = predicted.mul(m_options.features).sub(batch.noise).square().mul(weights).mean();
        return {.loss = loss, .instability = denoisingInstability(loss, batch.step, m_options)};
    }

    [[nodiscard]] int passesPerPatch() const override { return 2; }

    [[nodiscard]] Assessment assess(const Batch& heldOut) const override
    {
        return {psnrOf(illustrate(heldOut).results, heldOut.clean), m_traits};
    }

    [[nodiscard]] Illustration illustrate(const Batch& heldOut) const override
    {
        const at::NoGradGuard noGradient;
        const at::Tensor noisy = heldOut.clean.add(heldOut.noise, m_traits.sigma / greyLevels);
        const auto regulariser = m_traits.frame.around(m_model->quick());
        return {heldOut.clean, noisy.sub(regulariser->evaluate(noisy, {.stop = heldOut.stop}).gradient)};
    }

private:
    TrainOptions m_options;
    Model* m_model;
    PriorTraits m_traits;
};

} // namespace

std::unique_ptr<Objective> makeScoreMatching(const TrainOptions& options, Model& model, const PriorTraits& traits)
{
    return std::make_unique<ScoreMatching>(options, model, traits);
}

} // namespace priorscope

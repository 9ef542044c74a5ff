// Denoising score matching. With N(z) = F R(z) and z = (y - 1/2) / (2 sigma), grad N(z) is trained to
// predict the unit noise n in y = clean + sigma n. One network then serves every sigma.

#include "engine/base/image.h"
#include "engine/base/random.h"
#include "engine/restore/camera_noise.h"
#include "engine/train/objectives/objectives.h"
#include "engine/train/streams.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/affine_grid_generator.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/grid_sampler_2d.h>

namespace priorscope {
namespace {

struct Example {
    at::Tensor clean;
    at::Tensor noisy;
    at::Tensor levels; ///< What the network is told.
};

/// Training pictures were mostly reduced, and so are sharper at the scale of a pixel than a camera's are.
at::Tensor enlarged(const at::Tensor& patches, const at::Tensor& zoom)
{
    constexpr int bicubic = 2;
    constexpr int repeatEdges = 1;
    const at::Tensor maps = at::eye(2, 3, patches.options()).div(zoom.view({-1, 1, 1}));
    const at::Tensor grid = at::affine_grid_generator(maps, patches.sizes(), true);
    return at::grid_sampler_2d(patches, grid, bicubic, repeatEdges, true).clamp(0, 1);
}

Example photographed(const Batch& batch, const at::Tensor& levels, const TrainOptions& options)
{
    constexpr std::int64_t ownDice = 3;
    const at::Tensor dice = Random(options.seed, streams::cameras(batch.step))
                                .uniform({std::max<std::int64_t>(options.batch, batch.size()), cameraDice + ownDice})
                                .narrow(0, batch.first, batch.size())
                                .to(batch.clean.device());
    const at::Tensor own = dice.narrow(1, cameraDice, ownDice);
    const at::Tensor clean = enlarged(batch.clean, own.select(1, 0).mul(3).sub(0.4).clamp_min(1));
    const at::Tensor noisy = simulateCamera(clean, batch.noise, levels, dice, batch.step);
    // A photograph's level is only an estimate, and varies over the picture, so the network must not rely on it.
    const at::Tensor error = own.select(1, 1).sub(own.select(1, 2)).mul(0.55).exp().view({-1, 1, 1, 1});
    return {clean, noisy, noisy.sub(clean).square().mean({1, 2, 3}, true).sqrt().maximum(levels.div(2)).mul(error)};
}

class ScoreMatching final : public Objective {
public:
    ScoreMatching(TrainOptions options, Model& model, const PriorTraits& traits)
        : m_options(std::move(options)), m_model(&model), m_traits(traits)
    {
    }

    [[nodiscard]] Lesson learn(const Batch& batch) const override
    {
        const auto [clean, noisy, levels] = example(batch, batch.levels);
        const at::Tensor z = noisy.sub(0.5).div(levels.mul(2));
        const at::Tensor predicted = m_model->differentiable()->evaluate(z, {.stop = batch.stop}).gradient;
        // The error falls about as 1 / sigma, so a tilt of 1 makes a decibel worth the same at every level.
        const at::Tensor weights = levels.div(m_traits.sigma / greyLevels).pow(m_options.noise.tilt);
        const at::Tensor noise = noisy.sub(clean).div(levels);
        const at::Tensor loss = predicted.mul(m_options.features).sub(noise).square().mul(weights).mean();
        return {.loss = loss, .instability = denoisingInstability(loss, batch.step, m_options)};
    }

    [[nodiscard]] int passesPerPatch() const override { return 2; }

    [[nodiscard]] Assessment assess(const Batch& heldOut) const override
    {
        const auto [clean, denoised] = illustrate(heldOut);
        return {psnrOf(denoised, clean), m_traits};
    }

    [[nodiscard]] Illustration illustrate(const Batch& heldOut) const override
    {
        const at::NoGradGuard noGradient;
        const auto [clean, noisy, levels] = example(heldOut, heldOut.clean.new_full({1}, m_traits.sigma / greyLevels));
        const auto regulariser = m_traits.frame.around(m_model->quick());
        return {clean, noisy.sub(regulariser->evaluate(noisy, {.stop = heldOut.stop}).gradient)};
    }

private:
    [[nodiscard]] Example example(const Batch& batch, const at::Tensor& levels) const
    {
        if (m_options.noise.kind == NoiseModel::Camera)
            return photographed(batch, levels, m_options);
        return {batch.clean, batch.clean.addcmul(levels, batch.noise), levels};
    }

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

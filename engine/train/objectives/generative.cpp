// Algorithm 2 of Zach's thesis. Chains run on the loss-augmented energy R(y) - mu Delta(y_i, y), and the weights
// descend on R(data) - R(samples), with no gradient through the chains. Contrastive divergence is the case mu = 0,
// persistent chains start from a replay buffer, and the plain energy loss leaves the samples out.

#include "engine/base/tensor_image.h"
#include "engine/priors/total_variation.h"
#include "engine/sampling/langevin.h"
#include "engine/train/objectives/objectives.h"
#include "engine/train/streams.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>

#include <cmath>

namespace priorscope {
namespace {

/// A set of chains before their first step. Each tensor has a row for each.
struct Chains {
    at::Tensor anchors; ///< The data y_i.
    at::Tensor starts;
    at::Tensor mu; ///< [N, 1, 1, 1]. 0 for a chain that did not start at its anchor.
    std::vector<Random> random{};
};

class Generative final : public Objective {
public:
    Generative(TrainOptions options, Model& model, const PriorTraits& traits)
        : m_options(std::move(options)), m_chains(m_options.chains), m_model(&model), m_traits(traits),
          m_device(model.parameters().front().device()),
          m_persistentPatches(
              learnsFromSamples() ? std::lround(std::floor((m_chains.persistent * m_options.batch) + 1e-9)) : 0)
    {
        if (m_persistentPatches > 0) {
            Random random(m_options.seed, streams::buffer);
            m_buffer = random.uniform({m_chains.buffer, m_options.channelCount(), m_options.patch, m_options.patch})
                           .to(m_device);
        }
    }

    [[nodiscard]] Lesson learn(const Batch& batch) const override
    {
        const at::Tensor data = noisyData(batch);
        Chains chains = prepare(data, batch);
        if (!learnsFromSamples()) {
            const at::Tensor noise = chains.random.front().uniform(data.sizes());
            const at::Tensor energy = energiesOf(data, batch).mean();
            return {energy, energy.item<double>(), energiesOf(noise, batch).mean().item<double>()};
        }

        resumePersistent(chains, batch);
        const LangevinResult result = run(chains, batch);
        const at::Tensor energies = energiesOf(at::cat({data, result.sample}), batch);
        const at::Tensor dataEnergies = energies.slice(0, 0, batch.size()).repeat_interleave(m_chains.perPatch);
        const at::Tensor sampleEnergies = energies.slice(0, batch.size());
        at::Tensor excess = dataEnergies.sub(sampleEnergies);
        if (m_chains.marginOnly)
            excess = excess.mul(excess.add(chains.mu.flatten().mul(lossOf(result.sample, chains.anchors))).gt(0));

        Lesson lesson{excess.mean(), dataEnergies.mean().item<double>(), sampleEnergies.mean().item<double>(),
                      instabilityOf(chains, result), result.last.reshape({batch.size(), -1})};
        if (m_chains.lipschitzWeight > 0)
            lesson.loss = lesson.loss.add(steepness(chains, result.sample, batch), m_chains.lipschitzWeight);
        return lesson;
    }

    void carry(int step, const at::Tensor& carried) override
    {
        const at::Tensor states = carried.slice(0, firstPersistentPatch());
        m_buffer.index_copy_(0, slotsOf(step),
                             states.reshape({-1, m_buffer.size(1), m_buffer.size(2), m_buffer.size(3)}));
    }

    [[nodiscard]] std::int64_t carriedPerPatch() const override
    {
        return m_buffer.defined() ? m_chains.perPatch * m_buffer[0].numel() : 0;
    }

    [[nodiscard]] int passesPerPatch() const override
    {
        return 1 + (m_chains.perPatch * (m_chains.lipschitzWeight > 0 ? 3 : 1));
    }

    [[nodiscard]] std::string instabilityText() const override { return "the chains ran away or oscillated"; }

    [[nodiscard]] NamedTensors state() const override
    {
        return m_buffer.defined() ? NamedTensors{{"buffer", m_buffer}} : NamedTensors();
    }

    /// mu, the averaging and the chains' bias all change R's slope, so the step that denoises best is measured.
    [[nodiscard]] Assessment assess(const Batch& heldOut) const override
    {
        const at::NoGradGuard noGradient;
        const at::Tensor noise = heldOut.noise.mul(m_traits.sigma / greyLevels);
        const at::Tensor noisy = heldOut.clean.add(noise);
        const at::Tensor gradient = quick()->evaluate(noisy, {.stop = heldOut.stop}).gradient;
        Assessment assessment{0, m_traits};
        const double strength = innerProduct(gradient, gradient) / innerProduct(gradient, noise);
        if (strength > 1e-6 && strength < 1e9) // a collapsed prior has no such step
            assessment.traits.strength = strength;
        assessment.psnr = psnrOf(noisy.sub(gradient, 1 / assessment.traits.strength), heldOut.clean);
        assessment.traits.frame.centre += m_chains.lift / greyLevels;
        return assessment;
    }

    /// Chains from the data, and in the last third from noise if training has any that start there.
    [[nodiscard]] Illustration illustrate(const Batch& heldOut) const override
    {
        Chains chains = prepare(heldOut.clean.add(heldOut.noise, m_chains.dataNoise / greyLevels), heldOut, 1);
        const at::Tensor originals = heldOut.clean.clone();
        for (std::int64_t row = heldOut.size() * 2 / 3; m_buffer.defined() && row < heldOut.size(); ++row) {
            chains.starts[row].copy_(chains.random[static_cast<std::size_t>(row)].uniform(chains.starts[row].sizes()));
            chains.mu[row].zero_();
            originals[row].copy_(chains.starts[row]);
        }
        return {originals, run(chains, heldOut).sample};
    }

private:
    [[nodiscard]] bool learnsFromSamples() const { return m_options.objective != ObjectiveKind::Energy; }
    [[nodiscard]] std::int64_t firstPersistentPatch() const { return m_options.batch - m_persistentPatches; }
    [[nodiscard]] std::shared_ptr<const Regulariser> quick() const { return m_traits.frame.around(m_model->quick()); }

    [[nodiscard]] at::Tensor energiesOf(const at::Tensor& y, const Batch& batch) const
    {
        return m_traits.frame.around(m_model->differentiable())->evaluate(y, {false, {}, batch.stop}).energies();
    }

    /// A prior with a noise scale sees other noise levels as other contrasts, so varying those keeps every level.
    [[nodiscard]] at::Tensor noisyData(const Batch& batch) const
    {
        at::Tensor clean = batch.clean;
        if (hasNoiseScale(m_traits.family)) {
            const double centre = m_traits.frame.centre;
            clean = clean.sub(centre).div(batch.levels).mul(m_traits.sigma / greyLevels).add(centre);
        }
        return clean.add(batch.noise, m_chains.dataNoise / greyLevels);
    }

    [[nodiscard]] Chains prepare(const at::Tensor& data, const Batch& batch, std::optional<int> perPatch = {}) const
    {
        const std::int64_t copies = perPatch.value_or(m_chains.perPatch);
        const at::Tensor anchors = data.repeat_interleave(copies, 0);
        Chains chains{anchors, anchors.clone(), at::ones({anchors.size(0), 1, 1, 1}, data.options()).mul(m_chains.mu)};
        for (std::int64_t row = 0; row < anchors.size(0); ++row)
            chains.random.emplace_back(m_options.seed, streams::chain(batch.step, (batch.first * copies) + row),
                                       m_device);
        return chains;
    }

    /// The places in the buffer of an update's persistent chains, all different.
    [[nodiscard]] at::Tensor slotsOf(int step) const
    {
        Random random(m_options.seed, streams::bufferSlots(step));
        return random.permutation(m_chains.buffer).slice(0, 0, m_persistentPatches * m_chains.perPatch).to(m_device);
    }

    void resumePersistent(Chains& chains, const Batch& batch) const
    {
        if (!m_buffer.defined())
            return;
        const at::Tensor stored = m_buffer.index_select(0, slotsOf(batch.step));
        const std::int64_t offset = (batch.first - firstPersistentPatch()) * m_chains.perPatch;
        for (std::int64_t row = std::max<std::int64_t>(-offset, 0); row < chains.starts.size(0); ++row) {
            Random& random = chains.random[static_cast<std::size_t>(row)];
            const at::Tensor restarts = random.uniform({1}).lt(m_chains.restart);
            chains.starts[row].copy_(random.uniform(stored[0].sizes()).where(restarts, stored[offset + row]));
            chains.mu[row].zero_();
        }
    }

    /// Delta(y_i, y) of each row.
    [[nodiscard]] at::Tensor lossOf(const at::Tensor& y, const at::Tensor& anchors) const
    {
        if (m_chains.loss == ChainLoss::TotalVariation)
            return TotalVariation().evaluate(y, {.gradient = false}).energies();
        return y.sub(anchors).square().sum({1, 2, 3}).div(2);
    }

    [[nodiscard]] LangevinResult run(Chains& chains, const Batch& batch) const
    {
        const auto regulariser = quick();
        const auto gradient = [&](const at::Tensor& y) {
            at::Tensor slope = regulariser->evaluate(y, {.stop = batch.stop}).gradient;
            if (m_chains.mu > 0) {
                const bool squared = m_chains.loss == ChainLoss::Squared;
                slope.addcmul_(chains.mu, squared ? y.sub(chains.anchors) : TotalVariation().evaluate(y, {}).gradient,
                               -1);
            }
            return slope;
        };
        const LangevinOptions options{m_chains.steps, m_chains.averaged, m_chains.stepSize * batch.caution,
                                      m_chains.temperature, m_chains.driftLimit};
        return runLangevin(gradient, chains.starts, options, chains.random);
    }

    /// A step that is too long for R's curvature throws values far off, or, under a drift limit, back and forth.
    [[nodiscard]] static double instabilityOf(const Chains& chains, const LangevinResult& result)
    {
        constexpr double farthestSquared = 4;
        constexpr double mostLimited = 0.5;
        const auto distance = result.last.sub(chains.anchors).square().mean().item<double>();
        return (distance / farthestSquared) + (result.limitedShare / mostLimited);
    }

    /// The one-sided penalty of Petzka, Fischer and Lukovnikov, at random points between data and samples.
    [[nodiscard]] at::Tensor steepness(Chains& chains, const at::Tensor& samples, const Batch& batch) const
    {
        std::vector<at::Tensor> shares(chains.random.size());
        std::ranges::transform(chains.random, shares.begin(),
                               [](Random& random) { return random.uniform({1, 1, 1, 1}); });
        const at::Tensor between = chains.anchors.lerp(samples, at::cat(shares));
        const auto regulariser = m_traits.frame.around(m_model->differentiable());
        const at::Tensor norms = regulariser->evaluate(between, {.stop = batch.stop}).gradient.flatten(1).norm(2, {1});
        return norms.sub(m_chains.lipschitzBound).relu().square().mean();
    }

    TrainOptions m_options;
    ChainOptions m_chains;
    Model* m_model;
    PriorTraits m_traits;
    c10::Device m_device;
    std::int64_t m_persistentPatches; ///< The batch's last ones.
    at::Tensor m_buffer;
};

} // namespace

std::unique_ptr<Objective> makeGenerative(const TrainOptions& options, Model& model, const PriorTraits& traits)
{
    return std::make_unique<Generative>(options, model, traits);
}

} // namespace priorscope

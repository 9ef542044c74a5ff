#include "engine/analysis/chains.h"

#include "engine/analysis/density.h"
#include "engine/base/tensor_image.h"
#include "engine/sampling/langevin.h"

#include <cmath>

namespace priorscope {
namespace {

constexpr double hottestScale = 100;
constexpr double coolestScale = 5;
constexpr int mostAnnealingSteps = 300;

/// The automatic step times R's curvature. A Gaussian's variance comes out too large by about a quarter of this.
double stepShare(PriorFamily family)
{
    if (family == PriorFamily::Generative)
        return 1.2; // as in its training, which has made up for the bias
    if (hasCorners(family))
        return 1; // the curvature is this large only where the picture is flat
    return family == PriorFamily::Script ? 0.1 : 0.5;
}

class LangevinChains final : public Chains {
public:
    LangevinChains(const Subject& subject, const Starts& starts, const ChainSchedule& schedule,
                   const ChainControls& controls, const std::stop_token& stop)
        : m_density(subject, stop), m_schedule(schedule), m_start(m_density.take(starts, m_generators)),
          m_noise(m_generators), m_judge(starts.seed, std::numeric_limits<std::uint32_t>::max(), m_density.device()),
          m_anneals(schedule.anneal.value_or(starts.picture.empty()) && hasNoiseScale(subject.family)),
          m_lastScale(subject.scale.value_or(coolestScale)), m_curvature(m_density.curvature(m_start)), m_y(m_start)
    {
        validate(schedule);
        if (m_anneals) {
            m_density.setScale(scaleAt(0));
            const double present = starts.picture.empty() ? 1 / 12.0 : 0; // the variance of uniform noise
            m_y = m_y.add(m_noise.next(m_y), std::sqrt(std::pow(m_density.scale() / greyLevels, 2) - present));
        }
        m_prior = m_density.evaluate(m_y);
        LangevinChains::adjust(controls);
    }

    void adjust(const ChainControls& controls) override
    {
        validate(controls);
        if (controls.metropolis != m_controls.metropolis || controls.stepSize != m_controls.stepSize
            || controls.stepFactor != m_controls.stepFactor)
            m_tests = 0;
        m_controls = controls;
        publish();
    }

    bool advance() override
    {
        if (state().step >= m_schedule.steps)
            return false;
        const LangevinOptions options = stepOptions();
        const ChainPoint from = pointAt(m_y, m_prior);
        const at::Tensor proposal = langevinStep(m_y, from.gradient, m_noise.next(m_y), options);
        if (isAdjusted())
            judge(from, proposal, options);
        else
            m_y = walled(proposal);

        ++edit().step;
        const bool cools = m_anneals && state().step <= mostAnnealingSteps;
        if (cools)
            m_density.setScale(scaleAt(state().step));
        if (!isAdjusted() || cools)
            m_prior = m_density.evaluate(m_y);
        publish();
        return true;
    }

private:
    [[nodiscard]] bool isUnbounded() const { return m_density.prior().isUnbounded(); }
    [[nodiscard]] bool isAdjusted() const { return m_controls.metropolis && !isUnbounded(); }

    [[nodiscard]] double scaleAt(int step) const
    {
        const double left =
            std::max(1 - (static_cast<double>(step) / std::clamp(m_schedule.steps, 1, mostAnnealingSteps)), 0.0);
        return m_lastScale * std::pow(std::max(hottestScale / m_lastScale, 1.0), left);
    }

    [[nodiscard]] LangevinOptions stepOptions() const
    {
        const double automatic =
            stepShare(m_density.family()) / m_curvature * (isAdjusted() ? m_tuning : 1) * m_controls.stepFactor;
        const double stepSize = m_controls.stepSize.value_or(automatic);
        const bool limited = m_density.family() == PriorFamily::Generative && !isAdjusted();
        return {.stepSize = stepSize,
                .temperature = m_controls.temperature.value_or(cooling(stepSize) * m_density.temperature()
                                                               * m_controls.temperatureFactor),
                .driftLimit = limited ? 0.3 : 0};
    }

    /// A prior with a noise scale takes excess noise for texture and keeps it, so the step's bias must add none.
    [[nodiscard]] double cooling(double stepSize) const
    {
        if (m_density.family() == PriorFamily::Discriminative)
            return 0.7; // it saw iterates with less noise than its scale
        if (!hasNoiseScale(m_density.family()) || isAdjusted())
            return 1;
        return std::max(0.995 - (stepSize * m_curvature / 4), 0.25);
    }

    [[nodiscard]] ChainPoint pointAt(const at::Tensor& y, const Evaluation& prior) const
    {
        if (m_controls.mu == 0)
            return {y, prior.energies(), prior.gradient};
        const at::Tensor away = y.sub(m_start);
        return {y, prior.energies().sub(away.square().sum({1, 2, 3}, false, at::kDouble), m_controls.mu / 2),
                prior.gradient.sub(away, m_controls.mu)};
    }

    /// A network's energy grows slowly far from the data, so the term in mu would win there, and carry a chain off.
    [[nodiscard]] at::Tensor walled(const at::Tensor& y)
    {
        if (isUnbounded())
            return y.clamp(0, 1);
        const bool script = m_density.family() == PriorFamily::Script;
        const double reach = script ? 1e4 : 2 + (6 * m_density.scale() / greyLevels);
        if (y.sub(0.5).abs().amax().item<double>() <= reach)
            return y;
        if (script && !isAdjusted())
            throw Error("The chains ran away at step {}. Lower the step size or mu, and check that the energy has a "
                        "lower bound.",
                        state().step + 1);
        m_ranAway = !isAdjusted();
        return y.clamp(0.5 - reach, 0.5 + reach);
    }

    void judge(const ChainPoint& from, const at::Tensor& proposal, const LangevinOptions& options)
    {
        constexpr double bestAcceptance = 0.574; // Roberts and Rosenthal, 1998
        constexpr int memory = 50;
        const at::Tensor y = walled(proposal);
        const Evaluation prior = m_density.evaluate(y);
        const at::Tensor odds = logAcceptance(from, pointAt(y, prior), options);
        const at::Tensor accepted = m_judge.uniform(odds.sizes())
                                        .log()
                                        .lt(odds)
                                        .logical_and(y.eq(proposal).flatten(1).all(1))
                                        .view({-1, 1, 1, 1});
        m_y = y.where(accepted, m_y);
        m_prior = {prior.map.where(accepted, m_prior.map), prior.gradient.where(accepted, m_prior.gradient)};

        const auto share = accepted.to(at::kFloat).mean().item<double>();
        ++m_tests;
        m_acceptance = std::lerp(m_acceptance, share, 1.0 / std::min(m_tests, memory));
        // The tuning fades, or the chains would not settle on the density.
        if (!m_controls.stepSize && m_controls.stepFactor == 1)
            m_tuning *= std::exp((share - bestAcceptance) / std::sqrt(m_tests));
    }

    void publish()
    {
        ChainState& state = edit();
        const LangevinOptions options = stepOptions();
        // A discriminative prior's chains have none of the noise that it removes.
        const bool denoise = m_controls.denoise && m_density.family() != PriorFamily::Discriminative;
        state.pictures = toImages(denoise ? m_density.denoised(m_y, m_prior.gradient) : m_y);
        state.energies = toNumbers(m_prior.energies());
        state.distance = m_y.sub(m_start).square().mean().sqrt().item<double>();
        state.stepSize = options.stepSize;
        state.temperature = options.temperature;
        state.scale = hasNoiseScale(m_density.family()) ? std::optional(m_density.scale()) : std::nullopt;
        state.acceptance = isAdjusted() && m_tests > 0 ? std::optional(m_acceptance) : std::nullopt;

        std::vector<std::string> caveats{m_density.smoothingCaveat()};
        if (isUnbounded())
            caveats.emplace_back("Its energy has no lower bound, so it has no density. The chains are held in 0..1, "
                                 "with no Metropolis test.");
        if (m_schedule.anneal == true && !m_anneals)
            caveats.emplace_back("It has no noise scale to anneal.");
        if (std::exchange(m_ranAway, false))
            caveats.emplace_back("The chains are running away. Lower mu, the step or the temperature.");
        std::erase(caveats, "");
        setCaveat(fmt::to_string(fmt::join(caveats, " ")));
    }

    Density m_density;
    ChainSchedule m_schedule;
    ChainControls m_controls;
    std::vector<Random> m_generators;
    at::Tensor m_start;
    ChainNoise m_noise;
    Random m_judge;
    bool m_anneals;
    double m_lastScale;
    double m_curvature;
    at::Tensor m_y;
    Evaluation m_prior;
    double m_tuning = 0.25;
    double m_acceptance = 0;
    int m_tests = 0;
    bool m_ranAway = false;
};

} // namespace

std::unique_ptr<Chains> startChains(const Subject& subject, const Starts& starts, const ChainSchedule& schedule,
                                    const ChainControls& controls, const std::stop_token& stop)
{
    return std::make_unique<LangevinChains>(subject, starts, schedule, controls, stop);
}

} // namespace priorscope

#include "engine/analysis/posterior_sampler.h"

#include "engine/restore/diagnosis.h"

#include <ATen/ops/cat.h>

#include <cmath>
#include <numbers>

namespace priorscope {

class PosteriorSampler::OpposedNoise {
public:
    OpposedNoise(std::uint64_t seed, int firstPair, int pairs, const c10::Device& device)
    {
        // Apart from the streams that damage a picture, or a sample's noise could be the damage itself.
        constexpr std::uint64_t firstStream = std::uint64_t{1} << 40U;
        for (int pair = firstPair; pair < firstPair + pairs; ++pair)
            m_generators.emplace_back(seed, firstStream + static_cast<std::uint64_t>(pair), device);
    }

    at::Tensor next(const at::Tensor& like)
    {
        std::vector<at::Tensor> draws(m_generators.size());
        std::ranges::transform(m_generators, draws.begin(), [&](Random& random) {
            return random.normal({1, like.size(1), like.size(2), like.size(3)});
        });
        const at::Tensor half = at::cat(draws);
        return at::cat({half, half.neg()});
    }

    /// Unit noise that shares half of its variance with the last, which `previous` remembers.
    at::Tensor overlapping(const at::Tensor& like, at::Tensor& previous)
    {
        const at::Tensor older = previous.defined() ? previous : next(like);
        previous = next(like);
        return older.add(previous).div_(std::numbers::sqrt2);
    }

private:
    std::vector<Random> m_generators;
};

PosteriorSampler::PosteriorSampler(Density density, const Observation& observation, const RestoreOptions& restoration,
                                   const PosteriorOptions& options)
    : m_density(std::move(density)), m_task(solvedAs(observation)), m_seed(options.seed)
{
    validate(options);
    const double sigma = whiteLevelOf(observation);
    Plan plan = makePlan(m_density.prior().traits(), observation, sigma, restoration);
    m_lambda = plan.lambda;
    // The likelihood of impulses is that of holes, once they have been found.
    const bool exact = sigma == 0 && !canEstimateNoise(observation.task);
    m_noise = exact ? 0 : std::max(sigma, leastSigma) / greyLevels * std::sqrt(plan.automaticLambda / plan.lambda);
    plan.solver = Solver::ProximalGradient;
    plan.dataTerm = exact ? DataTerm::Equality : DataTerm::Squared;
    m_problem = setUpProblem(observation, plan, surveyOf(observation.image), m_density.device());

    const PriorFamily family = m_density.family();
    if (hasNoiseScale(family))
        m_steps = diffuses() ? 14 : 18;
    else
        m_steps = family == PriorFamily::Generative ? 100 : 400;
    m_steps = options.steps.value_or(m_steps);
}

std::string PosteriorSampler::caveat() const
{
    if (m_density.family() == PriorFamily::Discriminative)
        return "It has no density, so its trained steps stand in as the denoiser, which takes longer.";
    if (m_density.family() == PriorFamily::Generative)
        return "The noise that it was trained with is taken off each sample.";
    return m_density.smoothingCaveat();
}

at::Tensor PosteriorSampler::draw(int firstPair, int pairs)
{
    OpposedNoise noise(m_seed, firstPair, pairs, m_density.device());
    return m_problem.finished(diffuses() ? diffuse(noise) : runChains(noise));
}

double PosteriorSampler::levelAt(int step, double first, double last) const
{
    return first * std::pow(last / first, step / (m_steps - 1.0));
}

at::Tensor PosteriorSampler::diffuse(OpposedNoise& noise)
{
    // A Gaussian needs 1.55. The rest makes up for the variance below the last level.
    constexpr double extrapolation = 1.65;
    const double last = m_noise / 14;
    if (!m_firstEstimate.defined()) {
        m_density.setScale(m_noise * greyLevels);
        m_firstEstimate = m_density.denoised(m_problem.observed);
    }
    at::Tensor y = m_problem.observed;
    at::Tensor estimate = m_firstEstimate;
    at::Tensor previous = estimate;
    for (int step = 1; step < m_steps; ++step) {
        const double level = levelAt(step, m_noise, last);
        const double fall = 1 - std::pow(level / levelAt(step - 1, m_noise, last), 2);
        y = y.lerp(previous.lerp(estimate, extrapolation), fall).add(noise.next(y), level * std::sqrt(fall));
        m_density.setScale(level * greyLevels);
        previous = std::exchange(estimate, m_density.denoised(y));
    }
    return estimate;
}

at::Tensor PosteriorSampler::runChains(OpposedNoise& noise)
{
    const bool annealed = hasNoiseScale(m_density.family());
    // A generative prior knows only its usual curvature, and is stiffer in places.
    const double stiffness =
        m_density.curvature(m_problem.start) * (m_density.family() == PriorFamily::Generative ? 2 : 1);
    const double plain = std::sqrt(m_density.temperature() / stiffness);
    const double first = annealed ? std::max(45 / greyLevels, 2 * m_noise) : plain;
    const double last = annealed ? std::max(2 / greyLevels, m_noise / 10) : plain;
    // A quick annealing loses variance. These make the intervals right on the BSDS500 training pictures.
    const double annealedGain = m_task == Task::Deblur ? 1.09 : 1.05;

    // The prior at a noise scale describes pictures with that noise, so the data get it too, in one fixed pattern.
    const at::Tensor pattern = noise.next(m_problem.start).mul_(annealed ? 1 : 0);
    at::Tensor pictureNoise;
    at::Tensor dataNoise;
    at::Tensor y = m_problem.start;
    for (int step = 0; step < m_steps; ++step) {
        const double level = levelAt(step, first, last);
        at::Tensor data = m_problem.observed;
        if (m_noise > 0) {
            const at::Tensor fresh = noise.overlapping(data, dataNoise);
            data = data.add(m_problem.noiseShape.defined() ? fresh.mul(m_problem.noiseShape) : fresh, m_noise);
        }
        const at::Tensor shaken =
            y.add(noise.overlapping(y, pictureNoise).mul_(annealed ? annealedGain : 1).sub_(pattern), level);
        const double weight = m_noise > 0 ? std::pow(level / m_noise, 2) : 0;
        y = m_problem.fidelity(data)->prox(shaken, weight, m_density.stop()).add(pattern, level);
        if (annealed)
            m_density.setScale(level * greyLevels);
        if (annealed || step + 1 == m_steps)
            y = m_density.denoised(y);
        else
            y = y.sub(m_density.evaluate(y).gradient, 1 / stiffness);
    }
    // One step leaves specks where the noise happened to be large.
    for (int step = 0; m_density.family() == PriorFamily::Generative && step < 2; ++step) {
        constexpr double speck = 0.04;
        const at::Tensor cleaner = m_density.denoised(y);
        y = cleaner.where(cleaner.sub(y).abs().gt(speck), y);
    }
    if (y.abs().amax().item<double>() > 1e4 * (1 + m_problem.observed.abs().amax().item<double>()))
        throw Error("The posterior's chains ran away. Check that the prior's energy has a lower bound.");
    // A prox with no weight changes nothing, except that it restores exact constraints.
    return m_problem.fidelity(m_problem.observed)->prox(y, 0, m_density.stop()).expand_as(y);
}

} // namespace priorscope

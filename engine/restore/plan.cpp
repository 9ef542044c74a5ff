#include "engine/restore/plan.h"

#include <cmath>

namespace priorscope {
namespace {

/// One step at each of a series of geometrically falling noise scales.
struct Schedule {
    double first;
    double last;
    int steps;
    double momentum; ///< For the accelerated solver.
};

class Planner {
public:
    Planner(Solver solver, Task task, const Observation& observation, double sigma, const RestoreOptions& options)
        : m_task(task), m_hasMargin(task == Task::Deblur
                                    && (observation.boundary == Boundary::Unknown || !observation.mask.empty()
                                        || !fitsWhole(observation.image.shape(), options.tile))),
          m_blurSize(std::min(std::max(observation.kernel.height(), observation.kernel.width()), 60)),
          m_sigma(std::max(sigma, leastSigma)), m_unit(observation.range.value_or(ValueRange()).span()),
          m_options(options)
    {
        m_plan.sigma = m_sigma;
        m_plan.freesHighlights = !asThesis();
        m_plan.solver = solver;
        // The classical norms keep the plain L1 term, which makes total variation the TV-L1 model.
        m_plan.findsImpulses = task == Task::Impulse && solver != Solver::PrimalDual && !asThesis();
        if (task == Task::Impulse && (sigma == 0 || !m_plan.findsImpulses))
            m_plan.dataTerm = DataTerm::Absolute;
        if (task != Task::Impulse && !canEstimateNoise(observation.task) && sigma == 0)
            m_plan.dataTerm = DataTerm::Equality;
    }

    Plan forPrior(const PriorTraits& prior)
    {
        if (hasCorners(prior.family))
            return norm(prior.family);
        if (m_plan.solver == Solver::OneStep)
            return oneStep(prior.strength);
        const bool structured = prior.family == PriorFamily::Structured;
        if (m_plan.solver == Solver::Unrolled)
            return structured ? unrolledStructure() : unrolled(prior.scheme);
        if (followsNoise(prior.family))
            return proximalGradient(prior.strength, structured || denoisesInOneStep(prior.family));
        const bool learned = prior.family == PriorFamily::Generative || prior.family == PriorFamily::Script;
        return learned ? fixedEnergy(prior) : quadratic(prior);
    }

private:
    Plan norm(PriorFamily family)
    {
        constexpr int mostSteps = 1000;
        const double weight = family == PriorFamily::Wavelet ? 0.57 : 1;
        // A square grows faster than a norm, so this lambda depends on the picture's units.
        const double unit = m_plan.dataTerm == DataTerm::Squared ? m_unit : 1;
        if (m_plan.dataTerm == DataTerm::Squared)
            chooseLambda(weight / unit
                         * (spreadsNoise() ? 2700 / std::pow(m_sigma, 1.4) : 800 / std::pow(m_sigma, 1.25)));
        else
            chooseLambda(m_task == Task::Impulse ? 1.4 * weight : 1);
        m_plan.lambdaActs = m_plan.dataTerm != DataTerm::Equality;
        m_plan.levels = {{0, m_plan.lambda * unit, m_options.iterations.value_or(mostSteps)}};
        m_plan.lipschitz = m_task == Task::Deblur ? 200 : 50;
        if (m_task == Task::Denoise) // its steps shrink as it goes, so they start longer
            m_plan.lipschitz = std::clamp(1.5 * m_plan.lambda * unit, 10.0, 50.0);
        m_plan.tolerance = (m_task == Task::Deblur ? 0.02 : 0.0015) / m_plan.lipschitz;
        m_plan.needsCpu = true;
        return m_plan;
    }

    /// Tikhonov's and Wiener's.
    Plan quadratic(const PriorTraits& prior)
    {
        constexpr int mostSteps = 500;
        const bool weighs = prior.family == PriorFamily::Tikhonov || prior.family == PriorFamily::Wiener;
        m_plan.lambdaActs = weighs && m_plan.dataTerm != DataTerm::Equality;
        // Bayes's rule, with an impulse's L1 term as stiff as noise of 25 grey levels.
        const double noise =
            m_plan.dataTerm == DataTerm::Squared ? m_sigma / greyLevels : std::sqrt(25 / greyLevels / 8);
        chooseLambda(m_plan.lambdaActs ? prior.temperature / (noise * noise) : 1);
        m_plan.levels = {{0, m_plan.lambda, m_options.iterations.value_or(mostSteps)}};
        m_plan.lipschitz = prior.strength;
        m_plan.tolerance = 2e-6;
        m_plan.needsCpu = true;
        return m_plan;
    }

    Plan oneStep(double strength)
    {
        m_plan.lipschitz = strength;
        m_plan.levels = {{m_sigma / std::sqrt(chooseLambda(1)), m_plan.lambda, 0}};
        m_plan.endsOnGradientStep = true;
        return m_plan;
    }

    Plan unrolled(const UnrolledScheme& scheme)
    {
        const int steps = m_options.iterations.value_or(scheme.steps);
        m_plan.levels = {{m_sigma, chooseLambda(scheme.lambda / scheme.stoppingTime), steps}};
        m_plan.lipschitz = scheme.steps / scheme.stoppingTime;
        return m_plan;
    }

    Plan unrolledStructure()
    {
        const int allSteps = std::numeric_limits<int>::max();
        m_plan.levels = {
            {m_sigma / std::sqrt(chooseLambda(1)), m_plan.lambda, m_options.iterations.value_or(allSteps)}};
        return m_plan;
    }

    /// `strength` is the L at which one gradient step of the prior removes the noise of its scale.
    Plan proximalGradient(double strength, bool scoreMatched)
    {
        m_plan.lipschitz = strength;
        m_plan.tolerance = 0.002 * m_sigma / greyLevels;
        m_plan.endsOnGradientStep = scoreMatched && m_plan.dataTerm == DataTerm::Squared;
        if (m_task == Task::Denoise) {
            const double lambda = chooseLambda((scoreMatched ? 1 : 0.3) * strength);
            m_plan.levels = {{0.6 * m_sigma, lambda, m_options.iterations.value_or(scoreMatched ? 60 : 20)}};
        } else if (m_plan.dataTerm == DataTerm::Squared && scoreMatched && !spreadsNoise()) {
            // Known values stay noisy while the rest is filled in, and the last step denoises all. Lambda acts there.
            constexpr double stiffness = 100;
            Schedule schedule = noisySchedule();
            schedule.last /= std::sqrt(chooseLambda(1));
            continuation(schedule, [&](double /*scale*/) { return stiffness * strength; });
        } else if (m_plan.dataTerm == DataTerm::Squared) {
            // The data keep their weight against R / scale^2, which is the log-density at that scale.
            const double lambda = chooseLambda((scoreMatched ? 2.7 : 1) * strength);
            continuation(noisySchedule(), [&](double scale) { return lambda * std::pow(scale / m_sigma, 2); });
        } else if (m_plan.dataTerm == DataTerm::Absolute) {
            // A value is kept exactly unless the prior would move it by more than lambda times the scale.
            const double lambda = chooseLambda(impulseWeight() * strength);
            continuation(exactSchedule(), [&](double scale) { return lambda * scale / greyLevels; });
        } else {
            // An exact constraint has no weight, so lambda acts through the last scale, as in the one-step solver.
            Schedule schedule = exactSchedule();
            schedule.last /= std::sqrt(chooseLambda(1));
            continuation(schedule, [](double /*scale*/) { return 1.0; });
        }
        return m_plan;
    }

    /// Algorithm 3 as the thesis runs it, on an R that has no noise scale.
    Plan fixedEnergy(const PriorTraits& prior)
    {
        constexpr int mostSteps = 100;
        // Bayes's rule gives 1, but a generative R describes data with noise, and would leave some.
        const double dataWeight = prior.family == PriorFamily::Generative ? 0.4 : 1;
        m_plan.lipschitz = prior.strength;
        m_plan.tolerance = (prior.family == PriorFamily::Generative ? 0.01 : 0.001) * prior.sigma / greyLevels;
        m_plan.lambdaActs = m_plan.dataTerm != DataTerm::Equality;
        if (m_plan.dataTerm == DataTerm::Squared)
            chooseLambda(dataWeight * prior.strength * std::pow(prior.sigma / m_sigma, 2));
        else
            chooseLambda(m_plan.lambdaActs ? impulseWeight() * prior.strength * prior.sigma / greyLevels : 1);
        m_plan.levels = {{0, m_plan.lambda, m_options.iterations.value_or(mostSteps)}};
        return m_plan;
    }

    [[nodiscard]] bool asThesis() const { return m_options.protocol == Protocol::Thesis; }

    /// Impulses that were not found beforehand must give way to the prior.
    [[nodiscard]] double impulseWeight() const { return m_plan.findsImpulses ? 8 : 0.3; }

    /// Whether undoing the damage amplifies the noise.
    [[nodiscard]] bool spreadsNoise() const { return m_task == Task::Deblur || m_task == Task::Upscale; }

    [[nodiscard]] Schedule noisySchedule() const
    {
        constexpr double leastScale = 5;
        if (m_task == Task::Upscale)
            return {55, std::max(1.5 * m_sigma, leastScale), 16, 0.4};
        if (m_task == Task::Demosaic) // only a third of the values carry noise
            return {std::max(20.0, 2 * m_sigma), 0.66 * m_sigma, 14, 0.4};
        if (m_task != Task::Deblur)
            return {std::max(55.0, m_sigma), m_sigma, 16, 0.4};
        // What lay beyond a blurred picture's borders is found only at large scales.
        const double last = std::max(1.2 * m_sigma, leastScale);
        return m_hasMargin ? Schedule{50.0 + (3 * m_blurSize), last, 24, 0.6} : Schedule{80, last, 20, 0.1};
    }

    [[nodiscard]] Schedule exactSchedule() const
    {
        // At a small scale, a prior takes an impulse for a detail.
        if (const double scale = m_task == Task::Impulse ? 30 : 12; asThesis())
            return {scale, scale, 0, 0};
        if (m_task == Task::Upscale)
            return {30, 3, 10, 0.4};
        return m_task == Task::Demosaic ? Schedule{12, 0.7, 14, 0.5} : Schedule{60, 1, 24, 0.25};
    }

    double chooseLambda(double automatic)
    {
        m_plan.automaticLambda = automatic;
        m_plan.lambda = m_options.lambda.value_or(automatic);
        return m_plan.lambda;
    }

    void continuation(const Schedule& schedule, const auto& lambdaAt)
    {
        if (constexpr int mostSteps = 100; asThesis()) {
            m_plan.levels = {{schedule.last, lambdaAt(schedule.last), m_options.iterations.value_or(mostSteps)}};
            m_plan.tolerance = 0.002 * schedule.last / greyLevels;
            return;
        }
        m_plan.momentum = schedule.momentum;
        const int steps = m_options.iterations.value_or(schedule.steps);
        const double ratio = std::max(schedule.first / schedule.last, 1.0);
        for (int stepsLeft = steps - 1; stepsLeft >= 0; --stepsLeft) {
            const double scale = schedule.last * std::pow(ratio, stepsLeft / std::max(steps - 1.0, 1.0));
            m_plan.levels.push_back({scale, lambdaAt(scale), 1});
        }
    }

    Task m_task;
    bool m_hasMargin;
    int m_blurSize;
    double m_sigma;
    double m_unit; ///< The picture's own units in one of the solver's.
    const RestoreOptions& m_options;
    Plan m_plan;
};

Solver defaultSolver(const std::vector<Solver>& solvers, PriorFamily family, const RestoreOptions& options)
{
    const Solver first = solvers.front();
    if (family == PriorFamily::Structured) // only its result can be averaged over flips, not its steps
        return first == Solver::Unrolled && options.quality == Quality::Best ? Solver::OneStep : first;
    const bool notInThesis = first == Solver::OneStep || first == Solver::Accelerated;
    return options.protocol == Protocol::Thesis && notInThesis ? Solver::ProximalGradient : first;
}

} // namespace

std::vector<Solver> solversFor(PriorFamily family, Task task)
{
    using enum Solver;
    if (family == PriorFamily::Wavelet && task == Task::Denoise)
        return {ClosedForm, PrimalDual};
    if (hasCorners(family))
        return {PrimalDual};
    const bool filters = task == Task::Denoise || task == Task::Deblur;
    if (family == PriorFamily::UnsupervisedWiener || family == PriorFamily::Inverse)
        return filters ? std::vector{ClosedForm} : std::vector<Solver>();
    if (family == PriorFamily::Tikhonov || family == PriorFamily::Wiener)
        return filters ? std::vector{ClosedForm, Accelerated, ProximalGradient}
                       : std::vector{Accelerated, ProximalGradient};
    if (family == PriorFamily::Structured)
        return task == Task::Denoise ? std::vector{Unrolled, OneStep} : std::vector{Accelerated};
    if (task == Task::Denoise && hasNoiseScale(family))
        return {denoisesInOneStep(family) ? OneStep : Unrolled, ProximalGradient, Accelerated};
    return denoisesInOneStep(family) ? std::vector{Accelerated, ProximalGradient}
                                     : std::vector{ProximalGradient, Accelerated};
}

bool fitsWhole(const Shape& restored, std::optional<int> tile)
{
    constexpr int longestSide = 4096;
    return static_cast<double>(restored.pixels()) <= std::pow(tile.value_or(largestWholeSide), 2)
           && std::max(restored.height, restored.width) <= std::max(longestSide, tile.value_or(0));
}

Plan makePlan(const PriorTraits& prior, const Observation& observation, double sigma, const RestoreOptions& options)
{
    const Task task = solvedAs(observation);
    const PriorFamily family = prior.family;
    const std::vector<Solver> solvers = solversFor(family, task);
    if (solvers.empty())
        throw UsageError("The prior {} is a filter for noise and blur, and does not suit the task {}. Choose another.",
                         nameOf(family), nameOf(task));
    const Solver solver = options.solver.value_or(defaultSolver(solvers, family, options));
    if (!std::ranges::contains(solvers, solver)) {
        std::vector<std::string> names(solvers.size());
        std::ranges::transform(solvers, names.begin(), nameOf<Solver>);
        throw UsageError("The solver {} does not suit the task {} with a {} prior. Use {}.", nameOf(solver),
                         nameOf(task), nameOf(family), fmt::join(names, " or "));
    }

    Plan plan = Planner(solver, task, observation, sigma, options).forPrior(prior);
    plan.divisible = solver != Solver::ClosedForm && family != PriorFamily::Wavelet && family != PriorFamily::Script
                     && options.protocol != Protocol::Thesis;
    if (options.protocol == Protocol::Thesis)
        plan.fill = family == PriorFamily::Generative ? Plan::Fill::Zero : Plan::Fill::Noise;
    else if (task == Task::Denoise && followsNoise(family) && observation.noise != NoiseModel::Camera)
        plan.unclippedNoise = sigma / greyLevels;
    return plan;
}

} // namespace priorscope

#include "engine/solvers/descent.h"

#include "engine/base/error.h"
#include "engine/base/tensor_image.h"

#include <cmath>

namespace priorscope {

Descent::Descent(const SolverRun& run) : m_run(run)
{
    m_state.iterate = run.start;
    m_state.record.lipschitz = run.lipschitz;
}

Evaluation Descent::evaluate(const at::Tensor& y, bool gradient) const
{
    return stage().regulariser->evaluate(y, {.gradient = gradient, .stop = m_run.stop});
}

at::Tensor Descent::propose(double lipschitz) const
{
    throwIfStopped(m_run.stop);
    return m_run.fidelity->prox(m_state.iterate.sub(m_state.prior.gradient, 1 / lipschitz), stage().lambda / lipschitz,
                                m_run.stop);
}

void Descent::moveTo(const at::Tensor& y, const Evaluation& prior, double lipschitz)
{
    m_state.iterate = y;
    m_state.prior = prior;
    m_state.record.lipschitz = lipschitz;
    ++m_state.record.index;
}

void Descent::enterStage(std::size_t index)
{
    m_state.stage = index;
    const bool known = index == 0 && m_state.record.index == 0 && m_run.atStart.gradient.defined();
    m_state.prior = known ? m_run.atStart : evaluate(m_state.iterate, true);
    m_nextLipschitz = m_run.lipschitz;
}

void Descent::leapTo(const at::Tensor& y)
{
    m_state.iterate = y;
    m_state.prior = evaluate(y, true);
}

std::optional<double> Descent::backtrack(bool wantGradient, Growth growth)
{
    constexpr int mostDoublings = 40;
    constexpr double rounding = 1e-7;       // of R, which is a sum of float32 shares
    constexpr double longestStep = 1 << 20; // a flat R accepts every step, and L would fall without end
    const double energy = m_state.prior.energy();
    for (int doubling = 0; doubling < mostDoublings; ++doubling) {
        const double lipschitz = std::ldexp(m_nextLipschitz, doubling);
        const at::Tensor trial = propose(lipschitz);
        const at::Tensor step = trial.sub(m_state.iterate);
        const double squaredLength = innerProduct(step, step);
        const double bound = energy + innerProduct(step, m_state.prior.gradient) + (lipschitz * squaredLength / 2);
        const Evaluation prior = evaluate(trial, wantGradient);
        if (prior.energy() <= bound + (rounding * std::abs(energy))) {
            moveTo(trial, prior, lipschitz);
            m_nextLipschitz = std::max(lipschitz * (growth == Growth::Slow ? 0.9 : 0.5), m_run.lipschitz / longestStep);
            return std::sqrt(squaredLength / static_cast<double>(step.numel()));
        }
    }
    return std::nullopt;
}

bool Descent::report()
{
    Iteration& record = m_state.record;
    record.scale = stage().scale;
    record.priorEnergy = m_state.prior.energy();
    record.dataEnergy = stage().lambda * m_run.fidelity->value(m_state.iterate);
    if (!std::isfinite(record.priorEnergy) || std::isnan(record.dataEnergy))
        return false;
    if (m_run.observer)
        m_run.observer(m_state);
    return true;
}

} // namespace priorscope

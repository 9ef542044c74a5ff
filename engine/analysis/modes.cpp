#include "engine/analysis/modes.h"

#include "engine/analysis/density.h"
#include "engine/base/tensor_image.h"
#include "engine/solvers/descent.h"

namespace priorscope {
namespace {

/// The pictures descend as one batch, with one step size.
class Modes final : public Analysis<ModeState> {
public:
    Modes(const Subject& subject, const Starts& starts, const ModeOptions& options, const std::stop_token& stop)
        : m_density(subject, stop), m_stage{m_density.regulariser(), 0, 0, options.iterations}, m_run(runFrom(starts)),
          m_descent(m_run)
    {
        validate(options);
        std::ignore = m_density.evaluate(m_run.start); // names the cause if R is not a number
        m_descent.enterStage(0);
        setCaveat(m_density.prior().isUnbounded()
                      ? "Its energy has no lower bound, so these are its lowest points within 0..1."
                      : m_density.smoothingCaveat());
        publish();
    }

    bool advance() override
    {
        constexpr double standstill = 1e-6;
        if (m_converged || state().iteration >= m_stage.steps)
            return false;
        const std::optional<double> moved = m_descent.backtrack();
        if (!moved)
            return false;
        if (*moved > 1e3)
            throw Error("The descent runs off without end, so this energy has no lower bound and no modes.");
        m_converged = *moved < standstill;
        publish();
        return true;
    }

private:
    [[nodiscard]] SolverRun runFrom(const Starts& starts) const
    {
        std::vector<Random> generators;
        const auto box = std::make_shared<Constraint>(
            [held = m_density.prior().isUnbounded()](const at::Tensor& y) { return held ? y.clamp(0, 1) : y; });
        const at::Tensor start = box->prox(m_density.take(starts, generators), 0, {});
        return {box, {&m_stage, 1}, start, m_density.curvature(start), 0, {}, m_density.stop()};
    }

    void publish()
    {
        const SolverState& now = m_descent.state();
        edit() = {now.record.index, toImages(now.iterate), toNumbers(now.prior.energies()),
                  toNumbers(now.iterate.flatten(1).std(at::IntArrayRef{1}, false))};
    }

    Density m_density;
    Stage m_stage;
    SolverRun m_run;
    Descent m_descent;
    bool m_converged = false;
};

} // namespace

std::unique_ptr<Analysis<ModeState>> startModes(const Subject& subject, const Starts& starts,
                                                const ModeOptions& options, const std::stop_token& stop)
{
    return std::make_unique<Modes>(subject, starts, options, stop);
}

} // namespace priorscope

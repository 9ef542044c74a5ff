#include "ui/restore/restore_controller.h"

namespace priorscope::ui {

RestoreController::RestoreController(std::function<QPointF()> focus, QObject* parent)
    : RunControl(parent), m_focus(std::move(focus))
{
    connect(&m_worker, &Worker::failed, this, [this](const QString& message) {
        setState(State::Failed);
        emit failed(message);
    });
}

void RestoreController::open(const Source& source, const DamageSettings& damage, const RestoreOptions& options)
{
    m_damage = damage;
    m_options = options;
    m_wanted = std::make_shared<Problem>(source, damage);
    launch(false);
}

void RestoreController::change(const DamageSettings& damage, const RestoreOptions& options)
{
    const bool paused = state() == State::Paused || state() == State::Stopped;
    m_damage = damage;
    m_options = options;
    if (m_wanted && damage.sameProblem(m_wanted->damage))
        launch(paused);
    else
        restart(paused);
}

void RestoreController::restart(bool paused)
{
    if (!m_wanted)
        return;
    m_wanted = std::make_shared<Problem>(m_wanted->source, m_damage);
    launch(paused);
}

void RestoreController::launch(bool paused)
{
    const bool runnable = m_damage.missingInput.isEmpty();
    m_worker.cancel(); // before the pacer changes, or the old run could take a turn that is not its own
    pacer().setPaused(paused);
    m_worker.submit([this, runnable, problem = m_wanted, damage = m_damage, focus = m_focus(),
                     options = m_options](const std::stop_token& stop) -> Worker::Delivery {
        if (problem->observation.image.empty())
            problem->observe();
        m_worker.deliver(stop, [this, problem] {
            m_disposal.dispose(std::exchange(m_ready, problem));
            m_seenRevision = problem->timeline.revision();
            emit progressed();
        });
        if (!runnable)
            return [] {};

        RestoreRequest request = problem->request(damage, options);
        request.warmStart = problem->timeline.revision() > 0;
        const Shape shape = problem->damaged.shape();
        request.focus = Place{qRound(focus.x() * shape.width), qRound(focus.y() * shape.height)};
        const auto keep = [&](const Frame& frame) {
            if (stop.stop_requested())
                return;
            problem->timeline.add(frame);
            if (frame.record.index <= 1) // the first frames do not wait for the next look
                m_worker.deliver(stop, [this] { checkProgress(); });
            if (frame.role != Frame::Role::Glimpse) // only what is followed is slowed down
                pacer().awaitTurn(frame.role == Frame::Role::Followed && frame.done < 1 ? frame.record.index : 0, stop);
        };
        problem->timeline.dropPatches();
        const Termination termination = m_restorer.restore(request, keep, stop).termination;
        if (termination != Termination::Stopped)
            problem->timeline.dropPatches();
        return [this, termination] {
            m_termination = termination;
            setState(State::Finished);
        };
    });
    const State active = paused ? State::Paused : State::Running;
    setState(runnable ? active : State::NeedsInput);
}

void RestoreController::checkProgress()
{
    if (!m_ready)
        return;
    const std::size_t revision = m_ready->timeline.revision();
    if (std::exchange(m_seenRevision, revision) != revision)
        emit progressed();
}

void RestoreController::makeRepeatable()
{
    const std::optional<Frame> newest = m_ready ? m_ready->timeline.newest() : std::nullopt;
    if (newest && resumesEarlierRuns(newest->settings.solver) && !m_ready->timeline.changes().empty()
        && fitsWhole(m_ready->damaged.shape(), m_options.tile))
        restart(false);
}

} // namespace priorscope::ui

#include "ui/jobs/run_control.h"

#include <QMap>

namespace priorscope::ui {

RunControl::RunControl(QObject* parent) : QObject(parent)
{
    m_poll.setInterval(std::chrono::milliseconds(33));
    connect(&m_poll, &QTimer::timeout, this, [this] { checkProgress(); });
}

void RunControl::run()
{
    if (!isActive()) {
        restart(false);
        return;
    }
    m_pacer.setPaused(false);
    setState(State::Running);
}

void RunControl::pause()
{
    if (m_state != State::Running)
        return;
    m_pacer.setPaused(true);
    setState(State::Paused);
}

void RunControl::step()
{
    if (!isActive())
        restart(true);
    if (isActive()) {
        m_pacer.allowOneStep();
        setState(State::Paused);
    }
}

void RunControl::stop()
{
    if (!isActive())
        return;
    cancel();
    setState(State::Stopped);
}

QString RunControl::stateText() const
{
    return QMap<State, QString>{{State::Running, tr("Running")},
                                {State::Paused, tr("Paused")},
                                {State::Stopped, tr("Stopped")},
                                {State::Finished, tr("Finished")}}
        .value(m_state);
}

void RunControl::setState(State state)
{
    m_state = state;
    if (!isActive())
        m_poll.stop();
    else if (!m_poll.isActive())
        m_poll.start();
    checkProgress();
    emit stateChanged(state);
}

} // namespace priorscope::ui

#pragma once

#include "ui/jobs/pacer.h"

#include <QObject>
#include <QTimer>

#include <cstdint>

namespace priorscope::ui {

/// A run in the background that can be paused, stepped and stopped. The run never waits for drawing: it leaves its
/// results where checkProgress() finds them, at the display's rate.
class RunControl : public QObject {
    Q_OBJECT
public:
    enum class State : std::uint8_t { Empty, NeedsInput, Running, Paused, Stopped, Finished, Failed };
    Q_ENUM(State)

    explicit RunControl(QObject* parent = nullptr);

    /// Resumes a paused run, or starts again.
    void run();
    void pause();
    void step();
    void stop();
    void setSlowness(double slowness) { m_pacer.setSlowness(slowness); }

    [[nodiscard]] State state() const { return m_state; }
    [[nodiscard]] bool isActive() const { return m_state == State::Running || m_state == State::Paused; }
    /// "Running", "Paused", "Stopped", "Finished", or nothing.
    [[nodiscard]] QString stateText() const;

signals:
    void stateChanged(priorscope::ui::RunControl::State state);
    void progressed();
    void failed(const QString& message);

protected:
    void setState(State state);
    [[nodiscard]] Pacer& pacer() { return m_pacer; }

private:
    virtual void restart(bool paused) = 0;
    virtual void cancel() = 0;
    /// Emits progressed() if there is something new to show.
    virtual void checkProgress() = 0;

    State m_state = State::Empty;
    QTimer m_poll;
    Pacer m_pacer;
};

} // namespace priorscope::ui

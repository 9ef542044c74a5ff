#pragma once

#include "ui/jobs/run_control.h"
#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"

#include <QPointF>

namespace priorscope::ui {

/// Runs restorations in the background. The newest settings always win. The frames go to the problem's timeline.
class RestoreController : public RunControl {
    Q_OBJECT
public:
    /// `focus` tells where the user is looking, from (0, 0) at the picture's top left to (1, 1).
    explicit RestoreController(std::function<QPointF()> focus, QObject* parent = nullptr);

    /// Starts restoring a new picture.
    void open(const Source& source, const DamageSettings& damage, const RestoreOptions& options);
    /// Acts at once: from the current iterate if the damaged picture stays the same, otherwise from the start.
    /// A run that is paused or stopped waits for run() or step().
    void change(const DamageSettings& damage, const RestoreOptions& options);

    /// Starts again if the run went on from an earlier one, so that its settings alone give its result.
    void makeRepeatable();

    /// Calls `done` once the solver's thread has nothing left to do. Any run is stopped.
    void whenIdle(const std::function<void()>& done)
    {
        m_worker.submit([done](const std::stop_token& /*stop*/) { return done; });
    }

    /// Null until the first picture is ready.
    [[nodiscard]] std::shared_ptr<const Problem> problem() const { return m_ready; }
    /// Of the run that last finished.
    [[nodiscard]] Termination termination() const { return m_termination; }

private:
    void restart(bool paused) override;
    void cancel() override { m_worker.cancel(); }
    void checkProgress() override;
    void launch(bool paused);

    std::function<QPointF()> m_focus;
    DamageSettings m_damage;
    RestoreOptions m_options;
    std::shared_ptr<Problem> m_wanted;
    std::shared_ptr<const Problem> m_ready;
    std::size_t m_seenRevision = 0;
    Termination m_termination = Termination::Completed;
    Restorer m_restorer;
    Worker m_disposal{Worker::Policy::Queue};
    Worker m_worker{Worker::Policy::Supersede}; ///< Last, so that its job ends before the rest is destroyed.
};

} // namespace priorscope::ui

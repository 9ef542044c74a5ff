#pragma once

#include "ui/jobs/run_control.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QSlider;

namespace priorscope::ui {

/// Run, pause, step and stop, the timeline, and the pace.
class TransportBar : public QFrame {
    Q_OBJECT
public:
    /// Its actions() are also the Run menu.
    explicit TransportBar(RunControl& controller, QWidget* parent = nullptr);

    /// A long run keeps only some frames, so the one shown may differ from the one wanted.
    void showPosition(int wanted, int shown, int last);
    /// What one step is called. It is "Iteration" at first.
    void setUnit(const QString& unit) { m_unit = unit; }
    void setFullSpeed(bool fullSpeed);

signals:
    void scrubbed(int iteration);
    /// The user asked for more iterations, so the newest should be shown again.
    void resumed();

private:
    void addActions();
    void showState();

    RunControl& m_controller;
    QAction* m_run = nullptr;
    QAction* m_step = nullptr;
    QAction* m_stop = nullptr;
    QSlider* m_timeline;
    QLabel* m_position;
    QComboBox* m_pace;
    QString m_unit = tr("Iteration");
};

} // namespace priorscope::ui

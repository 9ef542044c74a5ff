#pragma once

#include "ui/restore/problem.h"

#include <QAction>
#include <QElapsedTimer>

#include <deque>

namespace priorscope::ui {

/// The states that Restore has been in, to undo and redo.
class History : public QObject {
    Q_OBJECT

public:
    struct Step {
        Source source;
        DamageSettings damage; ///< With the mask's drawing, and without the mask.
        RestoreOptions options;
    };

    explicit History(QObject* parent = nullptr);

    [[nodiscard]] QAction* undoAction() const { return m_undo; }
    [[nodiscard]] QAction* redoAction() const { return m_redo; }

    void clear();
    /// Numbers that change in quick succession, as from a slider, make one step.
    void record(Step step);

signals:
    void returnedTo(const priorscope::ui::History::Step& step);

private:
    void goTo(std::size_t index);
    void showState();

    QAction* m_undo;
    QAction* m_redo;
    std::deque<Step> m_steps;
    std::size_t m_current = 0;
    QElapsedTimer m_sinceNumbers; ///< Valid if the current step changed only numbers.
};

} // namespace priorscope::ui

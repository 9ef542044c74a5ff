#pragma once

#include "engine/restore/restorer.h"
#include "ui/priors/prior_box.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QToolButton;

namespace priorscope::ui {

class MuControl;
class NumberSlider;

/// The prior, the solver, lambda and mu.
class SolverPanel : public QWidget {
    Q_OBJECT
public:
    explicit SolverPanel(PriorLibrary& library, QWidget* parent = nullptr);

    [[nodiscard]] RestoreOptions options() const;

    [[nodiscard]] bool hasUsualSolver() const;

    /// Offers the solvers that suit, without emitting edited(). One that is `watched` has steps to see.
    void prepareFor(Task task, int channels, bool watched);
    /// After prepareFor(), and without a signal. The prior must be in the library.
    void display(const RestoreOptions& options);
    /// Nothing is the automatic value.
    void setLambda(std::optional<double> lambda);
    void showSettings(const RunSettings& settings);

    /// A file that is no prior, or does not fit the picture, is refused, and the prior before it stays.
    void openPrior(const Path& file) { m_prior->openFile(file); }
    /// Adds it if it is new, without emitting a signal.
    void choose(const PriorInfo& prior);

signals:
    void priorChosen(const priorscope::PriorInfo& prior);
    /// Anything but the prior.
    void edited();
    void sweepRequested();

private:
    void showMu();
    void offerSolvers();

    PriorLibrary& m_library;
    PriorBox* m_prior;
    QComboBox* m_solver;
    NumberSlider* m_lambda;
    MuControl* m_mu;
    QCheckBox* m_best;
    QToolButton* m_sweep;
    Task m_task = Task::Denoise;
    int m_channels = 3;
    bool m_watched = true;
    RestoreOptions m_displayed; ///< For those that have no control.
};

} // namespace priorscope::ui

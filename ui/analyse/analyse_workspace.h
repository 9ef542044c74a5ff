#pragma once

#include "ui/analyse/view.h"
#include "ui/restore/problem.h"

class QLabel;

class QSpinBox;
class QStackedWidget;

namespace priorscope::ui {

class Banner;
class Board;
class ExportMenu;
class PicturePanel;
class PriorLibrary;
class PriorPicker;
class ProblemView;
class Segments;
class TransportBar;

/// Lays out the views, the board and the plots, and ties them to the controller. It runs only while it is shown.
class AnalyseWorkspace : public QWidget {
    Q_OBJECT
public:
    /// Gives the problem that is set up in Restore.
    using ProblemSource = std::function<std::optional<RestoreRequest>()>;

    AnalyseWorkspace(PriorLibrary& library, ProblemSource problem, QWidget* parent = nullptr);

    [[nodiscard]] AnalysisController& controller() { return m_controller; }
    [[nodiscard]] PicturePanel& pictures() const { return *m_pictures; }
    [[nodiscard]] QList<QAction*> runActions() const;
    [[nodiscard]] ExportMenu* exportMenu() const { return m_export; }

    /// What stores its present state. That may run on any thread.
    [[nodiscard]] std::function<void(Workspace&)> storer() const;
    /// On any thread: reads such a state, and returns what shows it.
    [[nodiscard]] Worker::Delivery load(const Workspace& workspace, const Path& folder);

    /// By its title.
    void chooseView(const QString& title);

    /// Each goes to a view of Restore's problem, around the pixel `centre`.
    void showUncertainty(QPoint centre);
    void showComparison(QPoint centre);

signals:
    void statusChanged(const QString& status);
    void readoutChanged(const QString& text);
    /// A comparison starts, whose times mean little if other work goes on.
    void timingStarted();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] View& view() const;
    QWidget* buildSidebar();
    QLayout* buildMiddle();
    QWidget* buildPlots(const View& view);
    void connectParts();

    void showView();
    void showProblem(ProblemView* wanted, QPoint centre);
    void takeProblem(std::optional<QPoint> centre);
    /// Starts the view anew, once a sample that suits the first prior is open.
    void launch();
    /// Returns whether it began to open another sample.
    bool suitSample(const PriorInfo& prior);
    void showStep(std::optional<int> step);
    void showProgress();
    void refreshBoard();
    void refresh();

    PriorLibrary& m_library;
    ProblemSource m_problem;
    AnalysisController m_controller;
    ProblemView* m_uncertainty;
    ProblemView* m_comparison;
    std::vector<View*> m_views;
    std::vector<std::vector<CurvePlot*>> m_plots; ///< By view.
    Segments* m_choice;
    QLabel* m_explanation;
    Banner* m_banner;
    Board* m_board;
    TransportBar* m_transport;
    QStackedWidget* m_plotPages;
    PriorPicker* m_priors;
    NumberSlider* m_scale;
    QWidget* m_pictureSection;
    PicturePanel* m_pictures;
    RegionPicker* m_region;
    QSpinBox* m_seed;
    ExportMenu* m_export;

    QTimer m_plotDelay;
    Source m_source;
    std::optional<std::string> m_suitedDataset; ///< The last one that a sample was picked for.
    std::vector<int> m_otherPriors;             ///< Those of the other views, while a ProblemView is shown.
    ProblemView* m_problemView = nullptr;       ///< The one that is shown, if any.
    bool m_stale = true;                        ///< Something changed while it was hidden.
    bool m_resumeWhenShown = false;
    std::optional<int> m_scrubbedTo;
};

} // namespace priorscope::ui

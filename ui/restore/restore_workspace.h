#pragma once

#include "ui/restore/history.h"
#include "ui/restore/layers.h"
#include "ui/restore/restore_controller.h"
#include "ui/restore/restore_exports.h"

#include <QWidget>

class QPushButton;

namespace priorscope::ui {

class Banner;
class DamagePanel;
class PicturePanel;
class PlotPanel;
class PriorLibrary;
class SolverPanel;
class TransportBar;
class ViewBar;

/// Lays out the panels, the viewer and the plots, and ties them to the controller.
class RestoreWorkspace : public QWidget {
    Q_OBJECT
public:
    explicit RestoreWorkspace(PriorLibrary& library, QWidget* parent = nullptr);

    [[nodiscard]] RestoreController& controller() { return m_controller; }
    [[nodiscard]] PicturePanel& pictures() const { return *m_pictures; }
    [[nodiscard]] Viewer& viewer() const { return *m_viewer; }
    [[nodiscard]] QList<QAction*> runActions() const;
    [[nodiscard]] QList<QAction*> viewActions() const;

    /// `examples` are pictures that suit a prior for small objects, or empty.
    void usePrior(const PriorInfo& prior, const Image& examples);
    /// The problem as it stands, with its ground truth if it has one. Nothing if it cannot run yet.
    [[nodiscard]] std::optional<RestoreRequest> request() const;

    /// What is set up now. Nothing before the first picture.
    [[nodiscard]] std::optional<RestoreSetup> setup() const;
    /// Starts anew, from that.
    void display(const RestoreSetup& setup, const Source& source);

    [[nodiscard]] const History& history() const { return m_history; }
    /// Whether closing would lose edits to the user's own picture, or a result that took long.
    [[nodiscard]] bool hasUnsavedWork() const { return m_unsaved || m_exports.restoresStack(); }
    void markUnsaved(bool unsaved);
    /// Takes up the choices of the last window that was closed, or leaves them for the next.
    void recallChoices();
    void rememberChoices() const;

    void copyCommand();
    void exportRun();
    void exportFigure();
    /// Asks for a name, and saves what was shown when it asked.
    void browseToSave();
    void copyShown();
    /// Makes the result so far the picture to restore.
    void useAsInput();
    /// Opens the dialog that applies the present settings to a folder.
    void restoreFolder();

signals:
    void titleChanged(const QString& title);
    void statusChanged(const QString& status);
    void unsavedChanged();
    /// request() now gives another.
    void problemChanged();
    void uncertaintyRequested();
    void comparisonRequested();
    void saved(const QString& file);
    /// The viewer has been given these.
    void displayed(const std::vector<priorscope::Frame>& frames);
    void failed(const QString& message);

private:
    QWidget* buildSidebar();
    void connectParts();
    void open(const Source& source, bool derived);
    void turnTo(const Source& source);
    void returnTo(const History::Step& step);
    void startFresh();
    void adaptTo(const PriorInfo& prior, const Image& examples);
    void takeEdit();
    void applySettings();
    void prepareRun();
    void showIteration(std::optional<int> iteration);
    void refresh();
    void sweep();
    void withShown(void (RestoreExports::*use)(const RestoreExports::Shown&));
    [[nodiscard]] QPointF focus() const;
    /// What is shown of the problem, from the bottom up.
    [[nodiscard]] std::vector<Frame> shownFrames(const Problem& problem) const;

    PriorLibrary& m_library;
    History m_history;
    RestoreExports m_exports{this};
    RestoreController m_controller{[this] { return focus(); }};
    PicturePanel* m_pictures;
    DamagePanel* m_damage;
    SolverPanel* m_solver;
    Viewer* m_viewer;
    ViewBar* m_viewBar;
    Banner* m_banner;
    TransportBar* m_transport;
    PlotPanel* m_plots;
    QPushButton* m_save;
    QPushButton* m_useAsInput;

    Source m_source;
    bool m_ownPicture = false;
    bool m_unsaved = false;
    std::optional<int> m_scrubbedTo; ///< Otherwise the newest iteration is shown.
    std::shared_ptr<const Problem> m_shownProblem;
    LayerRenderer m_renderer;
    Worker m_rendering{Worker::Policy::Coalesce};

    Worker m_disposal{Worker::Policy::Queue};
};

} // namespace priorscope::ui

#pragma once

#include "engine/lessons/lesson.h"
#include "ui/learn/lesson_controller.h"

#include <QWidget>

class QPushButton;
class QTreeWidget;

namespace priorscope::ui {

class Banner;
class CurvePlot;
class LessonControls;
class LessonText;
class SceneView;
class TransportBar;

/// The list of lessons, and one page with its running experiment. It runs only while it is shown.
class LearnWorkspace : public QWidget {
    Q_OBJECT

public:
    explicit LearnWorkspace(QWidget* parent = nullptr);

    [[nodiscard]] LessonController& controller() { return m_controller; }
    [[nodiscard]] const std::vector<Lesson>& lessons() const { return m_lessons; }
    /// Those of the run, and then the ones that turn the page.
    [[nodiscard]] QList<QAction*> runActions() const;

    /// Reads the files again, and stays on the page of that number.
    void reload();
    /// They are read again when it is next shown.
    void forgetLessons() { m_stale = true; }
    /// Counted through all lessons.
    void showPage(int number);
    [[nodiscard]] int pageNumber() const { return m_page; }

    /// With large type, and nothing but the page.
    void setPresenting(bool presenting);
    void exportRun();
    void exportFigure();

signals:
    /// "Open in the workspace". There may be no setup.
    void carriedOn(const priorscope::LessonPage& page, const std::optional<priorscope::RestoreSetup>& setup);
    void workspaceChosen(const priorscope::Path& file);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* buildList();
    QLayout* buildStage();
    void connectParts();
    [[nodiscard]] const Lesson& lesson() const
    {
        return m_lessons.at(m_pages.at(static_cast<std::size_t>(m_page)).first);
    }
    [[nodiscard]] const LessonPage& page() const
    {
        return lesson().pages.at(m_pages.at(static_cast<std::size_t>(m_page)).second);
    }
    void launch();
    void refresh();
    void showGraphs(const std::vector<Graph>& graphs);
    void carryOn();
    void saveWith(const QString& filter, const char* suffix, const std::function<StagedFile(const Path&)>& write);

    std::vector<Lesson> m_lessons;
    std::vector<std::pair<std::size_t, std::size_t>> m_pages; ///< Each one's lesson, and its place there.
    int m_page = -1;
    Json m_settings;
    std::vector<DrawnPoint> m_drawn;
    std::optional<int> m_scrubbedTo;
    bool m_stale = true;
    bool m_resumeWhenShown = false;

    LessonController m_controller;
    QTreeWidget* m_list;
    QWidget* m_sidebar = nullptr;
    LessonText* m_text;
    QWidget* m_buttons = nullptr;
    QPushButton* m_open;
    QPushButton* m_clear;
    Banner* m_banner;
    LessonControls* m_controls;
    SceneView* m_view;
    QWidget* m_graphs;
    QList<CurvePlot*> m_plots;
    TransportBar* m_transport;
    QAction* m_previous;
    QAction* m_next;
    Worker m_worker{Worker::Policy::Queue};
};

} // namespace priorscope::ui

#pragma once

#include "ui/workspace_files.h"

#include <QMainWindow>

#include <array>

class QMenuBar;
class QStackedWidget;

namespace priorscope::ui {

class AnalyseWorkspace;
class FieldsWorkspace;
class LearnWorkspace;
class PicturePanel;
class PriorLibrary;
class RestoreWorkspace;
class Segments;
class TrainWorkspace;

enum class Page : std::uint8_t { Restore, Analyse, Train, Fields, Learn };

constexpr auto enumNames(Page /*tag*/)
{
    return std::to_array<std::string_view>({"restore", "analyse", "train", "depth-and-flow", "learn"});
}

/// The menus, the status bar and drops, around the workspaces. main_menus.cpp has the menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(QWidget* parent = nullptr);
    ~MainWindow() override;

    [[nodiscard]] RestoreWorkspace& workspace() const { return *m_workspace; }
    [[nodiscard]] AnalyseWorkspace& analysis() const { return *m_analysis; }
    [[nodiscard]] TrainWorkspace& training() const { return *m_training; }
    [[nodiscard]] FieldsWorkspace& fields() const { return *m_fields; }
    [[nodiscard]] LearnWorkspace& learning() const { return *m_learning; }
    [[nodiscard]] WorkspaceFiles& files() { return m_files; }

    /// Opens a picture or a saved workspace, or the first sample if `file` is empty.
    void start(const QString& file = {});

    [[nodiscard]] Page page() const;
    void goTo(Page page);
    void setPresenting(bool presenting);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    /// Where an opened picture goes: to Analyse while that is shown, otherwise to Restore.
    [[nodiscard]] PicturePanel& pictures() const;
    void addWorkspaces();
    void connectWorkspaces();
    void connectLessons();
    void holdRestore();
    void showPage();
    void addStatusBar();
    void openFile(const Path& file);
    [[nodiscard]] WorkspaceFiles::Contents contents();
    void addToLesson();

    void addMenus();
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addHelpMenu();
    void showShortcuts();
    /// It is hidden, with its key, on the other pages.
    QAction* onlyOn(std::initializer_list<Page> pages, QAction* action);

    PriorLibrary* m_library;
    RestoreWorkspace* m_workspace;
    AnalyseWorkspace* m_analysis;
    TrainWorkspace* m_training;
    FieldsWorkspace* m_fields;
    LearnWorkspace* m_learning;
    QMenuBar* m_menus;
    Segments* m_switch;
    Banner* m_banner;
    QStackedWidget* m_pages;
    QMap<QAction*, QList<Page>> m_pageActions;
    QList<QAction*> m_presenting; ///< The keys that work only then.
    bool m_restoreWaits = false;  ///< It was paused for a comparison or a lesson.
    bool m_mayClose = false;
    WorkspaceFiles m_files;
};

} // namespace priorscope::ui

#pragma once

#include <QMainWindow>

namespace priorscope::ui {

class AnalyseWorkspace;
class FieldsWorkspace;
class PicturePanel;
class PriorLibrary;
class RestoreWorkspace;
class Segments;
class TrainWorkspace;

/// The menus, the status bar and drops, around the workspaces.
class MainWindow : public QMainWindow {
    Q_OBJECT
public:
    explicit MainWindow(QWidget* parent = nullptr);

    [[nodiscard]] RestoreWorkspace& workspace() const { return *m_workspace; }
    [[nodiscard]] AnalyseWorkspace& analysis() const { return *m_analysis; }
    [[nodiscard]] TrainWorkspace& training() const { return *m_training; }
    [[nodiscard]] FieldsWorkspace& fields() const { return *m_fields; }

    /// Starts restoring `file`, or the first sample if it is empty.
    void start(const QString& file = {});

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    /// Where an opened picture goes: to Analyse while that is shown, otherwise to Restore.
    [[nodiscard]] PicturePanel& pictures() const;
    void addWorkspaces();
    void showPage(int page);
    void addFileMenu();
    void addViewMenu();
    void addHelpMenu();
    void addStatusBar();
    void showShortcuts();

    PriorLibrary* m_library;
    RestoreWorkspace* m_workspace;
    AnalyseWorkspace* m_analysis;
    TrainWorkspace* m_training;
    FieldsWorkspace* m_fields;
    QMenuBar* m_menus;
    Segments* m_switch;
    bool m_restoreWaits = false; ///< It was paused for a comparison.
    // Hidden, with their keys, in the other workspaces.
    QList<QAction*> m_restoreActions;
    QList<QAction*> m_analyseActions;
    QList<QAction*> m_fieldsActions;
};

} // namespace priorscope::ui

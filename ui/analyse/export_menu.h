#pragma once

#include "engine/base/files.h"
#include "ui/analyse/analysis_controller.h"

#include <QMenu>

namespace priorscope::ui {

class Board;

/// Saves the view, the run, each plot and each picture. What is saved is what was shown when the item was chosen.
class ExportMenu : public QMenu {
    Q_OBJECT
public:
    ExportMenu(const Board& board, const AnalysisController& controller, QWidget* parent);

    /// `name` starts the files' suggested names.
    void setView(const QString& name, const std::vector<CurvePlot*>& plots);

    /// What paints up to `most` frames of the run, on any thread.
    [[nodiscard]] std::function<std::vector<Bitmap>()> film(int most) const;

signals:
    void saved(const QString& file);
    void failed(const QString& message);

private:
    /// Runs in the background.
    using Writer = std::function<StagedFile(const Path&)>;

    void fill();
    void addPictures();
    void ask(const QString& suffix, const QString& filter, const Writer& write);
    void exportView(bool pdf);
    void exportRun();
    void exportFigure();

    const Board& m_board;
    const AnalysisController& m_controller;
    QString m_name;
    std::vector<CurvePlot*> m_plots;
    Worker m_worker{Worker::Policy::Queue};
};

} // namespace priorscope::ui

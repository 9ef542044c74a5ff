#pragma once

#include "engine/priors/prior_info.h"
#include "engine/workspace/workspace.h"
#include "ui/fields/field_job.h"
#include "ui/jobs/worker.h"

class QLabel;
class QPushButton;
class QSlider;
class QStackedWidget;

namespace priorscope::ui {

class Banner;
class Board;
class FieldPanel;
class FieldPlots;
class NumberSlider;
class Segments;

/// Refines depth maps and optical flows. It runs only while it is shown.
class FieldsWorkspace : public QWidget {
    Q_OBJECT
public:
    explicit FieldsWorkspace(QWidget* parent = nullptr);

    /// Of the kind that is chosen.
    [[nodiscard]] FieldPanel& panel() const;
    /// Null until the settings have a result.
    [[nodiscard]] const std::shared_ptr<const FieldJob>& job() const { return m_job; }

    /// As in AnalyseWorkspace.
    [[nodiscard]] std::function<void(Workspace&)> storer() const;
    [[nodiscard]] Worker::Delivery load(const Workspace& workspace);

    void useModel(const PriorInfo& model);
    void browseToSave();

signals:
    void statusChanged(const QString& status);
    void readoutChanged(const QString& text);
    void saved(const QString& file);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* buildSidebar();
    QLayout* buildMiddle();
    void connectParts();
    [[nodiscard]] FieldLayer layer() const;

    void showKind();
    void showLayer();
    void launch();
    void take(std::shared_ptr<const FieldJob> job);
    void refresh();
    void refreshPlots();

    Segments* m_kind;
    FieldPanel* m_depth;
    FieldPanel* m_flow;
    NumberSlider* m_filter;
    QPushButton* m_save;
    Segments* m_layer;
    Segments* m_arrangement;
    Banner* m_banner;
    QStackedWidget* m_pages;
    Viewer* m_viewer;
    Board* m_board;
    QSlider* m_timeline;
    QLabel* m_position;
    FieldPlots* m_plots;

    std::shared_ptr<const FieldJob> m_job;
    bool m_stale = true;
    Worker m_refining{Worker::Policy::Supersede};
    Worker m_rendering{Worker::Policy::Coalesce};
    Worker m_saving{Worker::Policy::Queue};
};

} // namespace priorscope::ui

#pragma once

#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"

#include <QWidget>

class QLabel;
class QMenu;
class QMimeData;
class QSlider;

namespace priorscope {
struct Sample;
}

namespace priorscope::ui {

/// Gets a picture in: from a file, the clipboard or a drop, or a sample. Decoding happens in the background.
class PicturePanel : public QWidget {
    Q_OBJECT
public:
    explicit PicturePanel(QWidget* parent = nullptr);

    void browse();
    void openFile(const Path& file);
    void openSample(const Sample& sample);
    static bool canOpen(const QMimeData& content);
    void openContent(const QMimeData& content);
    /// `read` runs in the background. What it gives is opened(), or with `derived` made from the picture before.
    void load(std::function<Input()> read, bool derived = false);
    /// Emits no signal.
    void display(const Source& source);

    /// Is given the work of opening another picture, and does it unless the user would rather keep this one.
    using Guard = std::function<void(const std::function<void()>&)>;
    void setGuard(Guard guard) { m_guard = std::move(guard); }

    [[nodiscard]] QMenu* samplesMenu() const { return m_samples; }

signals:
    void opened(const priorscope::ui::Source& source, bool derived);
    /// To another plane of the same file.
    void turned(const priorscope::ui::Source& source);
    void workspaceChosen(const priorscope::Path& file);
    void failed(const QString& message);

private:
    void showSource();
    void turnTo(int plane);

    QMenu* m_samples;
    QLabel* m_name;
    QLabel* m_details;
    QSlider* m_page;
    QLabel* m_pageTitle;
    Guard m_guard = [](const auto& proceed) { proceed(); };
    std::optional<Source> m_source;
    Worker m_worker{Worker::Policy::Supersede};
};

} // namespace priorscope::ui

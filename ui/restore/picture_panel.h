#pragma once

#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"

#include <QWidget>

class QLabel;
class QMenu;
class QMimeData;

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
    /// `read` runs in the background.
    void load(std::function<Source()> read);

    [[nodiscard]] QMenu* samplesMenu() const { return m_samples; }

signals:
    void opened(const priorscope::ui::Source& source);
    void failed(const QString& message);

private:
    void showSource();

    QMenu* m_samples;
    QLabel* m_name;
    QLabel* m_details;
    std::optional<Source> m_source;
    Worker m_worker{Worker::Policy::Supersede};
};

} // namespace priorscope::ui

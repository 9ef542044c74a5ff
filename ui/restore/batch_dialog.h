#pragma once

#include "engine/pictures/batch.h"
#include "ui/jobs/worker.h"

#include <QDialog>

class QCheckBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace priorscope::ui {

/// Applies one set of settings to every picture in a folder. Closing it stops the batch.
class BatchDialog : public QDialog {
    Q_OBJECT
public:
    /// `folder` may be empty.
    BatchDialog(FileSettings settings, const Path& folder, QWidget* parent);

signals:
    void ended();

private:
    QWidget* folderRow(const QString& label, QLineEdit* field);
    void start();
    void run(const Path& input, const Path& output, bool replace, const std::stop_token& stop);
    void end(const QString& outcome);

    FileSettings m_settings;
    QLineEdit* m_input;
    QLineEdit* m_output;
    QCheckBox* m_replace;
    QProgressBar* m_progress;
    QLabel* m_status;
    QPlainTextEdit* m_log;
    QPushButton* m_start;
    bool m_running = false;
    Worker m_worker{Worker::Policy::Supersede};
};

} // namespace priorscope::ui

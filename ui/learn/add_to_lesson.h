#pragma once

#include "engine/lessons/lesson.h"
#include "ui/jobs/worker.h"

#include <QDialog>

namespace priorscope::ui {

/// Asks for a lesson, a title and some words, and stores a run with its workspace as a new page.
class AddToLessonDialog : public QDialog {
    Q_OBJECT

public:
    /// Both run in the background.
    AddToLessonDialog(std::function<std::vector<Bitmap>()> film, std::function<void(Workspace&)> store,
                      QWidget* parent);

signals:
    void added(const priorscope::Path& lesson);

private:
    Worker m_worker{Worker::Policy::Queue};
};

} // namespace priorscope::ui

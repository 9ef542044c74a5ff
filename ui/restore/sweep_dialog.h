#pragma once

#include "ui/jobs/worker.h"
#include "ui/restore/problem.h"

#include <QDialog>

namespace priorscope::ui {

/// A contact sheet of one detail, restored with a range of values of lambda.
class SweepDialog : public QDialog {
    Q_OBJECT
public:
    /// `settings` are those of a run on `problem`, and `centre` is a pixel of its restored picture.
    SweepDialog(std::shared_ptr<const Problem> problem, const RunSettings& settings, const RestoreOptions& options,
                QPoint centre, QWidget* parent);

signals:
    /// Nothing for the automatic value.
    void picked(std::optional<double> lambda);

private:
    Restorer m_restorer;
    Worker m_worker{Worker::Policy::Supersede};
};

} // namespace priorscope::ui

#pragma once

#include "ui/fields/field_job.h"

#include <QFrame>

class QLabel;

namespace priorscope::ui {

class CurvePlot;

/// The profile along a line, the error at each step, and the key to a flow's colours.
class FieldPlots : public QFrame {
    Q_OBJECT
public:
    explicit FieldPlots(QWidget* parent = nullptr);

    /// `line` is in pixels.
    void display(const FieldJob& job, int step, const QLineF& line);
    void clear();

private:
    CurvePlot* m_profile;
    CurvePlot* m_errors;
    QWidget* m_key;
    QLabel* m_reach;
};

} // namespace priorscope::ui

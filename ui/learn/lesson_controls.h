#pragma once

#include "engine/lessons/lesson.h"

#include <QFrame>

namespace priorscope::ui {

/// A page's controls, in a row.
class LessonControls : public QFrame {
    Q_OBJECT

public:
    explicit LessonControls(QWidget* parent = nullptr);

    /// At the values in `settings`.
    void display(const LessonPage& page, const Json& settings);

signals:
    void edited(const std::string& setting, const priorscope::Json& value);

private:
    QWidget* makeControl(const LessonControl& control, const Json& value);
};

} // namespace priorscope::ui

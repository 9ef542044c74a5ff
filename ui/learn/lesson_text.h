#pragma once

#include "engine/lessons/lesson.h"

#include <QTextBrowser>

namespace priorscope::ui {

/// A page's title, paragraphs, formulas and question. It loads nothing that the text names.
class LessonText : public QTextBrowser {
    Q_OBJECT

public:
    explicit LessonText(QWidget* parent = nullptr);

    void display(const LessonPage& page);
    QVariant loadResource(int type, const QUrl& name) override;

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void compose();
    /// With each formula as a picture.
    QString withFormulas(const std::string& text);

    LessonPage m_page;
    QList<std::pair<QImage, bool>> m_formulas; ///< And whether each is a display.
};

} // namespace priorscope::ui

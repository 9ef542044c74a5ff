#include "ui/learn/add_to_lesson.h"

#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace priorscope::ui {

AddToLessonDialog::AddToLessonDialog(std::function<std::vector<Bitmap>()> film, std::function<void(Workspace&)> store,
                                     QWidget* parent)
    : QDialog(parent)
{
    setWindowTitle(tr("Add to a lesson"));
    setAttribute(Qt::WA_DeleteOnClose);
    QComboBox* lesson = comboBox("lessonTitle");
    lesson->setEditable(true);
    lesson->setToolTip(tr("One of your lessons, or the title of a new one"));
    for (const Lesson& known : listLessons().lessons) {
        if (known.file.parent_path() == ownLessonsFolder())
            lesson->addItem(QString::fromStdString(known.title));
    }
    if (lesson->count() == 0)
        lesson->setEditText(tr("My lesson"));
    auto* title = new QLineEdit(tr("A recorded run"));
    title->setToolTip(tr("The new page's title"));
    auto* text = new QPlainTextEdit;
    text->setAccessibleName(tr("Text"));
    text->setPlaceholderText(
        tr("What to say about it. Markdown works, and so do formulas such as $\\lambda = 1 / \\sigma^2$."));
    text->setTabChangesFocus(true);
    QLabel* status = plainLabel(tr("The page replays this run at once, and can open its workspace."), "note");
    status->setWordWrap(true);
    QPushButton* cancel = button({}, tr("Cancel"), tr("Adds nothing"));
    QPushButton* add = button("addPage", tr("Add"), tr("Stores the page in your lessons"));
    add->setProperty("role", "primary");
    add->setDefault(true);
    stackRows(this, {labelled(tr("Lesson"), lesson), labelled(tr("Page"), title), text, status, rowOf({cancel, add})})
        ->setContentsMargins(16, 14, 16, 14);
    resize(520, 340);

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(&m_worker, &Worker::failed, this, [=](const QString& message) {
        status->setText(message);
        add->setEnabled(true);
    });
    connect(add, &QPushButton::clicked, this, [=, this, film = std::move(film), store = std::move(store)] {
        add->setEnabled(false);
        const LessonPage words{title->text().trimmed().toStdString(), text->toPlainText().toStdString()};
        m_worker.submit([this, film, store, words,
                         name = lesson->currentText().trimmed().toStdString()](const std::stop_token& /*stop*/) {
            Workspace workspace;
            store(workspace);
            return [this, file = addReplay(name, words, film(), workspace)] {
                emit added(file);
                accept();
            };
        });
    });
}

} // namespace priorscope::ui

#include "ui/widgets/form.h"

#include "engine/pictures/picture_file.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QListView>
#include <QPushButton>
#include <QScrollArea>
#include <QSettings>
#include <QStandardItemModel>
#include <QStyledItemDelegate>
#include <QWheelEvent>

namespace priorscope::ui {
namespace {

constexpr const char* folderKey = "lastFolder";

/// Leaves the wheel to the form that it is in, so that scrolling changes no setting.
class SteadyComboBox : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

QString patternsOf(const std::vector<std::string>& extensions)
{
    return QString::fromStdString(fmt::format("*{}", fmt::join(extensions, " *")));
}

QFileDialog* fileDialog(QWidget* parent, const QString& title, const QString& filter,
                        const std::function<void(const Path&)>& chosen)
{
    auto* dialog = new QFileDialog(parent, title, QSettings().value(folderKey).toString(), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [chosen](const QString& fileName) {
        QSettings().setValue(folderKey, QFileInfo(fileName).absolutePath());
        chosen(toPath(fileName));
    });
    return dialog;
}

} // namespace

QLabel* plainLabel(const QString& text, const char* role)
{
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    label->setMinimumWidth(1);
    return label;
}

QVBoxLayout* startSection(QWidget* panel, const QString& heading)
{
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(14, 10, 14, 11);
    column->setSpacing(7);
    column->addWidget(plainLabel(heading, "heading"));
    return column;
}

QVBoxLayout* stackRows(QWidget* group, const std::vector<QWidget*>& rows)
{
    auto* column = new QVBoxLayout(group);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(7);
    for (QWidget* row : rows)
        column->addWidget(row);
    return column;
}

QWidget* rowOf(const std::vector<QWidget*>& widgets)
{
    auto* group = new QWidget;
    auto* row = new QHBoxLayout(group);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(6);
    for (QWidget* widget : widgets) {
        widget->setMinimumWidth(std::max(widget->minimumWidth(), 1)); // or its text would widen the sidebar
        row->addWidget(widget);
    }
    return group;
}

QPushButton* button(const QString& objectName, const QString& text, const QString& help)
{
    auto* made = new QPushButton(text);
    made->setObjectName(objectName);
    made->setToolTip(help);
    return made;
}

QPushButton* buttonFor(QAction* action, const QString& objectName)
{
    QPushButton* made = button(objectName, action->iconText(), action->shortcut().toString(QKeySequence::NativeText));
    made->setEnabled(action->isEnabled());
    QObject::connect(made, &QPushButton::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::enabledChanged, made, &QWidget::setEnabled);
    return made;
}

QWidget* labelled(const QString& label, QWidget* field, std::optional<int> labelWidth)
{
    auto* widget = new QWidget;
    auto* row = new QHBoxLayout(widget);
    row->setContentsMargins(0, 0, 0, 0);
    QLabel* caption = plainLabel(label);
    caption->setFixedWidth(labelWidth.value_or(caption->fontMetrics().horizontalAdvance("Borders") + 10));
    row->addWidget(caption);
    row->addWidget(field, 1);
    field->setAccessibleName(label);
    return widget;
}

QWidget* sidebar(const std::vector<QWidget*>& sections, QLayout* footer, int width)
{
    auto* content = new QWidget;
    content->setObjectName("sidebarContent");
    auto* stack = new QVBoxLayout(content);
    stack->setContentsMargins(0, 0, 0, 0);
    stack->setSpacing(0);
    for (QWidget* section : sections) {
        if (section != sections.front()) {
            auto* rule = new QFrame;
            rule->setProperty("role", "rule");
            rule->setFixedHeight(1);
            stack->addWidget(rule);
        }
        stack->addWidget(section);
    }
    stack->addStretch();
    auto* scroller = new QScrollArea;
    scroller->setWidget(content);
    scroller->setWidgetResizable(true);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    footer->setContentsMargins(14, 8, 14, 9);
    auto* frame = new QFrame;
    frame->setObjectName("sidebar");
    frame->setFixedWidth(width);
    auto* column = new QVBoxLayout(frame);
    column->setContentsMargins(0, 0, 1, 0); // for the border
    column->setSpacing(0);
    column->addWidget(scroller, 1);
    column->addLayout(footer);
    return frame;
}

QComboBox* comboBox(const QString& objectName, const QStringList& items)
{
    auto* box = new SteadyComboBox;
    box->setObjectName(objectName);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setItemDelegate(new QStyledItemDelegate(box));
    box->addItems(items);
    return box;
}

void offerItem(QComboBox* box, int index, bool offered)
{
    qobject_cast<QStandardItemModel*>(box->model())->item(index)->setEnabled(offered);
    qobject_cast<QListView*>(box->view())->setRowHidden(index, !offered);
}

QString helpText(const OptionInfo& info)
{
    return QString::fromStdString(std::string(info.help.substr(0, info.help.find(" Default:"))));
}

QString durationText(double seconds)
{
    constexpr double minute = 60;
    constexpr double hour = 60 * minute;
    constexpr double day = 24 * hour;
    if (seconds < 1.5 * minute)
        return QObject::tr("%1 seconds").arg(std::max(qRound(seconds / 5), 1) * 5);
    if (seconds < 1.5 * hour)
        return QObject::tr("%1 minutes").arg(qRound(seconds / minute));
    if (seconds < 2 * day)
        return QObject::tr("%1 hours").arg(seconds / hour, 0, 'f', 1);
    return QObject::tr("%1 days").arg(seconds / day, 0, 'f', 0);
}

Path toPath(const QString& fileName)
{
    return QFile::encodeName(fileName).toStdString();
}

QString toText(const Path& path)
{
    return QFile::decodeName(path.c_str());
}

QString literal(QString text)
{
    return text.replace('&', "&&");
}

QString pictureFilter()
{
    return QObject::tr("Pictures (%1);;All files (*)").arg(patternsOf(readableExtensions()));
}

QString writablePictureFilter()
{
    return QObject::tr("Pictures (%1)").arg(patternsOf(writableExtensions()));
}

void askForFile(QWidget* parent, const QString& title, const QString& filter,
                const std::function<void(const Path&)>& chosen)
{
    QFileDialog* dialog = fileDialog(parent, title, filter, chosen);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->open();
}

void askForFolder(QWidget* parent, const QString& title, const std::function<void(const Path&)>& chosen)
{
    QFileDialog* dialog = fileDialog(parent, title, {}, chosen);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->open();
}

void askWhereToSave(QWidget* parent, const QString& title, const QString& filter, const Path& suggestion,
                    const std::function<void(const Path&)>& chosen)
{
    QFileDialog* dialog = fileDialog(parent, title, filter, chosen);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(toText(suggestion.extension()));
    dialog->selectFile(toText(suggestion));
    dialog->open();
}

} // namespace priorscope::ui

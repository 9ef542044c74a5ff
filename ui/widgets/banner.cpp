#include "ui/widgets/banner.h"

#include "ui/theme.h"
#include "ui/widgets/form.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QStyle>
#include <QToolButton>

namespace priorscope::ui {

Banner::Banner(QWidget* parent) : QFrame(parent), m_label(plainLabel())
{
    setObjectName("banner");
    m_label->setWordWrap(true);
    m_label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* dismiss = new QToolButton;
    dismiss->setToolTip(tr("Close this message"));
    dismiss->setAccessibleName(dismiss->toolTip());
    dismiss->setIcon(Theme::instance().icon("close", Qt::gray));
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(14, 6, 8, 6);
    row->addWidget(m_label, 1);
    row->addWidget(dismiss);
    hide();
}

void Banner::showFailure(const QString& message)
{
    display(message, true);
}

void Banner::showNotice(const QString& message)
{
    display(message, false);
}

void Banner::ask(const QString& message, const QList<std::pair<QString, std::function<void()>>>& answers)
{
    showNotice(message);
    for (const auto& [text, action] : answers) {
        QPushButton* answer = button(text, text, text);
        connect(answer, &QPushButton::clicked, this, &QWidget::hide);
        connect(answer, &QPushButton::clicked, this, action);
        qobject_cast<QBoxLayout*>(layout())->insertWidget(layout()->count() - 1, answer);
        m_answers << answer;
    }
}

QString Banner::message() const
{
    return isHidden() ? QString() : m_label->text();
}

void Banner::display(const QString& message, bool failure)
{
    for (QWidget* answer : std::exchange(m_answers, {}))
        answer->deleteLater();
    m_label->setText(message);
    setProperty("failure", failure);
    style()->polish(this);
    show();
}

} // namespace priorscope::ui

#include "ui/learn/lesson_controls.h"

#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>

namespace priorscope::ui {

LessonControls::LessonControls(QWidget* parent) : QFrame(parent)
{
    setObjectName("viewBar");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(16, 8, 16, 8);
    row->setSpacing(22);
}

void LessonControls::display(const LessonPage& page, const Json& settings)
{
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    for (const LessonControl& control : page.controls) {
        QWidget* widget = makeControl(control, settings.at(control.setting));
        widget->setToolTip(helpText({{}, page.experiment->helpFor(control.setting)}));
        qobject_cast<QBoxLayout*>(layout())->addWidget(widget, qobject_cast<QCheckBox*>(widget) != nullptr ? 0 : 1);
    }
    setVisible(!page.controls.empty());
}

QWidget* LessonControls::makeControl(const LessonControl& control, const Json& value)
{
    const QString name = QString::fromStdString("lesson-" + control.setting);
    const QString label = QString::fromStdString(control.label);
    const auto edit = [this, setting = control.setting](const Json& chosen) { emit edited(setting, chosen); };

    if (!control.choices.empty()) {
        QComboBox* box = comboBox(name);
        for (const Json& choice : control.choices)
            box->addItem(QString::fromStdString(choice.is_string() ? choice.get<std::string>() : choice.dump()));
        box->setCurrentIndex(static_cast<int>(std::ranges::find(control.choices, value) - control.choices.begin()));
        box->setAccessibleName(label);
        connect(box, &QComboBox::activated, this,
                [edit, choices = control.choices](int index) { edit(choices.at(static_cast<std::size_t>(index))); });
        auto* group = new QWidget;
        stackRows(group, {plainLabel(label), box})->setSpacing(2);
        return group;
    }
    if (value.is_boolean()) {
        auto* box = new QCheckBox(literal(label));
        box->setObjectName(name);
        box->setChecked(value);
        connect(box, &QCheckBox::clicked, this, edit);
        return box;
    }

    const bool whole = value.is_number_integer();
    const int decimals = control.to - control.from < 10 ? 2 : 1;
    auto* slider = new NumberSlider(label, {control.from, control.to, control.logarithmic, whole ? 0 : decimals});
    slider->setObjectName(name);
    slider->setValue(value.get<double>());
    connect(slider, &NumberSlider::edited, this, [=] {
        const double number = slider->value().value_or(0);
        edit(whole ? Json(qRound(number)) : Json(number));
    });
    return slider;
}

} // namespace priorscope::ui

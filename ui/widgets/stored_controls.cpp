#include "ui/widgets/stored_controls.h"

#include "ui/widgets/number_slider.h"

#include <QCheckBox>
#include <QComboBox>

namespace priorscope::ui {

Json valuesOfControls(const QWidget& panel)
{
    Json values = Json::object();
    for (const QWidget* control : panel.findChildren<QWidget*>()) {
        const std::string name = control->objectName().toStdString();
        if (const auto* slider = qobject_cast<const NumberSlider*>(control))
            values[name] = fieldToJson(slider->value());
        else if (const auto* list = qobject_cast<const QComboBox*>(control))
            values[name] = list->currentIndex();
        else if (const auto* box = qobject_cast<const QCheckBox*>(control))
            values[name] = box->isChecked();
    }
    values.erase("");
    return values;
}

void setControls(const QWidget& panel, const Json& values)
{
    const Json present = valuesOfControls(panel);
    for (const auto& [name, value] : values.items()) {
        if (!present.contains(name) || present[name] == value)
            continue;
        auto* control = panel.findChild<QWidget*>(QString::fromStdString(name));
        auto* list = qobject_cast<QComboBox*>(control);
        if (auto* slider = qobject_cast<NumberSlider*>(control);
            slider != nullptr && (value.is_number() || value.is_null())) {
            slider->setValue(fieldFromJson<std::optional<double>>(value, {}));
            emit slider->edited();
        } else if (list != nullptr && value.is_number_unsigned() && value < list->count()) {
            list->setCurrentIndex(value);
            emit list->activated(value);
        } else if (auto* box = qobject_cast<QCheckBox*>(control); box != nullptr && value.is_boolean()) {
            box->setChecked(value);
            emit box->clicked(value);
        }
    }
}

} // namespace priorscope::ui

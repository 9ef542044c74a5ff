#include "ui/train/option_rows.h"

#include "engine/train/train_options.h"
#include "ui/widgets/decimal_box.h"
#include "ui/widgets/form.h"

#include <QCheckBox>
#include <QComboBox>

#include <QFormLayout>
#include <QWheelEvent>

namespace priorscope::ui {
namespace {

/// Shows as many digits as its value has.
class NumberBox : public DecimalBox {
public:
    [[nodiscard]] QString textFromValue(double value) const override
    {
        return locale().toString(value, 'f', QLocale::FloatingPointShortest);
    }

protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); } // scrolling the form must not change it
};

QString titleOf(std::string_view name)
{
    static const QMap<QString, QString> special{{"mu", "Pull-away μ"},
                                                {"steps", "Updates"},
                                                {"chain-steps", "Chain steps K"},
                                                {"averaged", "Averaged M"},
                                                {"chains", "Chains a patch"},
                                                {"step-size", "Step ε"},
                                                {"temperature", "Temperature T"},
                                                {"loss", "Loss Δ"},
                                                {"memory", "Memory, MB"},
                                                {"sigma", "Noise level σ"},
                                                {"sigma-min", "Lowest σ"},
                                                {"sigma-max", "Highest σ"},
                                                {"scheme-steps", "Scheme steps S"},
                                                {"soap", "SOAP"},
                                                {"tdv", "TDV"},
                                                {"foe", "Field of Experts"},
                                                {"tied", "Tied steps"},
                                                {"unary", "Unary network"},
                                                {"edge-weights", "Edge-weight network"},
                                                {"primal-dual", "Primal-dual"},
                                                {"tv", "Total variation"},
                                                {"loss-augmented", "Loss-augmented"},
                                                {"contrastive", "Contrastive (CD-n)"},
                                                {"persistent", "Persistent chains"},
                                                {"energy", "Energy loss"}};
    const QString key = QString::fromStdString(std::string(name));
    return special.value(key, key.left(1).toUpper() + key.mid(1).replace('-', ' '));
}

} // namespace

OptionRows::OptionRows(const std::vector<std::string>& names, QWidget* parent)
    : QWidget(parent), m_form(new QFormLayout(this))
{
    m_form->setContentsMargins(0, 0, 0, 0);
    m_form->setVerticalSpacing(6);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    TrainOptions options;
    for (const std::string& name : names) {
        describe(
            [&]<class Field>(const Field& /*field*/, const OptionInfo& info) {
                if constexpr (!std::is_same_v<Field, std::string>) {
                    if (info.name == name)
                        m_rows.push_back(makeRow<Field>(info));
                }
            },
            options);
    }
}

template <class Field> OptionRows::Row OptionRows::makeRow(const OptionInfo& info)
{
    Row row{std::string(info.name), nullptr, {}};
    const auto edit = [this, name = row.name](Field value) { emit edited(name, fieldToJson(value)); };
    if constexpr (std::is_same_v<Field, bool>) {
        auto* box = new QCheckBox(titleOf(info.name));
        connect(box, &QCheckBox::toggled, this, edit);
        row.show = [box](const Json& value) { box->setChecked(value.get<bool>()); };
        row.editor = box;
        m_form->addRow(box);
    } else if constexpr (std::is_enum_v<Field>) {
        QComboBox* box = comboBox({});
        for (const std::string_view name : enumNames(Field{}))
            box->addItem(titleOf(name));
        connect(box, &QComboBox::activated, this, [edit](int index) { edit(static_cast<Field>(index)); });
        row.show = [box, info](const Json& value) {
            box->setCurrentIndex(static_cast<int>(fieldFromJson<Field>(value, info)));
        };
        row.editor = box;
        m_form->addRow(titleOf(info.name), box);
    } else {
        constexpr double largestTyped = 1e9;
        auto* box = new NumberBox;
        box->setDecimals(std::is_integral_v<Field> ? 0 : 8);
        box->setRange(info.minimum, std::min(info.maximum, largestTyped));

        box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        if constexpr (!std::is_integral_v<Field>)
            box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
        connect(box, &QDoubleSpinBox::valueChanged, this, [edit](double value) { edit(static_cast<Field>(value)); });
        row.show = [box](const Json& value) {
            if (box->value() != value.get<double>()) // or it would replace what is being typed
                box->setValue(value.get<double>());
        };
        row.editor = box;
        m_form->addRow(titleOf(info.name), box);
    }
    row.editor->setObjectName(QString::fromStdString("train-" + row.name));
    row.editor->setToolTip(helpText(info));
    row.editor->setAccessibleName(titleOf(info.name));
    if (QWidget* label = m_form->labelForField(row.editor); label != nullptr)
        label->setMinimumWidth(trainLabelWidth(*this));
    return row;
}

void OptionRows::display(const Json& recipe)
{
    const QSignalBlocker quiet(this);
    for (const Row& row : m_rows) {
        m_form->setRowVisible(row.editor, recipe.contains(row.name));
        if (recipe.contains(row.name))
            row.show(recipe[row.name]);
    }
}

int trainLabelWidth(const QWidget& widget)
{
    return widget.fontMetrics().horizontalAdvance("Pull-away μ") + 6;
}

} // namespace priorscope::ui

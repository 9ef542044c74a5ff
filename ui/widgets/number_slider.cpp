#include "ui/widgets/number_slider.h"
#include "ui/widgets/decimal_box.h"
#include "ui/widgets/form.h"

#include <QCheckBox>

#include <QGridLayout>
#include <QLabel>
#include <QSlider>

#include <QEvent>
#include <cmath>

namespace priorscope::ui {
namespace {

constexpr int sliderSteps = 200;

/// Shows three significant digits, for numbers that span many powers of ten.
class WideRangeBox : public DecimalBox {
public:
    [[nodiscard]] QString textFromValue(double value) const override
    {
        const int digits = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
        return locale().toString(value, 'f', std::clamp(digits, 0, decimals()));
    }
};

} // namespace

NumberSlider::NumberSlider(const QString& label, const Scale& scale, const QString& suffix, QWidget* parent)
    : QWidget(parent), m_scale(scale), m_automatic(new QCheckBox(tr("Auto"))),
      m_box(scale.logarithmic ? new WideRangeBox : new DecimalBox), m_slider(new QSlider(Qt::Horizontal))
{

    m_box->setAlignment(Qt::AlignRight);

    m_box->setDecimals(scale.logarithmic ? 6 : scale.decimals);
    if (scale.logarithmic)
        m_box->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    m_box->setRange(scale.low, scale.high);
    m_box->setSuffix(suffix);
    fitBox();
    m_box->setAccessibleName(label);
    m_slider->setRange(0, sliderSteps);
    m_slider->setAccessibleName(label);
    m_automatic->setToolTip(tr("Lets Priorscope choose this value"));
    m_automatic->setAccessibleName(tr("Automatic: %1").arg(label));
    m_automatic->hide();

    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(2);
    grid->addWidget(plainLabel(label), 0, 0);
    grid->addWidget(m_automatic, 0, 1);
    grid->addWidget(m_box, 0, 2);
    grid->addWidget(m_slider, 1, 0, 1, 3);
    grid->setColumnStretch(0, 1);

    connect(m_slider, &QSlider::valueChanged, this, [this](int position) { takeEdit(valueAt(position), true); });
    connect(m_box, &QDoubleSpinBox::valueChanged, this, [this](double typed) {
        // Leaving the box makes it read back its own rounded text, which is no edit.
        if (typed != m_box->valueFromText(m_box->textFromValue(m_value)))
            takeEdit(typed, false);
    });
    connect(m_automatic, &QCheckBox::clicked, this, &NumberSlider::edited);
}

std::optional<double> NumberSlider::value() const
{
    return m_automatic->isChecked() ? std::nullopt : std::optional(m_value);
}

void NumberSlider::setValue(std::optional<double> value)
{
    m_automatic->setChecked(!value);
    if (value)
        display(*value);
}

void NumberSlider::offerAutomatic(bool offered)
{
    m_automatic->setVisible(offered);
}

void NumberSlider::showAutomatic(double value)
{
    if (m_automatic->isChecked() && value != m_value)
        display(value);
}

void NumberSlider::setSliderRange(double low, double high)
{
    if (low == m_scale.low && high == m_scale.high)
        return;
    m_scale.low = low;
    m_scale.high = high;
    display(m_value);
}

void NumberSlider::fitBox()
{
    m_box->setFixedWidth(fontMetrics().horizontalAdvance("00000000") + 8);
}

void NumberSlider::changeEvent(QEvent* event)
{
    if (event->type() == QEvent::FontChange)
        fitBox();
}

void NumberSlider::setDecimals(int decimals)
{
    const QSignalBlocker quiet(m_box);
    m_box->setDecimals(decimals);
}

void NumberSlider::setTypedRange(double low, double high)
{
    const QSignalBlocker quiet(m_box);
    m_box->setRange(low, high);
}

void NumberSlider::display(double value, bool moveSlider)
{
    const QSignalBlocker quietBox(m_box);
    const QSignalBlocker quietSlider(m_slider);
    m_value = value;
    m_box->setValue(value);
    const auto axis = [this](double x) { return m_scale.logarithmic ? std::log(x) : x; };
    const double along = axis(std::clamp(value, m_scale.low, m_scale.high)) - axis(m_scale.low);
    if (moveSlider)
        m_slider->setValue(qRound(sliderSteps * along / (axis(m_scale.high) - axis(m_scale.low))));
}

void NumberSlider::takeEdit(double value, bool fromSlider)
{
    m_automatic->setChecked(false);
    display(value, !fromSlider);
    emit edited();
}

double NumberSlider::valueAt(int position) const
{
    const double share = static_cast<double>(position) / sliderSteps;
    const double exact = m_scale.logarithmic ? m_scale.low * std::pow(m_scale.high / m_scale.low, share)
                                             : std::lerp(m_scale.low, m_scale.high, share);
    // What is used is what is shown.
    return m_box->valueFromText(m_box->textFromValue(std::clamp(exact, m_box->minimum(), m_box->maximum())));
}

} // namespace priorscope::ui

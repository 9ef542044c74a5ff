#include "ui/analyse/view.h"

#include "ui/widgets/form.h"

#include <QBoxLayout>
#include <QComboBox>

namespace priorscope::ui {

Subject Inputs::open(const PriorChoice& prior, const Image& picture, Precision precision) const
{
    const ComputeOptions compute{{}, "auto", precision};
    return picture.empty() ? Subject::open(prior, {}, compute, scale)
                           : Subject::openNearest(prior, picture.channels(), compute, scale);
}

View::View(ViewInfo info) : m_info(std::move(info)), m_column(startSection(this, m_info.title)) {}

void View::add(QWidget* row)
{
    m_column->addWidget(row);
}

QComboBox* View::addChoice(const QString& objectName, const QString& label, const QString& help,
                           const QStringList& items, int current)
{
    QComboBox* box = comboBox(objectName, items);
    box->setToolTip(help);
    box->setCurrentIndex(current);
    add(labelled(label, box));
    connect(box, &QComboBox::activated, this, &View::edited);
    return box;
}

NumberSlider* View::addNumber(const QString& objectName, const QString& label, const QString& help,
                              const NumberSlider::Scale& scale, double value)
{
    auto* slider = new NumberSlider(label, scale);
    slider->setObjectName(objectName);
    slider->setToolTip(help);
    slider->setValue(value);
    add(slider);
    connect(slider, &NumberSlider::edited, this, &View::edited);
    return slider;
}

} // namespace priorscope::ui

#include "ui/restore/mu_control.h"

#include "ui/priors/prior_library.h"
#include "ui/widgets/form.h"

#include <QGridLayout>
#include <QSlider>

namespace priorscope::ui {

MuControl::MuControl(QWidget* parent)
    : QWidget(parent), m_value(new QLabel), m_slider(new QSlider(Qt::Horizontal)), m_note(plainLabel({}, "note"))
{
    setObjectName("mu");
    setToolTip(tr("μ is how hard training pushed its samples away from the data. A larger one gives R steeper flanks.\n"
                  "It is fixed in training, so this switches between priors of the same data, your own included."));
    m_slider->setAccessibleName(tr("Pull-away μ"));
    m_slider->setPageStep(1);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setVerticalSpacing(1);
    grid->addWidget(new QLabel(tr("Pull-away μ")), 0, 0);
    grid->addWidget(m_value, 0, 1, Qt::AlignRight);
    grid->addWidget(m_slider, 1, 0, 1, 2);
    grid->addWidget(m_note, 2, 0, 1, 2);
    connect(m_slider, &QSlider::valueChanged, this,
            [this](int stop) { emit picked(static_cast<int>(m_stops.at(static_cast<std::size_t>(stop)))); });
}

void MuControl::display(const std::vector<PriorInfo>& priors, std::size_t chosen, int channels)
{
    const PriorInfo& current = priors[chosen];
    if (!current.mu)
        m_plain = chosen;
    m_stops.clear();
    for (std::size_t index = 0; index < priors.size(); ++index) {
        const PriorInfo& prior = priors[index];
        const bool sibling = (prior.mu || index == m_plain) && shareData(prior, current)
                             && std::ranges::contains(prior.channels, channels);
        if (sibling || index == chosen)
            m_stops.push_back(index);
    }
    std::ranges::sort(m_stops, {}, [&](std::size_t index) { return std::pair{priors[index].mu, index}; });

    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, static_cast<int>(m_stops.size()) - 1);
    m_slider->setValue(static_cast<int>(std::ranges::find(m_stops, chosen) - m_stops.begin()));
    m_slider->setEnabled(m_stops.size() > 1);
    m_value->setText(current.mu ? QString::number(*current.mu) : tr("none"));
    m_note->setText(m_stops.size() > 1 ? tr("Switches to a prior trained with that μ")
                                       : tr("No prior of this data has another μ"));
}

} // namespace priorscope::ui

#include "ui/restore/noise_controls.h"

#include "engine/restore/degrade.h"
#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QtMath>

namespace priorscope::ui {
namespace {

constexpr int automaticItem = 0;

} // namespace

NoiseControls::NoiseControls(QWidget* parent)
    : QWidget(parent), m_kind(comboBox("noise", {tr("Automatic"), tr("Gaussian"), tr("Camera"), tr("Photons")})),
      m_sigma(new NumberSlider(tr("Noise level σ"), {0, 100, false, 1})),
      m_peak(new NumberSlider(tr("Photons at white"), {1, 10'000, true}))
{
    m_kind->setToolTip(tr("Gaussian noise is alike everywhere. A camera's is blotchy, after its own processing.\n"
                          "Photon noise grows with the brightness, as in a microscope or a raw file."));
    for (const auto& [slider, info] : {std::pair{m_sigma, sigmaInfo}, {m_peak, peakInfo}}) {
        slider->setObjectName(std::string(info.name).c_str());
        slider->setToolTip(helpText(info));
        slider->setTypedRange(info.minimum, info.maximum);
        connect(slider, &NumberSlider::edited, this, &NoiseControls::edited);
    }
    m_peak->setValue(defaultPeak);
    stackRows(this, {labelled(tr("Noise"), m_kind), m_peak, m_sigma});
    connect(m_kind, &QComboBox::currentIndexChanged, this, [this] {
        resetNumbers();
        emit edited();
    });
}

void NoiseControls::prepareFor(Task task, bool simulating, double unit)
{
    const QSignalBlocker quiet(m_kind);
    m_task = task;
    m_simulating = simulating;
    m_unit = unit;
    m_sigma->setDecimals(std::clamp(qCeil(1 - std::log10(unit)), 1, 12));
    offerItem(m_kind, automaticItem, !simulating);
    m_kind->setCurrentIndex(simulating || !canEstimateNoise(task) ? automaticItem + 1 : automaticItem);
    resetNumbers();
}

void NoiseControls::setTo(const Observation& kind)
{
    const QSignalBlocker quiet(m_kind);
    if (kind.noise)
        m_kind->setCurrentIndex(automaticItem + 1 + static_cast<int>(*kind.noise));
    resetNumbers();
    if (kind.sigma)
        m_sigma->setValue(kind.sigma);
    if (kind.peak)
        m_peak->setValue(kind.peak);
    m_found.black = kind.black;
}

std::optional<NoiseModel> NoiseControls::chosen() const
{
    const int item = m_kind->currentIndex();
    return item == automaticItem ? std::nullopt : std::optional(static_cast<NoiseModel>(item - 1));
}

void NoiseControls::resetNumbers()
{
    const bool estimated = !m_simulating && canEstimateNoise(m_task);
    m_found = {};
    for (const auto& [slider, usual] :
         {std::pair{m_sigma, m_unit * defaultSigma(m_task, chosen().value_or(NoiseModel::Gaussian))},
          {m_peak, defaultPeak}}) {
        slider->offerAutomatic(estimated);
        slider->setValue(estimated ? std::nullopt : std::optional(usual));
    }
    showRelevantRows();
}

void NoiseControls::showDiagnosis(const Observation& diagnosed)
{
    m_found = {.image = {}, .sigma = diagnosed.sigma, .noise = diagnosed.noise, .black = diagnosed.black};
    m_sigma->showAutomatic(diagnosed.sigma.value_or(0));
    if (diagnosed.peak)
        m_peak->showAutomatic(*diagnosed.peak);
    showRelevantRows();
}

void NoiseControls::applyTo(Observation& kind) const
{
    // A number that the user moves stays one of the noise that was found.
    const std::optional<NoiseModel> noise = chosen() ? chosen() : m_found.noise;
    kind.sigma = m_sigma->value();
    kind.peak = noise == NoiseModel::Poisson ? m_peak->value() : std::nullopt;
    if (canEstimateNoise(m_task))
        kind.noise = kind.sigma || kind.peak ? noise : chosen();
    else if (kind.sigma == 0 && !m_simulating)
        kind.sigma.reset(); // which leaves a raw file its own
    if (kind.peak && !m_simulating) {
        kind.sigma = kind.sigma ? kind.sigma : m_found.sigma;
        kind.black = m_found.black;
    }
}

void NoiseControls::showRelevantRows()
{
    const std::optional<NoiseModel> noise = chosen() ? chosen() : m_found.noise;
    const bool explained = !chosen() && noise;
    m_kind->setItemText(automaticItem, explained
                                           ? tr("Automatic: %1").arg(m_kind->itemText(static_cast<int>(*noise) + 1))
                                           : tr("Automatic"));
    m_kind->parentWidget()->setVisible(canEstimateNoise(m_task));
    m_peak->setVisible(noise == NoiseModel::Poisson && canEstimateNoise(m_task));
    const bool wide = m_task == Task::Denoise && noise.value_or(NoiseModel::Gaussian) == NoiseModel::Gaussian;
    m_sigma->setSliderRange(0, m_unit * (wide ? 100 : 20));
}

} // namespace priorscope::ui

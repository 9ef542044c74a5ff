#include "ui/restore/damage_panel.h"

#include "ui/restore/blur_controls.h"
#include "ui/restore/mask_tools.h"
#include "ui/restore/noise_controls.h"
#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"
#include "ui/widgets/segments.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QtMath>

namespace priorscope::ui {
namespace {

constexpr int simulateSegment = 0;
constexpr int damagedSegment = 1;
constexpr double percentInWhole = 100;

} // namespace

DamagePanel::DamagePanel(const History& history, QWidget* parent)
    : QWidget(parent), m_mode(new Segments({tr("Damage it for me"), tr("Already damaged")})),
      m_task(comboBox("task", {tr("Noise"), tr("Salt and pepper"), tr("Missing pixels, or dust"), tr("Blur"),
                               tr("Low resolution"), tr("Bayer mosaic")})),
      m_missing(comboBox("missing", {tr("Scattered pixels"), tr("Whole rows"), tr("Holes"), tr("Scratches")})),
      m_factor(comboBox("factor", {"× 2", "× 3", "× 4"})),
      m_pattern(comboBox("pattern", {"RGGB", "BGGR", "GRBG", "GBRG"})),
      m_probability(new NumberSlider(tr("Share damaged"), {0, 95}, " %")),
      m_perChannel(new QCheckBox(tr("Each colour on its own"))),
      m_alsoMask(new QCheckBox(tr("Dust, scratches or holes too"))), m_blur(new BlurControls(history)),
      m_noise(new NoiseControls), m_mask(new MaskTools(history))
{
    m_mode->setObjectName("mode");
    m_mode->button(simulateSegment)->setToolTip(tr("Damage a clean picture, so that the result can be scored"));
    m_mode->button(damagedSegment)->setToolTip(tr("Restore the picture as it is"));
    m_task->setToolTip(tr("What is wrong with the picture"));
    m_factor->setToolTip(helpText(factorInfo));
    m_pattern->setToolTip(tr("The colours of the mosaic's top left four pixels"));
    m_alsoMask->setObjectName("alsoMask");
    m_alsoMask->setToolTip(tr("Fills in what you mark, as part of the same restoration"));
    for (const auto& [widget, option] : std::initializer_list<std::pair<QWidget*, const char*>>{
             {m_probability, "probability"}, {m_missing, "missing"}, {m_perChannel, "per-channel"}})
        widget->setToolTip(helpText(optionInfo<DamageOptions>(option)));

    QVBoxLayout* column = startSection(this, tr("Damage"));
    for (QWidget* row :
         std::initializer_list<QWidget*>{m_mode, labelled(tr("Kind"), m_task), labelled(tr("Pattern"), m_missing),
                                         m_blur, labelled(tr("Factor"), m_factor), labelled(tr("Pattern"), m_pattern),
                                         m_probability, m_noise, m_perChannel, m_alsoMask, m_mask})
        column->addWidget(row);
    connectControls();
    resetNumbers();
    showRelevantRows();
}

void DamagePanel::connectControls()
{
    const auto takeEdit = [this] {
        showRelevantRows();
        emit edited();
    };
    const auto takeNewKind = [this, takeEdit] {
        resetNumbers();
        takeEdit();
    };
    connect(m_mode, &Segments::changed, this, takeNewKind);
    connect(m_task, &QComboBox::currentIndexChanged, this, takeNewKind);
    connect(m_missing, &QComboBox::currentIndexChanged, this, [this, takeEdit] {
        resetProbability();
        takeEdit();
    });
    for (const QComboBox* box : {m_factor, m_pattern})
        connect(box, &QComboBox::currentIndexChanged, this, takeEdit);
    for (const QCheckBox* box : {m_perChannel, m_alsoMask})
        connect(box, &QCheckBox::toggled, this, takeEdit);
    connect(m_probability, &NumberSlider::edited, this, &DamagePanel::edited);
    connect(m_noise, &NoiseControls::edited, this, &DamagePanel::edited);
    connect(m_blur, &BlurControls::edited, this, &DamagePanel::edited);
    connect(m_mask, &MaskTools::edited, this, &DamagePanel::edited);
    connect(m_mask, &MaskTools::repainted, this, &DamagePanel::repainted);
    connect(m_mask, &MaskTools::toolChanged, this, &DamagePanel::toolChanged);
    connect(m_blur, &BlurControls::failed, this, &DamagePanel::failed);
    connect(m_mask, &MaskTools::failed, this, &DamagePanel::failed);
}

bool DamagePanel::simulating() const
{
    return m_mode->current() == simulateSegment;
}

bool DamagePanel::masks() const
{
    return !simulating() && (task() == Task::Inpaint || (task() != Task::Upscale && m_alsoMask->isChecked()));
}

bool DamagePanel::pointsAtBead() const
{
    return task() == Task::Deblur && m_blur->pointer() && !(masks() && m_mask->brush());
}

Task DamagePanel::task() const
{
    return static_cast<Task>(m_task->currentIndex());
}

DamageSettings DamagePanel::settings() const
{
    DamageSettings settings;
    settings.simulate = simulating();
    settings.kind.task = task();
    settings.kind.factor = m_factor->currentIndex() + 2;
    settings.kind.pattern = static_cast<BayerPattern>(m_pattern->currentIndex());
    settings.options.probability = m_probability->value().value_or(0) / percentInWhole;
    settings.options.missing = static_cast<MissingPattern>(m_missing->currentIndex());
    settings.options.seed = m_seed;
    settings.options.perChannel = m_perChannel->isChecked();
    m_noise->applyTo(settings.kind);
    if (task() == Task::Deblur)
        m_blur->applyTo(settings);
    if (masks())
        m_mask->applyTo(settings);
    return settings;
}

void DamagePanel::prepareFor(const Source& source)
{
    const QSignalBlocker quiet(this);
    const bool ownPicture = source.isOwn();
    m_picture = source.picture.pixels;
    m_unit = source.scale.range.span();
    m_mask->prepareFor(source);
    if (ownPicture && !m_ownPicture) {
        m_task->setCurrentIndex(static_cast<int>(Task::Denoise));
        m_alsoMask->setChecked(false);
    }
    if (!ownPicture || !m_ownPicture)
        m_mode->setCurrent(ownPicture ? damagedSegment : simulateSegment);
    m_ownPicture = ownPicture;
    if (simulating())
        m_blur->prepareFor(m_picture, true);
    else
        resetNumbers();
    if (source.input.sheet) {
        m_task->setCurrentIndex(static_cast<int>(Task::Inpaint));
        m_probability->setValue(70);
    }
    showRelevantRows();
}

void DamagePanel::display(const Source& source, const DamageSettings& settings)
{
    const QSignalBlocker quiet(this);
    const auto& [simulate, kind, options, kernelOrigin, fillsTransparency] = static_cast<const DamageSetup&>(settings);
    prepareFor(source);
    m_mode->setCurrent(simulate ? simulateSegment : damagedSegment);
    m_task->setCurrentIndex(static_cast<int>(kind.task));
    m_missing->setCurrentIndex(static_cast<int>(options.missing));
    m_factor->setCurrentIndex(kind.factor - 2);
    m_pattern->setCurrentIndex(static_cast<int>(kind.pattern));
    m_perChannel->setChecked(options.perChannel);
    m_alsoMask->setChecked(settings.drawing && kind.task != Task::Inpaint);
    resetNumbers();
    m_seed = options.seed;
    if (options.probability)
        m_probability->setValue(*options.probability * percentInWhole);
    m_noise->setTo(kind);
    if (kind.task == Task::Deblur)
        m_blur->setTo(settings);
    if (settings.drawing)
        m_mask->display(settings.drawing);
    showRelevantRows();
}

void DamagePanel::showDiagnosis(const Observation& diagnosed)
{
    m_noise->showDiagnosis(diagnosed);
    m_blur->showEstimate(diagnosed.kernel);
}

std::optional<double> DamagePanel::brush() const
{
    if (pointsAtBead())
        return m_blur->pointer();
    return masks() ? m_mask->brush() : std::nullopt;
}

bool DamagePanel::erases() const
{
    return masks() && m_mask->erases();
}

void DamagePanel::takeStroke(const QPolygonF& corners)
{
    if (pointsAtBead())
        m_blur->markBead({qFloor(corners.back().x()), qFloor(corners.back().y())});
    else
        m_mask->addStroke(corners);
}

void DamagePanel::resetNumbers()
{
    m_noise->prepareFor(task(), simulating(), m_unit);
    m_blur->prepareFor(m_picture, simulating());
    resetProbability();
}

void DamagePanel::resetProbability()
{
    m_probability->setValue(defaultProbability(task(), static_cast<MissingPattern>(m_missing->currentIndex()))
                            * percentInWhole);
}

void DamagePanel::showRelevantRows()
{
    const bool inpaint = task() == Task::Inpaint;
    const bool scattered = simulating() && (inpaint || task() == Task::Impulse);
    m_missing->parentWidget()->setVisible(simulating() && inpaint);
    m_blur->setVisible(task() == Task::Deblur);
    m_factor->parentWidget()->setVisible(task() == Task::Upscale);
    m_pattern->parentWidget()->setVisible(task() == Task::Demosaic);
    m_probability->setVisible(scattered);
    const bool drawn = inpaint && m_missing->currentIndex() >= static_cast<int>(MissingPattern::Holes);
    m_perChannel->setVisible(scattered && !drawn && m_picture.channels() > 1);
    m_alsoMask->setVisible(!simulating() && !inpaint && task() != Task::Upscale);
    m_mask->setVisible(masks());
}

} // namespace priorscope::ui

#include "ui/restore/damage_panel.h"

#include "engine/pictures/damage_files.h"
#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"
#include "ui/widgets/segments.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QPushButton>

namespace priorscope::ui {
namespace {

constexpr int simulateSegment = 0;
constexpr int damagedSegment = 1;
constexpr int kernelFileItem = enumNames(BlurShape{}).size();
constexpr double percent = 100;

} // namespace

DamagePanel::DamagePanel(QWidget* parent)
    : QWidget(parent), m_mode(new Segments({tr("Damage it for me"), tr("Already damaged")})),
      m_task(comboBox("task", {tr("Gaussian noise"), tr("Salt and pepper"), tr("Missing pixels"), tr("Blur"),
                               tr("Low resolution"), tr("Bayer mosaic")})),
      m_missing(comboBox("missing", {tr("Scattered pixels"), tr("Whole rows"), tr("Holes"), tr("Scratches")})),
      m_blur(comboBox("blur", {tr("Camera shake"), tr("Gaussian"), tr("Out of focus"), tr("From a kernel file")})),
      m_boundary(comboBox("boundary", {tr("Unknown, as in a photo"), tr("Periodic")})),
      m_factor(comboBox("factor", {"× 2", "× 3", "× 4"})),
      m_pattern(comboBox("pattern", {"RGGB", "BGGR", "GRBG", "GBRG"})), m_file(new QPushButton),
      m_probability(new NumberSlider(tr("Share damaged"), {0, 95}, " %")),
      m_blurSize(new NumberSlider(tr("Size"), {3, 51}, tr(" px"))),
      m_sigma(new NumberSlider(tr("Noise level σ"), {0, 100, false, 1})),
      m_perChannel(new QCheckBox(tr("Each colour on its own")))
{
    m_mode->setObjectName("mode");
    m_mode->button(simulateSegment)->setToolTip(tr("Damage a clean picture, so that the result can be scored"));
    m_mode->button(damagedSegment)->setToolTip(tr("Restore the picture as it is"));
    m_sigma->setObjectName("sigma");
    m_sigma->setToolTip(helpText(sigmaInfo));
    m_sigma->setTypedRange(sigmaInfo.minimum, sigmaInfo.maximum);
    for (const auto& [widget, option] :
         std::initializer_list<std::pair<QWidget*, const char*>>{{m_probability, "probability"},
                                                                 {m_missing, "missing"},
                                                                 {m_perChannel, "per-channel"},
                                                                 {m_blurSize, "blur-size"}})
        widget->setToolTip(helpText(optionInfo<DamageOptions>(option)));
    m_boundary->setToolTip(tr("What the blur saw beyond the picture's borders"));
    m_blurSize->setValue(DamageOptions().blurSize);
    buildLayout();
    connectControls();
    resetNumbers();
    showRelevantRows();
}

void DamagePanel::buildLayout()
{
    QVBoxLayout* column = startSection(this, tr("Damage"));
    for (QWidget* row : std::initializer_list<QWidget*>{
             m_mode, labelled(tr("Kind"), m_task), labelled(tr("Pattern"), m_missing), labelled(tr("Shape"), m_blur),
             labelled(tr("File"), m_file), labelled(tr("Borders"), m_boundary), labelled(tr("Factor"), m_factor),
             labelled(tr("Pattern"), m_pattern), m_probability, m_blurSize, m_sigma, m_perChannel})
        column->addWidget(row);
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
    for (const QComboBox* box : {m_blur, m_boundary, m_factor, m_pattern})
        connect(box, &QComboBox::currentIndexChanged, this, takeEdit);
    for (const NumberSlider* slider : {m_probability, m_blurSize, m_sigma})
        connect(slider, &NumberSlider::edited, this, &DamagePanel::edited);
    connect(m_perChannel, &QCheckBox::toggled, this, &DamagePanel::edited);
    connect(m_file, &QPushButton::clicked, this, [this] {
        askForFile(this, task() == Task::Inpaint ? tr("Open a mask") : tr("Open a blur kernel"), pictureFilter(),
                   [this](const Path& file) { openInput(file, task()); });
    });
    connect(&m_worker, &Worker::failed, this, &DamagePanel::failed);
}

bool DamagePanel::simulating() const
{
    return m_mode->current() == simulateSegment;
}

Task DamagePanel::task() const
{
    return static_cast<Task>(m_task->currentIndex());
}

DamageSettings DamagePanel::settings() const
{
    DamageSettings settings{simulating(), {{}, task(), m_sigma->value()}, {}};
    settings.kind.boundary = static_cast<Boundary>(m_boundary->currentIndex());
    settings.kind.factor = m_factor->currentIndex() + 2;
    settings.kind.pattern = static_cast<BayerPattern>(m_pattern->currentIndex());
    settings.generateKernel = m_blur->currentIndex() != kernelFileItem;
    if (task() == Task::Inpaint && !simulating())
        settings.kind.mask = m_mask.image;
    if (task() == Task::Deblur && !(simulating() && settings.generateKernel))
        settings.kind.kernel = m_kernel.image;

    DamageOptions& options = settings.options;
    options.probability = m_probability->value().value_or(0) / percent;
    options.missing = static_cast<MissingPattern>(m_missing->currentIndex());
    options.perChannel = m_perChannel->isChecked();
    options.blurSize = qRound(m_blurSize->value().value_or(options.blurSize));
    if (settings.generateKernel)
        options.blur = static_cast<BlurShape>(m_blur->currentIndex());
    return settings;
}

void DamagePanel::prepareFor(const Source& source)
{
    const QSignalBlocker quiet(this);
    const bool ownPicture = source.credit.isEmpty();
    m_worker.cancel();
    m_picture = source.picture.pixels;
    m_mask = {}; // it marked another picture's damage
    if (ownPicture && !m_ownPicture)
        m_task->setCurrentIndex(static_cast<int>(Task::Denoise));
    if (!ownPicture || !m_ownPicture)
        m_mode->setCurrent(ownPicture ? damagedSegment : simulateSegment);
    m_ownPicture = ownPicture;
    if (!simulating())
        resetNumbers();
    if (source.forCompletion) {
        m_task->setCurrentIndex(static_cast<int>(Task::Inpaint));
        m_probability->setValue(70);
    }
    showRelevantRows();
}

void DamagePanel::showEstimatedSigma(double sigma)
{
    m_sigma->showAutomatic(sigma);
}

void DamagePanel::openMask(const Path& file)
{
    openInput(file, Task::Inpaint);
}

void DamagePanel::openKernel(const Path& file)
{
    openInput(file, Task::Deblur);
}

void DamagePanel::openInput(const Path& file, Task task)
{
    m_worker.submit([this, file, task, picture = m_picture](const std::stop_token& /*stop*/) {
        const Image input = task == Task::Inpaint ? readMask(file) : readKernel(file);
        requireConsistent({picture, task, {}, input, input});
        return [this, file, task, input] {
            (task == Task::Inpaint ? m_mask : m_kernel) = {input, toText(file.filename())};
            showRelevantRows();
            emit edited();
        };
    });
}

void DamagePanel::resetNumbers()
{
    const bool estimated = !simulating() && canEstimateNoise(task());
    m_sigma->offerAutomatic(estimated);
    m_sigma->setValue(estimated ? std::nullopt : std::optional(defaultSigma(task())));
    m_sigma->setSliderRange(0, task() == Task::Denoise ? 100 : 20);
    resetProbability();
}

void DamagePanel::resetProbability()
{
    m_probability->setValue(defaultProbability(task(), static_cast<MissingPattern>(m_missing->currentIndex()))
                            * percent);
}

void DamagePanel::showRelevantRows()
{
    const bool inpaint = task() == Task::Inpaint;
    const bool deblur = task() == Task::Deblur;
    const bool scattered = simulating() && (inpaint || task() == Task::Impulse);
    const bool generated = simulating() && m_blur->currentIndex() != kernelFileItem;
    m_missing->parentWidget()->setVisible(simulating() && inpaint);
    m_blur->parentWidget()->setVisible(simulating() && deblur);
    m_file->parentWidget()->setVisible((deblur && !generated) || (inpaint && !simulating()));
    m_boundary->parentWidget()->setVisible(deblur);
    m_factor->parentWidget()->setVisible(task() == Task::Upscale);
    m_pattern->parentWidget()->setVisible(task() == Task::Demosaic);
    m_probability->setVisible(scattered);
    const bool drawn = inpaint && m_missing->currentIndex() >= static_cast<int>(MissingPattern::Holes);
    m_perChannel->setVisible(scattered && !drawn && m_picture.channels() > 1);
    m_blurSize->setVisible(deblur && generated);

    const QString name = (inpaint ? m_mask : m_kernel).name;
    const QString prompt = inpaint ? tr("Choose a mask…") : tr("Choose a kernel…");
    m_file->setText(name.isEmpty() ? prompt : fontMetrics().elidedText(name, Qt::ElideMiddle, 160).replace("&", "&&"));
}

} // namespace priorscope::ui

#include "ui/restore/blur_controls.h"

#include "engine/pictures/damage_files.h"
#include "engine/restore/blind_kernel.h"
#include "ui/restore/history.h"
#include "ui/restore/kernel_pad.h"
#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPushButton>
#include <QtMath>

namespace priorscope::ui {

BlurControls::BlurControls(const History& history, QWidget* parent)
    : QWidget(parent), m_origin(comboBox("blur", {{},
                                                  tr("Gaussian"),
                                                  tr("Out of focus"),
                                                  tr("Straight motion"),
                                                  tr("From a kernel file"),
                                                  tr("Drawn"),
                                                  tr("From a bead or star")})),
      m_boundary(comboBox("boundary", {tr("Unknown, as in a photo"), tr("Periodic")})),
      m_file(button("kernelFile", tr("Choose a kernel…"),
                    tr("A small picture or a table of what a point of light turned into"))),
      m_size(new NumberSlider(tr("Size"), {3, 75, false, 1}, tr(" px"))),
      m_angle(new NumberSlider(tr("Angle"), {-90, 90}, "°")), m_pad(new KernelPad),

      m_save(button("saveKernel", tr("Save…"), tr("Writes this kernel to a file")))
{
    const OptionInfo sizeInfo = optionInfo<DamageOptions>("blur-size");
    m_origin->setToolTip(tr("Where the blur's kernel comes from"));
    m_size->setObjectName("blurSize");
    m_size->setToolTip(tr("The blur's width. For an estimate, a drawing or a bead, the most that it can be."));
    m_size->setTypedRange(sizeInfo.minimum, sizeInfo.maximum);
    m_size->setValue(DamageOptions().blurSize);
    m_angle->setObjectName("blurAngle");
    m_angle->setToolTip(helpText(optionInfo<DamageOptions>("blur-angle")));
    m_angle->setValue(0);
    m_boundary->setToolTip(tr("What the blur saw beyond the picture's borders"));

    QPushButton* clear = button("clearKernel", tr("Clear"), tr("Starts a drawing from nothing"));
    connect(clear, &QPushButton::clicked, this, [this] { take(KernelOrigin::Drawn, {}); });
    auto* buttons = new QWidget;
    stackRows(buttons, {buttonFor(history.undoAction(), "undoKernel"), clear, m_save})->addStretch();
    stackRows(this, {labelled(tr("Shape"), m_origin), m_file, m_size, m_angle, rowOf({m_pad, buttons}),
                     labelled(tr("Borders"), m_boundary)});
    connectControls();
}

void BlurControls::connectControls()
{
    connect(m_origin, &QComboBox::currentIndexChanged, this, [this] {
        changeOrigin();
        emit edited();
    });
    connect(m_boundary, &QComboBox::currentIndexChanged, this, &BlurControls::edited);
    for (const NumberSlider* slider : {m_size, m_angle})
        connect(slider, &NumberSlider::edited, this, [this] {
            takeNumbers();
            emit edited();
        });
    connect(m_file, &QPushButton::clicked, this, [this] {
        askForFile(this, tr("Open a blur kernel"),
                   tr("Kernels (*.png *.tif *.tiff *.npy *.csv *.txt *.tsv *.dat *.m);;") + pictureFilter(),
                   [this](const Path& file) { openKernel(file); });
    });
    connect(m_pad, &KernelPad::drawn, this, [this](const Image& drawing) { take(KernelOrigin::Drawn, drawing); });

    connect(m_save, &QPushButton::clicked, this, &BlurControls::save);
    for (const Worker* worker : {&m_worker, &m_saving})
        connect(worker, &Worker::failed, this, &BlurControls::failed);
}

KernelOrigin BlurControls::origin() const
{
    return static_cast<KernelOrigin>(m_origin->currentIndex());
}

int BlurControls::size() const
{
    return qCeil(m_size->value().value_or(defaultBeadSize));
}

void BlurControls::prepareFor(const Image& picture, bool simulating)
{
    const QSignalBlocker quiet(m_origin);
    m_worker.cancel();
    m_picture = picture;
    m_bead.reset();
    m_origin->setItemText(static_cast<int>(KernelOrigin::Shake), simulating ? tr("Camera shake") : tr("Estimate it"));
    for (const KernelOrigin own : {KernelOrigin::Drawn, KernelOrigin::Bead})
        offerItem(m_origin, static_cast<int>(own), !simulating);
    if (std::exchange(m_simulating, simulating) != simulating)
        m_origin->setCurrentIndex(static_cast<int>(KernelOrigin::Shake));
    if (origin() == KernelOrigin::Shake)
        changeOrigin();
}

void BlurControls::changeOrigin()
{
    m_worker.cancel();
    m_bead.reset();
    if (origin() != KernelOrigin::Drawn) // a drawing starts from what was there
        m_kernel = m_drawing = {};
    const bool bounds = estimates() || origin() >= KernelOrigin::Drawn;
    m_size->offerAutomatic(bounds);
    if (bounds)
        m_size->setValue(std::nullopt);
    else if (!m_size->value())
        m_size->setValue(m_simulating ? DamageOptions().blurSize : 7);
    m_size->showAutomatic(estimates() ? usualLongestBlur(m_picture.shape()) : defaultBeadSize);
    takeNumbers();
}

void BlurControls::takeNumbers()
{
    if (origin() > KernelOrigin::Shake && origin() < KernelOrigin::File)
        m_kernel = m_drawing =
            makeKernel(static_cast<BlurShape>(origin()), m_size->value().value_or(1), 0, m_angle->value().value_or(0));
    if (m_bead)
        markBead(*m_bead);
    display();
}

void BlurControls::take(KernelOrigin origin, const Image& kernel)
{
    const QSignalBlocker quiet(m_origin);
    if (this->origin() != origin) {
        m_origin->setCurrentIndex(static_cast<int>(origin));
        changeOrigin();
    }
    m_drawing = m_kernel = kernel;
    if (origin == KernelOrigin::Drawn)
        m_kernel = !kernel.empty() && std::ranges::max(kernel.values()) > 0 ? centredKernel(kernel) : Image();
    display();
    emit edited();
}

void BlurControls::showEstimate(const Image& kernel)
{
    if (!estimates() || m_kernel.isSame(kernel))
        return;
    m_drawing = m_kernel = kernel;
    display();
}

void BlurControls::setTo(const DamageSettings& settings)
{
    const QSignalBlocker quiet(m_origin);
    const QSignalBlocker quietBoundary(m_boundary);
    m_origin->setCurrentIndex(static_cast<int>(settings.kernelOrigin));
    m_boundary->setCurrentIndex(static_cast<int>(settings.kind.boundary));
    changeOrigin();
    if (estimates())
        m_size->setValue(settings.kind.longestBlur);
    else if (origin() < KernelOrigin::File)
        m_size->setValue(settings.options.blurSize);
    m_angle->setValue(settings.options.blurAngle);
    m_kernel = settings.kind.kernel;
    m_drawing = settings.kernelDrawing.empty() ? m_kernel : settings.kernelDrawing;
    display();
}

void BlurControls::openKernel(const Path& file)
{
    m_worker.submit([this, file, picture = m_picture](const std::stop_token& /*stop*/) {
        const Image kernel = readKernel(file);
        requireFitting({.image = picture, .task = Task::Deblur, .kernel = kernel});
        return [this, kernel] { take(KernelOrigin::File, kernel); };
    });
}

void BlurControls::markBead(QPoint pixel)
{
    m_bead = pixel;
    m_worker.submit([this, pixel, picture = m_picture, size = size()](const std::stop_token& /*stop*/) {
        return [this, kernel = kernelOfBead(picture, pixel.x(), pixel.y(), size)] { take(KernelOrigin::Bead, kernel); };
    });
}

void BlurControls::save()
{
    askWhereToSave(this, tr("Save the kernel"), writablePictureFilter(), "kernel.png",
                   [this, kernel = m_kernel](const Path& file) {
                       m_saving.submit([file, kernel](const std::stop_token& /*stop*/) {
                           stageKernel(file, kernel).commit();
                           return [] {};
                       });
                   });
}

std::optional<double> BlurControls::pointer() const
{
    return origin() == KernelOrigin::Bead ? std::optional<double>(size()) : std::nullopt;
}

void BlurControls::applyTo(DamageSettings& settings) const
{
    settings.kind.boundary = static_cast<Boundary>(m_boundary->currentIndex());
    settings.kernelOrigin = origin();
    settings.kernelDrawing = m_drawing;
    if (origin() < KernelOrigin::File && !estimates()) {
        settings.options.blur = static_cast<BlurShape>(origin());
        settings.options.blurSize = m_size->value().value_or(1);
        settings.options.blurAngle = m_angle->value().value_or(0);
        settings.kind.kernel = m_simulating ? Image() : m_kernel;
    } else if (estimates()) {
        settings.kind.longestBlur = m_size->value() ? std::optional(size()) : std::nullopt;
    } else if (!m_kernel.empty()) {
        settings.kind.kernel = m_kernel;
    } else if (origin() == KernelOrigin::File) {
        settings.missingInput = tr("Choose the blur's kernel: a small picture of what a point of light turned into.");
    } else {
        settings.missingInput = origin() == KernelOrigin::Bead
                                    ? tr("Click on a bead or star that stands alone, and is not overexposed.")
                                    : tr("In the black square, draw the path that a point of light took.");
    }
}

void BlurControls::display()
{
    constexpr int room = 6;
    const bool drawn = origin() == KernelOrigin::Drawn;
    const int side = drawn && !m_drawing.empty() ? 0 : std::max(m_drawing.height(), m_drawing.width()) + room;
    m_pad->setKernel(m_drawing, std::max(side, drawn && (m_size->value() || m_drawing.empty()) ? size() : 21));
    m_pad->parentWidget()->setVisible(!m_simulating);
    m_file->setVisible(origin() == KernelOrigin::File);
    m_size->setVisible(origin() != KernelOrigin::File);
    m_angle->setVisible(origin() == KernelOrigin::Motion);

    m_save->setEnabled(!m_kernel.empty());
}

} // namespace priorscope::ui

#include "ui/restore/mask_tools.h"

#include "engine/pictures/damage_files.h"
#include "engine/pictures/dust.h"
#include "ui/restore/history.h"
#include "ui/widgets/form.h"
#include "ui/widgets/number_slider.h"
#include "ui/widgets/segments.h"

#include <QAction>
#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>

namespace priorscope::ui {
namespace {

constexpr int moveTool = 0;
constexpr int brushTool = 1;
constexpr int eraserTool = 2;

} // namespace

MaskTools::MaskTools(const History& history, QWidget* parent)
    : QWidget(parent), m_tool(new Segments({tr("Move"), tr("Brush"), tr("Eraser")})),
      m_size(new NumberSlider(tr("Brush size"), {1, 200, true}, tr(" px"))),
      m_sensitivity(
          new NumberSlider(tr("Sensitivity to dust"), {dustSensitivityInfo.minimum, dustSensitivityInfo.maximum, true}))
{
    m_tool->setObjectName("maskTool");
    m_tool->button(moveTool)->setToolTip(tr("Dragging moves the picture"));
    m_tool->button(brushTool)->setToolTip(tr("Paint over what is to be filled in. The right button moves the picture"));
    m_tool->button(eraserTool)->setToolTip(tr("Take marks away. The right button moves the picture"));
    m_tool->setCurrent(brushTool);
    m_size->setObjectName("brushSize");
    m_size->setToolTip(tr("The width of the brush and the eraser, in the picture's pixels"));
    m_size->setValue(12);
    m_sensitivity->setObjectName("sensitivity");
    m_sensitivity->setToolTip(helpText(dustSensitivityInfo));
    m_sensitivity->setValue(1);
    connectButtons(history);
    connect(m_tool, &Segments::changed, this, &MaskTools::toolChanged);
    connect(m_size, &NumberSlider::edited, this, &MaskTools::toolChanged);
    connect(m_sensitivity, &NumberSlider::edited, this,
            [this] { change([this](MaskDrawing& drawing) { drawing.dustSensitivity = m_sensitivity->value(); }); });
    for (const Worker* worker : {&m_files, &m_painter})
        connect(worker, &Worker::failed, this, &MaskTools::failed);
    showState();
}

void MaskTools::connectButtons(const History& history)
{
    QPushButton* dust = button("findDust", tr("Find dust and scratches"),
                               tr("Marks specks and thin lines. Correct the marks with the brush and the eraser"));
    connect(dust, &QPushButton::clicked, this,
            [this] { change([this](MaskDrawing& drawing) { drawing.dustSensitivity = m_sensitivity->value(); }); });
    auto* menu = new QMenu(this);
    menu->addAction(tr("Open a mask…"), this, [this] {
        askForFile(this, tr("Open a mask"), pictureFilter(), [this](const Path& file) { openMask(file); });
    });
    menu->addAction(tr("Save the mask…"), this, &MaskTools::save);
    menu->addAction(tr("Clear the mask"), this, [this] { change([](MaskDrawing& drawing) { drawing = {}; }); });
    QPushButton* more = button("maskMenu", tr("Mask"), tr("Open, save or clear the mask"));
    more->setMenu(menu);

    stackRows(this, {m_tool, m_size, dust, m_sensitivity,
                     rowOf({buttonFor(history.undoAction(), "undoMask"), buttonFor(history.redoAction(), "redoMask"),
                            more})});
}

void MaskTools::prepareFor(const Source& source)
{
    m_painter.cancel();
    m_source = source;
    display(std::make_shared<MaskDrawing>(MaskDrawing{source.holes, !source.holes.empty()}));
}

void MaskTools::display(const std::shared_ptr<const MaskDrawing>& drawing)
{
    m_painter.cancel();
    m_wanted = m_drawn = drawing;
    m_mask = drawing->base;
    showState();
    if (drawing->dustSensitivity || !drawing->strokes.empty())
        paint(&MaskTools::repainted);
}

void MaskTools::applyTo(DamageSettings& settings) const
{
    settings.kind.mask = m_mask;
    settings.drawing = m_drawn;
    settings.fillsTransparency = m_drawn->fromTransparency;
    if (m_mask.empty() && settings.kind.task == Task::Inpaint)
        settings.missingInput =
            m_drawn->dustSensitivity
                ? tr("No dust was found. Raise the sensitivity, or paint over the damage.")
                : tr("Paint over what is to be filled in, find dust and scratches, or open a mask.");
}

std::optional<double> MaskTools::brush() const
{
    return m_tool->current() == moveTool ? std::nullopt : m_size->value();
}

bool MaskTools::erases() const
{
    return m_tool->current() == eraserTool;
}

void MaskTools::addStroke(const QPolygonF& corners)
{
    BrushStroke stroke{{}, brush().value_or(1), erases()};
    for (const QPointF corner : corners)
        stroke.corners.emplace_back(corner.x(), corner.y());
    change([&](MaskDrawing& drawing) { drawing.strokes.push_back(stroke); });
}

void MaskTools::openMask(const Path& file)
{
    m_files.submit([this, file, picture = m_source.picture.pixels](const std::stop_token& /*stop*/) {
        const Image mask = readMask(file);
        requireFitting({.image = picture, .task = Task::Inpaint, .mask = mask});
        return [this, picture, mask] {
            if (picture.shape() == m_source.picture.pixels.shape())
                change([&](MaskDrawing& drawing) { drawing = {mask}; });
        };
    });
}

void MaskTools::save()
{
    if (m_mask.empty()) {
        emit failed(tr("Nothing is marked, so there is no mask to save."));
        return;
    }
    askWhereToSave(this, tr("Save the mask"), writablePictureFilter(), "mask.png",
                   [this, mask = m_mask](const Path& file) {
                       m_files.submit([file, mask](const std::stop_token& /*stop*/) {
                           stageMask(file, mask).commit();
                           return [] {};
                       });
                   });
}

void MaskTools::change(const std::function<void(MaskDrawing&)>& edit)
{
    const auto drawing = std::make_shared<MaskDrawing>(*m_wanted);
    edit(*drawing);
    m_wanted = drawing;
    showState();
    paint(&MaskTools::edited);
}

void MaskTools::paint(void (MaskTools::*done)())
{
    m_painter.submit(
        [this, done, drawing = m_wanted, picture = m_source.picture.pixels](const std::stop_token& /*stop*/) {
            const std::optional<double> sensitivity = drawing->dustSensitivity;
            if (sensitivity && (m_dust.sensitivity != sensitivity || !m_dust.picture.isSame(picture)))
                m_dust = {picture, *sensitivity, findDust(picture, *sensitivity)};
            const Image base = joinedMasks(drawing->base, sensitivity ? m_dust.mask : Image());
            return [this, done, drawing, mask = paintedMask(base, picture.shape(), drawing->strokes)] {
                m_drawn = drawing;
                m_mask = mask;
                emit(this->*done)();
            };
        });
}

void MaskTools::showState()
{
    const std::optional<double> sensitivity = m_wanted->dustSensitivity;
    m_sensitivity->setVisible(sensitivity.has_value());
    if (sensitivity && sensitivity != m_sensitivity->value())
        m_sensitivity->setValue(sensitivity);
}

} // namespace priorscope::ui

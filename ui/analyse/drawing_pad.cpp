#include "ui/analyse/drawing_pad.h"

#include "engine/pictures/samples.h"
#include "ui/viewer/display_image.h"

#include <QBoxLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>

namespace priorscope::ui {
namespace {

constexpr int padZoom = 6;
constexpr int padSide = padZoom * sheetSide;

} // namespace

DrawingPad::DrawingPad(QWidget* parent) : QWidget(parent)
{
    setFixedHeight(padSide);
    setCursor(Qt::CrossCursor);
    auto* clear = new QPushButton(tr("Clear"));
    clear->setToolTip(tr("Wipes out the drawing"));
    clear->setCursor(Qt::ArrowCursor);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(padSide + 8, 0, 0, 0);
    row->addWidget(clear, 1, Qt::AlignBottom);
    connect(clear, &QPushButton::clicked, this, [this] {
        m_strokes.clear();
        update();
        emit drawn();
    });
}

Image DrawingPad::picture() const
{
    if (m_strokes.isEmpty())
        return {};
    QImage small(sheetSide, sheetSide, QImage::Format_RGB32);
    QPainter painter(&small);
    paintStrokes(painter, sheetSide);
    painter.end();
    return toImage(toBitmap(small)).channelRange(0, 1);
}

void DrawingPad::paintStrokes(QPainter& painter, double side) const
{
    painter.scale(side / sheetSide, side / sheetSide);
    painter.setClipRect(0, 0, sheetSide, sheetSide);
    painter.fillRect(0, 0, sheetSide, sheetSide, Qt::black);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(m_strokes, QPen(Qt::white, 2.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

void DrawingPad::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    paintStrokes(painter, padSide);
    // MNIST's digits fill this box.
    painter.setPen(QPen(QColor(255, 255, 255, 70), 0, Qt::DashLine));
    painter.drawRect(4, 4, 20, 20);
}

void DrawingPad::mousePressEvent(QMouseEvent* event)
{
    m_strokes.moveTo(event->position() / padZoom);
    m_strokes.lineTo((event->position() / padZoom) + QPointF(0.01, 0)); // a click leaves a dot
    update();
}

void DrawingPad::mouseMoveEvent(QMouseEvent* event)
{
    m_strokes.lineTo(event->position() / padZoom);
    update();
}

void DrawingPad::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    emit drawn();
}

} // namespace priorscope::ui

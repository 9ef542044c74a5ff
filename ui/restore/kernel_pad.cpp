#include "ui/restore/kernel_pad.h"

#include "ui/viewer/display_image.h"

#include <QMouseEvent>
#include <QPainter>

namespace priorscope::ui {

KernelPad::KernelPad(QWidget* parent) : QWidget(parent)
{
    constexpr int side = 140;
    setObjectName("kernelPad");
    setAccessibleName(tr("The blur's kernel"));
    setToolTip(
        tr("What a point of light turned into. Drag to draw on it, and drag with the right button or Shift to erase."));
    setFixedSize(side, side);
    setCursor(Qt::CrossCursor);
}

void KernelPad::setKernel(const Image& kernel, int side)
{
    m_drawing = paddedKernel(kernel.empty() ? Image({1, 1, 1}, {0}) : kernel, side);
    m_shown = toQImage(renderPicture(m_drawing, {0, std::max(0.8F * std::ranges::max(m_drawing.values()), 1e-9F)}));
    update();
}

void KernelPad::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.drawImage(rect(), m_shown);
    painter.setPen(QColor(255, 255, 255, 150));
    painter.drawText(rect().adjusted(0, 0, -5, -3), Qt::AlignRight | Qt::AlignBottom, tr("%1 px").arg(m_shown.width()));
    painter.setRenderHint(QPainter::Antialiasing);
    const double pixel = 1.0 * width() / std::max(m_shown.width(), 1);
    painter.setPen(QPen(m_erasing ? Qt::darkGray : Qt::white, pixel * (m_erasing ? 2 : 1), Qt::SolidLine, Qt::RoundCap,
                        Qt::RoundJoin));
    painter.drawPolyline(m_stroke);
}

void KernelPad::mousePressEvent(QMouseEvent* event)
{
    m_erasing = event->button() == Qt::RightButton || event->modifiers() == Qt::ShiftModifier;
    m_stroke = {event->position()};
}

void KernelPad::mouseMoveEvent(QMouseEvent* event)
{
    m_stroke << event->position();
    update();
}

void KernelPad::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    Stroke stroke;
    for (const QPointF corner : std::exchange(m_stroke, {})) {
        const QPointF offset = (corner - QRectF(rect()).center()) * m_drawing.width() / width();
        stroke.emplace_back(offset.x(), offset.y());
    }
    emit drawn((m_erasing ? withoutStroke : withStroke)(m_drawing, stroke));
}

} // namespace priorscope::ui

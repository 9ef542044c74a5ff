#include "ui/viewer/viewer_painting.h"

#include <QPainter>
#include <QPainterPath>

namespace priorscope::ui {
namespace {

constexpr QColor shade(0, 0, 0, 165);

void paintValues(QPainter& painter, const DisplayImage& image, const QRect& pixels, const QRectF& target, double zoom)
{
    for (int y = pixels.top(); y <= pixels.bottom(); ++y) {
        for (int x = pixels.left(); x <= pixels.right(); ++x) {
            const QPoint pixel(x, y);
            const QRectF cell(target.topLeft() + (QPointF(pixel - pixels.topLeft()) * zoom), QSizeF(zoom, zoom));
            painter.setPen(qGray(image.atZoom(1).pixel(pixel)) > 128 ? Qt::black : Qt::white);
            painter.drawText(cell, Qt::AlignCenter, image.numbersAt(pixel).join('\n'));
        }
    }
}

void paintPlate(QPainter& painter, const QRectF& plate)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(shade);
    painter.drawRoundedRect(plate, 5, 5);
    painter.setPen(Qt::white);
}

void paintLegend(QPainter& painter, const ColourScale& scale, const QRectF& plate)
{
    paintPlate(painter, plate);
    const QRectF inside = plate.adjusted(8, 7, -8, -4);
    painter.drawImage(QRectF(inside.topLeft(), QSizeF(inside.width(), 8)), falseColourRamp());
    const auto number = [&](double value) { return figure(value * scale.unit); };
    painter.drawText(inside, Qt::AlignBottom | Qt::AlignLeft, number(scale.range.low));
    painter.drawText(inside, Qt::AlignBottom | Qt::AlignRight, number(scale.range.high));
}

} // namespace

void paintImage(QPainter& painter, const DisplayImage& image, const ViewTransform& view, const QRectF& area,
                QPointF middle)
{
    constexpr double squarePixelZoom = 2;
    const QRectF seen(view.toPicture(area.topLeft() - middle), view.toPicture(area.bottomRight() - middle));
    const QRect pixels = seen.toAlignedRect().intersected({{}, image.size()});
    if (pixels.isEmpty())
        return;
    const double screenZoom = view.zoom * painter.device()->devicePixelRatioF();
    const QImage& level = image.atZoom(screenZoom);
    const QTransform toLevel = QTransform::fromScale(static_cast<double>(level.width()) / image.size().width(),
                                                     static_cast<double>(level.height()) / image.size().height());
    const QRectF target(view.toPane(pixels.topLeft()) + middle, QSizeF(pixels.size()) * view.zoom);
    // Interpolation at exactly 100 % would blur a picture that sits between two screen pixels, and hide its noise.
    painter.setRenderHint(QPainter::SmoothPixmapTransform,
                          view.zoom < squarePixelZoom && !qFuzzyCompare(screenZoom, 1.0));
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.drawImage(target, level, toLevel.mapRect(QRectF(pixels)));
    if (!level.hasAlphaChannel() && view.zoom > 4 * painter.fontMetrics().height())
        paintValues(painter, image, pixels, target, view.zoom);
}

void paintCaption(QPainter& painter, const QString& title, const ColourScale& scale, const QRectF& area, bool atRight)
{
    constexpr double inset = 10;
    const auto plateAt = [&](double top, QSizeF size) {
        return QRectF({atRight ? area.right() - inset - size.width() : area.left() + inset, top}, size);
    };
    const QSizeF text = painter.fontMetrics().size(Qt::TextSingleLine, title);
    const QRectF plate = plateAt(area.top() + inset, text + QSizeF(18, 8));
    painter.setRenderHint(QPainter::Antialiasing);
    paintPlate(painter, plate);
    painter.drawText(plate, Qt::AlignCenter, title);
    if (scale.falseColour)
        paintLegend(painter, scale, plateAt(plate.bottom() + 6, {170, text.height() + 22}));
}

void paintWipeHandle(QPainter& painter, double x, double height)
{
    const QPointF centre(x, height / 2);
    painter.fillRect(QRectF(x - 1, 0, 2, height), QColor(255, 255, 255, 220));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(QColor(30, 30, 30));
    painter.drawEllipse(centre, wipeHandleRadius, wipeHandleRadius);
    for (const double side : {-1.0, 1.0})
        painter.drawPolyline(QPolygonF({{3 * side, -4}, {7 * side, 0}, {3 * side, 4}}).translated(centre));
}

void paintStroke(QPainter& painter, const QPolygonF& corners, double diameter, const ViewTransform& view,
                 QPointF middle)
{
    QPainterPath path(view.toPane(corners.front()) + QPointF(0.01, 0)); // a click leaves a dot
    for (const QPointF corner : corners)
        path.lineTo(view.toPane(corner));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(path.translated(middle), QPen(QColor(255, 255, 255, 140), diameter * view.zoom, Qt::SolidLine,
                                                     Qt::RoundCap, Qt::RoundJoin));
}

void paintBrush(QPainter& painter, QPointF centre, double diameter)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(shade, 3), QPen(Qt::white, 1)}) {
        painter.setPen(pen);
        painter.drawEllipse(centre, diameter / 2, diameter / 2);
    }
}

void paintLine(QPainter& painter, const QLineF& line)
{
    constexpr double radius = 4.5;
    const QColor outline(0, 0, 0, 140);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPen& pen : {QPen(outline, 3), QPen(Qt::white, 1.2)}) {
        painter.setPen(pen);
        painter.drawLine(line);
        painter.setBrush(outline);
        painter.drawEllipse(line.p1(), radius, radius);
        painter.setBrush(Qt::white);
        painter.drawEllipse(line.p2(), radius, radius);
    }
    painter.restore();
}

} // namespace priorscope::ui

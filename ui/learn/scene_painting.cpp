#include "ui/learn/scene_painting.h"

#include "engine/pictures/contours.h"
#include "ui/theme.h"
#include "ui/viewer/display_image.h"

#include <QPainter>

namespace priorscope::ui {
namespace {

using Style = Marks::Style;

QTransform into(const QRectF& place)
{
    return QTransform::fromScale(place.width(), place.height()) * QTransform::fromTranslate(place.left(), place.top());
}

/// The marks that have a label, each once.
std::vector<Marks> legendOf(const Scene& scene)
{
    std::vector<Marks> legend;
    for (const Panel& panel : scene.panels)
        std::ranges::copy_if(panel.marks, std::back_inserter(legend), [&](const Marks& marks) {
            return !marks.label.empty() && !std::ranges::contains(legend, marks.label, &Marks::label);
        });
    return legend;
}

void paintArrow(QPainter& painter, const QLineF& line, double size)
{
    painter.drawLine(line);
    for (const double turn : {-25.0, 25.0})
        painter.drawLine(
            QLineF::fromPolar(std::min(size, line.length() / 2), line.angle() + 180 + turn).translated(line.p2()));
}

void paintMarks(QPainter& painter, const Marks& marks, const QPolygonF& points, const Colours& colours, double radius)
{
    const QColor colour = colours.curves.at(static_cast<std::size_t>(marks.colour));
    const bool dashes = marks.style == Style::Dashes;
    painter.setPen(QPen(colour, marks.style == Style::Rings || dashes ? 1.2 : 2.2,
                        dashes ? Qt::DashLine : Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(Qt::NoBrush);
    if (marks.style == Style::Dots) {
        painter.setPen(QPen(colours.field, 0.5));
        painter.setBrush(colour);
    }
    if (marks.style == Style::Arrow && points.size() == 2) {
        paintArrow(painter, {points[0], points[1]}, 9);
    } else if (marks.style == Style::Line || dashes) {
        painter.drawPolyline(points);
    } else {
        const double size = marks.style == Style::Rings && points.size() <= 50 ? 2 * radius : radius;
        for (const QPointF point : points)
            painter.drawEllipse(point, size, size);
    }
}

/// Darker where the energy is lower, in either theme's own tones.
void paintContours(QPainter& painter, const Panel& panel, const QRectF& place, const Colours& colours)
{
    constexpr int levels = 10;
    const bool light = colours.field.lightnessF() > 0.5F;
    const QColor low = light ? QColor(0x93a9c9) : QColor(0x08090b);
    const QColor high = light ? QColor(Qt::white) : QColor(0x454d5b);
    QImage shades =
        toQImage(renderPicture(magnified(panel.image, 4), panel.range)).convertToFormat(QImage::Format_Grayscale8);
    shades.reinterpretAsFormat(QImage::Format_Indexed8);
    for (int index = 255; index >= 0; --index) {
        const auto mixed = [&](int from, int to) { return from + ((to - from) * index / 255); };
        shades.setColor(index, qRgb(mixed(low.red(), high.red()), mixed(low.green(), high.green()),
                                    mixed(low.blue(), high.blue())));
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(place, shades.convertToFormat(QImage::Format_RGB32));

    QColor ink = colours.muted;
    ink.setAlpha(110);
    painter.setPen(QPen(ink, 0.8));
    for (int level = 0; level < levels; ++level) {
        for (const Segment& segment :
             contour(panel.image, panel.range.low + (panel.range.span() * (level + 0.3) / levels)))
            painter.drawLine(into(place).map(QLineF(segment.x0, segment.y0, segment.x1, segment.y1)));
    }
}

void paintPanel(QPainter& painter, const Panel& panel, const QRectF& place, const Colours& colours)
{
    painter.save();
    painter.setClipRect(place);
    painter.fillRect(place, colours.field);
    if (panel.look == Panel::Look::Contours) {
        paintContours(painter, panel, place, colours);
    } else if (!panel.image.empty()) {
        const QImage picture = toQImage(ColourScale{panel.range, panel.look == Panel::Look::Heat}.render(panel.image));
        painter.setRenderHint(QPainter::SmoothPixmapTransform, place.width() < 2.0 * picture.width());
        painter.drawImage(place, picture);
    }
    for (const Marks& marks : panel.marks) {
        QPolygonF points;
        for (const auto [x, y] : marks.points)
            points << QPointF(x, y);
        paintMarks(painter, marks, into(place).map(points), colours,
                   std::clamp(place.width() / (points.size() > 50 ? 150 : 90), 1.5, 6.0));
    }
    painter.restore();
}

/// From the edge of one picture to the edge of another.
void paintLink(QPainter& painter, const QRectF& from, const QRectF& to)
{
    QLineF line(from.center(), to.center());
    const double inside =
        1 / std::max(std::abs(line.dx()) / ((from.width() / 2) + 3), std::abs(line.dy()) / ((from.height() / 2) + 3));
    paintArrow(painter, {line.pointAt(inside), line.pointAt(1 - inside)}, 7);
}

void paintLegend(QPainter& painter, const std::vector<Marks>& legend, const QRectF& row, const Colours& colours)
{
    constexpr double sign = 30;
    const auto widthOf = [&](const Marks& marks) {
        return sign + painter.fontMetrics().horizontalAdvance(marks.label.c_str()) + 16;
    };
    double x = row.center().x();
    for (const Marks& marks : legend)
        x -= widthOf(marks) / 2;
    for (const Marks& marks : legend) {
        const QPointF middle(x + (sign / 2), row.center().y());
        const bool point = marks.style == Style::Dots || marks.style == Style::Rings;
        paintMarks(painter, marks,
                   point ? QPolygonF({middle}) : QPolygonF({middle - QPointF(10, 0), middle + QPointF(10, 0)}), colours,
                   3);
        painter.setPen(colours.text);
        painter.drawText(row.translated(x + sign - row.left(), 0), Qt::AlignVCenter, marks.label.c_str());
        x += widthOf(marks);
    }
}

} // namespace

std::vector<QRectF> placePanels(const Scene& scene, const QRectF& area, const QFontMetricsF& metrics)
{
    const Panel& first = scene.panels.front();
    const double line = 1.35 * metrics.height();
    const double gap = first.cell ? 2 * line : 10;
    const double aspect = first.image.empty() ? 1 : 1.0 * first.image.height() / first.image.width();
    const QRectF room = area.adjusted(10, 6, -10, (-line * (legendOf(scene).empty() ? 1 : 2)) - 4);
    const auto sideFor = [&](double columns, double rows) {
        return std::max(
            std::min(((room.width() + gap) / columns) - gap, (((room.height() + 6) / rows) - line - 6) / aspect), 1.0);
    };

    const auto count = static_cast<int>(scene.panels.size());
    int columns = 1;
    for (int tried = 2; tried <= count; ++tried) {
        if (sideFor(tried, std::ceil(1.0 * count / tried)) > sideFor(columns, std::ceil(1.0 * count / columns)))
            columns = tried;
    }
    std::vector<QPointF> cells;
    QSizeF extent(0, 0);
    for (int index = 0; const Panel& panel : scene.panels) {
        const auto [row, column] = std::div(index++, columns);
        const MapPoint cell = panel.cell.value_or(MapPoint{1.0 * column, 1.0 * row});
        cells.emplace_back(cell.x, cell.y);
        extent = extent.expandedTo({cell.x + 1, cell.y + 1});
    }

    const double side = std::floor(sideFor(extent.width(), extent.height()));
    const QSizeF pitch(side + gap, (side * aspect) + line + 6);
    const QPointF corner =
        room.center() - QPointF((pitch.width() * extent.width()) - gap, (pitch.height() * extent.height()) - 6) / 2;
    std::vector<QRectF> places;
    places.reserve(cells.size());
    for (const QPointF cell : cells)
        places.emplace_back((corner + QPointF(cell.x() * pitch.width(), (cell.y() * pitch.height()) + line)).toPoint(),
                            QSizeF(side, side * aspect));
    return places;
}

void paintScene(QPainter& painter, const Scene& scene, const QRectF& area, const Colours& colours)
{
    const QFontMetricsF metrics(painter.font());
    const double line = 1.35 * metrics.height();
    const std::vector<QRectF> places = placePanels(scene, area, metrics);
    painter.setRenderHint(QPainter::Antialiasing);
    for (auto place = places.begin(); const Panel& panel : scene.panels) {
        paintPanel(painter, panel, *place, colours);
        painter.setPen(QPen(colours.muted, 1.5));
        for (const int source : panel.sources) {
            const QRectF& from = places.at(static_cast<std::size_t>(source));
            // Straight down, an arrow would run through the title.
            const QMarginsF titled(0, from.left() == place->left() ? line : 0, 0, 0);
            paintLink(painter, from + titled, *place + titled);
        }

        // A long title gets smaller type before it loses letters.
        const double room = places.size() == 1 ? area.width() : place->width() + 8;
        const QString title = QString::fromStdString(panel.title);
        painter.save();
        QFont font = painter.font();
        font.setPixelSize(
            qRound(QFontInfo(font).pixelSize() * std::clamp(room / (metrics.horizontalAdvance(title) + 8), 0.75, 1.0)));
        painter.setFont(font);
        painter.setPen(colours.text);
        const QRectF heading(place->center().x() - (room / 2), place->top() - line, room, line);
        painter.drawText(heading, Qt::AlignCenter,
                         painter.fontMetrics().elidedText(title, Qt::ElideMiddle, qRound(room)));
        painter.restore();
        ++place;
    }
    const QRectF bottom(area.left(), area.bottom() - line - 2, area.width(), line);
    paintLegend(painter, legendOf(scene), bottom.translated(0, -line), colours);
    painter.setPen(colours.muted);
    painter.drawText(bottom, Qt::AlignCenter,
                     metrics.elidedText(QString::fromStdString(scene.caption), Qt::ElideRight, area.width() - 10));
}

} // namespace priorscope::ui

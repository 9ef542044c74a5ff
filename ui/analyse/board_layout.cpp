#include "ui/analyse/board_layout.h"

#include <QFontMetricsF>
#include <QPainter>

namespace priorscope::ui {
namespace {

constexpr double boardMargin = 14;
constexpr double panelGap = 18;
constexpr int wrapped = Qt::AlignTop | Qt::TextWordWrap;

QString noteOf(const Exhibit& exhibit)
{
    return exhibit.failure.isEmpty() ? (exhibit.readout + '\n' + exhibit.caveat).trimmed() : exhibit.failure;
}

int rowsFor(int count, int columns)
{
    return (count + columns - 1) / columns;
}

void paintChart(QPainter& painter, const Chart& chart, const QRectF& area)
{
    const QTransform toArea(area.width(), 0, 0, area.height(), area.left(), area.top());
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(QColor(255, 255, 255, 110), 0.8));
    for (const QLineF& line : chart.contours)
        painter.drawLine(toArea.map(line));
    painter.setPen(QPen(Qt::white, 1.5));
    painter.setBrush(Qt::NoBrush);
    if (!chart.frame.isEmpty())
        painter.drawRect(toArea.mapRect(chart.frame));
    const QColor trail(80, 220, 255);
    painter.setPen(QPen(trail, 1.8, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(trail);
    painter.drawPolyline(toArea.map(chart.path));
    for (const QPointF& point : toArea.map(chart.path))
        painter.drawEllipse(point, 1.6, 1.6);
    const double radius = painter.fontMetrics().height() * 0.55;
    for (const auto& [point, name] : chart.marks) {
        const QRectF disc(toArea.map(point) - QPointF(radius, radius), QSizeF(2 * radius, 2 * radius));
        painter.setPen(Qt::white);
        painter.setBrush(QColor(0, 0, 0, 150));
        painter.drawEllipse(disc);
        painter.drawText(disc, Qt::AlignCenter, name);
    }
    if (!chart.path.isEmpty()) {
        painter.setPen(QPen(Qt::white, 1.2));
        painter.setBrush(trail);
        painter.drawEllipse(toArea.map(chart.path.back()), 4, 4);
    }
}

/// The two ends of the scale, with its colours between them, from the right of `line`. Returns the width taken.
double paintScale(QPainter& painter, const ColourScale& scale, const QRectF& line, double room)
{
    constexpr double space = 4;
    static const QImage ramp = falseColourRamp();
    const QString low = figure(scale.range.low * scale.unit);
    const QString high = figure(scale.range.high * scale.unit);
    const double lowWidth = painter.fontMetrics().horizontalAdvance(low) + space;
    const double highWidth = painter.fontMetrics().horizontalAdvance(high) + space;
    const double bar = std::min(room - lowWidth - highWidth, 70.0);
    if (bar < 12)
        return 0;
    const QRectF legend = line.adjusted(line.width() - (lowWidth + bar + highWidth), 0, 0, 0);
    painter.drawText(legend, Qt::AlignLeft | Qt::AlignVCenter, low);
    painter.drawText(legend, Qt::AlignRight | Qt::AlignVCenter, high);
    painter.drawImage(QRectF(legend.left() + lowWidth, legend.center().y() - 3, bar, 6), ramp);
    return legend.width();
}

} // namespace

BoardLayout::BoardLayout(std::shared_ptr<const Moment> moment, std::optional<std::size_t> focus, const QSizeF& size,
                         const QFont& font)
    : m_moment(std::move(moment)), m_focus(focus), m_size(size), m_font(font), m_line(QFontMetricsF(font).lineSpacing())
{
    for (const Exhibit& exhibit : m_moment->exhibits) {
        if (std::ssize(exhibit.tiles) <= m_tiles)
            continue;
        m_tiles = static_cast<int>(exhibit.tiles.size());
        m_fixedColumns = exhibit.columns;
        m_largeFirst = exhibit.largeFirst;
        if (const DisplayImage& first = exhibit.tiles.front().image; !first.empty())
            m_aspect = static_cast<double>(first.size().height()) / first.size().width();
        if (std::ranges::any_of(exhibit.tiles, [](const Tile& tile) { return !tile.caption.isEmpty(); }))
            m_captionHeight = m_line + 4;
    }
    if (focus || m_tiles == 0) {
        m_tiles = m_fixedColumns = 1;
        m_largeFirst = false;
    }
    m_gap = m_captionHeight > 0 ? 6 : 3;

    if (const Grid grid = bestGrid(); grid.cellWidth > 0)
        place(grid);
}

BoardLayout::Grid BoardLayout::bestGrid() const
{
    const auto priors = static_cast<int>(m_moment->exhibits.size());
    Grid best;
    for (int panelColumns = 1; panelColumns <= priors; ++panelColumns) {
        for (int columns = 1; columns <= m_tiles; ++columns) {
            if (m_fixedColumns > 0 && columns != m_fixedColumns)
                continue;
            // A ragged last row or a long strip is worth avoiding at a small cost in size.
            const auto worth = [&](const Grid& grid) {
                const double slimness = std::abs(std::log(static_cast<double>(grid.tileColumns) / grid.tileRows));
                return grid.cellWidth * std::exp(-0.06 * slimness) * (m_tiles % grid.tileColumns == 0 ? 1 : 0.85)
                       * (priors % grid.panelColumns == 0 ? 1 : 0.95);
            };
            if (const Grid grid = gridWith(panelColumns, columns); worth(grid) > worth(best))
                best = grid;
        }
    }
    return best;
}

BoardLayout::Grid BoardLayout::gridWith(int panelColumns, int tileColumns) const
{
    const int panelRows = rowsFor(static_cast<int>(m_moment->exhibits.size()), panelColumns);
    const double width = ((m_size.width() - (2 * boardMargin) + panelGap) / panelColumns) - panelGap;
    const double height = ((m_size.height() - (2 * boardMargin) + panelGap) / panelRows) - panelGap;
    Grid grid{panelColumns, tileColumns, rowsFor(m_tiles + (m_largeFirst ? 3 : 0), tileColumns),
              (width + m_gap) / tileColumns};
    // Notes wrap at the panel's width, which depends on the room that they leave.
    for (int pass = 0; pass < 2; ++pass) {
        for (const Exhibit& exhibit : m_moment->exhibits) {
            const QRectF room(0, 0, std::max(grid.cellWidth * tileColumns, 12 * m_line) - m_gap, 1e4);
            // As if every digit were a zero, or the layout would twitch as the figures change.
            QString note = noteOf(exhibit);
            std::ranges::replace_if(note, [](QChar letter) { return letter.isDigit(); }, QChar('0'));
            grid.noteHeight =
                std::max(grid.noteHeight, QFontMetricsF(m_font).boundingRect(room, wrapped, note).height());
        }
        const double cellHeight = (height - (m_line + 6) - grid.noteHeight) / grid.tileRows;
        grid.cellWidth = std::min(grid.cellWidth, ((cellHeight - m_captionHeight - m_gap) / m_aspect) + m_gap);
    }
    grid.cellWidth = std::floor(grid.cellWidth);
    return grid;
}

void BoardLayout::place(const Grid& grid)
{
    const QSizeF cell(grid.cellWidth, std::floor((grid.cellWidth - m_gap) * m_aspect) + m_gap + m_captionHeight);
    const double header = m_line + 6;
    const double widest = ((m_size.width() - (2 * boardMargin) + panelGap) / grid.panelColumns) - panelGap;
    const QSizeF panel(std::clamp(12 * m_line, (cell.width() * grid.tileColumns) - m_gap,
                                  std::max(widest, cell.width() * grid.tileColumns)),
                       header + (cell.height() * grid.tileRows) + grid.noteHeight);
    const int panelRows = rowsFor(static_cast<int>(m_moment->exhibits.size()), grid.panelColumns);
    const QPointF origin = QPointF((m_size.width() + panelGap - ((panel.width() + panelGap) * grid.panelColumns)) / 2,
                                   (m_size.height() + panelGap - ((panel.height() + panelGap) * panelRows)) / 2)
                               .toPoint();

    for (const Exhibit& exhibit : m_moment->exhibits) {
        const auto [row, column] = std::div(static_cast<int>(m_panels.size()), grid.panelColumns);
        const QRectF area(origin + QPointF(column * (panel.width() + panelGap), row * (panel.height() + panelGap)),
                          panel);
        int slot = 0;
        for (std::size_t tile = 0; tile < exhibit.tiles.size(); ++tile) {
            if (m_focus && tile != *m_focus)
                continue;
            const int span = m_largeFirst && tile == 0 ? 2 : 1;
            while (m_largeFirst && tile > 0 && slot / grid.tileColumns < 2 && slot % grid.tileColumns < 2)
                ++slot;
            const auto [tileRow, tileColumn] = std::div(slot++, grid.tileColumns);
            const QPointF corner(tileColumn * cell.width(), header + (tileRow * cell.height()));
            const QSizeF room = (cell * span) - QSizeF(m_gap, m_gap + m_captionHeight);
            const DisplayImage& image = exhibit.tiles[tile].image;
            m_places.push_back({m_panels.size(),
                                tile,
                                {(area.topLeft() + corner).toPoint(),
                                 image.empty() ? room : QSizeF(image.size()).scaled(room, Qt::KeepAspectRatio)}});
        }
        m_noteTops.push_back(exhibit.tiles.empty() ? area.top() + header : area.bottom() - grid.noteHeight);
        m_panels.push_back(area);
    }
}

std::optional<BoardLayout::Place> BoardLayout::placeAt(QPointF position) const
{
    const auto found =
        std::ranges::find_if(m_places, [&](const Place& place) { return place.picture.contains(position); });
    return found == m_places.end() ? std::nullopt : std::optional(*found);
}

QRectF BoardLayout::bounds() const
{
    QRectF all;
    for (const QRectF& panel : m_panels)
        all |= panel;
    return all.adjusted(-boardMargin, -boardMargin, boardMargin, boardMargin);
}

void BoardLayout::paint(QPainter& painter, const Colours& colours) const
{
    QFont bold = m_font;
    bold.setWeight(QFont::DemiBold);
    for (std::size_t prior = 0; prior < m_panels.size(); ++prior) {
        const QRectF& panel = m_panels[prior];
        const Exhibit& exhibit = m_moment->exhibits[prior];
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(colours.curves.at(prior));
        painter.drawEllipse(panel.topLeft() + QPointF(4.5, m_line / 2), 4.5, 4.5);
        painter.setFont(bold);
        painter.setPen(colours.text);
        const QRectF title(panel.left() + 15, panel.top(), panel.width() - 15, m_line);
        painter.drawText(title, Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(m_moment->names[static_cast<qsizetype>(prior)],
                                                          Qt::ElideMiddle, qRound(title.width())));
        painter.setFont(m_font);
        painter.setPen(exhibit.failure.isEmpty() ? colours.muted : colours.text);
        painter.drawText(QRectF(QPointF(panel.left(), m_noteTops[prior]), panel.bottomRight() + QPointF(0, m_line)),
                         wrapped, noteOf(exhibit));
    }
    for (const Place& place : m_places)
        paintTile(painter, place, colours);
}

void BoardLayout::paintTile(QPainter& painter, const Place& place, const Colours& colours) const
{
    const Tile& tile = m_moment->exhibits[place.prior].tiles[place.tile];
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(colours.muted);
    if (tile.image.empty()) {
        painter.fillRect(place.picture, QColor(128, 128, 128, 36));
        painter.drawText(place.picture.adjusted(6, 0, -6, 0), Qt::AlignCenter | Qt::TextWordWrap, tile.absence);
    } else {
        const double zoom = place.picture.width() / tile.image.size().width();
        painter.setRenderHint(QPainter::SmoothPixmapTransform, zoom < 1.5 || tile.chart);
        painter.drawImage(place.picture, tile.image.atZoom(zoom * painter.device()->devicePixelRatioF()));
    }

    QRectF line(place.picture.left(), place.picture.bottom() + 2, place.picture.width(), m_line);
    if (!tile.image.empty() && tile.image.scale().falseColour)
        line.adjust(0, 0,
                    -paintScale(painter, tile.image.scale(), line,
                                line.width() - painter.fontMetrics().horizontalAdvance(tile.caption) - 8),
                    0);
    painter.setPen(colours.text);
    painter.drawText(line, Qt::AlignVCenter,
                     painter.fontMetrics().elidedText(tile.caption, Qt::ElideRight, qRound(line.width() + m_gap)));
    if (tile.chart)
        paintChart(painter, *tile.chart, place.picture);
}

} // namespace priorscope::ui

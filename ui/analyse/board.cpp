#include "ui/analyse/board.h"

#include <QMouseEvent>
#include <QPainter>

namespace priorscope::ui {
namespace {

QPointF within(const QRectF& area, QPointF position)
{
    return {(position.x() - area.left()) / area.width(), (position.y() - area.top()) / area.height()};
}

} // namespace

Board::Board(QWidget* parent) : QWidget(parent)
{
    setMouseTracking(true);
    setMinimumSize(240, 160);
    setFocusPolicy(Qt::ClickFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void Board::display(std::shared_ptr<const Moment> moment, const QString& otherwise)
{
    m_moment = std::move(moment);
    m_otherwise = otherwise;
    const auto hasFocus = [&](const Exhibit& exhibit) { return m_focus < exhibit.tiles.size(); };
    if (!m_moment || std::ranges::none_of(m_moment->exhibits, hasFocus))
        m_focus.reset();
    arrange();
}

void Board::arrange()
{
    m_layout.reset();
    if (m_moment)
        m_layout.emplace(m_moment, m_focus, size(), font());
    update();
}

std::optional<BoardLayout::Place> Board::placeAt(QPointF position) const
{
    return m_layout ? m_layout->placeAt(position) : std::nullopt;
}

const Tile& Board::tileOf(const BoardLayout::Place& place) const
{
    return m_moment->exhibits[place.prior].tiles[place.tile];
}

void Board::paintEvent(QPaintEvent* /*event*/)
{
    const Colours& colours = Theme::instance().colours();
    QPainter painter(this);
    painter.fillRect(rect(), colours.well);
    painter.setPen(colours.muted);
    if (m_layout)
        m_layout->paint(painter, colours);
    else
        painter.drawText(rect().adjusted(30, 0, -30, 0), Qt::AlignCenter | Qt::TextWordWrap, m_otherwise);
}

void Board::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void Board::mousePressEvent(QMouseEvent* event)
{
    m_touching.reset();
    const auto place = placeAt(event->position());
    if (place && event->button() == Qt::LeftButton && tileOf(*place).touchable) {
        m_touching = place->picture;
        emit touched(within(place->picture, event->position()), true);
    }
}

void Board::mouseMoveEvent(QMouseEvent* event)
{
    if (m_touching && event->buttons() == Qt::LeftButton)
        emit touched(within(*m_touching, event->position()), false);
    const auto place = placeAt(event->position());
    setCursor(place && tileOf(*place).touchable ? Qt::CrossCursor : Qt::ArrowCursor);
    if (!place || tileOf(*place).image.empty()) {
        emit readoutChanged({});
        return;
    }
    const DisplayImage& image = tileOf(*place).image;
    const QPointF share = within(place->picture, event->position());
    const QPoint pixel(std::min(static_cast<int>(share.x() * image.size().width()), image.size().width() - 1),
                       std::min(static_cast<int>(share.y() * image.size().height()), image.size().height() - 1));
    emit readoutChanged(tr("x %1, y %2:  %3").arg(pixel.x()).arg(pixel.y()).arg(image.numbersAt(pixel).join("  ")));
}

void Board::mouseDoubleClickEvent(QMouseEvent* event)
{
    const auto place = placeAt(event->position());
    if (place && tileOf(*place).touchable && !m_focus) {
        mousePressEvent(event);
        return;
    }
    m_focus = place && !m_focus ? std::optional(place->tile) : std::nullopt;
    arrange();
}

void Board::leaveEvent(QEvent* /*event*/)
{
    emit readoutChanged({});
}

} // namespace priorscope::ui

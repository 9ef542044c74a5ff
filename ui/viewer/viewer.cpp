#include "ui/viewer/viewer.h"

#include "ui/theme.h"
#include "ui/viewer/viewer_painting.h"

#include <QMouseEvent>
#include <QPainter>
#include <QtMath>

namespace priorscope::ui {

Viewer::Viewer(QWidget* parent) : QWidget(parent)
{
    setMouseTracking(true);
    setMinimumSize(240, 160);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("The picture"));
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void Viewer::setSlides(Slide shown, Slide other)
{
    m_fitting = m_fitting || shown.image.size() != m_shown.image.size();
    m_shown = std::move(shown);
    m_other = std::move(other);
    viewChanged();
}

void Viewer::setArrangement(Arrangement arrangement)
{
    m_arrangement = arrangement;
    viewChanged();
}

void Viewer::setLine(const QLineF& line)
{
    m_line = line;
    update();
}

void Viewer::setBrush(std::optional<double> diameter)
{
    m_brush = diameter;
    update();
}

void Viewer::fit()
{
    m_fitting = true;
    viewChanged();
}

void Viewer::showActualSize()
{
    zoomBy(1 / (m_view.zoom * devicePixelRatioF()));
}

void Viewer::zoomBy(double factor)
{
    zoomAbout({}, factor);
}

void Viewer::zoomAbout(QPointF pivot, double factor)
{
    m_fitting = false;
    m_view.zoomAbout(pivot, factor);
    viewChanged();
}

void Viewer::viewChanged()
{
    constexpr double margin = 12;
    if (!m_shown.image.empty()) {
        const QSizeF pane(arrangement() == Arrangement::SideBySide ? width() / 2.0 : width(), height());
        if (m_fitting)
            m_view = ViewTransform::fitting(m_shown.image.size(), pane.shrunkBy({margin, margin, margin, margin}));
        m_view.keepWithin(m_shown.image.size());
    }
    emit zoomChanged(m_view.zoom * devicePixelRatioF());
    updateReadout();
    update();
}

Arrangement Viewer::arrangement() const
{
    return m_other.image.empty() ? Arrangement::Single : m_arrangement;
}

double Viewer::dividerX() const
{
    return std::round(width() * (arrangement() == Arrangement::Wipe ? m_wipe : 0.5));
}

std::vector<Viewer::Pane> Viewer::panes() const
{
    const QRectF all = rect();
    if (arrangement() == Arrangement::Single)
        return {{&m_shown, all, all.center()}};
    const QRectF left(0, 0, dividerX(), all.height());
    const QRectF right(left.topRight(), all.bottomRight());
    const bool wipe = arrangement() == Arrangement::Wipe;
    return {{&m_other, left, (wipe ? all : left).center()}, {&m_shown, right, (wipe ? all : right).center()}};
}

QPointF Viewer::inPane(QPointF position) const
{
    const std::vector<Pane> all = panes();
    return position - (position.x() < dividerX() ? all.front() : all.back()).middle;
}

bool Viewer::onWipeHandle(QPointF position) const
{
    return arrangement() == Arrangement::Wipe && std::abs(position.x() - dividerX()) <= wipeHandleRadius;
}

bool Viewer::onLineEnd(QPointF position, QPointF end) const
{
    return !m_line.isNull() && QLineF(inPane(position), m_view.toPane(end)).length() <= wipeHandleRadius;
}

void Viewer::updateReadout()
{
    QStringList parts;
    if (m_cursor && !m_shown.image.empty()) {
        const QPointF exact = m_view.toPicture(inPane(*m_cursor));
        const QPoint pixel(qFloor(exact.x()), qFloor(exact.y()));
        if (QRect({}, m_shown.image.size()).contains(pixel)) {
            parts << tr("x %1, y %2").arg(pixel.x()).arg(pixel.y());
            for (const Pane& pane : panes())
                parts << pane.slide->title + ":  " + pane.slide->numbersAt(pixel).join("  ");
        }
    }
    emit readoutChanged(parts.join("      "));
}

void Viewer::paintEvent(QPaintEvent* /*event*/)
{
    const Colours& colours = Theme::instance().colours();
    QPainter painter(this);
    painter.fillRect(rect(), colours.canvas);
    if (m_shown.image.empty()) {
        painter.setPen(colours.muted);
        painter.drawText(rect(), Qt::AlignCenter, tr("Open, drop or paste a picture, or pick a sample."));
        return;
    }
    for (const Pane& pane : panes()) {
        const bool rightOfWipe = arrangement() == Arrangement::Wipe && pane.slide == &m_shown;
        painter.setClipRect(pane.area);
        paintImage(painter, pane.slide->image, m_view, pane.area, pane.middle);
        for (const Patch& patch : pane.slide->patches)
            paintImage(painter, patch.image, {m_view.centre - QPointF(patch.area.left, patch.area.top), m_view.zoom},
                       pane.area, pane.middle);
        if (const DisplayImage& veil = pane.slide->veil; !veil.empty()) {
            const double factor = 1.0 * pane.slide->image.size().width() / veil.size().width();
            paintImage(painter, veil, {m_view.centre / factor, m_view.zoom * factor}, pane.area, pane.middle);
        }
        if (m_brush && !m_stroke.isEmpty())
            paintStroke(painter, m_stroke, *m_brush, m_view, pane.middle);
        if (!m_line.isNull())
            paintLine(painter, QLineF(m_view.toPane(m_line.p1()), m_view.toPane(m_line.p2())).translated(pane.middle));
        const QString& note = pane.slide->note;
        paintCaption(painter, pane.slide->title + (note.isEmpty() ? "" : ": " + note), pane.slide->scale(), pane.area,
                     rightOfWipe);
    }
    painter.setClipping(false);
    if (m_brush && m_cursor && !onWipeHandle(*m_cursor))
        paintBrush(painter, *m_cursor, *m_brush * m_view.zoom);
    if (arrangement() == Arrangement::Wipe)
        paintWipeHandle(painter, dividerX(), height());
    if (arrangement() == Arrangement::SideBySide)
        painter.fillRect(QRectF(dividerX() - 1, 0, 2, height()), colours.canvas);
}

void Viewer::resizeEvent(QResizeEvent* /*event*/)
{
    viewChanged();
}

void Viewer::wheelEvent(QWheelEvent* event)
{
    constexpr double degreesPerDoubling = 360;
    zoomAbout(inPane(event->position()), std::exp2(event->angleDelta().y() / degreesPerDoubling));
}

void Viewer::mousePressEvent(QMouseEvent* event)
{
    m_cursor = event->position();
    m_draggingWipe = onWipeHandle(event->position());
    m_draggedEnd.reset();
    m_anchor.reset();
    if (m_brush && event->button() == Qt::LeftButton && !m_draggingWipe) {
        m_stroke = {m_view.toPicture(inPane(event->position()))};
        m_strokeOrigin = event->position() - inPane(event->position());
        update();
    } else if (!m_line.isNull() && event->modifiers() == Qt::ShiftModifier) {
        m_anchor = m_view.toPicture(inPane(event->position()));
    } else if (onLineEnd(event->position(), m_line.p1())) {
        m_draggedEnd = 1;
    } else if (onLineEnd(event->position(), m_line.p2())) {
        m_draggedEnd = 2;
    }
}

void Viewer::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF position = event->position();
    const QPointF moved = position - m_cursor.value_or(position);
    m_cursor = position;
    if (event->buttons() == Qt::NoButton) {
        setCursor(onWipeHandle(position) ? Qt::SplitHCursor : Qt::CrossCursor);
        updateReadout();
        if (m_brush)
            update();
        return;
    }
    if (!m_stroke.isEmpty()) {
        m_stroke << m_view.toPicture(position - m_strokeOrigin);
    } else if (m_anchor || m_draggedEnd) {
        const QPointF pixel = m_view.toPicture(inPane(position));
        const QLineF line =
            m_draggedEnd == 1 ? QLineF(pixel, m_line.p2()) : QLineF(m_anchor.value_or(m_line.p1()), pixel);
        m_line = line.isNull() ? m_line : line;
        emit lineEdited();
    } else if (m_draggingWipe) {
        m_wipe = std::clamp(position.x() / width(), 0.0, 1.0);
    } else {
        m_fitting = false;
        m_view.centre -= moved / m_view.zoom;
    }
    viewChanged();
}

void Viewer::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    if (!m_stroke.isEmpty())
        emit stroked(std::exchange(m_stroke, {}));
    update();
}

void Viewer::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (m_brush)
        mousePressEvent(event);
    else if (m_fitting)
        zoomAbout(inPane(event->position()), std::max(3.0, 1 / (m_view.zoom * devicePixelRatioF())));
    else
        fit();
}

void Viewer::leaveEvent(QEvent* /*event*/)
{
    m_cursor.reset();
    updateReadout();
    update();
}

void Viewer::keyPressEvent(QKeyEvent* event)
{
    constexpr double stride = 40;
    const QPointF direction = QMap<int, QPointF>{
        {Qt::Key_Left, {-1, 0}},
        {Qt::Key_Right, {1, 0}},
        {Qt::Key_Up, {0, -1}},
        {Qt::Key_Down, {0, 1}}}.value(event->key());
    event->setAccepted(!direction.isNull());
    if (event->modifiers() == Qt::ShiftModifier) {
        m_wipe = std::clamp(m_wipe + (direction.x() * stride / width()), 0.0, 1.0);
    } else if (!direction.isNull()) {
        m_fitting = false;
        m_view.centre += direction * stride / m_view.zoom;
    }
    viewChanged();
}

} // namespace priorscope::ui

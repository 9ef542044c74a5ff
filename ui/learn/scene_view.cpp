#include "ui/learn/scene_view.h"

#include "ui/learn/scene_painting.h"
#include "ui/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace priorscope::ui {

SceneView::SceneView(QWidget* parent) : QWidget(parent)
{
    setAccessibleName(tr("The experiment"));
    setMinimumSize(240, 160);
    setFocusPolicy(Qt::ClickFocus);
}

void SceneView::display(std::shared_ptr<const Scene> scene)
{
    m_scene = std::move(scene);
    setAccessibleDescription(m_scene ? QString::fromStdString(m_scene->caption) : QString());
    setCursor(drawingArea().isEmpty() ? Qt::ArrowCursor : Qt::CrossCursor);
    update();
}

QRectF SceneView::drawingArea() const
{
    return m_scene && m_scene->panels.front().drawable ? placePanels(*m_scene, rect(), QFontMetricsF(font())).front()
                                                       : QRectF();
}

void SceneView::paintEvent(QPaintEvent* /*event*/)
{
    const Colours& colours = Theme::instance().colours();
    QPainter painter(this);
    painter.fillRect(rect(), colours.well);
    if (!m_scene)
        return;
    paintScene(painter, *m_scene, rect(), colours);
    const QRectF area = drawingArea();
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.text);
    for (const DrawnPoint& point : m_stroke)
        painter.drawEllipse(area.topLeft() + QPointF(point.place.x * area.width(), point.place.y * area.height()), 3,
                            3);
}

void SceneView::mousePressEvent(QMouseEvent* event)
{
    mouseMoveEvent(event);
}

void SceneView::mouseMoveEvent(QMouseEvent* event)
{
    constexpr double spacing = 0.015;
    const QRectF area = drawingArea();
    if (!area.contains(event->position()))
        return;
    const MapPoint place{(event->position().x() - area.left()) / area.width(),
                         (event->position().y() - area.top()) / area.height()};
    if (m_stroke.empty() || std::hypot(place.x - m_stroke.back().place.x, place.y - m_stroke.back().place.y) > spacing)
        m_stroke.push_back(
            {place, event->buttons().testFlag(Qt::RightButton) || event->modifiers() == Qt::ShiftModifier});
    update();
}

void SceneView::mouseReleaseEvent(QMouseEvent* /*event*/)
{
    if (!m_stroke.empty())
        emit drawn(std::exchange(m_stroke, {}));
}

} // namespace priorscope::ui

#pragma once

#include "engine/lessons/experiment.h"

#include <QWidget>

namespace priorscope::ui {

/// Shows a scene's panels, and takes points that are drawn on one.
class SceneView : public QWidget {
    Q_OBJECT

public:
    explicit SceneView(QWidget* parent = nullptr);

    /// May be null.
    void display(std::shared_ptr<const Scene> scene);
    [[nodiscard]] const std::shared_ptr<const Scene>& scene() const { return m_scene; }

signals:
    void drawn(const std::vector<priorscope::DrawnPoint>& points);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    /// Empty if no panel takes points.
    [[nodiscard]] QRectF drawingArea() const;

    std::shared_ptr<const Scene> m_scene;
    std::vector<DrawnPoint> m_stroke;
};

} // namespace priorscope::ui

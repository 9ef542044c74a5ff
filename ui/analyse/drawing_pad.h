#pragma once

#include "engine/base/image.h"

#include <QPainterPath>
#include <QWidget>

namespace priorscope::ui {

/// A square to draw on with a pen like that of MNIST's digits.
class DrawingPad : public QWidget {
    Q_OBJECT
public:
    explicit DrawingPad(QWidget* parent = nullptr);

    /// 28 x 28, white on black. Empty while nothing is drawn.
    [[nodiscard]] Image picture() const;

signals:
    /// A stroke has ended, or the pad was cleared.
    void drawn();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    void paintStrokes(QPainter& painter, double side) const;

    QPainterPath m_strokes; ///< In the picture's pixels.
};

} // namespace priorscope::ui

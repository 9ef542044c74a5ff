#pragma once

#include "engine/restore/blur_kernels.h"

#include <QPolygonF>
#include <QWidget>

namespace priorscope::ui {

/// Shows a kernel, magnified, and takes strokes on it.
class KernelPad : public QWidget {
    Q_OBJECT
public:
    explicit KernelPad(QWidget* parent = nullptr);

    /// With room around it, and at least `side` pixels across. `kernel` may be empty.
    void setKernel(const Image& kernel, int side);
    /// What is shown, in its square.
    [[nodiscard]] const Image& drawing() const { return m_drawing; }

signals:
    /// The drawing with a stroke more or, from the right button or with Shift, less.
    void drawn(const priorscope::Image& drawing);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    Image m_drawing;
    QImage m_shown;
    QPolygonF m_stroke;
    bool m_erasing = false;
};

} // namespace priorscope::ui

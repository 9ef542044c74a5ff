#pragma once

#include "ui/viewer/slide.h"
#include "ui/viewer/view_transform.h"

#include <QLineF>
#include <QPolygonF>
#include <QWidget>

#include <optional>

namespace priorscope::ui {

enum class Arrangement : std::uint8_t { Single, Wipe, SideBySide };

/// Shows one image, or two of one size, with one pan and zoom.
class Viewer : public QWidget {
    Q_OBJECT
public:
    explicit Viewer(QWidget* parent = nullptr);

    /// `other` is to the left of `shown`, unless the arrangement is Single. The view stays while the size does.
    void setSlides(Slide shown, Slide other);
    void setArrangement(Arrangement arrangement);
    [[nodiscard]] const Slide& shown() const { return m_shown; }
    [[nodiscard]] const Slide& other() const { return m_other; }
    [[nodiscard]] const ViewTransform& view() const { return m_view; }

    /// A line over the picture, in its pixels. The user can drag its ends, or draw another with Shift held.
    void setLine(const QLineF& line);
    [[nodiscard]] QLineF line() const { return m_line; }

    /// While there is a brush, of `diameter` pixels of the picture, the left button draws and the others move.
    void setBrush(std::optional<double> diameter);

    void fit();
    /// One pixel of the picture on each pixel of the screen.
    void showActualSize();
    void zoomBy(double factor);

signals:
    /// The position and values under the cursor, or nothing.
    void readoutChanged(const QString& text);
    void zoomChanged(double screenPixelsPerPixel);
    void lineEdited();
    /// In the picture's pixels.
    void stroked(const QPolygonF& corners);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Where a slide is drawn. In a wipe, both slides have the same middle.
    struct Pane {
        const Slide* slide;
        QRectF area;
        QPointF middle;
    };

    [[nodiscard]] Arrangement arrangement() const;
    [[nodiscard]] std::vector<Pane> panes() const;
    [[nodiscard]] QPointF inPane(QPointF position) const;
    [[nodiscard]] double dividerX() const;
    [[nodiscard]] bool onWipeHandle(QPointF position) const;
    [[nodiscard]] bool onLineEnd(QPointF position, QPointF end) const;
    void zoomAbout(QPointF pivot, double factor);
    void viewChanged();
    void updateReadout();

    Slide m_shown;
    Slide m_other;
    Arrangement m_arrangement = Arrangement::Single;
    ViewTransform m_view;
    bool m_fitting = true;
    double m_wipe = 0.5;
    bool m_draggingWipe = false;
    QLineF m_line;
    std::optional<int> m_draggedEnd; ///< 1 or 2
    std::optional<QPointF> m_anchor; ///< Where a new line starts.
    std::optional<QPointF> m_cursor;
    std::optional<double> m_brush;
    QPolygonF m_stroke;
    QPointF m_strokeOrigin; ///< The middle of the pane in which the stroke began.
};

} // namespace priorscope::ui

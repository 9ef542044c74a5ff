#pragma once

#include "ui/analyse/board_layout.h"

#include <QWidget>

namespace priorscope::ui {

/// Shows the priors side by side. A double-click enlarges one tile of each.
class Board : public QWidget {
    Q_OBJECT
public:
    explicit Board(QWidget* parent = nullptr);

    /// Without a moment it shows `otherwise`.
    void display(std::shared_ptr<const Moment> moment, const QString& otherwise = {});
    [[nodiscard]] const std::shared_ptr<const Moment>& moment() const { return m_moment; }
    [[nodiscard]] std::optional<std::size_t> focus() const { return m_focus; }
    [[nodiscard]] const std::optional<BoardLayout>& arrangement() const { return m_layout; }

signals:
    /// The mouse was pressed or dragged on a touchable tile, in which (0, 0) is the top left and (1, 1) the bottom
    /// right.
    void touched(QPointF position, bool first);
    void readoutChanged(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    void arrange();
    [[nodiscard]] std::optional<BoardLayout::Place> placeAt(QPointF position) const;
    [[nodiscard]] const Tile& tileOf(const BoardLayout::Place& place) const;

    std::shared_ptr<const Moment> m_moment;
    QString m_otherwise;
    std::optional<std::size_t> m_focus;
    std::optional<BoardLayout> m_layout;
    std::optional<QRectF> m_touching;
};

} // namespace priorscope::ui

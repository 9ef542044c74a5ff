#pragma once

#include "ui/viewer/display_image.h"

#include <QWidget>

class QComboBox;

namespace priorscope::ui {

/// A part of a picture, and others like it.
struct Specimens {
    Image whole{};
    ValueRange range{}; ///< In which to show it.
    QRect region{};
    bool sheet = false; ///< The region is one of a sheet's objects.

    [[nodiscard]] Image first() const;
    /// Up to `count` different parts of the region's size, starting with the region.
    [[nodiscard]] std::vector<Image> several(int count) const;
};

/// A thumbnail on which to place the part of a picture that is analysed, and a choice of its size.
class RegionPicker : public QWidget {
    Q_OBJECT
public:
    RegionPicker(const QString& objectName, int side, QWidget* parent = nullptr);

    /// Emits no signal. The region goes around `centre`, or else to the middle.
    void setPicture(const Image& picture, ValueRange range, bool sheet, std::optional<QPoint> centre = {});
    [[nodiscard]] const Specimens& specimens() const { return m_specimens; }

signals:
    void edited();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QRectF thumbnailArea() const;
    /// Returns whether the region changed.
    bool placeAround(QPoint centre);

    Specimens m_specimens;
    QImage m_thumbnail;
    QComboBox* m_size;
    QWidget* m_sizeRow;
};

} // namespace priorscope::ui

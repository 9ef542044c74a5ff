#pragma once

#include "ui/viewer/display_image.h"
#include "ui/viewer/view_transform.h"

class QPainter;

namespace priorscope::ui {

inline constexpr double wipeHandleRadius = 13;

/// The part of `image` that falls in `area`. Magnified pixels stay square, and very large ones show their values.
void paintImage(QPainter& painter, const DisplayImage& image, const ViewTransform& view, const QRectF& area,
                QPointF middle);

/// A title in a top corner of `area`, and below it a legend if the scale is in false colour.
void paintCaption(QPainter& painter, const QString& title, const ColourScale& scale, const QRectF& area, bool atRight);

void paintWipeHandle(QPainter& painter, double x, double height);

/// `corners` and `diameter` are in the picture's pixels.
void paintStroke(QPainter& painter, const QPolygonF& corners, double diameter, const ViewTransform& view,
                 QPointF middle);
void paintBrush(QPainter& painter, QPointF centre, double diameter);

/// With a handle at each end. The first is hollow.
void paintLine(QPainter& painter, const QLineF& line);

} // namespace priorscope::ui

#pragma once

// Lays a scene's panels out, and paints them: on the screen or for an export.

#include "engine/lessons/scene.h"

#include <QRectF>

class QFontMetricsF;
class QPainter;

namespace priorscope::ui {

struct Colours;

/// Where each panel's picture goes in `area`.
std::vector<QRectF> placePanels(const Scene& scene, const QRectF& area, const QFontMetricsF& metrics);

/// With their titles, the legend and the caption.
void paintScene(QPainter& painter, const Scene& scene, const QRectF& area, const Colours& colours);

} // namespace priorscope::ui

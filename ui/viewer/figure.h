#pragma once

#include "engine/base/files.h"

#include <QImage>

#include <optional>

namespace priorscope::ui {

/// Pictures of one scene side by side on white, each with a label.
struct Figure {
    struct Panel {
        QString label;
        QImage picture;
    };

    QList<Panel> panels;
    /// Framed in each picture, and magnified in its corner. From (0, 0) at the top left to (1, 1).
    std::optional<QRectF> detail{};
    int panelSide = 440;

    /// A square that is a fifth of the shorter side, around `centre` as far as there is room.
    static QRectF detailAround(QPointF centre, QSize picture);

    [[nodiscard]] QImage draw(int magnification = 1) const;
    /// As PDF, or in a picture format.
    [[nodiscard]] StagedFile stage(const Path& file) const;
};

QString figureFilter();
QString animationFilter();

} // namespace priorscope::ui

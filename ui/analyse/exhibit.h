#pragma once

// What a view shows of one prior at one step. It is made on the worker's thread, and never changes.

#include "ui/viewer/display_image.h"

#include <QLineF>
#include <QPolygonF>

#include <memory>

namespace priorscope::ui {

/// Lines over a picture, from (0, 0) at its top left to (1, 1).
struct Chart {
    QList<QLineF> contours;
    QList<std::pair<QPointF, QString>> marks;
    QPolygonF path;
    QRectF frame{};
};

struct Tile {
    QString caption{};
    DisplayImage image{}; ///< Empty while there is nothing to show yet.
    QString absence{};    ///< Why there never will be, if so.
    std::shared_ptr<const Chart> chart{};
    bool touchable = false; ///< The view takes the mouse on it.
    Image raw{};            ///< The values to export, where they are not those of `image`.
};

/// A mean, and the range of the values behind it. NaN is no value.
struct Spread {
    double mean = qQNaN();
    double low = qQNaN();
    double high = qQNaN();

    static Spread of(std::optional<double> value) { return {value.value_or(qQNaN())}; }
    static Spread of(const std::vector<double>& values);
};

struct Exhibit {
    std::vector<Tile> tiles{};
    int columns = 0;         ///< 0 leaves them to the layout.
    bool largeFirst = false; ///< The first tile takes two columns and two rows.
    QString readout{};
    QString caveat{};
    QString failure{};
    std::optional<double> x{};    ///< On the plots. Default: the step.
    std::vector<Spread> values{}; ///< One for each of the view's plots.
};

/// One prior's run in one view.
struct Experiment {
    /// Takes a step, or returns false if there is none to take for now.
    std::function<bool()> advance;
    std::function<Exhibit()> exhibit;
};

Tile pictureTile(const QString& caption, const Image& picture, ValueRange range = {});
/// In false colour. `unit` multiplies the values where they are shown as numbers.
Tile mapTile(const QString& caption, const Image& values, ValueRange range, double unit = 1);

} // namespace priorscope::ui

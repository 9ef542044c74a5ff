#pragma once

// Lays a moment out as a panel for each prior, and paints it: on the screen, in a picture or in a PDF.

#include "ui/analyse/recording.h"
#include "ui/theme.h"

#include <QFont>

class QPainter;

namespace priorscope::ui {

class BoardLayout {
public:
    struct Place {
        std::size_t prior;
        std::size_t tile;
        QRectF picture;
    };

    /// With a `focus`, each panel has only the tile of that index.
    BoardLayout(std::shared_ptr<const Moment> moment, std::optional<std::size_t> focus, const QSizeF& size,
                const QFont& font);

    [[nodiscard]] std::optional<Place> placeAt(QPointF position) const;
    [[nodiscard]] const std::vector<Place>& places() const { return m_places; }
    /// The part that is painted on, with a margin.
    [[nodiscard]] QRectF bounds() const;

    void paint(QPainter& painter, const Colours& colours) const;

private:
    struct Grid {
        int panelColumns = 1;
        int tileColumns = 1;
        int tileRows = 1;
        double cellWidth = 0;
        double noteHeight = 0;
    };

    [[nodiscard]] Grid bestGrid() const;
    [[nodiscard]] Grid gridWith(int panelColumns, int tileColumns) const;
    void place(const Grid& grid);
    void paintTile(QPainter& painter, const Place& place, const Colours& colours) const;

    std::shared_ptr<const Moment> m_moment;
    std::optional<std::size_t> m_focus;
    QSizeF m_size;
    QFont m_font;
    double m_line;
    int m_tiles = 0;
    int m_fixedColumns = 0;
    bool m_largeFirst = false;
    double m_aspect = 1; ///< Height over width.
    double m_captionHeight = 0;
    double m_gap = 0;
    std::vector<QRectF> m_panels;
    std::vector<double> m_noteTops;
    std::vector<Place> m_places;
};

} // namespace priorscope::ui

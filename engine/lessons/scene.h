#pragma once

// What an experiment of a lesson shows at one step.

#include "engine/analysis/slice.h"

#include <map>

namespace priorscope {

/// Over a panel, from (0, 0) at its top left to (1, 1).
struct Marks {
    enum class Style : std::uint8_t { Dots, Rings, Line, Dashes, Arrow };

    Style style = Style::Dots;
    int colour = 0; ///< One of four.
    std::vector<MapPoint> points{};
    std::string label{}; ///< For the legend.
};

struct Panel {
    enum class Look : std::uint8_t { Picture, Heat, Contours };

    std::string title{};
    Image image{}; ///< May be empty.
    Look look = Look::Picture;
    ValueRange range{};
    std::vector<Marks> marks{};
    bool drawable = false;
    // In a diagram:
    std::optional<MapPoint> cell{}; ///< Its column and row.
    std::vector<int> sources{};     ///< The panels that feed it.
};

struct Graph {
    struct Curve {
        std::string name;
        std::vector<double> x{};
        std::vector<double> y{};
    };

    std::string title;
    std::vector<Curve> curves; ///< Up to four.
    bool logarithmic = false;

    /// A point for each curve.
    void add(double x, const std::vector<double>& values)
    {
        for (std::size_t i = 0; i < values.size(); ++i) {
            curves.at(i).x.push_back(x);
            curves.at(i).y.push_back(values[i]);
        }
    }
};

using Figures = std::map<std::string, double>;

struct Scene {
    std::vector<Panel> panels;
    std::vector<Graph> graphs{};
    Figures figures{}; ///< What a lesson's claims refer to.
    std::string caption{};
};

} // namespace priorscope

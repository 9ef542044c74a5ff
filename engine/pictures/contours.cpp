#include "engine/pictures/contours.h"

#include <array>

namespace priorscope {

std::vector<Segment> contour(const Image& image, double level)
{
    constexpr std::array<std::pair<int, int>, 5> around{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
    std::vector<Segment> segments;
    std::vector<double> crossings;
    for (int y = 0; y + 1 < image.height(); ++y) {
        for (int x = 0; x + 1 < image.width(); ++x) {
            crossings.clear();
            for (std::size_t edge = 0; edge + 1 < around.size(); ++edge) {
                const auto [fromX, fromY] = around.at(edge);
                const auto [toX, toY] = around.at(edge + 1);
                const double from = image.at(0, y + fromY, x + fromX) - level;
                const double to = image.at(0, y + toY, x + toX) - level;
                if ((from < 0) == (to < 0))
                    continue;
                const double share = from / (from - to);
                crossings.push_back((x + fromX + (share * (toX - fromX))) / (image.width() - 1));
                crossings.push_back((y + fromY + (share * (toY - fromY))) / (image.height() - 1));
            }
            for (std::size_t i = 0; i + 3 < crossings.size(); i += 4)
                segments.push_back({crossings[i], crossings[i + 1], crossings[i + 2], crossings[i + 3]});
        }
    }
    return segments;
}

} // namespace priorscope

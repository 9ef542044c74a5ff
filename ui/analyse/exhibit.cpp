#include "ui/analyse/exhibit.h"

#include <numeric>

namespace priorscope::ui {

Spread Spread::of(const std::vector<double>& values)
{
    const auto [low, high] = std::ranges::minmax(values);
    return {std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size()), low, high};
}

Tile pictureTile(const QString& caption, const Image& picture, ValueRange range)
{
    return {caption, picture.empty() ? DisplayImage() : DisplayImage(picture, {range})};
}

Tile mapTile(const QString& caption, const Image& values, ValueRange range, double unit)
{
    return {caption, DisplayImage(values, {range, true, unit})};
}

} // namespace priorscope::ui

#pragma once

#include "engine/base/image.h"

namespace priorscope {

struct Place {
    int x = 0;
    int y = 0;
};

/// A rectangle of pixels.
struct Area {
    int top = 0;
    int left = 0;
    int height = 0;
    int width = 0;

    static Area of(const Shape& shape) { return {0, 0, shape.height, shape.width}; }

    [[nodiscard]] int bottom() const { return top + height; }
    [[nodiscard]] int right() const { return left + width; }
    [[nodiscard]] double pixels() const { return static_cast<double>(height) * width; }
    [[nodiscard]] Area scaled(int factor) const
    {
        return {top * factor, left * factor, height * factor, width * factor};
    }
    /// Counted from the corner of `frame`.
    [[nodiscard]] Area within(const Area& frame) const { return {top - frame.top, left - frame.left, height, width}; }
    bool operator==(const Area&) const = default;
};

/// What lies beyond a border is taken from the opposite side. An empty image stays empty.
Image crop(const Image& image, const Area& area);

/// A copy of `ground` with each image in its area.
Image pasted(const Image& ground, const std::vector<std::pair<Area, Image>>& patches);

} // namespace priorscope

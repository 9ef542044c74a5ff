#pragma once

#include "engine/base/image.h"

#include <vector>

namespace priorscope {

/// From (0, 0) at an image's first pixel to (1, 1) at its last.
struct Segment {
    double x0;
    double y0;
    double x1;
    double y1;
};

/// Where the first channel equals `level`, by marching squares.
std::vector<Segment> contour(const Image& image, double level);

} // namespace priorscope

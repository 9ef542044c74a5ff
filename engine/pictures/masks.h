#pragma once

#include "engine/base/image.h"

#include <complex>

namespace priorscope {

struct BrushStroke {
    std::vector<std::complex<double>> corners; ///< In pixels from the picture's top left corner, rightwards and down.
    double diameter = 1;
    bool erases = false;
};

/// `mask`, which may be empty, with the strokes on it, for a picture of `shape`. Empty if nothing is marked.
Image paintedMask(const Image& mask, const Shape& shape, const std::vector<BrushStroke>& strokes);

/// 1 where either is. Either may be empty.
Image joinedMasks(const Image& first, const Image& second);

} // namespace priorscope

#pragma once

// What must be known of a picture as a whole, so that each of its tiles is treated alike.

#include "engine/restore/observation.h"

namespace priorscope {

struct Survey {
    bool endsAtWhite = false;  ///< Whether no value is above 1.
    bool greyInColour = false; ///< Whether it is a grey picture that was saved as RGB.
    /// The white noise, 0..255, of a picture whose values pile up at black or white.
    std::optional<double> clippedNoise{};
};

/// Throws an Error if a pixel is not a number. A picture that was `stretched` to 0..1 ends at white only if its
/// values pile up there.
Survey surveyOf(const Image& image, bool stretched = false);

/// A grey picture saved as RGB has the same noise in each channel, which a colour prior would take for detail.
bool isGreyInColour(const Image& image);

/// The image itself or, of a large one, a patchwork of squares from all over it. They keep a mosaic's pattern.
Image excerptOf(const Image& image);

/// Up to `most` squares of `side` along each axis, evenly spread and at even places, as [rows, columns, C, H, W].
at::Tensor squaresOf(const Image& image, int side, int most);

} // namespace priorscope

#pragma once

// Ways to look at depth maps and flows. Each gives a grey or RGB picture within 0..1, unless it says otherwise.

#include "engine/pictures/rendering.h"

namespace priorscope {

/// The range of most of the readings.
ValueRange depthRange(const Image& depth);

/// The surface lit from the top left, with `range` as deep as the map is wide. Holes are black.
Image shadedRelief(const Image& depth, ValueRange range);

/// The length that most known vectors stay within.
double flowReach(const Image& flow);

/// Middlebury's colour wheel: the hue is the direction, and it is saturated at `reach`. Unknown vectors are black.
Image colourWheel(const Image& flow, double reach);
/// The wheel itself, for vectors up to its rim.
Image wheelLegend(int side);

/// The frame, dimmed, with an arrow at every so-manyth pixel.
Image flowArrows(const Image& flow, const Image& frame, double reach);

/// The second frame, moved back along the flow. A perfect flow gives the first.
Image warpedFrame(const Image& second, const Image& flow);

/// In pixels, or in the map's units. 0 where either is unknown.
Image fieldErrors(const Image& field, const Image& truth);

} // namespace priorscope

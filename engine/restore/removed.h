#pragma once

// What a restoration took away tells how good it is, with no clean picture: it should be noise, and show no scene.

#include "engine/restore/observation.h"

namespace priorscope {

struct Removed {
    Image difference; ///< The observed values less those that the result explains, in the result's shape.
    double level = 0; ///< Its root mean square, 0..255.
    /// From 0 to 1: its power away from the result's edges, as a share of its power everywhere. Noise is as strong in
    /// both, while lost detail gathers at the edges.
    double noiseLikeness = 1;
};

/// `damaged` is what the user saw before: preview(observation), or a raw file's plain development.
Removed removedBy(const Image& result, const Image& damaged, const Observation& observation);

} // namespace priorscope

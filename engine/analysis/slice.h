#pragma once

// R on the plane through three pictures, and Algorithm 3 confined to that plane, so that its path is true to the map.

#include "engine/analysis/analysis.h"

namespace priorscope {

/// From (0, 0) at the map's top left to (1, 1). The map is square, and keeps the pictures' angles and distances.
struct MapPoint {
    double x = 0;
    double y = 0;
};

struct SliceState {
    Image map; ///< R on a grid whose outer points lie on the map's edges. NaN in rows that are still to come.
    int rowsDone = 0;
    std::array<MapPoint, 3> corners;
    std::vector<MapPoint> path; ///< Empty until the map is done.
    Image picture;              ///< At the path's end.
    double energy = 0;          ///< There.
};

/// A step fills a row of the map, and after the last of them it is a step of the descent.
class Slice : public Analysis<SliceState> {
public:
    /// Starts the path anew. It first starts from the third picture.
    virtual void descendFrom(MapPoint start) = 0;
};

/// `side` is the grid's. Throws an Error if the pictures lie on one line.
std::unique_ptr<Slice> startSlice(const Subject& subject, const std::array<Image, 3>& pictures, int side,
                                  const std::stop_token& stop = {});

} // namespace priorscope

#pragma once

// A large picture is restored part by part, in bounded memory. So is a small hole, with only what lies around it.

#include "engine/restore/hole_map.h"
#include "engine/restore/plan.h"

namespace priorscope {

/// In the observation's pixels.
struct Part {
    Area own;
    Area seen; ///< With enough of its surroundings that it comes out as in the whole.
};

class Partition {
public:
    /// All three must outlive it. `tile` is as in RestoreOptions.
    Partition(const Observation& observation, const Plan& plan, const HoleMap& holes, std::optional<int> tile);

    /// They do not overlap. Pixels that none has stay as they are. The nearest to `focus` comes first.
    [[nodiscard]] std::vector<Part> parts(Place focus) const;
    [[nodiscard]] bool leavesPixels() const;

    /// A part that is quick to restore, around `focus`, if the plan allows parts.
    [[nodiscard]] std::optional<Part> preview(Place focus) const;

private:
    [[nodiscard]] Part partFor(const Area& own) const;
    [[nodiscard]] std::vector<Area> tiles() const;
    [[nodiscard]] std::vector<Part> aroundHoles(const Area& area) const;

    const Observation* m_observation;
    const Plan* m_plan;
    const HoleMap* m_holes;
    std::optional<int> m_tile;
    Area m_whole;
    int m_factor;
    int m_margin;
};

} // namespace priorscope

#pragma once

#include "engine/base/area.h"

namespace priorscope {

/// Where a mask has missing values, in cells of 8 x 8 pixels.
class HoleMap {
public:
    static constexpr int cell = 8;

    /// `mask` may be empty.
    explicit HoleMap(const Image& mask = {});

    /// The least area of whole cells that has all that is missing in `area`. It may have no pixels.
    [[nodiscard]] Area trimmed(const Area& area) const;
    /// About how far, in pixels, the deepest missing pixel of `area` is from a known one.
    [[nodiscard]] int depthIn(const Area& area) const;

private:
    void forEachCell(const Area& area, const auto& visit) const;

    int m_rows = 0;
    int m_columns = 0;
    /// 0 for a cell that lacks nothing, 1 for one that lacks some values, and one more for each cell into a hole.
    std::vector<int> m_depths;
};

} // namespace priorscope

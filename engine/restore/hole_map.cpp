#include "engine/restore/hole_map.h"

#include "engine/base/tensor_image.h"

#include <ATen/ops/avg_pool2d.h>

namespace priorscope {

HoleMap::HoleMap(const Image& mask)
{
    if (mask.empty())
        return;
    const Image shares = toImage(at::avg_pool2d(toTensor(mask), cell, cell, 0, true, false).amax(1, true));
    m_rows = shares.height();
    m_columns = shares.width();
    const int farthest = m_rows + m_columns;
    for (const float share : shares.values())
        m_depths.push_back(share < 1 ? static_cast<int>(share > 0) : farthest);

    // A distance transform: one sweep from the top left, and the same on the map turned round.
    const auto columns = static_cast<std::size_t>(m_columns);
    for (int sweep = 0; sweep < 2; ++sweep) {
        for (std::size_t i = 0; i < m_depths.size(); ++i) {
            const int nearest =
                std::min(i >= columns ? m_depths[i - columns] : farthest, i % columns > 0 ? m_depths[i - 1] : farthest);
            m_depths[i] = std::min(m_depths[i], std::max(nearest, 1) + 1);
        }
        std::ranges::reverse(m_depths);
    }
}

void HoleMap::forEachCell(const Area& area, const auto& visit) const
{
    for (int row = area.top / cell; row < m_rows && row * cell < area.bottom(); ++row) {
        for (int column = area.left / cell; column < m_columns && column * cell < area.right(); ++column)
            visit(row * cell, column * cell, m_depths[(static_cast<std::size_t>(row) * m_columns) + column]);
    }
}

Area HoleMap::trimmed(const Area& area) const
{
    Place first{area.right(), area.bottom()};
    Place end{area.left, area.top};
    forEachCell(area, [&](int y, int x, int depth) {
        if (depth == 0)
            return;
        first = {std::min(first.x, x), std::min(first.y, y)};
        end = {std::clamp(x + cell, end.x, std::max(end.x, area.right())), std::min(y + cell, area.bottom())};
    });
    return first.x < end.x ? Area{first.y, first.x, end.y - first.y, end.x - first.x} : Area();
}

int HoleMap::depthIn(const Area& area) const
{
    int deepest = 1;
    forEachCell(area, [&](int /*y*/, int /*x*/, int depth) { deepest = std::max(deepest, depth); });
    return (deepest - 1) * cell;
}

} // namespace priorscope

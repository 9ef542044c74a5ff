#include "engine/restore/parts.h"

#include <cmath>
#include <numeric>

namespace priorscope {
namespace {

/// Every side of a part is a multiple of this from the picture's own. A network's coarse scales then sample the same
/// places as in the whole, however it is flipped.
constexpr int partGrid = HoleMap::cell;

int roundedUp(int length)
{
    return (length + partGrid - 1) / partGrid * partGrid;
}

int marginFor(const Observation& observation, const Plan& plan)
{
    // A prior looks further in stronger noise, and over several steps.
    const int reachOfPrior = plan.solver == Solver::OneStep && plan.levels.front().scale <= 25 ? 24 : 32;
    if (observation.task == Task::Deblur)
        return reachOfPrior + std::max(observation.kernel.height(), observation.kernel.width());
    return reachOfPrior / enlargementOf(observation);
}

/// In pixels, with what it costs to start a part.
double workOf(const std::vector<Part>& parts)
{
    constexpr double overhead = 3000;
    return std::accumulate(parts.begin(), parts.end(), 0.0,
                           [](double sum, const Part& part) { return sum + part.seen.pixels() + overhead; });
}

/// The start and length of each of the fewest near-equal pieces.
std::vector<std::pair<int, int>> piecesOf(int size, int longest)
{
    const int count = (size + longest - 1) / longest;
    const int length = roundedUp((size + count - 1) / count);
    std::vector<std::pair<int, int>> pieces;
    for (int start = 0; start < size; start += length)
        pieces.emplace_back(start, std::min(length, size - start));
    return pieces;
}

} // namespace

Partition::Partition(const Observation& observation, const Plan& plan, const HoleMap& holes, std::optional<int> tile)
    : m_observation(&observation), m_plan(&plan), m_holes(&holes), m_tile(tile),
      m_whole(Area::of(observation.image.shape())), m_factor(enlargementOf(observation)),
      m_margin(marginFor(observation, plan))
{
}

bool Partition::leavesPixels() const
{
    return m_plan->divisible && m_observation->task == Task::Inpaint && m_plan->dataTerm == DataTerm::Equality;
}

Part Partition::partFor(const Area& own) const
{
    // A part in the middle of a large hole must still see both of its shores.
    const int margin = m_margin + (2 * m_holes->depthIn(own));
    const bool wraps = m_observation->task == Task::Deblur && m_observation->boundary == Boundary::Periodic;
    const auto beyond = [&](int distance) {
        const int left = distance - margin;
        return left >= 0 ? left / partGrid * partGrid : -roundedUp(-left) * static_cast<int>(wraps);
    };
    const int top = beyond(own.top);
    const int left = beyond(own.left);
    return {own,
            {top, left, m_whole.height - beyond(m_whole.height - own.bottom()) - top,
             m_whole.width - beyond(m_whole.width - own.right()) - left}};
}

std::vector<Area> Partition::tiles() const
{
    constexpr int usualSide = 768;
    if (fitsWhole(restoredShape(*m_observation), m_tile) || !m_plan->divisible)
        return {m_whole};
    // A wide blur needs wide margins, which would be most of a small tile.
    const int side = m_tile.value_or(std::clamp(24 * m_margin, usualSide, largestWholeSide)) / m_factor;
    const int own = std::max(side - (2 * m_margin), side / 2);
    std::vector<Area> areas;
    for (const auto& [top, height] : piecesOf(m_whole.height, own)) {
        for (const auto& [left, width] : piecesOf(m_whole.width, own))
            areas.push_back({top, left, height, width});
    }
    return areas;
}

std::vector<Part> Partition::aroundHoles(const Area& area) const // NOLINT(misc-no-recursion): halves the area
{
    const Area needed = m_holes->trimmed(area);
    if (needed.pixels() == 0)
        return {};
    std::vector whole{partFor(needed)};
    if (std::max(needed.height, needed.width) <= m_margin)
        return whole;
    Area first = needed;
    Area second = needed;
    const bool tall = needed.height > needed.width;
    const int half = roundedUp((tall ? needed.height : needed.width) / 2);
    (tall ? first.height : first.width) = half;
    (tall ? second.top : second.left) += half;
    (tall ? second.height : second.width) -= half;
    std::vector<Part> halves = aroundHoles(first);
    std::ranges::copy(aroundHoles(second), std::back_inserter(halves));
    constexpr double worthwhile = 0.85;
    return workOf(halves) < worthwhile * workOf(whole) ? halves : whole;
}

std::vector<Part> Partition::parts(Place focus) const
{
    std::vector<Part> parts;
    const std::vector<Area> areas = tiles();
    for (const Area& tile : areas)
        std::ranges::copy(leavesPixels() ? aroundHoles(tile) : std::vector{partFor(tile)}, std::back_inserter(parts));
    std::vector whole{Part{m_whole, m_whole}};
    if (parts.empty()) // a mask that marks nothing
        return {partFor({0, 0, std::min(m_whole.height, partGrid), std::min(m_whole.width, partGrid)})};
    if (constexpr double worthwhile = 0.7; areas.size() == 1 && workOf(parts) > worthwhile * workOf(whole))
        return whole;
    std::ranges::stable_sort(parts, {}, [&](const Part& part) {
        const Area own = part.own.scaled(m_factor);
        return std::hypot(own.left + (own.width / 2) - focus.x, own.top + (own.height / 2) - focus.y);
    });
    return parts;
}

std::optional<Part> Partition::preview(Place focus) const
{
    constexpr int side = 128;
    if (!m_plan->divisible)
        return std::nullopt;
    const auto around = [&](int middle, int size) {
        const int length = std::min(roundedUp(side / m_factor), size);
        return std::pair{std::clamp((middle / m_factor) - (length / 2), 0, size - length) / partGrid * partGrid,
                         length};
    };
    const auto [top, height] = around(focus.y, m_whole.height);
    const auto [left, width] = around(focus.x, m_whole.width);
    return partFor({top, left, height, width});
}

} // namespace priorscope

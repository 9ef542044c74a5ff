#include "engine/base/tiles.h"

namespace priorscope {
namespace {

std::vector<Cutout::Span> spansAlong(std::int64_t size, std::int64_t side, std::int64_t margin)
{
    const std::int64_t count = (size + side - 1) / side;
    const std::int64_t length = (((size + count - 1) / count) + margin - 1) / margin * margin;
    std::vector<Cutout::Span> spans;
    for (std::int64_t begin = 0; begin < size; begin += length)
        spans.push_back({std::max<std::int64_t>(begin - margin, 0), begin, std::min(begin + length, size),
                         std::min(begin + length + margin, size)});
    return spans;
}

} // namespace

at::Tensor Cutout::seenPart(const at::Tensor& whole) const
{
    return whole.slice(2, rows.seenBegin, rows.seenEnd).slice(3, columns.seenBegin, columns.seenEnd);
}

at::Tensor Cutout::ownPart(const at::Tensor& whole) const
{
    return whole.slice(2, rows.begin, rows.end).slice(3, columns.begin, columns.end);
}

at::Tensor Cutout::ownPartOfSeen(const at::Tensor& seen) const
{
    return seen.narrow(2, rows.begin - rows.seenBegin, rows.end - rows.begin)
        .narrow(3, columns.begin - columns.seenBegin, columns.end - columns.begin);
}

std::vector<Cutout> tilesOf(const at::Tensor& whole, std::int64_t side, std::int64_t margin)
{
    const std::int64_t height = whole.size(2);
    const std::int64_t width = whole.size(3);
    if (height * width <= side * side)
        return {{{0, 0, height, height}, {0, 0, width, width}}};
    std::vector<Cutout> tiles;
    for (const Cutout::Span& rows : spansAlong(height, side, margin)) {
        for (const Cutout::Span& columns : spansAlong(width, side, margin))
            tiles.push_back({rows, columns});
    }
    return tiles;
}

} // namespace priorscope

#include "engine/priors/haar.h"

#include "engine/base/rows.h"

#include <ATen/ops/empty.h>

#include <bit>
#include <numbers>
#include <ranges>

namespace priorscope {
namespace {

/// The top left part of the coefficients, which one level splits.
struct HaarLevel {
    std::int64_t height;
    std::int64_t width;

    [[nodiscard]] HaarLevel coarser() const { return {(height + 1) / 2, (width + 1) / 2}; }
    [[nodiscard]] at::Tensor emptyLike(const at::Tensor& y) const
    {
        return at::empty({y.size(0), y.size(1), height, width}, at::kFloat);
    }
};

std::vector<HaarLevel> haarLevels(const at::Tensor& y)
{
    std::vector<HaarLevel> levels{{y.size(2), y.size(3)}};
    const auto side = static_cast<std::uint64_t>(std::min(y.size(2), y.size(3)));
    while (std::ssize(levels) < std::bit_width(side) - 4)
        levels.push_back(levels.back().coarser());
    return levels;
}

/// The rows that one row of a coarse band goes with. Those of `pair` and `lower` are null for an odd last one.
struct HaarRows {
    float* fine;
    float* pair;
    float* coarse;
    float* upper; ///< The details beside the coarse band.
    float* lower; ///< Those below both.
    float* sums;  ///< Scratch, as is the next.
    float* differences;
};

void forEachHaarRow(const at::Tensor& fine, const at::Tensor& coarse, const at::Tensor& details, const auto& visit)
{
    const auto rowsOf = [](const at::Tensor& x) {
        return [data = x.data_ptr<float>(), height = x.size(2), width = x.size(3)](std::int64_t plane, std::int64_t y) {
            return data + (((plane * height) + y) * width);
        };
    };
    const auto fineRow = rowsOf(fine);
    const auto coarseRow = rowsOf(coarse);
    const auto detailRow = rowsOf(details);
    const HaarLevel level{fine.size(2), fine.size(3)};
    const HaarLevel half = level.coarser();
    // NOLINTNEXTLINE(readability-non-const-parameter): `visit` writes to it
    forEachRow(fine.size(0) * fine.size(1) * half.height, level.width, 2, [&](std::int64_t row, float* scratch) {
        const std::int64_t plane = row / half.height;
        const std::int64_t y = row % half.height;
        const bool paired = (2 * y) + 1 < level.height;
        visit(HaarRows{fineRow(plane, 2 * y), paired ? fineRow(plane, (2 * y) + 1) : nullptr, coarseRow(plane, y),
                       detailRow(plane, y) + half.width, paired ? detailRow(plane, half.height + y) : nullptr, scratch,
                       scratch + level.width});
    });
}

/// It is its own inverse.
constexpr auto butterfly = [](float a, float b) {
    constexpr float weight = std::numbers::sqrt2_v<float> / 2;
    return std::pair{(a + b) * weight, (a - b) * weight};
};

void splitRow(const float* row, std::int64_t width, float* low, float* high)
{
    for (std::int64_t x = 0; x < width / 2; ++x)
        std::tie(low[x], high[x]) = butterfly(row[2 * x], row[(2 * x) + 1]);
    if (width % 2 == 1)
        low[width / 2] = row[width - 1];
}

at::Tensor merged(const at::Tensor& given, const auto& merge)
{
    const at::Tensor details = given.contiguous();
    const std::vector<HaarLevel> levels = haarLevels(details);
    at::Tensor coarse = levels.back().coarser().emptyLike(details).zero_();
    for (const HaarLevel& level : levels | std::views::reverse) {
        const std::int64_t width = level.width;
        const auto mergeRow = [&](const float* low, const float* high, float* row) {
            for (std::int64_t x = 0; x < width / 2; ++x)
                std::tie(row[2 * x], row[(2 * x) + 1]) = merge(low[x], high[x]);
            if (width % 2 == 1)
                row[width - 1] = low[width / 2];
        };
        const at::Tensor fine = level.emptyLike(details);
        forEachHaarRow(fine, coarse, details, [&](const HaarRows rows) {
            mergeRow(rows.coarse, rows.upper, rows.pair != nullptr ? rows.sums : rows.fine);
            if (rows.pair == nullptr)
                return;
            mergeRow(rows.lower, rows.lower + level.coarser().width, rows.differences);
            for (std::int64_t x = 0; x < width; ++x)
                std::tie(rows.fine[x], rows.pair[x]) = merge(rows.sums[x], rows.differences[x]);
        });
        coarse = fine;
    }
    return coarse;
}

} // namespace

at::Tensor haarDetails(const at::Tensor& y)
{
    at::Tensor details = at::empty(y.sizes(), at::kFloat);
    at::Tensor fine = y.contiguous();
    for (const HaarLevel& level : haarLevels(y)) {
        const std::int64_t width = level.width;
        const at::Tensor coarse = level.coarser().emptyLike(y);
        forEachHaarRow(fine, coarse, details, [&](const HaarRows rows) {
            if (rows.pair != nullptr) {
                for (std::int64_t x = 0; x < width; ++x)
                    std::tie(rows.sums[x], rows.differences[x]) = butterfly(rows.fine[x], rows.pair[x]);
                splitRow(rows.differences, width, rows.lower, rows.lower + level.coarser().width);
            }
            splitRow(rows.pair != nullptr ? rows.sums : rows.fine, width, rows.coarse, rows.upper);
        });
        fine = coarse;
    }
    details.slice(2, 0, fine.size(2)).slice(3, 0, fine.size(3)).zero_();
    return details;
}

at::Tensor fromHaarDetails(const at::Tensor& details)
{
    return merged(details, butterfly);
}

at::Tensor spreadOverPixels(const at::Tensor& costs)
{
    return merged(costs, [](float a, float b) { return std::pair{(a + b) / 2, (a + b) / 2}; });
}

std::vector<at::Tensor> haarBands(const at::Tensor& details)
{
    std::vector<at::Tensor> bands;
    for (const HaarLevel& level : haarLevels(details)) {
        const auto [rows, columns] = level.coarser();
        const at::Tensor lower = details.slice(2, rows, level.height);
        bands.insert(bands.end(), {details.slice(2, 0, rows).slice(3, columns, level.width), lower.slice(3, 0, columns),
                                   lower.slice(3, columns, level.width)});
    }
    return bands;
}

} // namespace priorscope

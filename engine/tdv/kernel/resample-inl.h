// Included once for each instruction set, so the guard toggles.
#if defined(PRIORSCOPE_KERNEL_RESAMPLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORSCOPE_KERNEL_RESAMPLE_INL_H
#undef PRIORSCOPE_KERNEL_RESAMPLE_INL_H
#else
#define PRIORSCOPE_KERNEL_RESAMPLE_INL_H
#endif

// Down is a blur and then a 3x3 filter at stride 2; up is the adjoint. A symmetric blur keeps a symmetric
// margin symmetric, so each step can pad for itself, and the blur is its own adjoint.

#include "engine/tdv/architecture.h"
#include "engine/tdv/kernel/passes.h"
#include "engine/tdv/kernel/product-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorscope::kernel::HWY_NAMESPACE {

inline constexpr Index blurRadius = 2;
inline constexpr Index taps = 3;

HWY_INLINE Index mirrored(Index index, Index size)
{
    return HWY_LIKELY(index >= 0 && index < size) ? index
                                                  : mirrorIndex(static_cast<int>(index), static_cast<int>(size));
}

HWY_INLINE Vector binomialSum(Vector a, Vector b, Vector c, Vector d, Vector e)
{
    const Vector outer = hn::Mul(hn::Set(tag, binomialTaps[0]), hn::Add(a, e));
    return hn::MulAdd(hn::Set(tag, binomialTaps[2]), c,
                      hn::MulAdd(hn::Set(tag, binomialTaps[1]), hn::Add(b, d), outer));
}

/// Blurs `columns` of row `y` into `output`, or adds them to it. `lineOf(row)` gives the rows around it.
template <bool Accumulate, class LineOf>
HWY_NOINLINE void blurRow(const LineOf& lineOf, const Extent& extent, Index y, const Span columns,
                          const Line<float> output)
{
    const auto neighbour = [&](Index offset) { return lineOf(mirrored(y + offset, extent.height)); };
    const std::array rows{neighbour(-2), neighbour(-1), neighbour(0), neighbour(1), neighbour(2)};
    const Span read = columns.grown(blurRadius, extent.width);
    HWY_ALIGN std::array<float, scratchWidth * groupSize> memory; // NOLINT(cppcoreguidelines-pro-type-member-init)
    const Line<float> tall{memory.data(), 0, columns.begin - blurRadius};
    const auto down = [](float* to, const auto*... from) { hn::Store(binomialSum(hn::Load(tag, from)...), tag, to); };
    const auto across = [](float* to, const float* from) {
        const auto at = [=](Index offset) { return hn::Load(tag, from + (offset * groupSize)); };
        const Vector blurred = binomialSum(at(-2), at(-1), at(0), at(1), at(2));
        hn::Store(Accumulate ? hn::Add(blurred, hn::Load(tag, to)) : blurred, tag, to);
    };
    for (Index group = 0; group < extent.groups; ++group) {
        forEachVector(1, read, down, tall, rows[0].from(group), rows[1].from(group), rows[2].from(group),
                      rows[3].from(group), rows[4].from(group));
        for (const Span beyond : {Span{tall.firstColumn, read.begin}, Span{read.end, columns.end + blurRadius}}) {
            for (Index x = beyond.begin; x < beyond.end; ++x)
                std::copy_n(tall.at(0, mirrored(x, extent.width)), groupSize, tall.at(0, x));
        }
        forEachVector(1, columns, across, output.from(group), tall);
    }
}

class TermList {
public:
    /// Adds one tap of a filter, applied to every group of one pixel.
    void add(const Line<float>& line, Index column, const Filter& filter, Index tapRow, Index tapColumn)
    {
        for (Index group = 0; group < filter.inputGroups(); ++group)
            m_terms[m_size++] = {line.at(group, column), filter.at((tapRow * taps) + tapColumn, group)};
    }
    [[nodiscard]] std::span<const Term> terms() const { return {m_terms.data(), m_size}; }
    void clear() { m_size = 0; }

private:
    std::array<Term, taps * taps * maxGroups> m_terms{};
    std::size_t m_size = 0;
};

inline void run(const DownPass& pass, const Region& region, Scratch scratch)
{
    const Extent& fine = pass.fine.extent;
    const Span columns{(2 * region.columns.begin) - 1, 2 * region.columns.end};
    const RowRing blurred(scratch, taps, fine.groups, columns.begin);
    const auto fineLine = [&](Index y) { return pass.fine.line(region.picture, y); };
    PrefetchQueue upcoming;
    TermList list;
    Index blurredEnd = (2 * region.rows.begin) - 1;
    for (Index y = region.rows.begin; y < region.rows.end; ++y) {
        for (; blurredEnd <= (2 * y) + 1; ++blurredEnd) {
            blurRow<false>(fineLine, fine, blurredEnd, columns, blurred.line(blurredEnd));
            upcoming.add(pass.fine, region.picture, blurredEnd + blurRadius + 2, columns.grown(blurRadius, fine.width));
        }
        upcoming.add(pass.coarse, region.picture, y + 1, region.columns);
        list.clear();
        for (Index tap = 0; tap < taps * taps; ++tap)
            list.add(blurred.line((2 * y) - 1 + (tap / taps)), columns.begin + (tap % taps), pass.filter, tap / taps,
                     tap % taps);
        const Line<float> output = pass.coarse.line(region.picture, y);
        multiply<Form{2 * groupSize}>({list.terms(), pass.filter, output.at(0, region.columns.begin),
                                       output.groupStride, groupSize, !pass.coarseIsZero},
                                      region.columns.size(), upcoming);
    }
}

/// Calls `visit(coarse position, tap)` for each way in which a DownPass reads `position` of a fine axis.
template <class Visit> HWY_INLINE void forEachReader(Index position, Index size, const Visit& visit)
{
    for (Index coarse = position / 2; coarse <= std::min(position + 1, size - 1) / 2; ++coarse) {
        for (Index tap = 0; tap < taps; ++tap) {
            if (std::clamp<Index>((2 * coarse) + tap - 1, 0, size - 1) == position)
                visit(coarse, tap);
        }
    }
}

/// `columns` of row `y` of the transposed stride-2 filter.
inline void spreadRow(const UpPass& pass, Index picture, Index y, Span columns, const Line<float>& output,
                      TermList& list, PrefetchQueue& upcoming)
{
    const Extent& fine = pass.fine.extent;
    // Away from the edges, every second column is read in the same way, so those make one product.
    const auto everySecond = [&](Index x, Index end) {
        if (x >= end)
            return;
        list.clear();
        forEachReader(y, fine.height, [&](Index row, Index tapRow) {
            forEachReader(x, fine.width, [&](Index column, Index tapColumn) {
                list.add(pass.coarse.line(picture, row), column, pass.filter, tapRow, tapColumn);
            });
        });
        multiply<Form{}>({list.terms(), pass.filter, output.at(0, x), output.groupStride, 2 * groupSize},
                         (end - x + 1) / 2, upcoming);
    };
    const Span inner{std::max<Index>(columns.begin, 1), std::min(columns.end, fine.width - 1)};
    everySecond(inner.begin, inner.end);
    everySecond(inner.begin + 1, inner.end);
    everySecond(columns.begin, inner.begin);
    everySecond(std::max(inner.end, inner.begin), columns.end);
}

inline void run(const UpPass& pass, const Region& region, Scratch scratch)
{
    const Extent& fine = pass.fine.extent;
    const Span columns = region.columns.grown(blurRadius, fine.width);
    const Span rows = region.rows.grown(blurRadius, fine.height);
    const Span coarseColumns = Span{columns.begin / 2, columns.end / 2}.grown(1, pass.coarse.extent.width);
    const RowRing spread(scratch, (2 * blurRadius) + 1, fine.groups, columns.begin);
    PrefetchQueue upcoming;
    TermList list;
    Index spreadEnd = rows.begin;
    for (Index y = region.rows.begin; y < region.rows.end; ++y) {
        upcoming.add(pass.fine, region.picture, y + 1, region.columns);
        for (; spreadEnd < std::min(y + blurRadius + 1, rows.end); ++spreadEnd) {
            if (spreadEnd % 2 == 1)
                upcoming.add(pass.coarse, region.picture, (spreadEnd / 2) + 2, coarseColumns);
            spreadRow(pass, region.picture, spreadEnd, columns, spread.line(spreadEnd), list, upcoming);
        }
        blurRow<true>([&](Index row) { return spread.line(row); }, fine, y, region.columns,
                      pass.fine.line(region.picture, y));
    }
}

} // namespace priorscope::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

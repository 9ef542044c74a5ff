// Included once for each instruction set, so the guard toggles.
#if defined(PRIORSCOPE_KERNEL_CONVOLVER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORSCOPE_KERNEL_CONVOLVER_INL_H
#undef PRIORSCOPE_KERNEL_CONVOLVER_INL_H
#else
#define PRIORSCOPE_KERNEL_CONVOLVER_INL_H
#endif

#include "engine/tdv/kernel/passes.h"
#include "engine/tdv/kernel/product-inl.h"

#include <algorithm>

HWY_BEFORE_NAMESPACE();
namespace priorscope::kernel::HWY_NAMESPACE {

// NOLINTBEGIN(modernize-avoid-c-arrays): std::array drops the vector types' attributes

/// B^T of Winograd's F(4, 3) at the points 0, 1, -1, 2, -2 and infinity. packing.cpp has the matching G.
template <class Read, class Write> HWY_INLINE void transformInput(const Read& read, const Write& write)
{
    const Vector two = hn::Set(tag, 2.0F);
    const Vector four = hn::Set(tag, 4.0F);
    const Vector d[tileInput] = {read(0), read(1), read(2), read(3), read(4), read(5)};
    const Vector evenAtOne = hn::NegMulAdd(four, d[2], d[4]);
    const Vector oddAtOne = hn::NegMulAdd(four, d[1], d[3]);
    const Vector evenAtTwo = hn::Sub(d[4], d[2]);
    const Vector oddAtTwo = hn::Sub(d[3], d[1]);
    write(0, hn::MulAdd(four, hn::Sub(d[0], d[2]), evenAtTwo));
    write(1, hn::Add(evenAtOne, oddAtOne));
    write(2, hn::Sub(evenAtOne, oddAtOne));
    write(3, hn::MulAdd(two, oddAtTwo, evenAtTwo));
    write(4, hn::NegMulAdd(two, oddAtTwo, evenAtTwo));
    write(5, hn::NegMulAdd(four, oddAtTwo, hn::Sub(d[5], d[3])));
}

/// A^T of the same.
template <class Read, class Write> HWY_INLINE void transformOutput(const Read& read, const Write& write)
{
    const Vector m[tileInput] = {read(0), read(1), read(2), read(3), read(4), read(5)};
    const Vector evenAtOne = hn::Add(m[1], m[2]);
    const Vector oddAtOne = hn::Sub(m[1], m[2]);
    const Vector evenAtTwo = hn::Add(m[3], m[4]);
    const Vector oddAtTwo = hn::Sub(m[3], m[4]);
    write(0, hn::Add(hn::Add(m[0], evenAtOne), evenAtTwo));
    write(1, hn::MulAdd(hn::Set(tag, 2.0F), oddAtTwo, oddAtOne));
    write(2, hn::MulAdd(hn::Set(tag, 4.0F), evenAtTwo, evenAtOne));
    write(3, hn::MulAdd(hn::Set(tag, 8.0F), oddAtTwo, hn::Add(oddAtOne, m[5])));
}

/// Tiles in the Winograd domain, [group][point][tile][16]. The products of each point overwrite the inputs of
/// the point before, which halves the memory and keeps most of it in the L1 cache.
class TileBatch {
public:
    static constexpr Index capacity = productPixels;

    TileBatch(Scratch& scratch, Index groups) : m_data(scratch.take(groups * groupStride)) {}

    /// Correlates `tiles` tiles, the first of whose outputs is at `column`.
    void convolve(const Line<float> (&input)[tileInput], const Filter& filter, const Line<float> (&output)[tileOutput],
                  Index column, Index tiles, PrefetchQueue& upcoming) const
    {
        // A picture's few channels need only the start of their group.
        constexpr Index few = 4;
        for (Index feature = 0; feature < (filter.inputs <= few ? few : filter.inputGroups() * groupSize);
             feature += lanes)
            load(input, feature, column - 1, tiles);
        Term terms[maxGroups];
        for (Index group = 0; group < filter.inputGroups(); ++group)
            terms[group] = {slot(group, 1), filter.at(0, group)};
        const Product product{{terms, terms + filter.inputGroups()}, filter, slot(0, 0), groupStride};
        if (filter.inputs <= few)
            multiplyPixels<Form{.features = few, .repeats = true}>(product, 0, tiles, upcoming);
        else
            multiplyPixels<Form{.repeats = true}>(product, 0, tiles, upcoming);
        for (Index feature = 0; feature < filter.outputs; feature += lanes)
            store(output, feature, column, tiles);
    }

private:
    static constexpr Index groupStride = (tilePoints + 1) * pointStride;

    [[nodiscard]] float* slot(Index group, Index point) const
    {
        return m_data + (group * groupStride) + (point * pointStride);
    }

    HWY_NOINLINE void load(const Line<float> (&input)[tileInput], Index feature, Index column, Index tiles) const
    {
        const float* rows[tileInput];
        for (Index y = 0; y < tileInput; ++y)
            rows[y] = input[y].feature(feature, column);
        float* const points = slot(feature / groupSize, 1) + (feature % groupSize);
        for (Index i = 0; i < tiles * groupSize; i += groupSize) {
            const Index start = i * tileOutput;
            Vector half[tileInput][tileInput];
#pragma GCC unroll 6
            for (Index y = 0; y < tileInput; ++y)
                transformInput([&](Index x) { return hn::Load(tag, rows[y] + start + (x * groupSize)); },
                               [&](Index x, Vector value) { half[y][x] = value; });
#pragma GCC unroll 6
            for (Index x = 0; x < tileInput; ++x)
                transformInput([&](Index y) { return half[y][x]; },
                               [&](Index y, Vector value) {
                                   hn::Store(value, tag, points + i + (((y * tileInput) + x) * pointStride));
                               });
        }
    }

    HWY_NOINLINE void store(const Line<float> (&output)[tileOutput], Index feature, Index column, Index tiles) const
    {
        float* rows[tileOutput];
        for (Index y = 0; y < tileOutput; ++y)
            rows[y] = output[y].feature(feature, column);
        const float* const points = slot(feature / groupSize, 0) + (feature % groupSize);
        for (Index i = 0; i < tiles * groupSize; i += groupSize) {
            const Index start = i * tileOutput;
            Vector half[tileOutput][tileInput];
#pragma GCC unroll 6
            for (Index x = 0; x < tileInput; ++x)
                transformOutput(
                    [&](Index y) { return hn::Load(tag, points + i + (((y * tileInput) + x) * pointStride)); },
                    [&](Index y, Vector value) { half[y][x] = value; });
#pragma GCC unroll 4
            for (Index y = 0; y < tileOutput; ++y)
                transformOutput(
                    [&](Index x) { return half[y][x]; },
                    [&](Index x, Vector value) { hn::Store(value, tag, rows[y] + start + (x * groupSize)); });
        }
    }

    float* m_data;
};

/// A 3x3 correlation with symmetric padding, or its adjoint, over one region. It yields a row at a time and
/// pulls its input rows as it needs them, so convolvers chain without leaving the cache.
/// The adjoint pads with zeros, computes one more pixel around the picture, and folds that margin back.
class Convolver {
public:
    Convolver(const Filter& filter, Direction direction, const Extent& extent, const Region& region,
              const TileBatch& tiles, Scratch& scratch, PrefetchQueue& upcoming)
        : m_filter(filter), m_adjoint(direction == Direction::Backward), m_height(extent.height), m_width(extent.width),
          m_source{region.picture, region.rows.grown(1, m_height), region.columns.grown(1, m_width)},
          m_columns(withMargin(region.columns, m_width)), m_computedEnd(withMargin(region.rows, m_height).begin),
          m_loadedEnd(m_source.rows.begin), m_input(scratch, tileInput, filter.inputGroups(), m_columns.begin - 1),
          m_output(scratch, tileOutput + 1, filter.outputGroups(), m_columns.begin),
          m_zeros(RowRing(scratch, 1, filter.inputGroups(), m_columns.begin - 1).line(0)), m_tiles(tiles),
          m_upcoming(upcoming)
    {
        clear(m_zeros, paddedColumns());
    }

    /// The part of the input that is read.
    [[nodiscard]] const Region& source() const { return m_source; }

    /// Output row `y`. Ask for the region's rows in order. `read(y, line)` must fill source().columns of `line`.
    template <class Read> Line<float> row(Index y, const Read& read)
    {
        const bool foldsBottom = m_adjoint && y == m_height - 1;
        const Line<float> line = m_output.line(y);
        computeThrough(y, read);
        if (m_adjoint && y == 0)
            add(m_output.line(-1), line, m_columns);
        if (foldsBottom) {
            computeThrough(m_height, read);
            add(m_output.line(m_height), line, m_columns);
        }
        if (m_columns.contains(-1))
            add(shifted(line, -1), line, {0, 1});
        if (m_columns.contains(m_width))
            add(shifted(line, 1), line, {m_width - 1, m_width});
        return line;
    }

private:
    /// The line whose column x is `line`'s column x + offset.
    static Line<float> shifted(const Line<float>& line, Index offset)
    {
        return {line.data, line.groupStride, line.firstColumn - offset};
    }

    [[nodiscard]] Span withMargin(Span span, Index size) const
    {
        return {m_adjoint && span.begin == 0 ? -1 : span.begin, m_adjoint && span.end == size ? size + 1 : span.end};
    }

    [[nodiscard]] Index tileCount() const { return (m_columns.size() + tileOutput - 1) / tileOutput; }

    [[nodiscard]] Span paddedColumns() const
    {
        return {m_columns.begin - 1, m_columns.begin + (tileCount() * tileOutput) + 1};
    }

    void add(const Line<float>& from, const Line<float>& to, Span columns) const
    {
        const auto addTo = [](const float* a, float* b) {
            hn::Store(hn::Add(hn::Load(tag, a), hn::Load(tag, b)), tag, b);
        };
        forEachVector(m_filter.outputGroups(), columns, addTo, from, to);
    }

    void clear(const Line<float>& line, Span columns) const
    {
        for (Index group = 0; group < m_filter.inputGroups(); ++group)
            std::fill_n(line.at(group, columns.begin), columns.size() * groupSize, 0.0F);
    }

    /// Unused columns are cleared too, since Winograd's sums cancel them only up to rounding.
    void pad(const Line<float>& line) const
    {
        const Span padded = paddedColumns();
        clear(line, {padded.begin, m_source.columns.begin});
        clear(line, {m_source.columns.end, padded.end});
        for (Index group = 0; group < m_filter.inputGroups() && !m_adjoint; ++group) {
            if (m_columns.begin == 0)
                std::copy_n(line.at(group, 0), groupSize, line.at(group, -1));
            if (m_columns.end == m_width)
                std::copy_n(line.at(group, m_width - 1), groupSize, line.at(group, m_width));
        }
    }

    template <class Read> void computeThrough(Index y, const Read& read)
    {
        while (m_computedEnd <= y) {
            for (; m_loadedEnd < std::min(m_computedEnd + tileOutput + 1, m_source.rows.end); ++m_loadedEnd) {
                read(m_loadedEnd, m_input.line(m_loadedEnd));
                pad(m_input.line(m_loadedEnd));
            }
            computeRows();
        }
    }

    void computeRows()
    {
        Line<float> input[tileInput];
        Line<float> output[tileOutput];
        for (Index i = 0; i < tileInput; ++i) {
            const Index y = m_computedEnd - 1 + i;
            const Index nearest = m_adjoint ? y : std::clamp<Index>(y, 0, m_height - 1);
            input[i] = m_source.rows.contains(nearest) ? m_input.line(nearest) : m_zeros;
        }
        for (Line<float>& line : output)
            line = m_output.line(m_computedEnd++);
        for (Index done = 0; done < tileCount();) {
            const Index batch = nextBatch(tileCount() - done, TileBatch::capacity);
            m_tiles.convolve(input, m_filter, output, m_columns.begin + (done * tileOutput), batch, m_upcoming);
            done += batch;
        }
    }

    Filter m_filter;
    bool m_adjoint;
    Index m_height;
    Index m_width;
    Region m_source;
    Span m_columns; ///< The output columns, with the adjoint's margin.
    Index m_computedEnd;
    Index m_loadedEnd;
    RowRing m_input;
    RowRing m_output; ///< One row more than a tile, so that the last row outlives the margin's computation.
    Line<float> m_zeros;
    TileBatch m_tiles;
    PrefetchQueue& m_upcoming;
};

// NOLINTEND(modernize-avoid-c-arrays)

} // namespace priorscope::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

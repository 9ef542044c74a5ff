#pragma once

// How the fused kernel lays out its data. Features come in groups of 16 (one cache line), padded with
// zeros, so that every stride in the inner loops is a constant whatever the network's width.

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace priorscope::kernel {

using Index = std::ptrdiff_t;

inline constexpr Index groupSize = 16;
inline constexpr Index maxGroups = 8;

/// Winograd's F(4x4, 3x3) turns 6x6 inputs into 4x4 outputs with 36 products where 144 are direct.
inline constexpr Index tileOutput = 4;
inline constexpr Index tileInput = 6;
inline constexpr Index tilePoints = tileInput * tileInput;

/// Work is cut into strips this wide at most, so that a strip's rows and filters stay in the L2 cache.
inline constexpr Index maxStripWidth = 94;
/// Pixels in a scratch row: a strip, its halo and the rest of the last tile.
inline constexpr Index scratchWidth = maxStripWidth + 11;
/// Scratch rows that one pass needs at most, the Winograd transforms included.
inline constexpr Index scratchRows = 36;

constexpr Index groupsFor(Index features)
{
    return (features + groupSize - 1) / groupSize;
}

struct Span {
    Index begin = 0;
    Index end = 0;

    [[nodiscard]] Index size() const { return end - begin; }
    [[nodiscard]] bool contains(Index i) const { return i >= begin && i < end; }
    /// With `margin` more on each side, but not beyond 0 or `limit`.
    [[nodiscard]] Span grown(Index margin, Index limit) const
    {
        return {std::max<Index>(begin - margin, 0), std::min(end + margin, limit)};
    }
};

/// One thread's piece of one picture.
struct Region {
    Index picture = 0;
    Span rows;
    Span columns;
};

/// Part of one row of a map, [group][column][16].
template <class T> struct Line {
    T* data = nullptr;
    Index groupStride = 0;
    Index firstColumn = 0;

    [[nodiscard]] T* at(Index group, Index column) const
    {
        return data + (group * groupStride) + ((column - firstColumn) * groupSize);
    }
    [[nodiscard]] Line from(Index group) const { return {data + (group * groupStride), groupStride, firstColumn}; }
    [[nodiscard]] T* feature(Index index, Index column) const
    {
        return at(index / groupSize, column) + (index % groupSize);
    }
};

struct Extent {
    Index pictures = 0;
    Index height = 0;
    Index width = 0;
    Index groups = 0;

    [[nodiscard]] Index values() const { return pictures * height * groups * width * groupSize; }
};

/// [picture][row][group][column][16]
template <class T> struct Map {
    T* data = nullptr;
    Extent extent;

    [[nodiscard]] Line<T> line(Index picture, Index row) const
    {
        const Index groupStride = extent.width * groupSize;
        return {data + (((picture * extent.height) + row) * extent.groups * groupStride), groupStride, 0};
    }
};
using FeatureMap = Map<float>;

/// [picture][channel][row][column], as LibTorch has it.
struct Planes {
    float* data = nullptr;
    Index channels = 0;
    Index height = 0;
    Index width = 0;

    [[nodiscard]] float* row(Index picture, Index channel, Index y) const
    {
        return data + (((((picture * channels) + channel) * height) + y) * width);
    }
};

/// [point][output group][input feature][16]. A point is one of 36 Winograd products or one of 9 taps.
struct Filter {
    const float* data = nullptr;
    /// Whole groups, except at the network's ends, where only the first few features of one group count.
    Index inputs = 0;
    Index outputs = 0;

    [[nodiscard]] Index inputGroups() const { return groupsFor(inputs); }
    [[nodiscard]] Index outputGroups() const { return groupsFor(outputs); }
    [[nodiscard]] Index groupStride() const { return inputGroups() * groupSize * groupSize; }
    [[nodiscard]] Index pointStride() const { return outputGroups() * groupStride(); }
    [[nodiscard]] const float* at(Index point, Index inputGroup) const
    {
        return data + (point * pointStride()) + (inputGroup * groupSize * groupSize);
    }
};

/// Hands out one thread's scratch memory. Each pass starts again from a copy.
class Scratch {
public:
    static constexpr Index floatsFor(Index groups) { return scratchRows * groups * scratchWidth * groupSize; }

    explicit Scratch(float* memory) : m_next(memory) {}

    float* take(Index floats)
    {
        m_next += floats;
        return m_next - floats;
    }

private:
    float* m_next;
};

/// The last few rows of a strip, by their numbers in the picture.
class RowRing {
public:
    RowRing(Scratch& scratch, Index rows, Index groups, Index firstColumn)
        : m_rowStride(groups * groupStride), m_data(scratch.take(rows * m_rowStride)), m_rows(rows),
          m_firstColumn(firstColumn)
    {
    }

    /// `row` may be negative, down to minus the ring's length.
    [[nodiscard]] Line<float> line(Index row) const
    {
        return {m_data + (((row + m_rows) % m_rows) * m_rowStride), groupStride, m_firstColumn};
    }

private:
    static constexpr Index groupStride = scratchWidth * groupSize;

    Index m_rowStride;
    float* m_data;
    Index m_rows;
    Index m_firstColumn;
};

} // namespace priorscope::kernel

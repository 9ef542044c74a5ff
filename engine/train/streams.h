#pragma once

// Every random number of a training run comes from a stream that is named by its use and its step. So the seed
// and the step are the whole random state, and processes that share a batch agree without talking.

#include <cstdint>

namespace priorscope::streams {

constexpr std::uint64_t of(std::uint64_t use, std::int64_t index)
{
    return (use << 40U) + static_cast<std::uint64_t>(index);
}

constexpr std::uint64_t batch(int step)
{
    return of(0, step);
}
inline constexpr std::uint64_t weights = of(1, 0);
inline constexpr std::uint64_t heldOut = of(1, 1);
inline constexpr std::uint64_t heldOutNoise = of(1, 2);
inline constexpr std::uint64_t order = of(1, 3);
inline constexpr std::uint64_t buffer = of(1, 4);
constexpr std::uint64_t crop(std::int64_t position)
{
    return of(2, position);
}
constexpr std::uint64_t bufferSlots(int step)
{
    return of(3, step);
}
/// Score matching runs no chains, so it can take their stream.
constexpr std::uint64_t cameras(int step)
{
    return of(4, step);
}
constexpr std::uint64_t chain(int step, std::int64_t index)
{
    return of(4 + static_cast<std::uint64_t>(index), step);
}

} // namespace priorscope::streams

#pragma once

#include <algorithm>
#include <cmath>
#include <concepts>
#include <random>

namespace priorscope {

/// From 0 up to 1. The standard's distributions differ between libraries and their releases, and a seed must not.
template <std::floating_point Real> Real unitRandom(std::uniform_random_bit_generator auto& bits)
{
    const Real number = static_cast<Real>(bits()) / (static_cast<Real>(bits.max()) + 1);
    return std::min(number, std::nextafter(Real{1}, Real{0}));
}

inline float randomBetween(std::uniform_random_bit_generator auto& bits, float low, float high)
{
    return std::lerp(low, high, unitRandom<float>(bits));
}

} // namespace priorscope

#pragma once

// What Priorscope refuses before it takes the memory. docs/formats.md states these.

#include "engine/base/image.h"

#include <string>

namespace priorscope {

inline constexpr double mostPixelsInPage = 200e6;
inline constexpr double mostValuesInFile = 1e9;
inline constexpr int mostPages = 20'000;
inline constexpr int longestKernelSide = 1025;
inline constexpr std::size_t mostTextBytes = 32'000'000;
inline constexpr std::size_t mostPriorBytes = 2'000'000'000;
inline constexpr int deepestNesting = 32;

/// Throws an Error that names the file if it is past a limit, or if its pixels would not fit in the free memory.
/// `earlierValues` are those of its other pages.
void requireWithinLimit(const Shape& shape, const std::string& name, double earlierValues = 0);

/// Throws an Error if less is free. Linux would grant the memory, and kill the program once it is used.
void requireMemory(double bytes, const std::string& purpose);

} // namespace priorscope

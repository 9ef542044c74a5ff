#pragma once

#include <ATen/Parallel.h>

#include <vector>

namespace priorscope {

/// Calls `visit(row, scratch)` for rows of `width` values, on as many threads as pay. Each thread has `scratchRows`
/// such rows of its own.
void forEachRow(std::int64_t rows, std::int64_t width, std::int64_t scratchRows, const auto& visit)
{
    constexpr std::int64_t fewestValues = 8192;
    at::parallel_for(0, rows, 1 + (fewestValues / width), [&](std::int64_t begin, std::int64_t end) {
        std::vector<float> scratch(static_cast<std::size_t>(scratchRows * width));
        for (std::int64_t row = begin; row < end; ++row)
            visit(row, scratch.data());
    });
}

} // namespace priorscope

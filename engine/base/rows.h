#pragma once

#include <ATen/Parallel.h>

#include <numeric>
#include <vector>

/// For a function that is one loop over a row: it is also compiled for AVX2, which is chosen where the CPU has it.
#ifdef __x86_64__
#define PRIORSCOPE_WIDE_LOOP [[gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define PRIORSCOPE_WIDE_LOOP
#endif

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

/// The sum of `sumOf(row)`, which is the same on any number of threads.
double sumOverRows(std::int64_t rows, std::int64_t width, const auto& sumOf)
{
    std::vector<float> sums(static_cast<std::size_t>(rows));
    forEachRow(rows, width, 0,
               [&](std::int64_t row, float* /*scratch*/) { sums[static_cast<std::size_t>(row)] = sumOf(row); });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// The sum of `term(x)` along a row, in vectors.
float sumAlong(std::int64_t width, const auto& term)
{
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::int64_t x = 0; x < width; ++x)
        sum += term(x);
    return sum;
}

} // namespace priorscope

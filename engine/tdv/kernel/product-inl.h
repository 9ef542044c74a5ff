// Included once for each instruction set, so the guard toggles.
#if defined(PRIORSCOPE_KERNEL_PRODUCT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORSCOPE_KERNEL_PRODUCT_INL_H
#undef PRIORSCOPE_KERNEL_PRODUCT_INL_H
#else
#define PRIORSCOPE_KERNEL_PRODUCT_INL_H
#endif

#include "engine/tdv/kernel/prefetch.h"

#include <hwy/highway.h>

#include <span>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace priorscope::kernel::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, groupSize>;
using Vector = hn::Vec<Tag>;
inline constexpr Tag tag;
inline constexpr Index lanes = hn::MaxLanes(Tag());

/// Pixels multiplied at once. With two vectors of outputs for each, their sums nearly fill the registers.
inline constexpr Index productPixels = (HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3) ? 6 : 12;

/// One group of input features at the first pixel, and its 16 rows of a filter.
struct Term {
    const float* input;
    const float* weights;
};

/// For each pixel, output = the sum over the terms of input * weights. All convolutions come down to this.
struct Product {
    std::span<const Term> terms;
    Filter filter;
    float* output;
    Index outputGroupStride;
    Index outputPixelStride = groupSize;
    bool accumulate = false;
    /// It is repeated for so many of the filter's points, whose inputs and outputs are `pointStride` floats apart.
    Index points = 1;
    Index pointStride = 0;
};

// Plain arrays, because std::array drops the vector types' attributes.
// NOLINTBEGIN(modernize-avoid-c-arrays)
template <Index Pixels, Index Vectors, Index InputStride>
HWY_INLINE void multiplyBlock(const Product& product, Index inputOffset, Index weightOffset, float* output,
                              PrefetchQueue& upcoming)
{
    Vector sums[Pixels][Vectors];
#pragma GCC unroll 32
    for (Index i = 0; i < Pixels * Vectors; ++i)
        sums[i / Vectors][i % Vectors] = hn::Zero(tag);

    const Index features = std::min(product.filter.inputs, groupSize);
    const Index nextWeights = lanes == groupSize ? product.filter.groupStride() : lanes;
    for (const Term& term : product.terms) {
        const float* input = term.input + inputOffset;
        const float* weights = term.weights + weightOffset;
        const char* fetch = upcoming.take(groupSize / Filter::inputsAtOnce, weights);
        const float* const end = input + features;
#pragma GCC unroll 1
        do { // NOLINT(cppcoreguidelines-avoid-do-while): a loop that may be empty keeps the sums in memory
            __builtin_prefetch(fetch, 0, 2);
            fetch += PrefetchQueue::lineBytes;
#pragma GCC unroll 4
            for (Index step = 0; step < Filter::inputsAtOnce; ++step, ++input, weights += groupSize) {
                Vector row[Vectors];
#pragma GCC unroll 2
                for (Index v = 0; v < Vectors; ++v)
                    row[v] = hn::Load(tag, weights + (v * nextWeights));
#pragma GCC unroll 16
                for (Index pixel = 0; pixel < Pixels; ++pixel) {
                    const Vector value = hn::Set(tag, input[pixel * InputStride]);
#pragma GCC unroll 2
                    for (Index v = 0; v < Vectors; ++v)
                        sums[pixel][v] = hn::MulAdd(value, row[v], sums[pixel][v]);
                }
            }
        } while (input < end);
    }

    const Index pixelStride = product.outputPixelStride;
    const Index nextOutput = lanes == groupSize ? product.outputGroupStride : lanes;
    const bool accumulate = product.accumulate;
#pragma GCC unroll 16
    for (Index pixel = 0; pixel < Pixels; ++pixel, output += pixelStride) {
#pragma GCC unroll 2
        for (Index v = 0; v < Vectors; ++v) {
            float* const to = output + (v * nextOutput);
            hn::Store(accumulate ? hn::Add(sums[pixel][v], hn::Load(tag, to)) : sums[pixel][v], tag, to);
        }
    }
}
// NOLINTEND(modernize-avoid-c-arrays)

template <Index Pixels, Index InputStride>
HWY_NOINLINE void multiplyPoints(const Product& given, Index firstPixel, PrefetchQueue& upcoming)
{
    const Product product = given; // which no store can then be thought to change
    const Filter& filter = product.filter;
    for (Index point = 0; point < product.points; ++point) {
        const Index input = (firstPixel * InputStride) + (point * product.pointStride);
        for (std::size_t feature = 0; std::cmp_less(feature, filter.outputs); feature += 2 * lanes) {
            const auto group = static_cast<Index>(feature / groupSize);
            const auto lane = static_cast<Index>(feature % groupSize);
            const Index weights = (point * filter.pointStride()) + (group * filter.groupStride()) + lane;
            float* const output = product.output + (point * product.pointStride) + (group * product.outputGroupStride)
                                  + (firstPixel * product.outputPixelStride) + lane;
            if (std::cmp_less(feature + lanes, filter.outputs))
                multiplyBlock<Pixels, 2, InputStride>(product, input, weights, output, upcoming);
            else
                multiplyBlock<Pixels, 1, InputStride>(product, input, weights, output, upcoming);
        }
    }
}

template <Index InputStride, Index Pixels = productPixels>
HWY_INLINE void multiplyPixels(const Product& product, Index firstPixel, Index pixels, PrefetchQueue& upcoming)
{
    if constexpr (Pixels > 1) {
        if (pixels < Pixels) {
            multiplyPixels<InputStride, Pixels - 1>(product, firstPixel, pixels, upcoming);
            return;
        }
    }
    multiplyPoints<Pixels, InputStride>(product, firstPixel, upcoming);
}

/// The size of the next of the fewest, most equal batches that `left` items can be cut into.
constexpr Index nextBatch(Index left, Index largest)
{
    if (left <= largest)
        return left;
    const Index batches = (left + largest - 1) / largest;
    return (left + batches - 1) / batches;
}

/// Input pixels are `InputStride` floats apart.
template <Index InputStride = groupSize> void multiply(const Product& product, Index pixels, PrefetchQueue& upcoming)
{
    for (Index done = 0; done < pixels;) {
        const Index batch = nextBatch(pixels - done, productPixels);
        multiplyPixels<InputStride>(product, done, batch, upcoming);
        done += batch;
    }
}

/// Calls `visit` with a pointer into each of the lines, for each vector of a run of pixels.
template <class Visit, class... T>
HWY_INLINE void forEachVector(Index groups, Span columns, const Visit visit, const Line<T>... lines)
{
    const Index values = columns.size() * groupSize;
    for (Index group = 0; group < groups; ++group) {
#pragma GCC unroll 2
        for (Index offset = 0; offset < values; offset += lanes)
            visit((lines.at(group, columns.begin) + offset)...);
    }
}

} // namespace priorscope::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

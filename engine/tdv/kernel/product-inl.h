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

/// Unrolling a whole term gains a tenth. Old instruction sets are not worth the time that it takes to compile.
inline constexpr int unrolledFeatures = HWY_NATIVE_FMA ? groupSize : 1;

/// Some input features of one group at the first pixel, and their rows of a filter.
struct Term {
    const float* input;
    const float* weights;
};

/// What the compiler must know of a product, so that its inner loop has only constant offsets and no branch.
struct Form {
    Index inputStride = groupSize; ///< Floats from one pixel to the next.
    Index features = groupSize;    ///< In each term.
    bool repeats = false;          ///< For each of Winograd's points.
};

/// For each pixel, output = the sum over the terms of input * weights. All convolutions come down to this.
struct Product {
    std::span<const Term> terms;
    Filter filter;
    float* output;
    Index outputGroupStride;
    Index outputPixelStride = groupSize;
    bool accumulate = false;
};

/// Between the inputs of Winograd's points, and between their outputs.
inline constexpr Index pointStride = productPixels * groupSize;

/// Keeps the compiler from working out each offset from `pointer` ahead of a loop, and then spilling them all.
template <class T> HWY_INLINE T* opaque(T* pointer)
{
    asm("" : "+r"(pointer)); // NOLINT(hicpp-no-assembler)
    return pointer;
}

// Plain arrays, because std::array drops the vector types' attributes.
// NOLINTBEGIN(modernize-avoid-c-arrays)
template <Form F, Index Pixels, Index Vectors>
HWY_INLINE void multiplyBlock(const Product& product, Index inputOffset, Index weightOffset, float* output,
                              PrefetchQueue& upcoming)
{
    // More at once would crowd out the weights, which come from the L2 cache.
    constexpr Index featuresPerFetch = 4;
    const Index pixelStride = F.repeats ? groupSize : product.outputPixelStride;
    const Index nextOutput = lanes == groupSize ? product.outputGroupStride : lanes;
    const Index nextWeights = lanes == groupSize ? product.filter.groupStride() : lanes;
    const auto outputOf = [&, first = opaque(output)](Index i) {
        return first + (i / Vectors * pixelStride) + (i % Vectors * nextOutput);
    };

    Vector sums[Pixels * Vectors];
#pragma GCC unroll 32
    for (Index i = 0; i < Pixels * Vectors; ++i)
        sums[i] = hn::Zero(tag);
    for (const Term& term : product.terms) {
        const float* const input = opaque(term.input + inputOffset);
        const float* const weights = opaque(term.weights + weightOffset);
        const char* const fetch = upcoming.take(F.features / featuresPerFetch, weights);
#pragma GCC unroll unrolledFeatures
        for (Index feature = 0; feature < F.features; ++feature) {
            if (feature % featuresPerFetch == 0)
                __builtin_prefetch(fetch + (feature / featuresPerFetch * PrefetchQueue::lineBytes), 0, 2);
            Vector row[Vectors];
#pragma GCC unroll 2
            for (Index v = 0; v < Vectors; ++v)
                row[v] = hn::Load(tag, weights + (feature * groupSize) + (v * nextWeights));
#pragma GCC unroll 32
            for (Index i = 0; i < Pixels * Vectors; ++i)
                sums[i] =
                    hn::MulAdd(hn::Set(tag, input[(i / Vectors * F.inputStride) + feature]), row[i % Vectors], sums[i]);
        }
    }

    const bool accumulate = !F.repeats && product.accumulate;
#pragma GCC unroll 32
    for (Index i = 0; i < Pixels * Vectors; ++i)
        hn::Store(accumulate ? hn::Add(sums[i], hn::Load(tag, outputOf(i))) : sums[i], tag, outputOf(i));
}
// NOLINTEND(modernize-avoid-c-arrays)

template <Form F, Index Pixels>
HWY_NOINLINE void multiplyPoints(const Product& given, Index firstPixel, PrefetchQueue& upcoming)
{
    const Product product = given; // which no store can then be thought to change
    const Filter& filter = product.filter;
    for (Index point = 0; point < (F.repeats ? tilePoints : 1); ++point) {
        const Index input = (firstPixel * F.inputStride) + (point * pointStride);
        for (std::size_t feature = 0; std::cmp_less(feature, filter.outputs); feature += 2 * lanes) {
            const auto group = static_cast<Index>(feature / groupSize);
            const auto lane = static_cast<Index>(feature % groupSize);
            const Index weights = (point * filter.pointStride()) + (group * filter.groupStride()) + lane;
            float* const output = product.output + (point * pointStride) + (group * product.outputGroupStride)
                                  + (firstPixel * product.outputPixelStride) + lane;
            // Only the network's ends, which are Winograd's, have part of a group.
            if constexpr (lanes == groupSize || (F.repeats && F.features == groupSize)) {
                if (std::cmp_greater_equal(feature + lanes, filter.outputs)) {
                    multiplyBlock<F, Pixels, 1>(product, input, weights, output, upcoming);
                    break;
                }
            }
            multiplyBlock<F, Pixels, 2>(product, input, weights, output, upcoming);
        }
    }
}

template <Form F, Index Pixels = productPixels>
HWY_INLINE void multiplyPixels(const Product& product, Index firstPixel, Index pixels, PrefetchQueue& upcoming)
{
    if constexpr (Pixels > 1) {
        if (pixels < Pixels) {
            multiplyPixels<F, Pixels - 1>(product, firstPixel, pixels, upcoming);
            return;
        }
    }
    multiplyPoints<F, Pixels>(product, firstPixel, upcoming);
}

/// The size of the next of the fewest, most equal batches that `left` items can be cut into.
constexpr Index nextBatch(Index left, Index largest)
{
    if (left <= largest)
        return left;
    const Index batches = (left + largest - 1) / largest;
    return (left + batches - 1) / batches;
}

template <Form F> void multiply(const Product& product, Index pixels, PrefetchQueue& upcoming)
{
    for (Index done = 0; done < pixels;) {
        const Index batch = nextBatch(pixels - done, productPixels);
        multiplyPixels<F>(product, done, batch, upcoming);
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

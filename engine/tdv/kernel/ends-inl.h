// Included once for each instruction set, so the guard toggles.
#if defined(PRIORSCOPE_KERNEL_ENDS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORSCOPE_KERNEL_ENDS_INL_H
#undef PRIORSCOPE_KERNEL_ENDS_INL_H
#else
#define PRIORSCOPE_KERNEL_ENDS_INL_H
#endif

// The network's two ends: K1, between the picture and the features, and KN with the last micro block.

#include "engine/tdv/kernel/micro-inl.h"

HWY_BEFORE_NAMESPACE();
namespace priorscope::kernel::HWY_NAMESPACE {

inline void run(const EmbedPass& pass, const Region& region, Scratch scratch)
{
    const Extent& extent = pass.output.extent;
    PrefetchQueue upcoming;
    const TileBatch tiles(scratch, extent.groups);
    Convolver convolver(pass.filter, Direction::Forward, extent, region, tiles, scratch, upcoming);
    const auto read = readerOf(pass.picture, convolver.source(), upcoming);
    for (Index y = region.rows.begin; y < region.rows.end; ++y) {
        copyLine(convolver.row(y, read), pass.output.line(region.picture, y), extent.groups, region.columns);
        upcoming.add(pass.output, region.picture, y + fetchAhead, region.columns);
    }
}

inline void run(const ProjectPass& pass, const Region& region, Scratch scratch)
{
    PrefetchQueue upcoming;
    const TileBatch tiles(scratch, pass.input.extent.groups);
    Convolver convolver(pass.filter, Direction::Backward, pass.input.extent, region, tiles, scratch, upcoming);
    const auto read = readerOf(pass.input, convolver.source(), upcoming);
    for (Index y = region.rows.begin; y < region.rows.end; ++y) {
        const Line<float> line = convolver.row(y, read);
        for (Index channel = 0; channel < pass.picture.channels; ++channel) {
            float* pixels = pass.picture.row(region.picture, channel, y);
            for (Index x = region.columns.begin; x < region.columns.end; ++x)
                pixels[x] = line.at(0, x)[channel];
        }
    }
}

inline void run(const HeadPass& pass, const Region& region, Scratch scratch)
{
    const Extent& extent = pass.features.extent;
    const Span columns = region.columns;
    const Index features = extent.groups * groupSize;
    const float* const weights = pass.weights;
    const auto respond = [&](Index y, const Line<float> branch, PrefetchQueue& /*upcoming*/) {
        const Line<float> skip = pass.features.line(region.picture, y);
        float* const response = pass.response.row(region.picture, 0, y);
        for (Index x = columns.begin; x < columns.end; ++x) {
            Vector sum = hn::Zero(tag);
            for (Index feature = 0; feature < features; feature += lanes)
                sum = hn::MulAdd(hn::Load(tag, skip.feature(feature, x)), hn::Load(tag, weights + feature), sum);
            response[x] = hn::GetLane(hn::SumOfLanes(tag, sum)) + *branch.at(0, x);
        }
    };
    const auto pullBack = [&](Index y, const Line<float> branch, PrefetchQueue& upcoming) {
        const Line<float> output = pass.features.line(region.picture, y);
        const float* const pull = pass.response.row(region.picture, 0, y);
        for (Index feature = 0; feature < features; feature += lanes) {
            const Vector weight = hn::Load(tag, weights + feature);
            for (Index x = columns.begin; x < columns.end; ++x)
                hn::Store(hn::MulAdd(hn::Set(tag, pull[x]), weight, hn::Load(tag, branch.feature(feature, x))), tag,
                          output.feature(feature, x));
        }
        if (region.rows.contains(y + fetchAhead))
            upcoming.add(pass.features, region.picture, y + fetchAhead, columns);
    };
    if (pass.branch.direction == Direction::Forward)
        runBranch(pass.branch, pass.features, extent, region, scratch, respond);
    else
        runBranch(pass.branch, pass.response, extent, region, scratch, pullBack);
}

} // namespace priorscope::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Included once for each instruction set, so the guard toggles.
#if defined(PRIORSCOPE_KERNEL_MICRO_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PRIORSCOPE_KERNEL_MICRO_INL_H
#undef PRIORSCOPE_KERNEL_MICRO_INL_H
#else
#define PRIORSCOPE_KERNEL_MICRO_INL_H
#endif

#include "engine/tdv/kernel/convolver-inl.h"

#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace priorscope::kernel::HWY_NAMESPACE {

/// Rows between the one being read and the one being fetched: one tile row.
inline constexpr Index fetchAhead = tileOutput;

inline constexpr float fixedPointOne = 65534.0F;
inline constexpr hn::RebindToSigned<Tag> wholeTag;
inline constexpr hn::Rebind<std::int16_t, Tag> shortTag;

HWY_INLINE void storeSlope(Vector slope, float* to)
{
    hn::Store(slope, tag, to);
}

HWY_INLINE void storeSlope(Vector slope, std::int16_t* to)
{
    hn::Store(hn::DemoteTo(shortTag, hn::NearestInt(hn::Mul(slope, hn::Set(tag, fixedPointOne)))), shortTag, to);
}

HWY_INLINE Vector loadSlope(const float* from)
{
    return hn::Load(tag, from);
}

HWY_INLINE Vector loadSlope(const std::int16_t* from)
{
    const Vector whole = hn::ConvertTo(tag, hn::PromoteTo(wholeTag, hn::Load(shortTag, from)));
    return hn::Mul(whole, hn::Set(tag, 1 / fixedPointOne));
}

/// log(x) / 2 for x >= 1, to 1e-7. With x = 2^e m and m near 1, it is e log(2) / 2 + atanh((m - 1) / (m + 1)).
/// Highway's general logarithm takes twice as many instructions.
HWY_INLINE Vector halfLog(Vector x)
{
    constexpr int mantissaBits = 23;
    constexpr std::int32_t rootOfHalfBits = 0x3F3504F3;
    const auto bits = hn::BitCast(wholeTag, x);
    const auto exponent = hn::ShiftRight<mantissaBits>(hn::Sub(bits, hn::Set(wholeTag, rootOfHalfBits)));
    const Vector m = hn::BitCast(tag, hn::Sub(bits, hn::ShiftLeft<mantissaBits>(exponent)));
    const Vector one = hn::Set(tag, 1.0F);
    const Vector s = hn::Div(hn::Sub(m, one), hn::Add(m, one));
    const Vector square = hn::Mul(s, s);
    Vector series = hn::MulAdd(square, hn::Set(tag, 1 / 7.0F), hn::Set(tag, 1 / 5.0F));
    series = hn::MulAdd(square, hn::MulAdd(square, series, hn::Set(tag, 1 / 3.0F)), one);
    return hn::MulAdd(s, series, hn::Mul(hn::ConvertTo(tag, exponent), hn::Set(tag, std::numbers::ln2_v<float> / 2)));
}

inline void copyLine(const Line<float>& from, const Line<float>& to, Index groups, Span columns)
{
    forEachVector(groups, columns, [](const float* a, float* b) { hn::Store(hn::Load(tag, a), tag, b); }, from, to);
}

/// A convolver's `read` that copies from a map.
inline auto readerOf(const FeatureMap& map, const Region& source, PrefetchQueue& upcoming)
{
    return [&](Index y, const Line<float>& line) {
        copyLine(map.line(source.picture, y), line, map.extent.groups, source.columns);
        if (source.rows.contains(y + fetchAhead))
            upcoming.add(map, source.picture, y + fetchAhead, source.columns);
    };
}

/// One that gathers the channels of planes into the first features.
inline auto readerOf(const Planes& planes, const Region& source, PrefetchQueue& /*upcoming*/)
{
    return [&](Index y, const Line<float>& line) {
        const Span columns = source.columns;
        std::fill_n(line.at(0, columns.begin), columns.size() * groupSize, 0.0F);
        for (Index channel = 0; channel < planes.channels; ++channel) {
            const float* pixels = planes.row(source.picture, channel, y);
            for (Index x = columns.begin; x < columns.end; ++x)
                line.at(0, x)[channel] = pixels[x];
        }
    };
}

inline void activate(const Line<float>& response, const Line<float>& activation, Index groups, Span columns)
{
    const auto phi = [](const float* from, float* to) {
        const Vector t = hn::Load(tag, from);
        hn::Store(halfLog(hn::MulAdd(t, t, hn::Set(tag, 1.0F))), tag, to);
    };
    forEachVector(groups, columns, phi, response, activation);
}

/// The step between a micro block's two filters, on row `y`. `halo` is what the second filter reads of it.
/// Slopes are stored only within `owned`, since the rest of the halo belongs to other threads.
template <class Slope>
void applyBetween(Direction direction, const Map<Slope>& slopes, Index y, const Region& owned, Span halo,
                  const Line<float>& from, const Line<float>& to)
{
    const Index groups = slopes.extent.groups;
    const Line<Slope> slopeLine = slopes.line(owned.picture, y);
    if (direction == Direction::Backward) {
        const auto scale = [](const float* pull, const Slope* slope, float* scaled) {
            hn::Store(hn::Mul(hn::Load(tag, pull), loadSlope(slope)), tag, scaled);
        };
        forEachVector(groups, halo, scale, from, slopeLine, to);
        return;
    }
    if (!owned.rows.contains(y)) {
        activate(from, to, groups, halo);
        return;
    }
    const auto withSlope = [](const float* response, float* activation, Slope* slope) {
        const Vector t = hn::Load(tag, response);
        const Vector raised = hn::MulAdd(t, t, hn::Set(tag, 1.0F));
        storeSlope(hn::Div(t, raised), slope);
        hn::Store(halfLog(raised), tag, activation);
    };
    activate(from, to, groups, {halo.begin, owned.columns.begin});
    forEachVector(groups, owned.columns, withSlope, from, to, slopeLine);
    activate(from, to, groups, {owned.columns.end, halo.end});
}

/// Gives `take(y, line, upcoming)` each row of the branch, applied to a map or to planes of the same `extent`.
template <class Input, class Take>
void runBranch(const Branch& branch, const Input& input, const Extent& extent, const Region& region, Scratch scratch,
               const Take& take)
{
    PrefetchQueue upcoming;
    const TileBatch tiles(scratch, extent.groups);
    Convolver second(branch.second, branch.direction, extent, region, tiles, scratch, upcoming);
    const Region& middle = second.source();
    Convolver first(branch.first, branch.direction, extent, middle, tiles, scratch, upcoming);

    const auto readInput = readerOf(input, first.source(), upcoming);
    const auto readMiddle = [&](Index y, const Line<float>& line) {
        const Line<float> response = first.row(y, readInput);
        const auto between = [&]<class SlopeMap>(const SlopeMap& slopes) {
            if constexpr (std::is_same_v<SlopeMap, std::monostate>) {
                activate(response, line, extent.groups, middle.columns);
            } else {
                applyBetween(branch.direction, slopes, y, region, middle.columns, response, line);
                if (middle.rows.contains(y + fetchAhead))
                    upcoming.add(slopes, region.picture, y + fetchAhead, middle.columns);
            }
        };
        std::visit(between, branch.slopes);
    };
    for (Index y = region.rows.begin; y < region.rows.end; ++y)
        take(y, second.row(y, readMiddle), upcoming);
}

inline void run(const MicroPass& pass, const Region& region, Scratch scratch)
{
    const auto sum = [](const float* skip, const float* branch, float* to) {
        hn::Store(hn::Add(hn::Load(tag, skip), hn::Load(tag, branch)), tag, to);
    };
    const auto take = [&](Index y, const Line<float>& branch, PrefetchQueue& upcoming) {
        forEachVector(pass.input.extent.groups, region.columns, sum, pass.input.line(region.picture, y), branch,
                      pass.output.line(region.picture, y));
        if (region.rows.contains(y + fetchAhead))
            upcoming.add(pass.output, region.picture, y + fetchAhead, region.columns);
    };
    runBranch(pass.branch, pass.input, pass.input.extent, region, scratch, take);
}

} // namespace priorscope::kernel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

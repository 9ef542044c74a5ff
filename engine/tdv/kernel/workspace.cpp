#include "engine/tdv/kernel/workspace.h"

#include "engine/base/error.h"

#include <omp.h>
#include <sys/mman.h>

namespace priorscope::kernel {
namespace {

constexpr Index ceilDivide(Index a, Index b)
{
    return (a + b - 1) / b;
}

/// The least length from `length` on that fills whole tiles, with its halo of one pixel on each side.
constexpr Index fillingTiles(Index length)
{
    return (ceilDivide(length + 2, tileOutput) * tileOutput) - 2;
}

/// Tall bands repeat the least work in their halos. They get shorter towards the end, so that the threads end together.
std::vector<Region> regionsOf(const Extent& extent, Index stripWidth, Index threads)
{
    constexpr Index shortestBand = 14;
    const Index strips = ceilDivide(extent.width, stripWidth);
    const Index width = std::min(stripWidth, fillingTiles(ceilDivide(extent.width, strips)));
    const Index shares = threads == 1 ? 1 : 2 * threads;
    Index rowsLeft = extent.pictures * ceilDivide(extent.width, width) * extent.height;
    std::vector<Region> regions;
    for (Index picture = 0; picture < extent.pictures; ++picture) {
        for (Index left = 0; left < extent.width; left += width) {
            for (Index top = 0; top < extent.height; top = regions.back().rows.end) {
                const Index bottom = top + fillingTiles(std::max(rowsLeft / shares, shortestBand));
                regions.push_back({picture,
                                   {top, bottom + (shortestBand / 2) < extent.height ? bottom : extent.height},
                                   {left, std::min(left + width, extent.width)}});
                rowsLeft -= regions.back().rows.size();
            }
        }
    }
    return regions;
}

} // namespace

void Workspace::restart(int threads, Index groups, std::stop_token stop)
{
    m_stop = std::move(stop);
    m_taken = 0;
    m_scratch.resize(static_cast<std::size_t>(threads));
    for (float*& scratch : m_scratch)
        scratch = static_cast<float*>(take(static_cast<std::size_t>(Scratch::floatsFor(groups)) * sizeof(float)));
}

void* Workspace::take(std::size_t bytes)
{
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    constexpr std::size_t smallPage = 4096;
    if (m_taken == m_blocks.size())
        m_blocks.emplace_back();
    Block& block = m_blocks[m_taken++];
    if (block.bytes < bytes) {
        const std::size_t page = bytes > hugePage / 8 ? hugePage : smallPage;
        // Tiles differ a little in size, and pages cost nothing until they are touched.
        const std::size_t rounded = (bytes + (bytes / 8) + page - 1) / page * page;
        block = {};
        block.memory.reset(std::aligned_alloc(page, rounded));
        if (!block.memory)
            throw std::bad_alloc();
        block.bytes = rounded;
        if (page == hugePage)
            madvise(block.memory.get(), rounded, MADV_HUGEPAGE);
    }
    return block.memory.get();
}

void Workspace::run(const Pass& pass, const Extent& extent, Index stripWidth) const
{
    const auto threads = std::ssize(m_scratch);
    const std::vector<Region> regions = regionsOf(extent, stripWidth, threads);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (regions.size() > 1)
    for (const Region& region : regions) {
        if (!m_stop.stop_requested())
            runPass(pass, region, Scratch(m_scratch[static_cast<std::size_t>(omp_get_thread_num())]));
    }
    throwIfStopped(m_stop);
}

} // namespace priorscope::kernel

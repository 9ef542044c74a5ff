#pragma once

#include "engine/tdv/kernel/passes.h"

#include <cstdlib>
#include <memory>
#include <stop_token>

namespace priorscope::kernel {

/// The kernel's memory and threads. Memory is kept from one evaluation to the next, on huge pages.
class Workspace {
public:
    /// Starts an evaluation on `threads` threads. Maps taken before are no longer valid.
    void restart(int threads, Index groups, std::stop_token stop);

    template <class T> Map<T> takeMap(const Extent& extent)
    {
        return {static_cast<T*>(take(static_cast<std::size_t>(extent.values()) * sizeof(T))), extent};
    }

    /// Runs a pass over all of a map, cut into strips of at most `stripWidth`. A stop throws Stopped.
    void run(const Pass& pass, const Extent& extent, Index stripWidth = maxStripWidth) const;

private:
    struct Block {
        std::unique_ptr<void, decltype(&std::free)> memory{nullptr, std::free};
        std::size_t bytes = 0;
    };

    void* take(std::size_t bytes);

    std::vector<Block> m_blocks;
    std::size_t m_taken = 0;
    std::stop_token m_stop;
    std::vector<float*> m_scratch; ///< One for each thread.
};

} // namespace priorscope::kernel

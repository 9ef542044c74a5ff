#pragma once

#include <algorithm>
#include <vector>

namespace priorscope::ui {

/// Keeps a run's frames within a budget, evenly spread and always with the newest. Call it after adding each one.
template <class Frame> void thin(std::vector<Frame>& frames, std::size_t affordable, const auto& indexOf)
{
    constexpr std::size_t mostFrames = 500;
    if (frames.size() <= std::clamp<std::size_t>(affordable, 1, mostFrames))
        return;
    // The frame whose loss leaves the smallest gap goes. The first goes only when no other can.
    const auto gapWithout = [&](std::size_t i) { return indexOf(frames[i + 1]) - indexOf(frames[i - 1]); };
    std::size_t spare = frames.size() - 2;
    for (std::size_t i = spare; i >= 1; --i) {
        if (gapWithout(i) < gapWithout(spare))
            spare = i;
    }
    frames.erase(frames.begin() + static_cast<std::ptrdiff_t>(spare));
}

} // namespace priorscope::ui

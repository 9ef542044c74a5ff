#include "ui/restore/timeline.h"

#include "ui/jobs/thinning.h"

namespace priorscope::ui {

Timeline::Timeline(std::size_t byteBudget) : m_byteBudget(byteBudget) {}

void Timeline::add(Frame frame)
{
    Frame replaced; // freed after the lock, which the window waits for
    const std::scoped_lock lock(m_mutex);
    ++m_revision;
    if (frame.role != Frame::Role::Followed) {
        if (!m_patches.empty() && m_patches.back().area == frame.area)
            m_patches.pop_back();
        m_patches.push_back(std::move(frame));
        return;
    }
    std::erase_if(m_patches,
                  [&](const Frame& patch) { return patch.role == Frame::Role::Glimpse && patch.area == frame.area; });
    if (frame.record.index == 0 && !m_records.empty()) {
        if (m_changes.empty() || m_changes.back() != m_records.back().index)
            m_changes.push_back(m_records.back().index);
        m_records.pop_back();
        replaced = std::move(m_frames.back());
        m_frames.pop_back();
    }
    frame.record.index = static_cast<int>(m_records.size());
    m_records.push_back(frame.record);
    m_frames.push_back(std::move(frame));
    const Frame& last = m_frames.back();
    const std::size_t bytesEach = last.picture.values().size_bytes() + last.energyMap.values().size_bytes();
    thin(m_frames, m_byteBudget / bytesEach, [](const Frame& kept) { return kept.record.index; });
}

void Timeline::dropPatches()
{
    std::vector<Frame> dropped; // freed after the lock, which the window waits for
    const std::scoped_lock lock(m_mutex);
    m_revision += m_patches.empty() ? 0 : 1;
    dropped.swap(m_patches);
}

std::vector<Frame> Timeline::patches() const
{
    const std::scoped_lock lock(m_mutex);
    return m_patches;
}

std::size_t Timeline::revision() const
{
    const std::scoped_lock lock(m_mutex);
    return m_revision;
}

std::vector<Iteration> Timeline::records() const
{
    const std::scoped_lock lock(m_mutex);
    return m_records;
}

std::vector<int> Timeline::changes() const
{
    const std::scoped_lock lock(m_mutex);
    return m_changes;
}

std::optional<Frame> Timeline::frameNear(int index) const
{
    const std::scoped_lock lock(m_mutex);
    if (m_frames.empty())
        return std::nullopt;
    return *std::ranges::min_element(m_frames, {},
                                     [&](const Frame& frame) { return std::abs(frame.record.index - index); });
}

std::optional<Frame> Timeline::newest() const
{
    return frameNear(std::numeric_limits<int>::max());
}

std::size_t Timeline::frameCount() const
{
    const std::scoped_lock lock(m_mutex);
    return m_frames.size();
}

} // namespace priorscope::ui

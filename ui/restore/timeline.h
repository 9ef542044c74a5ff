#pragma once

#include "engine/restore/restorer.h"

#include <mutex>

namespace priorscope::ui {

/// The iterations on one damaged picture, across changes of the settings. It keeps every record, and as many
/// frames as fit in its budget, evenly spread and always with the newest. The solver's thread adds to it
/// while the window reads it.
class Timeline {
public:
    explicit Timeline(std::size_t byteBudget = std::size_t{512} << 20U);

    /// A frame with index 0 that follows others starts from the last of them, so it takes that one's place.
    /// One that is not followed becomes a patch.
    void add(Frame frame);
    /// When a run starts or finishes.
    void dropPatches();

    /// Counts the changes, so that a reader can tell cheaply whether there are any.
    [[nodiscard]] std::size_t revision() const;
    /// Numbered from 0 without a break.
    [[nodiscard]] std::vector<Iteration> records() const;
    /// The iterations after which the settings changed.
    [[nodiscard]] std::vector<int> changes() const;
    /// The kept frame that is nearest to `index`.
    [[nodiscard]] std::optional<Frame> frameNear(int index) const;
    [[nodiscard]] std::optional<Frame> newest() const;
    /// The newest frame of each part that is not followed, in the order of their making.
    [[nodiscard]] std::vector<Frame> patches() const;
    [[nodiscard]] std::size_t frameCount() const;

private:
    mutable std::mutex m_mutex;
    std::size_t m_byteBudget;
    std::size_t m_revision = 0;
    std::vector<Iteration> m_records;
    std::vector<int> m_changes;
    std::vector<Frame> m_frames;
    std::vector<Frame> m_patches;
};

} // namespace priorscope::ui

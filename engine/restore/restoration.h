#pragma once

#include "engine/base/stopwatch.h"
#include "engine/restore/method.h"
#include "engine/restore/parts.h"
#include "engine/restore/restorer.h"

namespace priorscope {

/// One run of a Restorer: it solves each part, shows the frames, and puts the picture together.
class Restoration {
public:
    /// All must outlive it.
    struct Inputs {
        const RestoreRequest& request;
        const Observation& observation; ///< Diagnosed, and on the scale 0..1.
        const Survey& survey;
        const Method& method;
        const FrameObserver& observer;
        const std::stop_token& stop;
        const Stopwatch& stopwatch;
    };

    explicit Restoration(const Inputs& inputs);

    /// `warm` is for the part that is followed, if that has the area `warmArea`. Both are brought up to date.
    RestoreSummary run(const Partition& partition, WarmStart& warm, Area& warmArea);

private:
    /// If someone is looking, and the first part would keep them waiting.
    [[nodiscard]] std::optional<Part> previewFor(const Partition& partition, const Part& first,
                                                 const WarmStart& warm) const;
    /// Returns its last frame, which has no picture if it was stopped before the first.
    Frame solve(const Part& part, Frame::Role role, double share, WarmStart& warm);
    void assemble(const Frame& frame, bool onObservation);
    void showWhole();
    void show(const Frame& frame);
    [[nodiscard]] double seconds() const { return m_in.stopwatch.seconds() - m_secondsInObserver; }

    Inputs m_in;
    Shape m_shape;
    ValueRange m_range;
    RestoreSummary m_summary;
    at::Tensor m_picture;
    at::Tensor m_energyMap;
    double m_done = 0;
    double m_secondsInObserver = 0; ///< Pauses are not the solver's time.
};

} // namespace priorscope

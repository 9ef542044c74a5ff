#pragma once

#include "engine/analysis/posterior.h"
#include "ui/analyse/view.h"

namespace priorscope::ui {

/// What Completion and Uncertainty have in common: a posterior whose first step is the point estimate.
class PosteriorRun {
public:
    PosteriorRun(RestoreRequest request, const PosteriorOptions& options, ValueRange range, std::stop_token stop);

    bool advance();

    [[nodiscard]] const PosteriorState& state() const { return m_posterior->state(); }
    [[nodiscard]] const std::string& caveat() const { return m_posterior->caveat(); }

    /// Missing values are tinted, where black would look like a background.
    [[nodiscard]] Tile observed() const { return m_observed; }
    [[nodiscard]] Tile original() const { return pictureTile(View::tr("Original"), m_request.reference, m_range); }
    [[nodiscard]] Tile estimate() const { return m_estimate; }
    [[nodiscard]] Tile mean() const { return pictureTile(View::tr("Mean"), state().mean, m_range); }
    [[nodiscard]] Tile sample() const;
    [[nodiscard]] Tile deviation() const;
    /// Of the mean, on the deviation's scale.
    [[nodiscard]] Tile error() const;

    /// The readout, and the values for plots().
    [[nodiscard]] Exhibit figures() const;
    static std::vector<PlotInfo> plots();

private:
    [[nodiscard]] ValueRange deviationRange() const;

    RestoreRequest m_request;
    ValueRange m_range;
    std::stop_token m_stop;
    std::unique_ptr<Analysis<PosteriorState>> m_posterior;
    Tile m_observed;
    Tile m_estimate{View::tr("Restored")};
};

} // namespace priorscope::ui

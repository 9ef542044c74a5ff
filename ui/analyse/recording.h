#pragma once

#include "ui/analyse/exhibit.h"
#include "ui/widgets/curve_plot.h"

#include <mutex>

namespace priorscope::ui {

/// All priors at one step.
struct Moment {
    int step = 0;
    double x = 0;
    QStringList names{};
    std::vector<Exhibit> exhibits{};
};

/// A run so far: the figures of every step, and the pictures of as many as fit in its budget. The worker adds to it
/// while the window reads it.
class Recording {
public:
    explicit Recording(QStringList names) : m_names(std::move(names)) {}

    /// An exhibit for each prior. One that has no values, as after a failure, adds nothing to the curves.
    void add(std::vector<Exhibit> exhibits);

    [[nodiscard]] const QStringList& names() const { return m_names; }
    [[nodiscard]] int count() const;
    /// The kept moment that is nearest to a step, or to a place on the plots. Null while there is none.
    [[nodiscard]] std::shared_ptr<const Moment> nearStep(int step) const;
    [[nodiscard]] std::shared_ptr<const Moment> nearX(double x) const;
    /// Up to `most`, evenly spread from the first to the last.
    [[nodiscard]] std::vector<std::shared_ptr<const Moment>> spread(int most) const;
    /// Each prior's curve on one plot.
    [[nodiscard]] std::vector<CurvePlot::Series> series(std::size_t plot) const;

private:
    [[nodiscard]] std::shared_ptr<const Moment> nearest(const auto& distance) const;

    const QStringList m_names;
    mutable std::mutex m_mutex;
    int m_count = 0;
    std::vector<std::shared_ptr<const Moment>> m_moments;
    std::vector<std::vector<CurvePlot::Series>> m_series; ///< By plot, then by prior.
};

} // namespace priorscope::ui

#pragma once

#include "engine/priors/prior_info.h"
#include "ui/analyse/recording.h"
#include "ui/jobs/run_control.h"
#include "ui/jobs/worker.h"

namespace priorscope::ui {

/// Starts one prior's experiment, on the worker's thread.
using Recipe = std::function<Experiment(const PriorChoice&, const std::stop_token&)>;

/// Runs one experiment for each prior, in step with each other. One that fails says so in its place, and the rest go
/// on.
class AnalysisController : public RunControl {
    Q_OBJECT
public:
    explicit AnalysisController(QObject* parent = nullptr);

    void start(const std::vector<PriorInfo>& priors, const Recipe& recipe);
    /// The experiments have been given more to do. A run that had ended or was stopped goes on; one that is paused
    /// takes a single step, unless `resume`.
    void wake(bool resume);

    /// Empty while there is no run.
    [[nodiscard]] std::shared_ptr<const Recording> recording() const;

private:
    struct Run;

    void restart(bool paused) override;
    void cancel() override { m_worker.cancel(); }
    void checkProgress() override;
    void proceed(bool paused);

    std::vector<PriorInfo> m_priors;
    Recipe m_recipe;
    std::shared_ptr<Run> m_run;
    int m_seen = 0;
    int m_lastJob = 0;
    Worker m_worker{Worker::Policy::Coalesce}; ///< Last, so that its job ends before the rest is destroyed.
};

} // namespace priorscope::ui

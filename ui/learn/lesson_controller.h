#pragma once

#include "engine/lessons/experiment.h"
#include "ui/jobs/run_control.h"
#include "ui/jobs/worker.h"

namespace priorscope::ui {

/// Runs a page's experiment in the background, and keeps its scenes.
class LessonController : public RunControl {
    Q_OBJECT

public:
    explicit LessonController(QObject* parent = nullptr);

    /// The laboratory needs only its folder and its points.
    void start(const LessonExperiment& experiment, const Json& settings, const Laboratory& laboratory);
    [[nodiscard]] const std::vector<std::shared_ptr<const Scene>>& scenes() const { return m_scenes; }

private:
    void restart(bool paused) override;
    void cancel() override { m_worker.cancel(); }
    void checkProgress() override;

    const LessonExperiment* m_experiment = nullptr;
    Json m_settings;
    Laboratory m_laboratory;
    std::vector<std::shared_ptr<const Scene>> m_scenes;
    std::size_t m_seen = 0;
    Worker m_worker{Worker::Policy::Supersede}; ///< Last, so that its job ends before the rest is destroyed.
};

} // namespace priorscope::ui

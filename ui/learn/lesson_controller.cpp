#include "ui/learn/lesson_controller.h"

namespace priorscope::ui {

LessonController::LessonController(QObject* parent) : RunControl(parent)
{
    connect(&m_worker, &Worker::failed, this, [this](const QString& message) {
        setState(State::Failed);
        emit failed(message);
    });
}

void LessonController::start(const LessonExperiment& experiment, const Json& settings, const Laboratory& laboratory)
{
    m_experiment = &experiment;
    m_settings = settings;
    m_laboratory = laboratory;
    restart(false);
}

void LessonController::restart(bool paused)
{
    if (m_experiment == nullptr)
        return;
    m_worker.cancel();
    m_scenes.clear();
    m_seen = 0;
    pacer().setPaused(paused);
    m_worker.submit([this, experiment = m_experiment, settings = m_settings,
                     laboratory = m_laboratory](const std::stop_token& stop) mutable {
        int index = 0;
        laboratory.stop = stop;
        laboratory.show = [&](const Scene& scene) {
            m_worker.deliver(stop, [this, kept = std::make_shared<const Scene>(scene)] { m_scenes.push_back(kept); });
            // The pacer lingers on a solver's first steps, which here are no more telling than the rest.
            constexpr int headStart = 6;
            pacer().awaitTurn(index == 0 ? 0 : index + headStart, stop);
            ++index;
        };
        experiment->run(settings, laboratory);
        return [this] { setState(State::Finished); };
    });
    setState(paused ? State::Paused : State::Running);
}

void LessonController::checkProgress()
{
    if (std::exchange(m_seen, m_scenes.size()) != m_scenes.size())
        emit progressed();
}

} // namespace priorscope::ui

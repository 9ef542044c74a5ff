#include "ui/analyse/analysis_controller.h"

#include "ui/priors/prior_library.h"

namespace priorscope::ui {

struct AnalysisController::Run {
    struct Lane {
        PriorChoice prior;
        std::optional<Experiment> experiment{};
        Exhibit shown{};
    };

    Run(Recipe from, QStringList names) : recipe(std::move(from)), recording(std::move(names)) {}

    /// Starts or advances each experiment, and records the result. Returns whether any of them moved.
    bool turn(const std::stop_token& stop)
    {
        bool moved = false;
        std::vector<Exhibit> exhibits;
        for (Lane& lane : lanes) {
            moved = (lane.shown.failure.isEmpty() && turn(lane, stop)) || moved;
            exhibits.push_back(lane.shown);
            lane.shown.values.clear(); // its curves end here, unless it moves again
        }
        if (moved)
            recording.add(std::move(exhibits));
        return moved;
    }

    bool turn(Lane& lane, const std::stop_token& stop) const
    {
        try {
            if (!lane.experiment)
                lane.experiment = recipe(lane.prior, stop);
            else if (!lane.experiment->advance())
                return false;
            lane.shown = lane.experiment->exhibit();
        } catch (const Stopped&) {
            throw;
        } catch (const std::exception& error) {
            lane.shown.failure = QString::fromStdString(messageOf(error));
            lane.experiment.reset();
        }
        return true;
    }

    Recipe recipe;
    Recording recording;
    std::vector<Lane> lanes; ///< For the worker's thread alone.
};

AnalysisController::AnalysisController(QObject* parent) : RunControl(parent)
{
    connect(&m_worker, &Worker::failed, this, [this](const QString& message) {
        setState(State::Failed);
        emit failed(message);
    });
}

void AnalysisController::start(const std::vector<PriorInfo>& priors, const Recipe& recipe)
{
    m_priors = priors;
    m_recipe = recipe;
    restart(false);
}

void AnalysisController::wake(bool resume)
{
    if (state() == State::Paused && !resume)
        step();
    else if (isActive() || state() == State::Finished)
        proceed(false);
    else
        restart(false);
}

std::shared_ptr<const Recording> AnalysisController::recording() const
{
    return m_run ? std::shared_ptr<const Recording>(m_run, &m_run->recording)
                 : std::make_shared<Recording>(QStringList());
}

void AnalysisController::restart(bool paused)
{
    m_worker.cancel();
    if (!m_recipe) {
        m_run.reset();
        setState(State::NeedsInput);
        return;
    }
    QStringList names;
    for (const PriorInfo& prior : m_priors)
        names << titleOf(prior);
    m_run = std::make_shared<Run>(m_recipe, names);
    for (const PriorInfo& prior : m_priors)
        m_run->lanes.push_back({choiceOf(prior)});
    m_seen = 0;
    proceed(paused);
}

void AnalysisController::proceed(bool paused)
{
    pacer().setPaused(paused);
    m_worker.submit([this, run = m_run, job = ++m_lastJob](const std::stop_token& stop) -> Worker::Delivery {
        for (int turns = 0; !stop.stop_requested() && run->turn(stop); ++turns)
            pacer().awaitTurn(turns, stop);
        return [this, job] {
            if (job == m_lastJob)
                setState(State::Finished);
        };
    });
    setState(paused ? State::Paused : State::Running);
}

void AnalysisController::checkProgress()
{
    const int count = m_run ? m_run->recording.count() : 0;
    if (std::exchange(m_seen, count) != count)
        emit progressed();
}

} // namespace priorscope::ui

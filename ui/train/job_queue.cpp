#include "ui/train/job_queue.h"

#include "engine/pictures/training_pictures.h"
#include "engine/train/settings.h"
#include "engine/train/trainer.h"

#include <QTimer>

#include <fstream>

namespace priorscope::ui {
namespace {

namespace fs = std::filesystem;

Path snapshotFolder(const Job& job)
{
    return job.folder() / "snapshots";
}

/// In order of their steps. A damaged one is left out, since resuming names the cause where it matters.
std::vector<StoredRun> readStored(const Path& snapshots, const Path& checkpoint)
{
    std::vector<Path> files{checkpoint};
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(snapshots, absent))
        files.push_back(entry.path());
    std::vector<StoredRun> runs;
    for (const Path& file : files) {
        try {
            runs.push_back(readStoredRun(file));
        } catch (const Error&) {
            continue;
        }
    }
    std::ranges::sort(runs, {}, [](const StoredRun& run) { return run.view.step; });
    return runs;
}

} // namespace

JobQueue::JobQueue(QObject* parent) : QObject(parent)
{
    connect(&m_files, &Worker::failed, this, &JobQueue::failed);
    QStringList problems;
    for (Job& job : claimStoredJobs(problems)) {
        if (job.state == JobState::Running)
            job.state = JobState::Queued;
        m_held = m_held || job.state == JobState::Paused;
        m_jobs.push_back(std::make_shared<Job>(std::move(job)));
    }
    QTimer::singleShot(0, this, [this, problems] {
        if (!problems.isEmpty())
            emit failed(problems.join('\n'));
        startNext();
    });
}

JobQueue::~JobQueue()
{
    suspend();
}

void JobQueue::suspend()
{
    m_suspended = true;
    m_stop.request_stop();
}

JobQueue::JobPointer JobQueue::add(const JobPlan& plan)
{
    try {
        m_jobs.push_back(std::make_shared<Job>(createJob(plan)));
    } catch (const std::exception& error) {
        emit failed(QString::fromStdString(messageOf(error)));
        return {};
    }
    resume(m_jobs.back());
    return m_jobs.back();
}

void JobQueue::pause(const JobPointer& job)
{
    if (job == m_running) {
        m_held = true;
        m_stop.request_stop();
    }
    setState(job, JobState::Paused);
}

void JobQueue::stop(const JobPointer& job)
{
    if (job == m_running)
        m_stop.request_stop();
    m_held = false;
    setState(job, JobState::Stopped);
    startNext();
}

void JobQueue::resume(const JobPointer& job)
{
    m_held = false;
    job->failure.clear();
    setState(job, JobState::Queued);
    startNext();
}

void JobQueue::remove(const JobPointer& job)
{
    if (job == m_running)
        return;
    m_files.submit([job](const std::stop_token& /*stop*/) {
        fs::remove(checkpointPath(job->output()));
        fs::remove_all(job->folder());
        return [] {};
    });
    std::erase(m_jobs, JobPointer(job));
    m_held = m_held && std::ranges::contains(m_jobs, JobState::Paused, &Job::state);
    emit changed();
    startNext();
}

void JobQueue::setState(const JobPointer& job, JobState state)
{
    job->state = state;
    store(*job);
    emit changed();
}

void JobQueue::store(const Job& job)
{
    m_files.submit([file = job.file(), text = job.encode()](const std::stop_token& /*stop*/) {
        writeFileAtomically(file, text);
        return [] {};
    });
}

void JobQueue::startNext()
{
    const auto next = std::ranges::find(m_jobs, JobState::Queued, &Job::state);
    if (m_running || m_held || m_suspended || next == m_jobs.end())
        return;
    m_running = *next;
    m_stop = {};
    load(m_running);
    setState(m_running, JobState::Running);
    m_trainer.submit([this, job = m_running, copy = Job{m_running->name, m_running->plan},
                      stop = m_stop.get_token()](const std::stop_token& /*never*/) {
        bool complete = false;
        std::string failure;
        try {
            complete = train(job, copy, stop);
        } catch (const Stopped&) {
            complete = false;
        } catch (const std::exception& error) {
            failure = messageOf(error);
        }
        return [=, this] { end(job, complete, failure); };
    });
}

bool JobQueue::train(const JobPointer& job, const Job& copy, const std::stop_token& stop)
{
    // The job belongs to the GUI thread, so each change is made there.
    const auto change = [this, job](const auto& edit) {
        m_trainer.deliver({}, [this, job, edit] {
            edit(*job);
            emit progressed();
        });
    };
    TrainObserver observer;
    observer.notify = [=](const std::string& note) {
        std::ofstream(copy.notesFile(), std::ios::app) << note << '\n';
        change([note](Job& it) { it.notes << QString::fromStdString(note); });
    };
    observer.rewound = [=](const std::vector<TrainRecord>& history) {
        change([history](Job& it) {
            it.history = history;
            it.step = history.empty() ? 0 : history.back().step;
            it.snapshots.erase(it.snapshots.upper_bound(it.step), it.snapshots.end());
            if (it.newest && it.newest->step > it.step)
                it.newest.reset();
        });
    };
    observer.updated = [=](const TrainRecord& record) {
        change([record](Job& it) {
            it.history.push_back(record);
            it.step = record.step;
        });
    };
    observer.viewed = [=, this](const TrainView& view) { change([this, view](Job& it) { takeView(it, view); }); };
    observer.wantsSnapshot = [this] { return m_wantsSnapshot.exchange(false); };

    TrainRequest request;
    request.data = openDataset(copy.plan.data, everyPictureFormat(copy.plan.settings), observer.notify, stop);
    request.options = resolveSettings(copy.plan.settings, request.data);
    request.compute.device = copy.plan.device;
    request.output = copy.output();
    request.snapshots = snapshotFolder(copy);
    request.resume = true;
    // With every setting spelled out, the job can be resumed whatever the defaults are by then.
    change([this, recipe = recipeOf(request.options), objects = request.data.showsObjects()](Job& it) {
        it.plan.settings = recipe;
        it.showsObjects = objects;
        store(it);
    });
    return priorscope::train(request, observer, stop).finished;
}

void JobQueue::takeView(Job& job, const TrainView& view)
{
    job.newest = view;
    if (view.file.empty())
        return;
    job.snapshots[view.step] = view;
    store(job);
    if (m_awaitingWeights)
        std::exchange(m_awaitingWeights, {})(view.file);
}

void JobQueue::end(const JobPointer& job, bool complete, const std::string& failure)
{
    m_running.reset();
    m_wantsSnapshot = false;
    job->failure = failure;
    if (complete) {
        job->step = job->steps();
        setState(job, JobState::Finished);
        emit finished(QString::fromStdString(job->name));
    } else {
        setState(job, failure.empty() ? job->state : JobState::Failed);
    }
    if (m_awaitingWeights)
        withWeights(job, {}, std::exchange(m_awaitingWeights, {}));
    startNext();
}

void JobQueue::load(const JobPointer& job)
{
    if (std::exchange(job->loaded, true))
        return;
    m_files.submit([this, job](const std::stop_token& /*stop*/) {
        return [this, job, runs = readStored(snapshotFolder(*job), checkpointPath(job->output()))] {
            for (const StoredRun& run : runs) {
                if (!run.view.samples.empty())
                    job->snapshots.try_emplace(run.view.step, run.view);
            }
            if (!job->newest && !job->snapshots.empty())
                job->newest = job->snapshots.rbegin()->second;
            if (job->history.empty() && !runs.empty()) {
                job->history = runs.back().history;
                job->step = runs.back().view.step;
            }
            emit progressed();
        };
    });
}

void JobQueue::withWeights(const JobPointer& job, std::optional<int> snapshot,
                           const std::function<void(const Path&)>& use)
{
    if (const auto found = job->snapshots.find(snapshot.value_or(-1)); found != job->snapshots.end()) {
        use(found->second.file);
    } else if (job->state == JobState::Finished) {
        use(job->output());
    } else if (job == m_running) {
        m_awaitingWeights = use;
        m_wantsSnapshot = true;
    } else {
        // A copy, because the checkpoint changes when the job carries on.
        m_files.submit([job, use](const std::stop_token& /*stop*/) {
            const Path checkpoint = checkpointPath(job->output());
            if (!fs::exists(checkpoint))
                throw Error("{} has no checkpoint yet. Choose one of its snapshots, or resume it.", job->name);
            const Path copy = snapshotPath(job->folder(), job->output(), readStoredRun(checkpoint).view.step);
            exportPrior(checkpoint, copy);
            return [use, copy] { use(copy); };
        });
    }
}

} // namespace priorscope::ui

#include "ui/train/job.h"

#include "engine/formats/text.h"
#include "engine/priors/prior_info.h"
#include "engine/train/run_files.h"
#include "ui/widgets/form.h"

#include <QRegularExpression>

namespace priorscope::ui {
namespace {

namespace fs = std::filesystem;

constexpr int jobVersion = 1;

Path jobsFolder()
{
    return userDataFolder() / "jobs";
}

std::string stemFor(const JobPlan& plan)
{
    constexpr qsizetype longest = 24;
    const Path data = plan.data;
    static const QRegularExpression unsafe("[^\\p{L}\\p{N}]+");
    const QString title =
        toText((fs::is_regular_file(data) ? data.parent_path() : data).filename()).toLower().replace(unsafe, "-");
    const std::string objective = plan.settings.value("objective", "score-matching");
    return fmt::format("my-{}-{}", title.left(longest).toStdString(),
                       objective == "loss-augmented" ? fmt::format("mu{:g}", plan.settings.value("mu", 0.0))
                                                     : objective);
}

Job decodeJob(const Path& folder)
{
    const Json json = parseJson(readText(folder / "job.json"));
    if (json.at("version") > jobVersion)
        throw Error("it needs a newer Priorscope");
    Job job{folder.filename().string(), {json.at("data"), json.at("settings"), json.at("device")}, json.at("created")};
    job.state = parseEnum<JobState>(json.at("state").get<std::string>(), "state");
    job.failure = json.at("failure");
    job.showsObjects = json.at("objects");
    job.step = json.at("step");
    if (job.steps() < 0)
        throw Error("its steps are negative");
    return job;
}

} // namespace

Path Job::folder() const
{
    return jobsFolder() / name;
}

Path Job::output() const
{
    return ownPriorsFolder() / (name + ".safetensors");
}

bool Job::claim()
{
    lock = std::make_shared<QLockFile>(toText(folder() / "lock"));
    lock->setStaleLockTime(0);
    return lock->tryLock() || lock->error() != QLockFile::LockFailedError;
}

std::string Job::encode() const
{
    const Json json{{"version", jobVersion}, {"data", plan.data},       {"settings", plan.settings},
                    {"device", plan.device}, {"created", created},      {"state", nameOf(state)},
                    {"failure", failure},    {"objects", showsObjects}, {"step", step}};
    return json.dump(4, ' ', false, Json::error_handler_t::replace);
}

Job createJob(const JobPlan& plan)
{
    const std::string stem = stemFor(plan);
    Job job{stem, plan, std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1)};
    for (int number = 2;
         fs::exists(job.folder()) || fs::exists(job.output()) || fs::exists(checkpointPath(job.output())); ++number)
        job.name = fmt::format("{}-{}", stem, number);
    createFolder(job.folder());
    createFolder(ownPriorsFolder());
    job.claim();
    job.loaded = true;
    return job;
}

std::vector<Job> claimStoredJobs(QStringList& problems)
{
    std::vector<Job> jobs;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(jobsFolder(), absent)) {
        if (!fs::exists(entry.path() / "job.json", absent))
            continue;
        try {
            if (Job job = decodeJob(entry.path()); job.claim())
                jobs.push_back(std::move(job));
        } catch (const std::exception& error) {
            problems << QObject::tr("The job in %1 cannot be opened (%2). Its files are untouched.")
                            .arg(toText(entry.path()), QString::fromStdString(messageOf(error)));
        }
    }
    std::ranges::sort(jobs, {}, &Job::created);
    return jobs;
}

} // namespace priorscope::ui

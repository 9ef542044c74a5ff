#include "engine/train/trainer.h"

#include "engine/base/checksum.h"
#include "engine/base/stopwatch.h"
#include "engine/base/tensor_image.h"
#include "engine/formats/text.h"
#include "engine/priors/filter_pictures.h"
#include "engine/train/prior_learner.h"
#include "engine/train/run_encoding.h"

#include <bit>
#include <cmath>

namespace priorscope {
namespace {

namespace fs = std::filesystem;

constexpr int viewsPerRun = 40;
constexpr int viewsPerSnapshot = 4;
constexpr int fewestStepsBetweenViews = 5;
constexpr int illustratedPatches = 6;
constexpr int allPatches = 1000;
constexpr std::size_t mostStoredRecords = 2000;
constexpr double secondsPerCheckpoint = 50;

class TrainingRun {
public:
    TrainingRun(const TrainRequest& request, Team& team, TrainObserver observer, const std::stop_token& stop)
        : m_request(request), m_team(&team), m_observer(std::move(observer)), m_stop(stop),
          m_checkpoint(checkpointPath(request.output)),
          m_parts(request.options, request.data, request.compute, team, m_observer.notify, stop)
    {
        const at::Tensor& heldOut = m_parts.patches.heldOut();
        const std::vector<Shape>& shapes = request.data.shapes;
        const std::uint64_t sizes = checksumOf(shapes.data(), std::span(shapes).size_bytes());
        m_parts.start.provenance["pictures"] = std::to_string(m_parts.patches.pictureCount());
        m_parts.start.provenance["data_checksum"] =
            fmt::format("{:08x}", checksumOf(heldOut.data_ptr(), heldOut.nbytes(), sizes));
    }

    TrainSummary run()
    {
        const Stopwatch stopwatch;
        TrainSummary summary;
        const bool alreadyDone = begin();
        summary.resumedFrom = step();
        summary.finished = alreadyDone || learn();
        if (m_team->leads() && !alreadyDone)
            end(summary.finished);
        m_parts.learner.synchronise(); // no process may exit, and so end the others, before the leader has written

        summary.steps = step();
        summary.setbacks = m_parts.learner.progress().setbacks;
        summary.seconds = stopwatch.seconds();
        std::ranges::copy_if(m_history, std::back_inserter(summary.history),
                             [&](const TrainRecord& record) { return record.step > summary.resumedFrom; });
        return summary;
    }

private:
    [[nodiscard]] int step() const { return m_parts.learner.progress().step; }
    [[nodiscard]] int lastStep() const { return m_request.options.steps; }

    /// What differs from the run that made `other`, or nothing.
    [[nodiscard]] std::string differenceFrom(PriorFile other) const
    {
        // A setting that is newer than the other run had its neutral value there.
        Json theirs = optionsToJson(TrainOptions());
        if (const Json stored = parseJsonOrNull(other.provenance["recipe"]); stored.is_object())
            theirs.update(stored);
        const Json ours = Json::parse(m_parts.start.provenance.at("recipe"));
        for (const auto& [name, value] : ours.items()) {
            if (const Json was = theirs.value(name, Json()); was != value)
                return fmt::format("other settings ({} was {})", name, was.dump());
        }
        return other.provenance["data_checksum"] == m_parts.start.provenance.at("data_checksum") ? "" : "other data";
    }

    /// Returns whether the output is already this run's result.
    bool begin()
    {
        const std::string identity =
            m_parts.start.provenance.at("recipe") + m_parts.start.provenance.at("data_checksum");
        std::uint64_t leaders = checksumOf(identity.data(), identity.size());
        const std::uint64_t own = leaders;
        m_team->takeFromLeader(std::as_writable_bytes(std::span(&leaders, 1)));
        if (leaders != own)
            throw Error("Process {} has other settings or data than the first. Give each the same.", m_team->rank());

        if (m_team->leads() && fs::exists(m_checkpoint))
            resume();
        else if (m_team->leads() && m_request.resume && outputIsFinished())
            m_parts.learner.restore({lastStep(), 0, 0}, m_parts.learner.state());
        m_parts.learner.synchronise();
        bool alreadyDone = step() == lastStep() && !fs::exists(m_checkpoint);
        m_team->takeFromLeader(std::as_writable_bytes(std::span(&alreadyDone, 1)));
        if (m_observer.rewound && !alreadyDone)
            m_observer.rewound(m_history);
        return alreadyDone;
    }

    [[nodiscard]] bool outputIsFinished() const
    {
        try {
            PriorFile output = readPrior(m_request.output);
            return output.provenance["steps"] == std::to_string(lastStep()) && differenceFrom(output).empty();
        } catch (const Error&) {
            return false;
        }
    }

    void resume()
    {
        const RunFile saved = readRunFile(m_checkpoint);
        if (const std::string difference = differenceFrom(saved.prior); !difference.empty())
            throw Error("The checkpoint {} was made with {}. Repeat those, or delete it to start again.",
                        m_checkpoint.string(), difference);
        try {
            const Json& details = saved.contents.details;
            m_parts.learner.restore({details.at("step"), details.at("setbacks"), details.at("good_step")},
                                    saved.contents.tensors);
            m_history = historyFromJson(details.at("history"));
        } catch (const std::exception& error) {
            throw Error("The checkpoint {} is damaged ({}). Delete it to start again.", m_checkpoint.string(),
                        messageOf(error));
        }
    }

    /// Returns whether the last step was reached.
    bool learn()
    {
        const double earlierSeconds = m_history.empty() ? 0 : m_history.back().seconds;
        const Stopwatch stopwatch;
        Stopwatch sinceCheckpoint;
        if (step() == 0)
            review(nullptr);
        while (step() < lastStep()) {
            const Stopwatch update;
            Learner::Outcome outcome;
            try {
                outcome = m_parts.learner.advance(m_stop);
            } catch (const Stopped&) {
                return false;
            } catch (const Diverged& error) {
                giveUp(error);
            }
            if (!outcome.record) {
                rewind(outcome.setback);
                continue;
            }
            if (outcome.unstable && !std::exchange(m_collapsed, true) && m_observer.notify)
                m_observer.notify(
                    fmt::format("Training collapsed at step {}, because {}. It goes on, since the safeguards are off.",
                                step(), m_parts.objective->instabilityText()));
            outcome.record->seconds = earlierSeconds + stopwatch.seconds();
            TrainRecord& record = m_history.emplace_back(*outcome.record);
            review(&record);
            const bool due = sinceCheckpoint.seconds() + update.seconds() > secondsPerCheckpoint
                             || (m_request.checkpointEvery && step() % *m_request.checkpointEvery == 0);
            if (due && m_team->leads() && step() < lastStep()) {
                sinceCheckpoint = {};
                writeCheckpoint();
            }
            if (m_observer.updated)
                m_observer.updated(record);
        }
        return true;
    }

    void forgetUndoneSteps()
    {
        std::erase_if(m_history, [&](const TrainRecord& record) { return record.step > step(); });
    }

    void rewind(const std::string& why)
    {
        forgetUndoneSteps();
        if (m_observer.rewound)
            m_observer.rewound(m_history);
        if (m_observer.notify)
            m_observer.notify(why);
    }

    [[noreturn]] void giveUp(const Diverged& error)
    {
        forgetUndoneSteps();
        if (m_team->leads() && step() > 0)
            writeCheckpoint();
        m_parts.learner.synchronise();
        if (step() == 0)
            throw Error("{}", error.what());
        throw Error("{} The last good weights, of step {}, are in {}.", error.what(), step(), m_checkpoint.string());
    }

    /// Validates, illustrates and keeps a snapshot, as far as each is due.
    void review(TrainRecord* record)
    {
        const int interval = std::max(fewestStepsBetweenViews, lastStep() / viewsPerRun);
        const bool atEnd = step() == lastStep();
        const bool keep = !m_request.snapshots.empty()
                          && (atEnd || step() % (interval * viewsPerSnapshot) == 0
                              || (m_observer.wantsSnapshot && m_observer.wantsSnapshot()));
        if (!m_team->leads() || (!keep && !atEnd && step() % interval != 0))
            return;
        try {
            const std::stop_token stop = atEnd ? std::stop_token() : m_stop;
            const Assessment assessment = m_parts.objective->assess(m_parts.learner.heldOut(allPatches, stop));
            if (record != nullptr && std::isfinite(assessment.psnr))
                record->validationPsnr = assessment.psnr;
            if (keep || m_observer.viewed)
                illustrate(assessment, keep, stop);
        } catch (const Stopped&) {
            return; // the next update tells the team
        }
    }

    void illustrate(const Assessment& assessment, bool keep, const std::stop_token& stop)
    {
        const Illustration rows = m_parts.objective->illustrate(m_parts.learner.heldOut(illustratedPatches, stop));
        const at::Tensor samples = rows.results.nan_to_num();
        TrainView view{step(), toImages(rows.originals), toImages(samples),
                       filterPictures(m_parts.model.weights().firstFilters(), 1)};
        if (keep) {
            view.file = snapshotPath(m_request.snapshots, m_request.output, step());
            writeRunFile(view.file, prior(assessment), contents({{"originals", rows.originals}, {"samples", samples}}));
        }
        if (m_observer.viewed)
            m_observer.viewed(view);
    }

    [[nodiscard]] PriorFile prior(const Assessment& assessment) const
    {
        PriorFile file{m_parts.model.weights(), assessment.traits, m_parts.start.provenance};
        file.provenance["steps"] = std::to_string(step());
        if (m_parts.learner.progress().setbacks > 0)
            file.provenance["setbacks"] = std::to_string(m_parts.learner.progress().setbacks);
        return file;
    }

    [[nodiscard]] RunContents contents(NamedTensors tensors) const
    {
        // A power of two, so that thinning again after a resumption keeps the same records.
        const auto stride = static_cast<int>(std::bit_ceil(1 + (static_cast<std::size_t>(step()) / mostStoredRecords)));
        std::vector<TrainRecord> thinned;
        std::ranges::copy_if(m_history, std::back_inserter(thinned), [&](const TrainRecord& record) {
            return record.step % stride == 0 || record.validationPsnr || record.step == step();
        });
        return {std::move(tensors),
                {{"step", step()},
                 {"setbacks", m_parts.learner.progress().setbacks},
                 {"good_step", m_parts.learner.progress().goodStep},
                 {"history", historyToJson(thinned)}}};
    }

    void writeCheckpoint() const
    {
        writeRunFile(m_checkpoint, prior(m_parts.objective->assess(m_parts.learner.heldOut(allPatches))),
                     contents(m_parts.learner.state()));
    }

    void end(bool finished) const
    {
        if (!finished) {
            writeCheckpoint();
            return;
        }
        const Assessment assessment = m_parts.objective->assess(m_parts.learner.heldOut(allPatches));
        if (!std::isfinite(assessment.psnr))
            throw Error("Training diverged in its last update. Start again with a lower learning-rate.");
        writeRunFile(m_request.output, prior(assessment));
        fs::remove(m_checkpoint);
    }

    TrainRequest m_request;
    Team* m_team;
    TrainObserver m_observer;
    std::stop_token m_stop;
    Path m_checkpoint;
    PriorLearner m_parts;
    std::vector<TrainRecord> m_history;
    bool m_collapsed = false;
};

} // namespace

TrainSummary train(const TrainRequest& request, const TrainObserver& observer, const std::stop_token& stop)
{
    validate(request.options);
    Team alone;
    Team& team = request.team != nullptr ? *request.team : alone;
    if (!team.leads())
        return TrainingRun(request, team, {}, stop).run();

    const Path checkpoint = checkpointPath(request.output);
    requireWritable(request.output);
    const FileLock lock(request.output);
    if (!request.resume && fs::exists(checkpoint))
        throw Error("An unfinished run left {}. Add --resume to carry on, or delete that file to start again.",
                    checkpoint.string());
    removeAbandonedStages(checkpoint);
    removeAbandonedStages(request.output);
    if (!request.snapshots.empty())
        createFolder(request.snapshots);
    return TrainingRun(request, team, observer, stop).run();
}

} // namespace priorscope

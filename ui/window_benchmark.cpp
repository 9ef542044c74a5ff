#include "ui/window_benchmark.h"

#include "ui/jobs/pause_meter.h"
#include "ui/main_window.h"
#include "ui/restore/restore_workspace.h"
#include "ui/restore/solver_panel.h"

#include <QEventLoop>
#include <QFile>
#include <QJsonDocument>
#include <QJsonObject>
#include <unistd.h>

namespace priorscope::ui {
namespace {

/// Since the system started the process, so that loading the libraries counts.
double secondsSinceLaunch()
{
    const auto fieldsOf = [](const char* name) {
        QFile file(name);
        return file.open(QFile::ReadOnly) ? file.readAll().split(')').back().simplified().split(' ') : QByteArrayList();
    };
    constexpr int startTime = 19;
    return fieldsOf("/proc/uptime").value(0).toDouble()
           - (fieldsOf("/proc/self/stat").value(startTime).toDouble() / static_cast<double>(sysconf(_SC_CLK_TCK)));
}

void idle(std::chrono::milliseconds time)
{
    QEventLoop loop;
    QTimer::singleShot(time, &loop, &QEventLoop::quit);
    loop.exec();
}

/// The milliseconds from `action` until a frame that is `wanted` has been painted.
double timeUntilShown(RestoreWorkspace& workspace, const std::function<void()>& action,
                      const std::function<bool(const Frame&)>& wanted)
{
    QEventLoop loop;
    QObject::connect(&workspace, &RestoreWorkspace::displayed, &loop, [&](const std::vector<Frame>& frames) {
        if (std::ranges::any_of(frames, wanted))
            loop.quit();
    });
    QObject::connect(&workspace, &RestoreWorkspace::failed, &loop, [&] { loop.exit(1); });
    QElapsedTimer timer;
    timer.start();
    action();
    if (loop.exec() != 0)
        throw Error(
            "The picture could not be restored, so there is nothing to time. Open it in the window to see why.");
    workspace.viewer().repaint();
    return static_cast<double>(timer.elapsed());
}

double timeToStop(RestoreController& controller)
{
    QEventLoop loop;
    QElapsedTimer timer;
    timer.start();
    controller.stop();
    controller.whenIdle([&] { loop.quit(); });
    loop.exec();
    return static_cast<double>(timer.elapsed());
}

QJsonObject medianAndMost(std::vector<double> times)
{
    std::ranges::sort(times);
    return {{"median", times[times.size() / 2]}, {"most", times.back()}};
}

} // namespace

QString benchmarkWindow(MainWindow& window, const QString& file)
{
    using namespace std::chrono_literals;
    constexpr int trials = 9;
    RestoreWorkspace& workspace = window.workspace();
    window.repaint();
    idle(0ms);
    QJsonObject report{{"seconds_to_window", secondsSinceLaunch()}};
    const PauseMeter pauses(0ms);
    double lambda = 1;
    timeUntilShown(
        workspace, [&] { window.start(file); },
        [&](const Frame& frame) {
            lambda = frame.settings.lambda;
            return true;
        });
    report["seconds_to_picture"] = secondsSinceLaunch();

    std::vector<double> previews;
    std::vector<double> stops;
    auto* solver = workspace.findChild<SolverPanel*>();
    for (int trial = 0; trial < trials; ++trial) {
        idle(300ms + (37ms * trial)); // to catch the run at different points
        lambda *= 1.05;
        previews.push_back(timeUntilShown(
            workspace, [&] { solver->setLambda(lambda); },
            [&](const Frame& frame) {
                const std::vector<int> changes = workspace.controller().problem()->timeline.changes();
                const bool renumbered = frame.role == Frame::Role::Followed && !changes.empty();
                return frame.settings.lambda == lambda && frame.record.index > (renumbered ? changes.back() : 0);
            }));
    }
    for (int trial = 0; trial < trials; ++trial) {
        workspace.controller().run();
        idle(20ms + (97ms * trial));
        stops.push_back(timeToStop(workspace.controller()));
    }
    timeUntilShown(workspace, [&] { workspace.controller().run(); }, [&](const Frame& /*frame*/) { return true; });
    while (workspace.controller().isActive())
        idle(50ms);
    idle(2s); // for the whole result to be drawn
    report["milliseconds_to_preview"] = medianAndMost(previews);
    report["milliseconds_to_stop"] = medianAndMost(stops);
    report["longest_pause_milliseconds"] = pauses.longestMilliseconds();
    return QJsonDocument(report).toJson();
}

} // namespace priorscope::ui

#include "engine/base/error.h"
#include "ui/jobs/pause_meter.h"
#include "ui/main_window.h"
#include "ui/window_benchmark.h"

#include <QApplication>
#include <QCommandLineParser>

#include <csignal>
#include <iostream>
#include <list>

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("priorscope");
    QApplication::setApplicationName("priorscope");
    QApplication::setApplicationDisplayName("Priorscope");
    QApplication::setApplicationVersion(PRIORSCOPE_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Restores pictures with learned energy priors.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "Pictures or workspaces to open, each in a window. Default: a sample.",
                                 "[FILE...]");
    const QCommandLineOption reportPauses("report-pauses", "On exit, print the longest pause of the window.");
    const QCommandLineOption benchmark("benchmark",
                                       "Time the window on FILE or the sample, print the delays, and exit.");
    parser.addOptions({reportPauses, benchmark});
    parser.process(application);

    std::ignore = std::signal(SIGXFSZ, SIG_IGN); // so that a write past a quota fails with a message
    try {
        std::list<priorscope::ui::MainWindow> windows;
        const QStringList files = parser.positionalArguments();
        for (const QString& file : files.isEmpty() ? QStringList{QString()} : files) {
            windows.emplace_back().show();
            if (parser.isSet(benchmark)) {
                std::cout << benchmarkWindow(windows.back(), file).toStdString();
                return 0;
            }
            windows.back().start(file);
        }
        windows.front().files().offerRecovery();
        const auto meter = parser.isSet(reportPauses) ? std::make_unique<priorscope::ui::PauseMeter>() : nullptr;
        const int status = QApplication::exec();
        if (meter)
            std::cout << "Longest pause: " << meter->longestMilliseconds() << " ms\n";
        return status;
    } catch (const std::exception& error) {
        std::cerr << "priorscope: " << priorscope::messageOf(error) << '\n';
        return 1;
    }
}

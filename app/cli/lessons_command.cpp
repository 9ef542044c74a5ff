#include "app/cli/command.h"
#include "app/cli/progress.h"
#include "engine/base/stopwatch.h"
#include "engine/lessons/lesson.h"

namespace priorscope::cli {
namespace {

/// Until the second scene, which is when something first moves.
double secondsToMotion(const Lesson& lesson, const LessonPage& page)
{
    const Stopwatch stopwatch;
    try {
        page.experiment->run(page.settings,
                             {lesson.file.parent_path(), {}, [scenes = 0](const Scene& /*scene*/) mutable {
                                  if (++scenes >= 2) // a solver takes the first as a stop, and shows what it has
                                      throw Stopped();
                              }});
    } catch (const Stopped&) {
        return stopwatch.seconds();
    }
    return stopwatch.seconds();
}

Report checkLessons(const std::vector<std::string>& files, const std::stop_token& stop)
{
    Syllabus syllabus = files.empty() ? listLessons() : Syllabus();
    std::ranges::transform(files, std::back_inserter(syllabus.lessons), readLesson);

    Progress progress("Checking");
    Report report{{{"pages", Json::array()}, {"broken", syllabus.problems}}, {}, !syllabus.problems.empty()};
    std::ranges::for_each(syllabus.problems, [&](const std::string& problem) { progress.note(problem); });
    for (double done = 0; const Lesson& lesson : syllabus.lessons) {
        for (const LessonPage& page : lesson.pages) {
            progress.update(done, static_cast<double>(syllabus.lessons.size()), page.title);
            const double seconds = secondsToMotion(lesson, page);
            report.text += fmt::format("{}{}: {} (moves after {:.2f} s)", report.text.empty() ? "" : "\n", lesson.title,
                                       page.title, seconds);
            Json claims = Json::array();
            for (const Verdict& verdict : checkClaims(lesson, page, stop)) {
                claims.push_back({{"says", verdict.says},
                                  {"greater", verdict.greater},
                                  {"than", verdict.less},
                                  {"holds", verdict.holds()}});
                report.text +=
                    fmt::format("\n  {} {} ({:.4g} against {:.4g})",
                                verdict.holds() ? "holds:" : "FAILS:", verdict.says, verdict.greater, verdict.less);
                report.failed = report.failed || !verdict.holds();
            }
            report.json["pages"].push_back(
                {{"lesson", lesson.title}, {"title", page.title}, {"seconds_to_motion", seconds}, {"claims", claims}});
        }
        ++done;
    }
    return report;
}

} // namespace

Action defineCheckLessons(CLI::App& command)
{
    const auto files = std::make_shared<std::vector<std::string>>();
    command.add_option("FILE", *files, "Lesson files. Default: the shipped ones and your own.");
    return [files](const std::stop_token& stop) { return checkLessons(*files, stop); };
}

} // namespace priorscope::cli

#pragma once

// Lessons are YAML files. docs/lessons.md has the format.

#include "engine/lessons/experiment.h"
#include "engine/pictures/rendering.h"

namespace priorscope {

/// A slider, a list or a switch for one setting.
struct LessonControl {
    std::string setting;
    std::string label;
    std::vector<Json> choices{}; ///< For a list.
    double from = 0;
    double to = 1;
    bool logarithmic = false;
};

/// Says that a figure of one run is greater than a number, or than a figure of another run.
struct Claim {
    struct Side {
        std::string figure{}; ///< Empty for a plain number.
        Json changes = Json::object();
        double times = 1;
        double plus = 0;
    };

    std::string says;
    Side greater;
    Side less;
};

/// Where "Open in the workspace" leads.
enum class Destination : std::uint8_t { Restore, Analyse, Train };

constexpr auto enumNames(Destination /*tag*/)
{
    return std::to_array<std::string_view>({"restore", "analyse", "train"});
}

struct LessonPage {
    std::string title{};
    std::string text{};
    std::string question{};
    const LessonExperiment* experiment = nullptr;
    Json settings = Json::object(); ///< All of the experiment's.
    std::vector<LessonControl> controls{};
    std::vector<Claim> claims{};
    Destination destination = Destination::Restore;
    std::string view{};      ///< Of Analyse, or a preset of Train.
    std::string workspace{}; ///< A saved one beside the lesson, which goes before all that.
};

struct Lesson {
    Path file;
    std::string title;
    std::vector<LessonPage> pages;
};

/// Throws an Error that names the file and the line.
Lesson readLesson(const Path& file);

Path ownLessonsFolder();

struct Syllabus {
    std::vector<Lesson> lessons;
    std::vector<std::string> problems; ///< One for each file that is broken.
};

/// The shipped lessons and then the user's, each in the order of their files' names.
Syllabus listLessons();

struct Verdict {
    std::string says;
    double greater;
    double less;

    [[nodiscard]] bool holds() const { return greater > less; }
};

/// Runs the page as often as its claims need.
std::vector<Verdict> checkClaims(const Lesson& lesson, const LessonPage& page, const std::stop_token& stop = {});

/// Adds a page that replays `film` to the user's lesson of that title, which it creates if there is none. Returns its
/// file.
Path addReplay(const std::string& lessonTitle, const LessonPage& words, const std::vector<Bitmap>& film,
               const Workspace& workspace);

} // namespace priorscope

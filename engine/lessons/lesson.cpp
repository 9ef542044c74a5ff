#include "engine/lessons/lesson.h"

#include <set>

namespace priorscope {

std::span<const LessonExperiment> lessonExperiments()
{
    static const std::vector<LessonExperiment> all = [] {
        std::vector<LessonExperiment> experiments;
        for (const auto list : {pictureExperiments, planeExperiments, learningExperiments, marginExperiments})
            std::ranges::move(list(), std::back_inserter(experiments));
        return experiments;
    }();
    return all;
}

Path ownLessonsFolder()
{
    return userDataFolder() / "lessons";
}

Syllabus listLessons()
{
    Syllabus syllabus;
    for (const Path& folder : {resourceFolder() / "lessons", ownLessonsFolder()}) {
        std::set<Path> files;
        for (std::error_code absent; const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
            if ((extensionOf(entry) == ".yaml" || extensionOf(entry) == ".yml")
                && !entry.path().filename().string().starts_with('.'))
                files.insert(entry);
        }
        for (const Path& file : files) {
            try {
                syllabus.lessons.push_back(readLesson(file));
            } catch (const Error& error) {
                syllabus.problems.emplace_back(error.what());
            }
        }
    }
    return syllabus;
}

std::vector<Verdict> checkClaims(const Lesson& lesson, const LessonPage& page, const std::stop_token& stop)
{
    std::map<std::string, Figures> runs;
    const auto measure = [&](const Claim::Side& side) {
        if (side.figure.empty())
            return side.plus;
        Json settings = page.settings;
        settings.update(side.changes);
        const auto [run, isNew] = runs.try_emplace(settings.dump());
        Figures& figures = run->second;
        if (isNew)
            page.experiment->run(
                settings, {lesson.file.parent_path(), {}, [&](const Scene& scene) { figures = scene.figures; }, stop});
        if (!figures.contains(side.figure)) {
            std::string names;
            for (const auto& [name, value] : figures)
                names += ' ' + name;
            throw Error("The page \"{}\" of {} claims something of the figure {}, but its run has only:{}.", page.title,
                        lesson.file.string(), side.figure, names);
        }
        return (side.times * figures[side.figure]) + side.plus;
    };

    std::vector<Verdict> verdicts;
    verdicts.reserve(page.claims.size());
    for (const Claim& claim : page.claims)
        verdicts.push_back({claim.says, measure(claim.greater), measure(claim.less)});
    return verdicts;
}

} // namespace priorscope

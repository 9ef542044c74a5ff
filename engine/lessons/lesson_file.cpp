#include "engine/formats/text.h"
#include "engine/lessons/formula.h"
#include "engine/lessons/lesson.h"
#include "engine/pictures/animation.h"

#include <yaml-cpp/yaml.h>

namespace priorscope {
namespace {

constexpr int lessonVersion = 1;
constexpr std::size_t mostLessonBytes = 1'000'000;

using Node = YAML::Node;

[[noreturn]] void refuse(const Node& node, const std::string& cause)
{
    throw YAML::Exception(node.Mark(), cause);
}

/// An unknown key is usually a typing mistake.
void requireKeys(const Node& node, const std::vector<std::string>& needed, const std::vector<std::string>& optional)
{
    if (!node.IsMap())
        refuse(node, fmt::format("this should have the keys {}", fmt::join(needed, ", ")));
    for (const auto& entry : node) {
        if (const std::string& key = entry.first.Scalar();
            !std::ranges::contains(needed, key) && !std::ranges::contains(optional, key))
            refuse(entry.first, fmt::format("the key \"{}\" is not one of: {}, {}", key, fmt::join(needed, ", "),
                                            fmt::join(optional, ", ")));
    }
    for (const std::string& key : needed) {
        if (!node[key] || node[key].IsNull())
            refuse(node, fmt::format("\"{}\" is missing", key));
    }
}

/// Gives an Error that `read` throws the line of `node`.
auto atLineOf(const Node& node, const auto& read)
{
    try {
        return read();
    } catch (const Error& error) {
        refuse(node, error.what());
    }
}

std::vector<Node> listIn(const Node& node, const char* key)
{
    constexpr std::size_t longest = 200;
    if (node[key] && (!node[key].IsSequence() || node[key].size() > longest))
        refuse(node[key], fmt::format("\"{}\" should be a list of up to {} items", key, longest));
    std::vector<Node> items;
    for (const Node& item : node[key])
        items.push_back(item);
    return items;
}

Json valueOf(const Node& node)
{
    if (!node.IsScalar())
        refuse(node, "this should be one number or word");
    const Json plain = node.Tag() == "!" ? Json() : parseJsonOrNull(node.Scalar()); // that tag is of quoted text
    return plain.is_null() ? Json(node.Scalar()) : plain;
}

template <class T> T fieldIn(const Node& node, const char* key, T otherwise = {})
{
    if (!node[key])
        return otherwise;
    if constexpr (std::is_same_v<T, std::string>)
        return node[key].IsNull() ? otherwise : node[key].as<std::string>();
    else
        return atLineOf(node[key], [&] { return fieldFromJson<T>(valueOf(node[key]), {key, {}}); });
}

std::string proseIn(const Node& node, const char* key)
{
    const auto text = fieldIn<std::string>(node, key);
    for (const Passage& passage : passagesOf(text)) {
        try {
            if (passage.kind != Passage::Kind::Markdown)
                parseFormula(passage.text);
        } catch (const Error& error) {
            // A block starts on the line after its key.
            YAML::Mark mark = node[key].Mark();
            mark.line += static_cast<int>(std::ranges::count(text.substr(0, passage.offset), '\n'))
                         + (text.contains('\n') ? 1 : 0);
            throw YAML::Exception(mark, fmt::format("in a formula, {}", error.what()));
        }
    }
    return text;
}

Json checkedValue(const LessonExperiment& experiment, const std::string& setting, const Node& node)
{
    Json value = valueOf(node);
    atLineOf(node, [&] { return experiment.complete({{setting, value}}); });
    return value;
}

Json settingsIn(const Node& node, const char* key, const LessonExperiment& experiment)
{
    if (node[key] && !node[key].IsMap())
        refuse(node[key], fmt::format("\"{}\" should have names and values", key));
    Json settings = Json::object();
    for (const auto& entry : node[key])
        settings[entry.first.Scalar()] = checkedValue(experiment, entry.first.Scalar(), entry.second);
    return settings;
}

LessonControl readControl(const Node& node, const LessonPage& page)
{
    requireKeys(node, {"setting", "label"}, {"choices", "from", "to", "logarithmic"});
    LessonControl control{fieldIn<std::string>(node, "setting"), fieldIn<std::string>(node, "label")};
    if (!page.settings.contains(control.setting))
        refuse(node,
               fmt::format("the experiment {} has no setting named \"{}\"", page.experiment->name, control.setting));
    const Json& value = page.settings[control.setting];
    for (const Node& choice : listIn(node, "choices"))
        control.choices.push_back(checkedValue(*page.experiment, control.setting, choice));
    if (!control.choices.empty() && !std::ranges::contains(control.choices, value))
        refuse(node, fmt::format("the choices lack the page's own value, {}", value.dump()));
    if (!control.choices.empty() || value.is_boolean())
        return control;

    if (!value.is_number() || !node["from"] || !node["to"])
        refuse(node, "a control needs choices, or from and to and a number in the settings");
    for (const char* end : {"from", "to"})
        checkedValue(*page.experiment, control.setting, node[end]);
    control.from = fieldIn<double>(node, "from");
    control.to = fieldIn<double>(node, "to");
    control.logarithmic = fieldIn<bool>(node, "logarithmic");
    if (control.from >= control.to || (control.logarithmic && control.from <= 0))
        refuse(node, "from must be less than to, and positive on a logarithmic slider");
    return control;
}

Claim::Side readSide(const Node& node, const LessonExperiment& experiment)
{
    if (node.IsScalar())
        return valueOf(node).is_number() ? Claim::Side{.plus = valueOf(node)} : Claim::Side{node.Scalar()};
    requireKeys(node, {"figure"}, {"with", "times", "plus"});
    return {fieldIn<std::string>(node, "figure"), settingsIn(node, "with", experiment), fieldIn(node, "times", 1.0),
            fieldIn(node, "plus", 0.0)};
}

LessonPage readPage(const Node& node)
{
    requireKeys(node, {"title", "experiment"},
                {"text", "question", "settings", "controls", "claims", "opens", "view", "workspace"});
    const auto experiments = lessonExperiments();
    const auto experiment =
        std::ranges::find(experiments, fieldIn<std::string>(node, "experiment"), &LessonExperiment::name);
    if (experiment == experiments.end()) {
        std::vector<std::string_view> names(experiments.size());
        std::ranges::transform(experiments, names.begin(), &LessonExperiment::name);
        refuse(node["experiment"], fmt::format("the experiment must be one of: {}", fmt::join(names, ", ")));
    }

    LessonPage page{fieldIn<std::string>(node, "title"), proseIn(node, "text"), proseIn(node, "question"), &*experiment,
                    experiment->complete(settingsIn(node, "settings", *experiment))};
    for (const Node& control : listIn(node, "controls"))
        page.controls.push_back(readControl(control, page));
    for (const Node& claim : listIn(node, "claims")) {
        requireKeys(claim, {"says", "greater", "than"}, {});
        page.claims.push_back({fieldIn<std::string>(claim, "says"), readSide(claim["greater"], *experiment),
                               readSide(claim["than"], *experiment)});
    }
    page.destination = fieldIn(node, "opens", Destination::Restore);
    page.view = fieldIn<std::string>(node, "view");
    page.workspace = fieldIn<std::string>(node, "workspace");
    return page;
}

/// Letters and digits of any script, and dashes for the rest.
std::string stemOfTitle(const std::string& title)
{
    std::string stem;
    for (const unsigned char letter : title)
        stem += letter > 127 || std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : '-';
    return stem;
}

} // namespace

Lesson readLesson(const Path& file)
{
    const std::string text = readText(file, mostLessonBytes);
    try {
        const Node root = YAML::Load(text);
        if (root.IsMap() && fieldIn(root, "version", 0) > lessonVersion)
            refuse(root["version"], "it needs a newer Priorscope");
        requireKeys(root, {"version", "title", "pages"}, {});
        Lesson lesson{file, fieldIn<std::string>(root, "title"), {}};
        for (const Node& page : listIn(root, "pages"))
            lesson.pages.push_back(readPage(page));
        if (lesson.pages.empty())
            refuse(root["pages"], "it has no pages");
        return lesson;
    } catch (const YAML::Exception& error) {
        throw Error("{}, line {}: {}{}", file.string(), std::max(error.mark.line, 0) + 1, error.msg,
                    error.msg.ends_with('.') ? "" : ".");
    }
}

Path addReplay(const std::string& lessonTitle, const LessonPage& words, const std::vector<Bitmap>& film,
               const Workspace& workspace)
{
    if (lessonTitle.empty() || words.title.empty())
        throw Error("Give both the lesson and the page a title.");
    createFolder(ownLessonsFolder());
    Path file;
    for (const Lesson& lesson : listLessons().lessons)
        file = lesson.title == lessonTitle && lesson.file.parent_path() == ownLessonsFolder() ? lesson.file : file;
    const bool isNew = file.empty();
    for (int number = 1; isNew && (file.empty() || exists(file)); ++number)
        file = ownLessonsFolder()
               / fmt::format("{:.40}{}.yaml", stemOfTitle(lessonTitle), number > 1 ? fmt::format("-{}", number) : "");
    Path stem;
    for (int number = 1; stem.empty() || exists(Path(stem) += ".webp"); ++number)
        stem = fmt::format("{}-page-{}", Path(file).replace_extension().string(), number);
    const Path animation = Path(stem) += ".webp";
    const Path saved = Path(stem) += workspaceExtension;

    // Appended as text, so that the teacher's comments and layout stay. A JSON string is a YAML one too.
    const auto quoted = [](const std::string& text) {
        return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    std::string text =
        isNew ? fmt::format("version: {}\ntitle: {}\npages:", lessonVersion, quoted(lessonTitle)) : readText(file);
    const int indent = isNew ? 2 : std::max(YAML::Load(text)["pages"].Mark().column, 0);
    text += fmt::format("\n{0}- title: {1}\n{0}  text: {2}\n{0}  experiment: replay\n{0}  settings: {{file: {3}}}\n{0} "
                        " workspace: {4}\n",
                        std::string(static_cast<std::size_t>(indent), ' '), quoted(words.title), quoted(words.text),
                        quoted(animation.filename()), quoted(saved.filename()));
    const ScratchFolder trial;
    writeFileAtomically(trial / file.filename(), text);
    try {
        readLesson(trial / file.filename());
    } catch (const Error& error) {
        const std::string_view cause = error.what();
        throw Error("The page cannot be added to {}{}", file.string(),
                    cause.substr(std::min(cause.find(", line"), cause.size())));
    }

    stageAnimation(animation, film).commit();
    workspace.write(saved);
    writeFileAtomically(file, text);
    return file;
}

} // namespace priorscope

#include "engine/workspace/workspace.h"

#include "engine/base/checksum.h"
#include "engine/formats/npy.h"
#include "engine/formats/text.h"

#include <glib.h>

namespace priorscope {
namespace {

constexpr std::string_view workspaceFormat = "priorscope-workspace";
constexpr int workspaceVersion = 1;
constexpr std::size_t mostWorkspaceBytes = 4'000'000'000;

} // namespace

Workspace Workspace::read(const Path& path)
{
    const std::string text = readText(path, mostWorkspaceBytes);
    return explainedFor(path, [&] {
        Json json = parseJson(text);
        if (!json.is_object() || json.value("format", Json()) != workspaceFormat)
            throw Error("it is another kind of file");
        if (json.at("version").get<double>() > workspaceVersion)
            throw Error("it needs a newer Priorscope");
        Workspace workspace;
        workspace.m_files = std::move(json.at("files"));
        for (const char* own : {"format", "version", "files"})
            json.erase(own);
        workspace.m_sections = std::move(json);
        return workspace;
    });
}

void Workspace::write(const Path& path) const
{
    Json json{{"format", workspaceFormat}, {"version", workspaceVersion}};
    json.update(m_sections);
    json["files"] = m_files;
    const std::string text = json.dump(2, ' ', false, Json::error_handler_t::replace);
    if (text.size() > mostWorkspaceBytes)
        throw Error("This workspace would be over the limit of {} GB. Save the result instead.",
                    mostWorkspaceBytes / 1'000'000'000);
    writeFileAtomically(path, text);
}

Json Workspace::section(const std::string& name) const
{
    const auto found = m_sections.find(name);
    return found != m_sections.end() && found->is_object() ? *found : Json::object();
}

Json Workspace::attach(const std::string& name, std::string_view bytes)
{
    const std::unique_ptr<char, decltype(&g_free)> text(
        g_base64_encode(reinterpret_cast<const guchar*>(bytes.data()), bytes.size()), g_free);
    Json file{{"name", name}, {"crc32", checksumOf(bytes)}, {"base64", text.get()}};
    const auto index = std::ranges::find(m_files, file) - m_files.begin();
    if (index == std::ssize(m_files))
        m_files.push_back(std::move(file));
    return {{"file", index}};
}

Json Workspace::attach(const Path& file)
{
    if (file.empty())
        return {};
    if (m_policy == Files::Linked && !ScratchFolder::holds(file))
        return {{"path", std::filesystem::absolute(file).string()}};
    return attach(file.filename().string(), readFile(file, mostWorkspaceBytes));
}

Json Workspace::attach(const Image& values, const std::string& name)
{
    if (values.empty())
        return {};
    const bool binary = std::ranges::all_of(values.values(), [](float value) { return value == 0 || value == 1; });
    return attach(name + ".npy", encodeNpy(values, binary ? "b1" : "f4"));
}

Json Workspace::attach(const PriorChoice& prior, int channels)
{
    const std::optional<Path> file = fileOfOwnPrior(prior.name, channels);
    return file ? attach(*file) : Json(prior.name);
}

std::shared_ptr<const ScratchFolder> Workspace::scratch() const
{
    if (!m_scratch)
        m_scratch = std::make_shared<const ScratchFolder>();
    return m_scratch;
}

Path Workspace::unpack(const Json& reference) const
{
    if (reference.is_null())
        return {};
    if (reference.contains("path"))
        return reference.at("path").get<std::string>();

    const auto index = fieldFromJson<int>(reference.at("file"), {"file", {}});
    const Json& file = m_files.at(static_cast<std::size_t>(index));
    // Only the last part of its name, so that it cannot lead out of the folder.
    const Path name = Path(file.at("name").get<std::string>().c_str()).filename();
    std::string bytes = file.at("base64").get<std::string>();
    gsize size = 0;
    if (bytes.size() > 1)
        g_base64_decode_inplace(bytes.data(), &size);
    bytes.resize(size);
    if (name.empty() || file.at("crc32") != checksumOf(bytes))
        throw Error("its copy of {} is damaged", name.string());

    const Path folder = *scratch() / std::to_string(index);
    createFolder(folder);
    if (!std::filesystem::exists(folder / name))
        writeFileAtomically(folder / name, bytes);
    return folder / name;
}

Image Workspace::unpackImage(const Json& reference) const
{
    if (reference.is_null())
        return {};
    Image image = readNpy(unpack(reference)).image;
    requireFinite(image, "A mask or kernel");
    return image;
}

PriorChoice Workspace::unpackPrior(const Json& reference) const
{
    return {reference.is_string() ? reference.get<std::string>() : unpack(reference).string()};
}

} // namespace priorscope

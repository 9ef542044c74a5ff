#pragma once

#include "engine/base/files.h"
#include "engine/base/image.h"
#include "engine/base/options_json.h"
#include "engine/priors/prior_info.h"

#include <memory>

namespace priorscope {

inline constexpr std::string_view workspaceExtension = ".priorscope";

/// One JSON file with the settings of each part of the program, and with the files that they name inside it.
class Workspace {
public:
    /// A copy for recovery links to the files that are on the disk anyway, because it is written often.
    enum class Files : std::uint8_t { Embedded, Linked };

    explicit Workspace(Files files = Files::Embedded) : m_policy(files) {}
    /// Throws an Error that names the file and the cause.
    static Workspace read(const Path& path);
    void write(const Path& path) const;

    /// An object, which is empty if the part has stored nothing.
    [[nodiscard]] Json section(const std::string& name) const;
    void setSection(const std::string& name, Json settings) { m_sections[name] = std::move(settings); }

    // Each returns what to store in a section. unpack() takes that.
    Json attach(const std::string& name, std::string_view bytes);
    Json attach(const Path& file);
    /// Null for an empty image.
    Json attach(const Image& values, const std::string& name);
    /// A shipped prior is stored by name.
    Json attach(const PriorChoice& prior, int channels);

    /// A file that lasts as long as scratch(). Empty for null.
    [[nodiscard]] Path unpack(const Json& reference) const;
    [[nodiscard]] Image unpackImage(const Json& reference) const;
    /// A name or a path. It is never trusted.
    [[nodiscard]] PriorChoice unpackPrior(const Json& reference) const;
    [[nodiscard]] std::shared_ptr<const ScratchFolder> scratch() const;

private:
    Files m_policy;
    Json m_sections = Json::object();
    Json m_files = Json::array();
    mutable std::shared_ptr<const ScratchFolder> m_scratch;
};

/// Runs `load`, and turns a failure into an Error that names the workspace.
auto explainedFor(const Path& workspace, const auto& load)
{
    try {
        return load();
    } catch (const std::exception& error) {
        std::string cause = messageOf(error);
        if (cause.starts_with("[json."))
            cause.erase(0, cause.find("] ") + 2);
        throw Error("Cannot open the workspace {}: {}{}", workspace.string(), cause, cause.ends_with('.') ? "" : ".");
    }
}

} // namespace priorscope

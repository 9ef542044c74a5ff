#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <string_view>

namespace priorscope {

using Path = std::filesystem::path;

/// The whole file. Throws an Error that names the file and the cause, which may be that it is too large.
std::string readFile(const Path& path, std::size_t mostBytes = std::numeric_limits<std::size_t>::max());

/// Up to `count` bytes.
std::string readFileStart(const Path& path, std::size_t count);

/// Throws unless `path` is a file that can be read.
void requireReadable(const Path& path);

/// Throws unless `path` can be written, so that a long job can fail before it starts.
void requireWritable(const Path& path);

/// Bytes written beside their destination, which they replace in one step on commit().
/// Staging several files and then committing them keeps a failure from leaving only some behind.
class StagedFile {
public:
    StagedFile(const Path& destination, std::string_view bytes);
    /// For a library that writes to a name of its own. `write` throws if it fails.
    StagedFile(const Path& destination, const std::function<void(const Path&)>& write);
    StagedFile(StagedFile&& other) noexcept;
    StagedFile(const StagedFile&) = delete;
    StagedFile& operator=(const StagedFile&) = delete;
    StagedFile& operator=(StagedFile&&) = delete;
    ~StagedFile();

    void commit();

private:
    StagedFile() = default;

    Path m_destination;
    Path m_temporary;
};

/// Leaves either the complete new file or the untouched old one.
void writeFileAtomically(const Path& path, std::string_view bytes);

/// The extension in lower case, with its dot.
std::string extensionOf(const Path& path);

/// Where the shipped priors and samples are, found from the running program's own location.
Path resourceFolder();

/// For a program that is installed elsewhere. Call it before anything else.
void setResourceFolder(const Path& folder);

/// Where the user's priors, datasets and training jobs are kept. It may not exist yet.
Path userDataFolder();

/// Creates a folder and those above it, or throws an Error that names the cause.
void createFolder(const Path& folder);

/// Whether the two name one file, through links too. Neither has to exist.
bool isSameFile(const Path& first, const Path& second);

/// An empty folder that only this user can read, and that is removed with everything in it.
class ScratchFolder {
public:
    explicit ScratchFolder(const std::string& prefix = usualPrefix);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    /// Whether a file is in any such folder, and so will not last.
    static bool holds(const Path& file);

    [[nodiscard]] const Path& path() const { return m_path; }
    [[nodiscard]] Path operator/(const Path& name) const { return m_path / name; }

private:
    static constexpr const char* usualPrefix = "priorscope-scratch-";

    Path m_path;
};

/// The sole right to write a file, among processes and threads. The system ends it if the process dies.
class FileLock {
public:
    /// Throws if another holds it.
    explicit FileLock(const Path& file);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

private:
    Path m_marker;
    int m_descriptor;
};

/// Removes what a killed process had staged for `path`. Hold its lock meanwhile.
void removeAbandonedStages(const Path& path);

} // namespace priorscope

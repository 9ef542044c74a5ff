#include "engine/base/files.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <random>

namespace priorscope {
namespace {

namespace fs = std::filesystem;

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

/// Writing through a link replaces the file that it points to, and keeps the link.
Path resolved(const Path& path)
{
    std::error_code failure;
    const Path target = fs::canonical(path, failure);
    return failure ? fs::absolute(path) : target;
}

/// How the names of the hidden files beside `path` start. A hash, because its own name may be as long as allowed.
std::string companionPrefix(const Path& path)
{
    return fmt::format(".priorscope-{:016x}", std::hash<std::string>()(path.filename().string()));
}

Path& chosenResources()
{
    static Path folder;
    return folder;
}

Error writingFailed(const Path& path)
{
    return Error("Cannot write {}: {}. Free some space or choose another folder.", path.string(), lastSystemError());
}

} // namespace

void requireReadable(const Path& path)
{
    if (access(path.c_str(), R_OK) != 0)
        throw Error("Cannot open {}: {}. Check the file's name and permissions.", path.string(), lastSystemError());
    if (!fs::is_regular_file(path))
        throw Error("{} is not a file. Name a file instead.", path.string());
}

std::string readFileStart(const Path& path, std::size_t count)
{
    requireReadable(path);
    std::string bytes(std::min<std::size_t>(fs::file_size(path), count), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
        throw Error("Cannot read {}: {}.", path.string(), lastSystemError());
    return bytes;
}

std::string readFile(const Path& path, std::size_t mostBytes)
{
    requireReadable(path);
    const std::size_t size = fs::file_size(path);
    if (size > mostBytes)
        throw Error("{} has {} MB, over the limit of {} MB for such a file. Check that it is the right one.",
                    path.string(), size / 1'000'000, mostBytes / 1'000'000);
    requireMemory(static_cast<double>(size), path.string());
    return readFileStart(path, size);
}

void requireWritable(const Path& path)
{
    if (path.empty())
        throw UsageError("The output's name is empty. Name a file.");
    const Path target = resolved(path);
    const bool exists = fs::exists(target);
    if (exists && !fs::is_regular_file(target))
        throw Error("Cannot write {}: it exists and is not a file. Choose another name.", path.string());
    if (access(target.parent_path().c_str(), W_OK) != 0 || (exists && access(target.c_str(), W_OK) != 0))
        throw Error("Cannot write {}: {}. Choose a folder that exists and a file that you may change.", path.string(),
                    lastSystemError());
}

StagedFile::StagedFile(const Path& destination, std::string_view bytes)
    : StagedFile(destination, [&](const Path& temporary) {
          std::ofstream file(temporary, std::ios::binary);
          file << bytes;
          file.close();
          if (!file)
              throw writingFailed(destination);
      })
{
}

// Delegating makes the destructor run, and remove the stage, if this throws.
StagedFile::StagedFile(const Path& destination, const std::function<void(const Path&)>& write) : StagedFile()
{
    requireWritable(destination);
    m_destination = resolved(destination);
    const Path name = m_destination.parent_path()
                      / fmt::format("{}-{:08x}.part", companionPrefix(m_destination), std::random_device()());
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(name.c_str(), "wbx"), std::fclose);
    if (!file)
        throw writingFailed(destination);
    m_temporary = name;
    if (std::error_code ignored; fs::exists(m_destination))
        fs::permissions(m_temporary, fs::status(m_destination).permissions(), ignored);
    write(m_temporary);
    if (fsync(fileno(file.get())) != 0)
        throw writingFailed(destination);
}

StagedFile::StagedFile(StagedFile&& other) noexcept
    : m_destination(std::move(other.m_destination)), m_temporary(std::exchange(other.m_temporary, {}))
{
}

StagedFile::~StagedFile()
{
    std::error_code ignored;
    if (!m_temporary.empty())
        fs::remove(m_temporary, ignored);
}

void StagedFile::commit()
{
    if (std::rename(m_temporary.c_str(), m_destination.c_str()) != 0)
        throw Error("Cannot replace {}: {}. Choose another name.", m_destination.string(), lastSystemError());
    m_temporary.clear();
}

void writeFileAtomically(const Path& path, std::string_view bytes)
{
    StagedFile(path, bytes).commit();
}

std::string extensionOf(const Path& path)
{
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return extension;
}

void setResourceFolder(const Path& folder)
{
    chosenResources() = folder;
}

Path resourceFolder()
{
    if (!chosenResources().empty())
        return chosenResources();
    return fs::canonical("/proc/self/exe").parent_path().parent_path() / "share" / "priorscope";
}

Path userDataFolder()
{
    // NOLINTBEGIN(concurrency-mt-unsafe): nothing sets the environment
    const char* data = std::getenv("XDG_DATA_HOME");
    const char* home = std::getenv("HOME");
    // NOLINTEND(concurrency-mt-unsafe)
    if (data != nullptr && Path(data).is_absolute())
        return Path(data) / "priorscope";
    return fs::absolute(Path(home != nullptr ? home : ".") / ".local/share/priorscope");
}

void createFolder(const Path& folder)
{
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (failure)
        throw Error("Cannot create the folder {}: {}. Check its permissions and the free space.", folder.string(),
                    failure.message());
}

bool isSameFile(const Path& first, const Path& second)
{
    std::error_code absent;
    const auto plain = [&](const Path& path) { return fs::weakly_canonical(fs::absolute(path), absent); };
    return fs::equivalent(first, second, absent) || (plain(first) == plain(second) && !absent);
}

ScratchFolder::ScratchFolder(const std::string& prefix)
{
    std::string name = fs::temp_directory_path() / (prefix + "XXXXXX");
    if (mkdtemp(name.data()) == nullptr)
        throw writingFailed(name);
    m_path = name;
}

bool ScratchFolder::holds(const Path& file)
{
    return std::ranges::any_of(file, [](const Path& part) { return part.string().starts_with(usualPrefix); });
}

ScratchFolder::~ScratchFolder()
{
    std::error_code ignored;
    fs::remove_all(m_path, ignored);
}

FileLock::FileLock(const Path& file)
    : m_marker(resolved(file).parent_path() / (companionPrefix(resolved(file)) + ".lock")),
      m_descriptor(open(m_marker.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666))
{
    if (m_descriptor < 0)
        throw Error("Cannot write beside {}: {}. Free some space or choose another folder.", file.string(),
                    lastSystemError());
    // Any other failure means a file system without locks, on which the work can still be done.
    if (flock(m_descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(m_descriptor);
        throw Error("Another run is writing {}. Stop that one, or choose another name.", file.string());
    }
}

FileLock::~FileLock()
{
    unlink(m_marker.c_str());
    close(m_descriptor);
}

void removeAbandonedStages(const Path& path)
{
    const Path target = resolved(path);
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), ignored)) {
        if (entry.path().filename().string().starts_with(companionPrefix(target) + '-'))
            fs::remove(entry.path(), ignored);
    }
}

} // namespace priorscope

#include "tests/support/files.h"

#include "engine/base/error.h"

#include <algorithm>

namespace priorscope::test {

namespace fs = std::filesystem;

std::vector<std::string> TemporaryFolder::names() const
{
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path()))
        names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
}

Path shared(const Path& relative)
{
    return Path(PRIORSCOPE_SHARED_DIR) / relative;
}

std::string errorOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

} // namespace priorscope::test

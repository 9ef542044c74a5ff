#pragma once

#include "engine/base/files.h"

#include <functional>
#include <vector>

namespace priorscope::test {

/// An empty folder that is removed with everything in it. The engine takes its files for lasting ones.
class TemporaryFolder : public ScratchFolder {
public:
    TemporaryFolder() : ScratchFolder("priorscope-test-") {}

    /// Sorted, hidden ones included.
    [[nodiscard]] std::vector<std::string> names() const;
};

/// A path in the folder of test data beside the checkout. Tests that need it skip where it is absent.
Path shared(const Path& relative);

/// The message of the Error that `action` throws, or an empty string if it throws none.
std::string errorOf(const std::function<void()>& action);

} // namespace priorscope::test

#pragma once

#include "engine/base/files.h"

namespace priorscope::test {

/// Saves a TorchScript module whose forward(self, y) returns `expression`.
void saveScript(const Path& path, const std::string& expression, double temperature = 1);

/// Independent values of mean 0.5 and deviation 0.1.
inline constexpr const char* gaussianEnergy = "((y - 0.5) ** 2).sum([1, 2, 3]) * 50.0";

} // namespace priorscope::test

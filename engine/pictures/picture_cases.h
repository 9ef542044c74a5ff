#pragma once

#include "engine/bench/benchmarks.h"

namespace priorscope {

/// The benchmarks that the numerical core cannot run alone: files, dust, depth and flow.
std::vector<BenchmarkCase> pictureCases(const ComputeOptions& compute, const std::stop_token& stop);

} // namespace priorscope

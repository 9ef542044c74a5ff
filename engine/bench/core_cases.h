#pragma once

#include "engine/bench/benchmarks.h"

namespace priorscope {

/// The kernel, restoring, analysing and training, on generated pictures.
std::vector<BenchmarkCase> coreCases(const ComputeOptions& compute, const std::stop_token& stop);

} // namespace priorscope

#pragma once

#include "engine/base/compute.h"

#include <functional>
#include <vector>

namespace priorscope {

struct BenchmarkResult {
    std::string name;
    double seconds = 0;       ///< The median of the timed runs.
    double peakMegabytes = 0; ///< The process's largest resident size during the case.
};

struct BenchmarkCase {
    using Work = std::function<void()>;

    std::string name;
    std::function<Work()> prepare; ///< Not timed.
};

/// Runs the cases whose names contain `filter`, and reports each as it ends.
void runBenchmarks(const std::vector<BenchmarkCase>& cases, const std::string& filter,
                   const std::function<void(const BenchmarkResult&)>& report);

} // namespace priorscope

#include "engine/bench/benchmarks.h"

#include "engine/base/stopwatch.h"

#include <malloc.h>

#include <fstream>

namespace priorscope {
namespace {

using Work = BenchmarkCase::Work;

void resetPeakMemory()
{
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
}

double peakMegabytes()
{
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

/// The first run pays for memory and caches. It counts only if it is so long that those do not matter.
double medianSeconds(const Work& work)
{
    constexpr double budgetSeconds = 3;
    constexpr std::size_t mostRuns = 15;
    std::vector<double> times;
    for (const Stopwatch total; times.size() <= mostRuns && total.seconds() < budgetSeconds;) {
        const Stopwatch one;
        work();
        times.push_back(one.seconds());
    }
    if (times.size() > 1)
        times.erase(times.begin());
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

void runBenchmarks(const std::vector<BenchmarkCase>& cases, const std::string& filter,
                   const std::function<void(const BenchmarkResult&)>& report)
{
    std::vector<std::string> passedOver;
    for (const BenchmarkCase& benchmark : cases) {
        if (!benchmark.name.contains(filter)) {
            passedOver.push_back(benchmark.name);
            continue;
        }
        const Work work = benchmark.prepare();
        resetPeakMemory();
        const double seconds = medianSeconds(work);
        report({benchmark.name, seconds, peakMegabytes()});
    }
    if (passedOver.size() == cases.size())
        throw UsageError("No benchmark's name contains \"{}\". They are: {}.", filter, fmt::join(passedOver, ", "));
}

} // namespace priorscope

#include "app/cli/command.h"
#include "app/cli/progress.h"
#include "engine/bench/benchmarks.h"
#include "engine/tdv/kernel/passes.h"

#ifndef PRIORSCOPE_CORE_ONLY
#include "engine/fields/field_samples.h"
#endif

namespace priorscope::cli {
namespace {

struct Arguments {
    std::string only;
    std::string instructionSet;
    ComputeOptions compute;
};

#ifdef PRIORSCOPE_CORE_ONLY
std::vector<BenchmarkCase> fieldCases(const ComputeOptions& /*compute*/, const std::stop_token& /*stop*/)
{
    return {};
}
#else
std::vector<BenchmarkCase> fieldCases(const ComputeOptions& compute, const std::stop_token& stop)
{
    std::vector<BenchmarkCase> cases;
    const RefineOptions options{.compute = compute};
    for (const auto& [height, width] : {std::pair{480, 640}, {1080, 1920}}) {
        cases.push_back({fmt::format("depth-{}x{}", width, height), [=, height = height, width = width] {
                             return [=, request = depthSample(height, width).request] {
                                 refineDepth(request, options, stop);
                             };
                         }});
        cases.push_back({fmt::format("flow-{}x{}", width, height), [=, height = height, width = width] {
                             return [=, request = flowSample(height, width).request] {
                                 refineFlow(request, options, stop);
                             };
                         }});
    }
    return cases;
}
#endif

Report run(const Arguments& arguments, const std::stop_token& stop)
{
    kernel::holdToInstructionSet(arguments.instructionSet);
    const std::string instructions = kernel::instructionSets().front();
    Progress progress("Timing");
    Json cases = Json::array();
    std::string table = fmt::format("{:<36}{:>10}{:>10}", "Case, with " + instructions, "Seconds", "Peak MB");
    const auto record = [&](const BenchmarkResult& result) {
        cases.push_back({{"name", result.name}, {"seconds", result.seconds}, {"peak_megabytes", result.peakMegabytes}});
        table += fmt::format("\n{:<36}{:>10.4f}{:>10.0f}", result.name, result.seconds, result.peakMegabytes);
        progress.note("Timed " + result.name);
    };
    runBenchmarks(arguments.only, arguments.compute, fieldCases(arguments.compute, stop), record, stop);
    return {{{"instruction_set", instructions}, {"cases", cases}}, table};
}

} // namespace

Action defineBench(CLI::App& command)
{
    const auto arguments = std::make_shared<Arguments>();
    command.add_option("--only", arguments->only, "Run only the cases whose names contain this.");
    command.add_option("--instruction-set", arguments->instructionSet, "Hold the kernel to one instruction set.")
        ->check(CLI::IsMember(kernel::instructionSets()));
    addFlags(command, arguments->compute, "Hardware");
    return [arguments](const std::stop_token& stop) { return run(*arguments, stop); };
}

} // namespace priorscope::cli

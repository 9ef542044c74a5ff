#include "app/cli/command.h"
#include "app/cli/progress.h"
#include "engine/bench/core_cases.h"
#include "engine/tdv/kernel/passes.h"

#ifndef PRIORSCOPE_CORE_ONLY
#include "engine/pictures/picture_cases.h"
#endif

namespace priorscope::cli {
namespace {

struct BenchArguments {
    std::string only;
    std::string instructionSet;
    ComputeOptions compute;
};

Report run(const BenchArguments& arguments, const std::stop_token& stop)
{
    kernel::holdToInstructionSet(arguments.instructionSet);
    const std::string instructions = kernel::instructionSets().front();
    Progress progress("Timing");
    Json cases = Json::array();
    std::string table = fmt::format("{:<44}{:>10}{:>10}", "Case, with " + instructions, "Seconds", "Peak MB");
    const auto record = [&](const BenchmarkResult& result) {
        cases.push_back({{"name", result.name}, {"seconds", result.seconds}, {"peak_megabytes", result.peakMegabytes}});
        table += fmt::format("\n{:<44}{:>10.4f}{:>10.0f}", result.name, result.seconds, result.peakMegabytes);
        progress.note("Timed " + result.name);
    };
    std::vector<BenchmarkCase> all = coreCases(arguments.compute, stop);
#ifndef PRIORSCOPE_CORE_ONLY
    std::ranges::copy(pictureCases(arguments.compute, stop), std::back_inserter(all));
#endif
    runBenchmarks(all, arguments.only, record);
    return {{{"instruction_set", instructions}, {"cases", cases}}, table};
}

} // namespace

Action defineBench(CLI::App& command)
{
    const auto arguments = std::make_shared<BenchArguments>();
    command.add_option("--only", arguments->only, "Run only the cases whose names contain this.");
    command.add_option("--instruction-set", arguments->instructionSet, "Hold the kernel to one instruction set.")
        ->check(CLI::IsMember(kernel::instructionSets()));
    addFlags(command, arguments->compute, "Hardware");
    return [arguments](const std::stop_token& stop) { return run(*arguments, stop); };
}

} // namespace priorscope::cli

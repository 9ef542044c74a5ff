#include "app/cli/file_roles.h"

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace priorscope::cli {
namespace {

constexpr const char* replaceFlag = "--replace-input";

/// An option has the same role in every command.
std::vector<const CLI::Option*> optionsThat(bool write, const CLI::App& command)
{
    const std::set<std::string> inputs{"IN",       "DATA",        "FRAME1",   "FRAME2",    "--mask",
                                       "--kernel", "--reference", "--guide",  "--initial", "--start",
                                       "--prior",  "--from",      "--recipe", "--list"};
    const std::set<std::string> outputs{"OUT",           "MEAN",        "--mask-out", "--kernel-out",
                                        "--initial-out", "--gradient",  "--map",      "--deviation",
                                        "--samples",     "--animation", "--csv",      "--wheel"};
    return command.get_options(
        [&](const CLI::Option* option) { return (write ? outputs : inputs).contains(option->get_name()); });
}

bool nameOneFile(const CLI::Option& first, const CLI::Option& second)
{
    const auto named = [](const CLI::Option& option) { return option.count() > 0 && !option.results().back().empty(); };
    return named(first) && named(second) && isSameFile(first.results().back(), second.results().back());
}

} // namespace

void offerToReplaceInput(CLI::App& command)
{
    if (!optionsThat(true, command).empty() && !optionsThat(false, command).empty())
        command.add_flag(replaceFlag)->description("Let an output take the place of an input.");
}

void requireDistinctFiles(const CLI::App& command)
{
    const std::vector<const CLI::Option*> outputs = optionsThat(true, command);
    for (const CLI::Option* output : outputs) {
        for (const CLI::Option* other : outputs) {
            if (other != output && nameOneFile(*other, *output))
                throw UsageError("{} names the same file as {}. Choose another.", other->get_name(),
                                 output->get_name());
        }
        for (const CLI::Option* input : optionsThat(false, command)) {
            if (nameOneFile(*input, *output) && std::filesystem::is_regular_file(input->results().back())
                && command.count(replaceFlag) == 0)
                throw UsageError("{} would replace the input {}. Choose another name, or add {}.", output->get_name(),
                                 input->results().back(), replaceFlag);
        }
    }
}

} // namespace priorscope::cli

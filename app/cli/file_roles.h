#pragma once

#include <CLI/CLI.hpp>

namespace priorscope::cli {

/// Adds --replace-input to a command that both reads and writes files.
void offerToReplaceInput(CLI::App& command);

/// Throws a UsageError if two outputs of a parsed command are one file, or if one is an input and that was not asked
/// for.
void requireDistinctFiles(const CLI::App& command);

} // namespace priorscope::cli

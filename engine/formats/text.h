#pragma once

// Text as editors and spreadsheets save it.

#include "engine/base/files.h"
#include "engine/base/limits.h"
#include "engine/base/options_json.h"

namespace priorscope {

/// UTF-8 without a byte-order mark, with every line ending in a line feed. Takes UTF-8, or UTF-16 with its mark. Throws
/// an Error that names `name` for anything else, whose encoding could only be guessed.
std::string decodeText(std::string bytes, const std::string& name);
std::string readText(const Path& path, std::size_t mostBytes = mostTextBytes);

/// Throws an Error whose text is the cause alone if JSON is nested too deeply, or has more than `mostKeys`.
void requireModestJson(std::string_view text, std::size_t mostKeys);

/// With comments. Throws an Error whose text is the cause alone, with the line.
Json parseJson(std::string_view text);

/// Null if it is not JSON.
Json parseJsonOrNull(std::string_view text);

} // namespace priorscope

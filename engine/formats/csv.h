#pragma once

#include "engine/base/image.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>

namespace priorscope {

/// A quoted CSV cell that a spreadsheet shows as text, even if it looks like a formula.
inline std::string csvText(std::string_view text)
{
    std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char letter : text)
        cell.append(letter == '"' ? 2 : 1, letter);
    return cell + '"';
}

/// A line for each row of pixels, with the channels one below the other.
inline std::string csvTable(const Image& image)
{
    const auto width = static_cast<std::size_t>(image.width());
    std::string table;
    for (std::size_t first = 0; first < image.values().size(); first += width)
        table += fmt::format("{}\n", fmt::join(image.values().subspan(first, width), ","));
    return table;
}

} // namespace priorscope

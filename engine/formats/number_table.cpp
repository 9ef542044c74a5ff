#include "engine/formats/number_table.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <regex>

namespace priorscope {
namespace {

struct TableLine {
    int number;
    std::string text;
};

constexpr std::string_view blanks = " \t";

/// Without comments, empty lines, Excel's "sep=" and the brackets of a MATLAB or NumPy literal.
std::vector<TableLine> linesOfTable(std::string_view text)
{
    std::vector<TableLine> lines;
    bool literal = false;
    for (int number = 1; !text.empty() && std::ssize(lines) <= longestKernelSide; ++number) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line = line.substr(0, line.starts_with("sep=") ? 0 : line.find_first_of("#%"));
        if (const std::size_t bracket = line.find('['); bracket != std::string_view::npos) {
            literal = true;
            line.remove_prefix(bracket);
        }
        do {
            std::string row(line.substr(0, literal ? line.find_first_of(";]") : line.size()));
            line.remove_prefix(std::min(row.size() + 1, line.size()));
            row.erase(0, row.find_first_not_of(literal ? " \t,[" : " "));
            if (row.find_first_not_of(" \t,;") != std::string::npos)
                lines.push_back({number, row.substr(0, row.find_last_not_of(blanks) + 1)});
        } while (!line.empty() && std::ssize(lines) <= longestKernelSide);
    }
    return lines;
}

/// The character between the numbers. A space stands for any run of blanks.
char separatorOf(const std::vector<TableLine>& lines, const std::string& name)
{
    const auto anyHas = [&](std::string_view letters) {
        return std::ranges::any_of(lines, [&](const TableLine& line) { return line.text.contains(letters); });
    };
    if (anyHas(";"))
        return ';';
    if (!anyHas(","))
        return ' ';
    if (anyHas(", ") || anyHas(" ,") || anyHas(",\t") || anyHas("\"") || anyHas("."))
        return ',';
    if (anyHas(" ") || anyHas("\t"))
        return ' ';
    const auto isOneOrTwo = [](const TableLine& line) {
        return line.text.size() < 40 && std::regex_match(line.text, std::regex(R"(-?\d+(,\d+([eE][-+]?\d+)?)?)"));
    };
    if (std::ranges::all_of(lines, isOneOrTwo))
        throw Error("{} is ambiguous: \"{}\" could be two numbers, or one with a decimal comma. Save it with decimal "
                    "points, or with semicolons between the numbers.",
                    name,
                    std::ranges::max(lines, {}, [](const TableLine& line) { return line.text.contains(','); }).text);
    return ',';
}

std::vector<std::string> cellsOf(const std::string& line, char separator)
{
    std::vector<std::string> cells(1);
    bool quoted = false;
    for (const char letter : line) {
        const bool blank = blanks.contains(letter);
        if (letter == '"')
            quoted = !quoted;
        else if (!quoted && (separator == ' ' ? blank && !cells.back().empty() : letter == separator))
            cells.emplace_back();
        else if (!blank)
            cells.back() += letter == ',' ? '.' : letter;
    }
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return cells;
}

} // namespace

Image parseNumberTable(std::string_view text, const std::string& name)
{
    const std::vector<TableLine> lines = linesOfTable(text);
    if (lines.empty())
        throw Error("{} holds no numbers. Give it a line for each row of the kernel.", name);
    const char separator = separatorOf(lines, name);

    const std::size_t width = cellsOf(lines.front().text, separator).size();
    if (std::max(width, lines.size()) > longestKernelSide || width == 0)
        throw Error("{} must have from 1 to {} rows and columns.", name, longestKernelSide);
    std::vector<float> values;
    for (const auto& [number, line] : lines) {
        const std::vector<std::string> cells = cellsOf(line, separator);
        if (cells.size() != width)
            throw Error("Line {} of {} has {} numbers, but the first row has {}. Make them equally long.", number, name,
                        cells.size(), width);
        for (const std::string& cell : cells) {
            double value = 0;
            const char* const end = std::to_address(cell.end());
            const auto [last, failure] = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), end, value);
            if (last != end || failure != std::errc() || !(std::abs(value) < 1e30))
                throw Error("Line {} of {} has \"{:.40}\", which is not a number. Leave out headings, and fill empty "
                            "cells with 0.",
                            number, name, cell);
            values.push_back(static_cast<float>(value));
        }
    }
    return {{1, static_cast<int>(lines.size()), static_cast<int>(width)}, std::move(values)};
}

} // namespace priorscope

#include "engine/pictures/stack_description.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace priorscope {
namespace {

/// What follows the first `label` from `from` on, up to a quote or the line's end. Empty if there is none.
std::string_view valueAfter(std::string_view text, const std::string& label, std::size_t from = 0)
{
    const std::size_t found = text.find(label, from);
    text.remove_prefix(found == std::string_view::npos ? text.size() : found + label.size());
    if (text.starts_with('"') || text.starts_with('\''))
        text.remove_prefix(1);
    return text.substr(0, text.find_first_of("\"'\n"));
}

double numberIn(std::string_view text)
{
    double value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value > 0 && value < 1e9 ? value : 0;
}

bool isOme(const std::string& description)
{
    return description.contains("DimensionOrder=");
}

} // namespace

StackOrder StackOrder::of(const std::string& description)
{
    const auto count = [&](const std::string& label) {
        return std::max(static_cast<int>(numberIn(valueAfter(description, label))), 1);
    };
    if (description.starts_with("ImageJ="))
        return {count("\nchannels="), 1, count("\nimages=")};
    if (!isOme(description))
        return {};
    double stride = 1;
    const std::string_view order = valueAfter(description, "DimensionOrder=");
    for (const char axis : order.substr(0, order.find('C')))
        stride *= axis == 'Z' || axis == 'T' ? count(fmt::format(" Size{}=", axis)) : 1;
    return {std::max(count(" SizeC=") / count(" SamplesPerPixel="), 1), static_cast<int>(std::min(stride, 1e9))};
}

std::string enlargedDescription(std::string description, int factor)
{
    if (factor == 1 || !isOme(description))
        return description;
    for (const std::string label : {" SizeX=", " SizeY=", " PhysicalSizeX=", " PhysicalSizeY="}) {
        for (std::size_t at = description.find(label); at != std::string::npos; at = description.find(label, at + 1)) {
            const std::string_view old = valueAfter(description, label, at);
            const double value = label.starts_with(" Size") ? numberIn(old) * factor : numberIn(old) / factor;
            description.replace(static_cast<std::size_t>(old.data() - description.data()), old.size(),
                                fmt::to_string(value));
        }
    }
    return description;
}

} // namespace priorscope

#pragma once

// The part of TeX's mathematics that lessons use. docs/lessons.md lists it.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace priorscope {

struct Formula { // NOLINT(misc-no-recursion): a tree
    enum class Kind : std::uint8_t {
        Row,
        Symbol,
        Binary,
        Relation,
        Punctuation,
        Name,   ///< Upright, as "log" is.
        Large,  ///< As a sum's sign is.
        Limits, ///< A name that has its scripts below it in a display, as "min" has.
        Space,
        Scripts, ///< The base, the subscript and the superscript.
        Fraction,
        Root,
        Accent,
        Fenced, ///< Two delimiters that grow, and what is between them.
    };

    Kind kind = Kind::Row;
    std::string text{}; ///< UTF-8. Letters are already Unicode's mathematical italics.
    std::vector<Formula> parts{};
};

/// Throws an Error whose text is the cause alone.
Formula parseFormula(std::string_view tex);

/// A stretch of a lesson's text: Markdown, or what stands between $ or $$.
struct Passage {
    enum class Kind : std::uint8_t { Markdown, Inline, Display };

    Kind kind;
    std::string text;
    std::size_t offset;
};

/// A $ after a backslash is text. One that is never closed starts a formula that runs to the end, and is not valid.
std::vector<Passage> passagesOf(std::string_view text);

} // namespace priorscope

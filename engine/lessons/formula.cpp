#include "engine/lessons/formula.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"

#include <glib.h>

#include <map>

namespace priorscope {
namespace {

using FormulaKind = Formula::Kind;

std::string utf8Of(gunichar letter)
{
    std::array<char, 8> bytes{};
    g_unichar_to_utf8(letter, bytes.data());
    return bytes.data();
}

const std::map<std::string, Formula, std::less<>>& formulaSymbols()
{
    using enum Formula::Kind;
    static const auto symbols = [] {
        std::map<std::string, Formula, std::less<>> all;
        const auto add = [&](FormulaKind kind, std::initializer_list<std::pair<const char*, const char*>> entries) {
            for (const auto& [name, text] : entries)
                all[name] = {kind, text};
        };
        add(Symbol, {{"\\nabla", "∇"},  {"\\partial", "𝜕"}, {"\\infty", "∞"},  {"\\|", "‖"},   {"\\{", "{"},
                     {"\\}", "}"},      {"\\langle", "⟨"},  {"\\rangle", "⟩"}, {"\\top", "⊤"}, {"\\dots", "…"},
                     {"'", "′"},        {"\\Delta", "Δ"},   {"\\Sigma", "Σ"},  {"\\Psi", "Ψ"}, {"\\Phi", "Φ"},
                     {"\\Lambda", "Λ"}, {"\\Omega", "Ω"},   {"\\E", "𝔼"},      {"\\R", "ℝ"},   {"\\N", "𝒩"}});
        add(Binary, {{"+", "+"}, {"-", "−"}, {"*", "∗"}, {"\\cdot", "⋅"}, {"\\times", "×"}, {"\\pm", "±"}});
        add(Relation, {{"=", "="},
                       {"<", "<"},
                       {">", ">"},
                       {"\\le", "≤"},
                       {"\\ge", "≥"},
                       {"\\ne", "≠"},
                       {"\\approx", "≈"},
                       {"\\propto", "∝"},
                       {"\\sim", "∼"},
                       {"\\in", "∈"},
                       {"\\to", "→"},
                       {"\\gets", "←"},
                       {"\\mid", "∣"}});
        add(Punctuation, {{",", ","}, {";", ";"}});
        add(Name, {{"\\log", "log"}, {"\\exp", "exp"}, {"\\prox", "prox"}});
        add(Limits, {{"\\min", "min"}, {"\\max", "max"}, {"\\argmin", "arg min"}, {"\\argmax", "arg max"}});
        add(Large, {{"\\sum", "∑"}, {"\\prod", "∏"}, {"\\int", "∫"}});
        add(Space, {{"\\,", "."}, {"\\;", ".."}, {"\\quad", "......"}});
        gunichar italic = U'𝛼';
        for (const char* name :
             {"alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
              "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "varsigma",
              "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"})
            all[std::string("\\") + name] = {Symbol, utf8Of(italic++)};
        for (gunichar letter = 0; letter < 26; ++letter) {
            all[utf8Of('A' + letter)] = {Symbol, utf8Of(U'𝐴' + letter)};
            all[utf8Of('a' + letter)] = {Symbol, 'a' + letter == 'h' ? "ℎ" : utf8Of(U'𝑎' + letter)};
        }
        return all;
    }();
    return symbols;
}

// NOLINTBEGIN(misc-no-recursion): the depth is limited
class FormulaParser {
public:
    explicit FormulaParser(std::string_view tex) : m_rest(tex) {}

    /// Up to `end`, which it takes. An empty one is the end of the text.
    Formula row(std::string_view end)
    {
        Formula result;
        for (std::string_view token = next(); token != end; token = next()) {
            if (token != "_" && token != "^") {
                result.parts.push_back(atom(token));
                continue;
            }
            if (result.parts.empty())
                result.parts.emplace_back();
            if (Formula& base = result.parts.back(); base.kind != FormulaKind::Scripts)
                base = {FormulaKind::Scripts, {}, {base, {}, {}}};
            result.parts.back().parts[token == "_" ? 1 : 2] = {FormulaKind::Row, {}, {atom(next())}};
        }
        return result;
    }

private:
    std::string_view next()
    {
        m_rest.remove_prefix(std::min(m_rest.find_first_not_of(" \n"), m_rest.size()));
        if (m_rest.empty())
            return {};
        std::size_t length = m_rest.front() == '\\'
                                 ? 2
                                 : static_cast<std::size_t>(g_utf8_skip[static_cast<unsigned char>(m_rest.front())]);
        while (m_rest.front() == '\\' && length < m_rest.size() && g_ascii_isalpha(m_rest[1])
               && g_ascii_isalpha(m_rest[length]))
            ++length;
        const std::string_view token = m_rest.substr(0, length);
        m_rest.remove_prefix(token.size());
        return token;
    }

    Formula atom(std::string_view token)
    {
        if (++m_depth > deepestNesting)
            throw Error("it is nested too deeply");
        Formula result = unnested(token);
        --m_depth;
        return result;
    }

    Formula unnested(std::string_view token)
    {
        using enum Formula::Kind;
        if (token.empty() || token == "$")
            throw Error("something is missing at its end, such as a }} or a $");
        if (token == "{")
            return row("}");
        if (token == "\\frac")
            return {Fraction, {}, {atom(next()), atom(next())}};
        if (token == "\\sqrt")
            return {Root, {}, {atom(next())}};
        if (token == "\\hat" || token == "\\bar")
            return {Accent, token == "\\hat" ? "ˆ" : "¯", {atom(next())}};
        if (token == "\\left")
            return {Fenced, {}, {atom(next()), row("\\right"), atom(next())}};
        if (const std::size_t end = m_rest.find('}');
            token == "\\text" && m_rest.starts_with('{') && end != std::string_view::npos)
            return {Symbol, std::string(std::exchange(m_rest, m_rest.substr(end + 1)).substr(1, end - 1))};
        if (const auto known = formulaSymbols().find(token); known != formulaSymbols().end())
            return known->second;
        if (token.front() == '\\' || token == "}")
            throw Error("{} is not known, or not expected there", token);
        return {Symbol, std::string(token)};
    }

    std::string_view m_rest;
    int m_depth = 0;
};
// NOLINTEND(misc-no-recursion)

} // namespace

Formula parseFormula(std::string_view tex)
{
    return FormulaParser(tex).row({});
}

std::vector<Passage> passagesOf(std::string_view text)
{
    std::vector<Passage> passages{{Passage::Kind::Markdown, {}, 0}};
    for (std::size_t at = 0; at < text.size();) {
        if (text[at] != '$' || (at > 0 && text[at - 1] == '\\')) {
            passages.back().text += text[at++];
            continue;
        }
        const std::string_view mark = text.substr(at).starts_with("$$") ? "$$" : "$";
        const std::size_t end = text.find(mark, at + mark.size());
        const std::string_view tex =
            end == std::string_view::npos ? "$" : text.substr(at + mark.size(), end - at - mark.size());
        passages.push_back({mark.size() == 2 ? Passage::Kind::Display : Passage::Kind::Inline, std::string(tex), at});
        at = std::min(end, text.size()) + mark.size();
        passages.push_back({Passage::Kind::Markdown, {}, at});
    }
    return passages;
}

} // namespace priorscope

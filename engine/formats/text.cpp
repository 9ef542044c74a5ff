#include "engine/formats/text.h"

#include <iconv.h>

#include <algorithm>
#include <memory>

namespace priorscope {

std::string decodeText(std::string bytes, const std::string& name)
{
    const bool wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
    const std::unique_ptr<void, int (*)(iconv_t)> converter(iconv_open("UTF-8", wide ? "UTF-16" : "UTF-8"),
                                                            iconv_close);
    std::string text(bytes.size() + (wide ? bytes.size() / 2 : 0), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    text.resize(text.size() - room);
    if (const std::size_t zero = text.find('\0'); unread > 0 || zero != std::string::npos)
        throw Error("Line {} of {} is not in UTF-8 or UTF-16, so its letters are ambiguous. Save it as UTF-8 text.",
                    1 + std::ranges::count(std::string_view(text).substr(0, zero), '\n'), name);

    std::size_t kept = 0;
    for (std::size_t i = text.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.resize(kept);
    return text;
}

std::string readText(const Path& path, std::size_t mostBytes)
{
    return decodeText(readFile(path, mostBytes), path.string());
}

void requireModestJson(std::string_view text, std::size_t mostKeys)
{
    // The library's parser is safe at any depth, but copying and printing its result are recursive.

    struct Counter : nlohmann::detail::json_sax_acceptor<SortedJson> {
        // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method): the library's
        // names
        bool start_object(std::size_t /*size*/) { return ++depth <= deepestNesting; }
        bool start_array(std::size_t /*size*/) { return ++depth <= deepestNesting; }
        bool end_object() { return --depth >= 0; }
        bool end_array() { return --depth >= 0; }
        bool key(std::string& /*name*/) { return ++keys > 0; }
        // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

        int depth = 0;
        std::size_t keys = 0;
    } counter;
    SortedJson::sax_parse(text, &counter, SortedJson::input_format_t::json, true, true);
    if (counter.depth > deepestNesting)
        throw Error("it is nested more than {} deep", deepestNesting);
    if (counter.keys > mostKeys)
        throw Error("it has more than {} entries", mostKeys);
}

Json parseJson(std::string_view text)
{
    constexpr std::size_t mostKeys = 50'000; // they keep their order, so each is looked for among all before it
    requireModestJson(text, mostKeys);
    try {
        return Json::parse(text, nullptr, true, true);
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw Error("it is not JSON ({:.160})", cause.substr(cause.find("] ") + 2));
    }
}

Json parseJsonOrNull(std::string_view text)
{
    try {
        return parseJson(text);
    } catch (const Error&) {
        return {};
    }
}

} // namespace priorscope

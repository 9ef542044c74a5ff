#include "engine/formats/pickle.h"

#include "engine/base/error.h"
#include "engine/base/limits.h"

#include <bit>
#include <map>

namespace priorscope {
namespace {

using Value = SortedJson;

class Unpickler {
public:
    explicit Unpickler(std::string_view& bytes) : m_bytes(bytes) {}

    Value run()
    {
        for (char code = next(); code != '.'; code = next()) {
            if (!pushScalar(code) && !buildContainer(code))
                manage(code);
            if (constexpr int mostOperations = 2'000'000;
                ++m_operations > mostOperations || m_marks.size() > deepestNesting)
                throw Error("its pickle is too long, or nested too deeply");
        }
        return pop();
    }

private:
    char next() { return takeBytes(m_bytes, 1).front(); }
    std::uint64_t number(std::size_t count) { return takeUnsigned(m_bytes, count); }

    std::string line()
    {
        const std::string text(takeBytes(m_bytes, m_bytes.find('\n')));
        next();
        return text;
    }

    Value& top()
    {
        if (m_stack.empty())
            throw Error("its pickle is damaged");
        return m_stack.back();
    }

    Value pop()
    {
        Value value = std::move(top());
        m_stack.pop_back();
        return value;
    }

    Value popLast(std::size_t count)
    {
        Value items(count, nullptr);
        while (count-- > 0)
            items[count] = pop();
        return items;
    }

    Value popToMark()
    {
        if (m_marks.empty() || m_marks.back() > m_stack.size())
            throw Error("its pickle is damaged");
        const std::size_t count = m_stack.size() - m_marks.back();
        m_marks.pop_back();
        return popLast(count);
    }

    bool pushScalar(char code)
    {
        if (code == 'N') {
            m_stack.emplace_back();
        } else if (code == '\x88' || code == '\x89') {
            m_stack.emplace_back(code == '\x88');
        } else if (code == 'K' || code == 'M') {
            m_stack.emplace_back(number(code == 'K' ? 1 : 2));
        } else if (code == 'J') {
            m_stack.emplace_back(static_cast<std::int32_t>(number(4)));
        } else if (code == '\x8a') { // a long integer, which here is only ever the format's mark
            takeBytes(m_bytes, number(1));
            m_stack.emplace_back();
        } else if (code == 'G') {
            m_stack.emplace_back(std::bit_cast<double>(__builtin_bswap64(number(8))));
        } else if (code == 'X' || code == 'U') {
            m_stack.emplace_back(takeBytes(m_bytes, number(code == 'X' ? 4 : 1)));
        } else if (code == 'c') {
            const std::string module = line();
            m_stack.emplace_back(module + '.' + line());
        } else {
            return false;
        }
        return true;
    }

    bool buildContainer(char code)
    {
        if (code == '}') {
            m_stack.push_back(Value::object());
        } else if (code == ']' || code == ')') {
            m_stack.push_back(Value::array());
        } else if (code == 't') {
            m_stack.push_back(popToMark());
        } else if (code == '\x85' || code == '\x86' || code == '\x87') {
            m_stack.push_back(popLast(static_cast<std::size_t>(code - '\x84')));
        } else if (code == 'a' || code == 'e') {
            for (Value& item : code == 'a' ? popLast(1) : popToMark())
                top().push_back(std::move(item));
        } else if (code == 's' || code == 'u') {
            Value items = code == 's' ? popLast(2) : popToMark();
            for (std::size_t i = 0; i + 1 < items.size(); i += 2)
                top()[items[i].is_string() ? items[i].get<std::string>()
                                           : std::to_string(items[i].get<std::int64_t>())] = std::move(items[i + 1]);
        } else {
            return false;
        }
        return true;
    }

    void manage(char code)
    {
        constexpr std::size_t longestRemembered = 256;
        if (code == '\x80') {
            number(1);
        } else if (code == '(') {
            m_marks.push_back(m_stack.size());
        } else if (code == 'q' || code == 'r') {
            // Only names are ever needed twice, and copies of containers could be made to grow without bound.
            const bool name = top().is_string() && top().get_ref<const std::string&>().size() <= longestRemembered;
            m_memo[number(code == 'q' ? 1 : 4)] = name ? top() : Value();
        } else if (code == 'h' || code == 'j') {
            m_stack.push_back(m_memo[number(code == 'h' ? 1 : 4)]);
        } else if (code == 'b') {
            pop(); // a state dictionary's own metadata
        } else if (code == 'R') {
            reduce();
        } else if (code != 'Q') {
            throw Error("its pickle holds more than tensors and plain values");
        }
    }

    void reduce()
    {
        Value arguments = pop();
        const auto function = pop().get<std::string>();
        if (function == "collections.OrderedDict")
            m_stack.push_back(Value::object());
        else if (function == "torch._utils._rebuild_tensor_v2")
            m_stack.emplace_back()[pickledTensorKey] = std::move(arguments);
        else if (function == "torch._utils._rebuild_parameter")
            m_stack.push_back(std::move(arguments.at(0)));
        else
            throw Error("it asks to run {:.80}, and Priorscope runs nothing from such a file", function);
    }

    std::string_view& m_bytes;
    int m_operations = 0;
    std::vector<Value> m_stack;
    std::vector<std::size_t> m_marks;
    std::map<std::uint64_t, Value> m_memo;
};

} // namespace

std::string_view takeBytes(std::string_view& bytes, std::size_t count)
{
    if (count > bytes.size())
        throw Error("it is cut short");
    return std::exchange(bytes, bytes.substr(count)).substr(0, count);
}

std::uint64_t takeUnsigned(std::string_view& bytes, std::size_t count)
{
    std::uint64_t value = 0;
    for (unsigned shift = 0; const char byte : takeBytes(bytes, count)) {
        value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
        shift += 8;
    }
    return value;
}

SortedJson takePickle(std::string_view& bytes)
{
    return Unpickler(bytes).run();
}

} // namespace priorscope

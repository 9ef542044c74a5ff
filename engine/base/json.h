#pragma once

// JSON whose numbers become integers only where they fit. The library's own conversion is a plain cast.

#include <nlohmann/json.hpp>

#include <cmath>
#include <concepts>
#include <utility>

namespace priorscope {

template <class T>
concept WholeNumber = std::integral<T> && !std::same_as<T, bool> && !std::same_as<T, char>;

template <WholeNumber T, class Value> bool fitsIn(const Value& value)
{
    if (const auto* number = value.template get_ptr<const double*>())
        return *number == std::trunc(*number) && *number >= static_cast<double>(std::numeric_limits<T>::min())
               && *number < std::ldexp(1.0, std::numeric_limits<T>::digits);
    if (const auto* number = value.template get_ptr<const std::uint64_t*>())
        return std::in_range<T>(*number);
    const auto* number = value.template get_ptr<const std::int64_t*>();
    return number != nullptr && std::in_range<T>(*number);
}

template <class T, class = void> struct CheckedConversion : nlohmann::adl_serializer<T> {};

template <WholeNumber T> struct CheckedConversion<T> : nlohmann::adl_serializer<T> {
    template <class Value> static void from_json(const Value& value, T& number) // NOLINT(readability-identifier-naming)
    {
        constexpr int wrongType = 302;
        if (value.is_number() && !fitsIn<T>(value))
            throw Value::type_error::create(wrongType, value.dump() + " is not a whole number in range", &value);
        nlohmann::from_json(value, number);
    }
};

template <template <class, class, class...> class Map>
using JsonOver = nlohmann::basic_json<Map, std::vector, std::string, bool, std::int64_t, std::uint64_t, double,
                                      std::allocator, CheckedConversion>;

/// Keeps its keys in the order that they came in.
using Json = JsonOver<nlohmann::ordered_map>;
/// For objects with many keys.
using SortedJson = JsonOver<std::map>;

} // namespace priorscope

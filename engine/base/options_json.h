#pragma once

#include "engine/base/json.h"
#include "engine/base/options.h"

namespace priorscope {

template <class T> Json fieldToJson(const T& field)
{
    if constexpr (isOptional<T>)
        return field ? fieldToJson(*field) : Json();
    else if constexpr (std::is_enum_v<T>)
        return nameOf(field);
    else
        return field;
}

template <class T> T fieldFromJson(const Json& value, const OptionInfo& info)
{
    if constexpr (isOptional<T>) {
        return value.is_null() ? T() : fieldFromJson<typename T::value_type>(value, info);
    } else if constexpr (std::is_enum_v<T>) {
        return parseEnum<T>(fieldFromJson<std::string>(value, info), info.name);
    } else {
        const Json example = T{};
        bool fits = example.is_number() ? value.is_number() : value.type() == example.type();
        if constexpr (WholeNumber<T>)
            fits = fitsIn<T>(value);
        if (!fits)
            throw UsageError("{} is {}, but must be a {}.", info.name, value.dump(),
                             example.is_number_integer() ? "whole number" : example.type_name());
        return value.get<T>();
    }
}

template <class Options> Json optionsToJson(Options options)
{
    Json json = Json::object();
    describe([&](const auto& field, const OptionInfo& info) { json[std::string(info.name)] = fieldToJson(field); },
             options);
    return json;
}

/// Sets the fields that `json` names. An unknown name is an error, because it is usually a typing mistake.
template <class Options> void applyJson(Json json, Options& options)
{
    describe(
        [&]<class T>(T& field, const OptionInfo& info) {
            if (const auto entry = json.find(std::string(info.name)); entry != json.end()) {
                field = fieldFromJson<T>(*entry, info);
                json.erase(entry);
            }
        },
        options);
    if (!json.empty())
        throw UsageError("There is no setting named \"{}\"; check its spelling.", json.begin().key());
}

} // namespace priorscope

#pragma once

#include "app/cli/Report.h"

#include <nlohmann/json.hpp>

/// What the files behind Json.h share.
namespace heddle::cli {

using Json = nlohmann::ordered_json;

template <class Range, class Convert>
Json arrayOf(const Range& range, Convert convert) {
    Json array = Json::array();
    for (const auto& item : range) {
        array.push_back(convert(item));
    }
    return array;
}

inline Json microseconds(std::optional<Nanoseconds> time) {
    return time ? Json(toMicroseconds(*time)) : Json();
}

Json programJson(const ProgramReport& program);
Json comparedNodesJson(const Report& report);

} // namespace heddle::cli

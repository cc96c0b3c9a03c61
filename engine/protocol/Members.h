#pragma once

#include "engine/base/Archive.h"

namespace heddle {

template <class T>
concept HasMembers = std::is_aggregate_v<T> && !std::is_empty_v<T>;

/// Archives a struct of one or two members, in their order; a third does not compile. It is for the link alone, whose
/// ends are of one version. A file's struct lists its fields, so that moving a member cannot change the format.
template <HasMembers T>
void archiveMembers(auto& archive, T& value) {
    if constexpr (requires { T{{}, {}}; }) {
        auto& [first, second] = value;
        archive(first, second);
    } else {
        auto& [only] = value;
        archive(only);
    }
}

} // namespace heddle

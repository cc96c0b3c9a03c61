#pragma once

#include "engine/recording/Archive.h"
#include "engine/recording/Events.h"

namespace heddle {

template <>
struct LastValue<LaunchMode> {
    static constexpr auto value = LaunchMode::Streams;
};

std::string encodeEvent(const Event& event);
/// Nothing for a kind of event that a later version added. Throws Error on damage.
std::optional<Event> decodeEvent(std::string_view payload);

} // namespace heddle

#pragma once

#include "engine/base/Archive.h"
#include "engine/trace/Events.h"

namespace heddle {

template <>
inline constexpr auto lastValue<LaunchMode> = LaunchMode::Streams;

template <>
inline constexpr auto lastValue<FileRole> = FileRole::Data;

template <class Archive>
void fields(Archive& archive, PoolSettings& pool) {
    archive(pool.releaseThreshold, pool.sizeLimit, pool.followsEvents, pool.opportunistic, pool.addsDependencies);
}

template <class Archive>
void fields(Archive& archive, LinkedFile& file) {
    if constexpr (std::is_same_v<Archive, Decoder>) {
        archive(file.path, file.role, file.hash, file.contents.edit());
    } else {
        archive(file.path, file.role, file.hash, *file.contents);
    }
}

std::string encodeEvent(const Event& event);
/// Nothing for a kind of event that a later version added. Throws Error on damage.
std::optional<Event> decodeEvent(std::string_view payload);

} // namespace heddle

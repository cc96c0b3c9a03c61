#pragma once

#include <cstdint>
#include <string_view>

namespace heddle {

/// 64-bit FNV-1a. Files store these values, so the function cannot change.
constexpr std::uint64_t stableHash(std::string_view bytes, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char byte : bytes) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return hash;
}

} // namespace heddle

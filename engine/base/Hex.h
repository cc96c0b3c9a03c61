#pragma once

#include <charconv>
#include <optional>
#include <string>

namespace heddle {

/// Two digits for each byte, in the order of memory.
inline std::string toHex(std::string_view bytes) {
    std::string digits;
    digits.reserve(2 * bytes.size());
    for (const unsigned char byte : bytes) {
        digits += {"0123456789abcdef"[byte >> 4U], "0123456789abcdef"[byte & 15U]};
    }
    return digits;
}

inline std::optional<std::string> fromHex(std::string_view digits) {
    std::string bytes(digits.size() / 2, '\0');
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        const std::string_view pair = digits.substr(2 * index, 2);
        unsigned char byte = 0;
        if (std::from_chars(pair.begin(), pair.end(), byte, 16).ptr != pair.end()) {
            return std::nullopt;
        }
        bytes[index] = static_cast<char>(byte);
    }
    return digits.size() % 2 == 0 ? std::optional(bytes) : std::nullopt;
}

} // namespace heddle

#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace heddle {

/// The number that all of the text spells, if it is one that fits T. An integer may be given a base.
template <class T, class... Base>
std::optional<T> parseWhole(std::string_view text, Base... base) {
    T value{};
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, value, base...);
    return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

} // namespace heddle

#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>

namespace heddle {

/// An enumeration whose values count up from zero, beside a `spellings(E)` that lists them as files spell them.
template <class E>
concept Spelled = std::is_enum_v<E> && requires(E value) { spellings(value); };

template <Spelled E>
constexpr std::string_view spell(E value) {
    return spellings(value).at(static_cast<std::size_t>(value));
}

template <Spelled E>
constexpr std::optional<E> parseEnum(std::string_view text) {
    constexpr auto all = spellings(E{});
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (all[index] == text) {
            return static_cast<E>(index);
        }
    }
    return std::nullopt;
}

} // namespace heddle

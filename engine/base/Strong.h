#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

namespace heddle {

/// A number that identifies something. Zero identifies nothing.
template <class Tag>
struct Id {
    std::uint32_t value = 0;

    explicit operator bool() const { return value != 0; }
    auto operator<=>(const Id&) const = default;
};

/// The name by which one part of a document refers to another. It may dangle; the rules report that.
template <class Tag>
struct Name {
    std::string text;

    Name() = default;
    explicit Name(std::string name) : text(std::move(name)) {}
    auto operator<=>(const Name&) const = default;
};

template <class... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace heddle

template <class Tag>
struct std::hash<heddle::Id<Tag>> {
    std::size_t operator()(heddle::Id<Tag> id) const noexcept { return id.value; }
};

#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace heddle {

/// A position in a trace's list of T, or none. Four bytes, since a trace holds millions.
template <class T>
struct Ref {
    static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t index = none;

    explicit operator bool() const { return index != none; }
    auto operator<=>(const Ref&) const = default;
};

/// The position of the element that was added last.
template <class T>
Ref<T> lastOf(const std::vector<T>& list) {
    return {static_cast<std::uint32_t>(list.size() - 1)};
}

template <class T>
Ref<T> addTo(std::vector<T>& list, T item) {
    list.push_back(std::move(item));
    return lastOf(list);
}

} // namespace heddle

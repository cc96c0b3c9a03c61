#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace heddle {

/// Gives the position in a list for an id, by one array access. Ids are handed out in order, so the table, which has a
/// slot for each one up to the highest that it holds, stays about as long as the list of all of them.
template <class Key>
class IdTable {
public:
    void set(Key id, std::uint32_t position) {
        if (id.value >= m_slots.size()) {
            m_slots.resize(std::max<std::size_t>(id.value + std::size_t{1}, 2 * m_slots.size()), empty);
        }
        m_slots[id.value] = position;
    }

    std::optional<std::uint32_t> find(Key id) const {
        const bool isHeld = id.value < m_slots.size() && m_slots[id.value] != empty;
        return isHeld ? std::optional(m_slots[id.value]) : std::nullopt;
    }

private:
    static constexpr std::uint32_t empty = std::numeric_limits<std::uint32_t>::max();

    std::vector<std::uint32_t> m_slots;
};

} // namespace heddle

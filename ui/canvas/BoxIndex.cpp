#include "ui/canvas/BoxIndex.h"

#include <algorithm>

namespace heddle::ui {
namespace {

constexpr unsigned groupBits = 3;

} // namespace

BoxIndex::BoxIndex(const std::vector<QRectF>& boxes) : m_levels(1) {
    m_levels.front().reserve(boxes.size());
    for (const QRectF& box : boxes) {
        m_levels.front().push_back({box.left(), box.top(), box.right(), box.bottom()});
    }
    while (m_levels.back().size() > 1) {
        std::vector<Bounds> groups;
        for (std::size_t index = 0; index < m_levels.back().size(); ++index) {
            const Bounds& member = m_levels.back()[index];
            Bounds& group = index >> groupBits == groups.size() ? groups.emplace_back(member) : groups.back();
            group = {std::min(group.left, member.left), std::min(group.top, member.top),
                     std::max(group.right, member.right), std::max(group.bottom, member.bottom)};
        }
        m_levels.push_back(std::move(groups));
    }
}

std::vector<std::uint32_t> BoxIndex::find(const QRectF& area, double grain) const {
    std::vector<std::uint32_t> found;
    const Bounds wanted{area.left(), area.top(), area.right(), area.bottom()};
    const auto search = [&](const auto& self, std::size_t level, std::uint32_t group) -> void {
        const std::vector<Bounds>& members = m_levels[level];
        const std::size_t end = std::min<std::size_t>(members.size(), (group + 1) << groupBits);
        for (std::uint32_t index = group << groupBits; index < end; ++index) {
            const Bounds& box = members[index];
            if (box.right < wanted.left || box.left > wanted.right || box.bottom < wanted.top ||
                box.top > wanted.bottom) {
                continue;
            }
            if (level == 0 || std::max(box.right - box.left, box.bottom - box.top) < grain) {
                found.push_back(index << (groupBits * level));
            } else {
                self(self, level - 1, index);
            }
        }
    };
    if (!m_levels.empty()) {
        search(search, m_levels.size() - 1, 0);
    }
    return found;
}

} // namespace heddle::ui

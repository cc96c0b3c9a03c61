#pragma once

#include <QRectF>

#include <vector>

namespace heddle::ui {

/// Finds the boxes in an area. It groups them as they are listed, so it is built in one pass; a search costs what it
/// finds as long as neighbours in the list are near each other, as the cards of a layout are.
class BoxIndex {
public:
    BoxIndex() = default;
    explicit BoxIndex(const std::vector<QRectF>& boxes);

    /// In order. A group of boxes that fits in a square of side `grain` is given by its first box alone.
    std::vector<std::uint32_t> find(const QRectF& area, double grain = 0) const;

private:
    struct Bounds {
        double left = 0;
        double top = 0;
        double right = 0;
        double bottom = 0;
    };

    /// The boxes, then their groups, and so on.
    std::vector<std::vector<Bounds>> m_levels;
};

} // namespace heddle::ui

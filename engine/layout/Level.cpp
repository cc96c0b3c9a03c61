#include "engine/layout/Columns.h"

#include <algorithm>
#include <map>
#include <mutex>

namespace heddle {
namespace {

bool isChain(const Sketch& sketch) {
    return std::ranges::all_of(sketch.links, [](const Sketch::Link& link) { return link.to == link.from + 1; });
}

std::vector<Seat> seatsOfLevel(const Sketch& sketch) {
    constexpr std::size_t maxLinksForDot = 200;
    constexpr std::size_t maxKept = 1024;
    if (isChain(sketch) || sketch.links.size() > maxLinksForDot || !suitsDot(sketch)) {
        return layeredColumns(sketch);
    }
    static std::mutex turn;
    static std::map<Sketch, std::vector<Seat>> kept;
    const std::scoped_lock lock(turn);
    if (kept.size() > maxKept) {
        kept.clear();
    }
    std::vector<Seat>& seats = kept[sketch];
    if (seats.empty()) {
        seats = dotColumns(sketch).value_or(layeredColumns(sketch));
    }
    return seats;
}

/// For each column, how far the growth of those before it in its row pushes it.
std::map<std::size_t, int> pushesAcross(const Sketch& sketch, std::span<const CardSize> grown,
                                        const std::vector<Seat>& seats, const std::vector<Position>& corners) {
    struct Column {
        int x = 0;
        int width = 0;
        int grownWidth = 0;
    };
    std::map<std::size_t, Column> columns;
    for (std::size_t card = 0; card < seats.size(); ++card) {
        Column& column = columns[seats[card].column];
        column = {corners[card].x, std::max(column.width, sketch.sizes[card].width),
                  std::max(column.grownWidth, grown[card].width)};
    }
    std::map<std::size_t, int> pushes;
    int push = 0;
    for (const auto& [index, column] : columns) {
        push = pushes[index] = column.x == 0 ? 0 : push;
        push += column.grownWidth - column.width;
    }
    return pushes;
}

} // namespace

std::vector<Position> layOutLevel(const Sketch& sketch, std::span<const CardSize> grown) {
    const std::vector<Seat> seats = seatsOfLevel(sketch);
    std::vector<Position> corners = arrangeInRows(sketch, seats);
    const std::map<std::size_t, int> across = pushesAcross(sketch, grown, seats, corners);
    std::map<int, int> growthByBottom;
    for (std::size_t card = 0; card < corners.size(); ++card) {
        int& growth = growthByBottom[corners[card].y + sketch.sizes[card].height];
        growth = std::max(growth, grown[card].height - sketch.sizes[card].height);
    }
    for (std::size_t card = 0; card < corners.size(); ++card) {
        const int top = corners[card].y;
        corners[card].x += across.at(seats[card].column);
        for (const auto& [bottom, growth] : growthByBottom) {
            corners[card].y += bottom <= top ? growth : 0;
        }
    }
    return corners;
}

} // namespace heddle

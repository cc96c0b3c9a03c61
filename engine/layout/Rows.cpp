#include "engine/layout/Columns.h"

#include <algorithm>
#include <limits>

namespace heddle {
namespace {

struct ColumnExtent {
    int width = 0;
    int gapAfter = cards::columnGap;
    int top = std::numeric_limits<int>::max();
    int bottom = std::numeric_limits<int>::min();
    /// How many more links leave it than arrive.
    int linksOpened = 0;
    bool mayStartRow = true;
};

struct Wrapping {
    /// For each column, what to add to a seat.
    std::vector<Position> origins;
    std::int64_t width = 0;
    std::int64_t height = 0;

    /// The width of the smallest view of a usual shape that shows it all.
    std::int64_t viewWidth() const { return std::max(width, height * 9 / 4); }
};

std::vector<ColumnExtent> measureColumns(const Sketch& sketch, const std::vector<Seat>& seats) {
    std::vector<ColumnExtent> columns(std::ranges::max(seats, {}, &Seat::column).column + 1);
    for (std::size_t card = 0; card < seats.size(); ++card) {
        ColumnExtent& column = columns[seats[card].column];
        column.width = std::max(column.width, sketch.sizes[card].width);
        column.top = std::min(column.top, seats[card].top);
        column.bottom = std::max(column.bottom, seats[card].top + sketch.sizes[card].height);
    }
    for (const auto& link : sketch.links) {
        if (link.labelled) {
            columns[seats[link.from].column].gapAfter = cards::labelledGap;
        }
        ++columns[seats[link.from].column].linksOpened;
        --columns[seats[link.to].column].linksOpened;
    }
    int crossing = 0;
    for (ColumnExtent& column : columns) {
        column.mayStartRow = !sketch.keepsBranchesInRow || crossing <= 2;
        crossing += column.linksOpened;
    }
    return columns;
}

Wrapping wrapAt(const std::vector<ColumnExtent>& columns, std::int64_t limit) {
    Wrapping wrapping;
    for (std::size_t next = 0; next < columns.size();) {
        const std::size_t first = next;
        ColumnExtent row;
        for (int x = 0;
             next < columns.size() && (next == first || !columns[next].mayStartRow || x + columns[next].width <= limit);
             ++next) {
            wrapping.origins.push_back({x, 0});
            wrapping.width = std::max<std::int64_t>(wrapping.width, x + columns[next].width);
            x += columns[next].width + columns[next].gapAfter;
            row.top = std::min(row.top, columns[next].top);
            row.bottom = std::max(row.bottom, columns[next].bottom);
        }
        if (row.top > row.bottom) {
            continue;
        }
        wrapping.height += first == 0 ? 0 : cards::rowGap;
        for (std::size_t column = first; column < next; ++column) {
            wrapping.origins[column].y = static_cast<int>(wrapping.height - row.top);
        }
        wrapping.height += row.bottom - row.top;
    }
    return wrapping;
}

/// Tries ever longer rows. A shorter row must gain a good deal, since each break makes the graph harder to follow.
Wrapping bestWrapping(const std::vector<ColumnExtent>& columns) {
    constexpr std::int64_t shortestRow = 1100;
    constexpr std::int64_t longestRow = 1'000'000;
    Wrapping best = wrapAt(columns, longestRow);
    const std::int64_t unbroken = best.width;
    std::int64_t toBeat = best.viewWidth() * 4 / 5;
    for (std::int64_t limit = shortestRow; limit < unbroken; limit += limit / 8) {
        if (Wrapping wrapping = wrapAt(columns, limit); wrapping.viewWidth() < toBeat) {
            toBeat = wrapping.viewWidth();
            best = std::move(wrapping);
        }
    }
    return best;
}

} // namespace

std::vector<Position> arrangeInRows(const Sketch& sketch, const std::vector<Seat>& seats) {
    if (seats.empty()) {
        return {};
    }
    const Wrapping wrapping = bestWrapping(measureColumns(sketch, seats));
    std::vector<Position> positions;
    positions.reserve(seats.size());
    for (const Seat& seat : seats) {
        const Position origin = wrapping.origins[seat.column];
        positions.push_back({origin.x, origin.y + seat.top});
    }
    return positions;
}

} // namespace heddle

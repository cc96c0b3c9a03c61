#include "engine/layout/Columns.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace heddle {
namespace {

/// Cards with no dependencies move up to their first user, so that their edges stay short.
std::vector<std::vector<std::size_t>> layersOf(const Sketch& sketch) {
    std::vector<std::size_t> depths = depthsOf(sketch);
    std::vector<std::size_t> firstUse(depths.size());
    for (const auto& link : sketch.links) {
        firstUse[link.from] =
            firstUse[link.from] == 0 ? depths[link.to] : std::min(firstUse[link.from], depths[link.to]);
    }
    std::vector<std::vector<std::size_t>> layers;
    for (std::size_t card = 0; card < depths.size(); ++card) {
        const std::size_t depth = depths[card] == 0 && firstUse[card] > 0 ? firstUse[card] - 1 : depths[card];
        layers.resize(std::max(layers.size(), depth + 1));
        layers[depth].push_back(card);
    }
    return layers;
}

void stackColumn(const Sketch& sketch, std::span<const std::size_t> members, std::size_t column,
                 std::vector<Seat>& seats) {
    int height = -cards::stackGap;
    for (const std::size_t card : members) {
        height += sketch.sizes[card].height + cards::stackGap;
    }
    int top = -height / 2;
    for (const std::size_t card : members) {
        seats[card] = {column, top};
        top += sketch.sizes[card].height + cards::stackGap;
    }
}

} // namespace

std::vector<std::size_t> depthsOf(const Sketch& sketch) {
    std::vector<std::size_t> depths(sketch.sizes.size());
    for (const auto& link : sketch.links) {
        depths[link.to] = std::max(depths[link.to], depths[link.from] + 1);
    }
    return depths;
}

std::vector<Seat> layeredColumns(const Sketch& sketch) {
    const std::size_t count = sketch.sizes.size();
    std::vector<std::vector<std::size_t>> inputs(count);
    for (const auto& link : sketch.links) {
        inputs[link.to].push_back(link.from);
    }
    // A wider layer takes several columns, or a large fan-out would be one line too tall to see.
    const auto tallest = std::max<std::size_t>(4, static_cast<std::size_t>(std::sqrt(static_cast<double>(count))));

    std::vector<Seat> seats(count);
    std::vector<double> pull(count);
    std::size_t column = 0;
    for (std::vector<std::size_t>& layer : layersOf(sketch)) {
        for (const std::size_t card : layer) {
            for (const std::size_t input : inputs[card]) {
                pull[card] += seats[input].top / static_cast<double>(inputs[card].size());
            }
        }
        std::ranges::stable_sort(layer, {}, [&](std::size_t card) { return pull[card]; });
        for (std::size_t first = 0; first < layer.size(); first += tallest) {
            stackColumn(sketch, std::span(layer).subspan(first, std::min(tallest, layer.size() - first)), column++,
                        seats);
        }
    }
    return seats;
}

} // namespace heddle

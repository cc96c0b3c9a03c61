#include "ui/canvas/Walking.h"

#include <algorithm>
#include <cmath>

namespace heddle::ui {
namespace {

double costIf(bool allowed, double cost) {
    return allowed ? cost : HUGE_VAL;
}

/// The item of least cost, of those that are allowed.
template <class Item, class Cost>
const Item* cheapest(const std::vector<Item>& items, const Cost& costOf) {
    const auto best = std::ranges::min_element(items, {}, costOf);
    return best != items.end() && std::isfinite(costOf(*best)) ? &*best : nullptr;
}

Selection walkFromEdge(const Scene& scene, const Wire& start, Qt::Key arrow) {
    if (arrow == Qt::Key_Left || arrow == Qt::Key_Right) {
        return {.nodes = scene.nodesOf(scene.cards()[arrow == Qt::Key_Left ? start.from : start.to])};
    }
    const auto height = [&](const Wire& wire) {
        return scene.cards()[wire.from].box.center().y() + scene.cards()[wire.to].box.center().y();
    };
    const Wire* next = cheapest(scene.wires(), [&](const Wire& wire) {
        const double step = (height(wire) - height(start)) * (arrow == Qt::Key_Down ? 1 : -1);
        return costIf((wire.from == start.from || wire.to == start.to) && step > 0, step);
    });
    return {.edge = next != nullptr ? next->ends : start.ends};
}

Selection walkFromCard(const Scene& scene, const SceneCard& start, Qt::Key arrow, bool ontoEdge) {
    if (arrow == Qt::Key_Up || arrow == Qt::Key_Down) {
        const SceneCard* next = cheapest(scene.cards(), [&](const SceneCard& card) {
            const QPointF step = card.box.center() - start.box.center();
            return costIf(step.y() * (arrow == Qt::Key_Down ? 1 : -1) > 0, std::abs(step.y()) + 3 * std::abs(step.x()));
        });
        return {.nodes = scene.nodesOf(next != nullptr ? *next : start)};
    }
    const bool forward = arrow == Qt::Key_Right;
    const Wire* next = cheapest(scene.wires(), [&](const Wire& wire) {
        return costIf(&scene.cards()[forward ? wire.from : wire.to] == &start,
                      (scene.cards()[wire.to].box.center() - scene.cards()[wire.from].box.center()).manhattanLength());
    });
    if (next == nullptr) {
        return {.nodes = scene.nodesOf(start)};
    }
    return ontoEdge && !scene.showsRunningOrder()
               ? Selection{.edge = next->ends}
               : Selection{.nodes = scene.nodesOf(scene.cards()[forward ? next->to : next->from])};
}

} // namespace

Selection walk(const Scene& scene, const Selection& from, Qt::Key arrow, bool ontoEdge) {
    if (const Wire* wire = from.edge ? scene.find(*from.edge) : nullptr) {
        return walkFromEdge(scene, *wire, arrow);
    }
    if (const SceneCard* fold = scene.foldOf(from.nodes)) {
        return walkFromCard(scene, *fold, arrow, ontoEdge);
    }
    if (const SceneCard* card = from.nodes.empty() ? nullptr : scene.find(*from.nodes.begin())) {
        return walkFromCard(scene, *card, arrow, ontoEdge);
    }
    return scene.cards().empty() ? from : Selection{.nodes = scene.nodesOf(scene.cards().front())};
}

} // namespace heddle::ui

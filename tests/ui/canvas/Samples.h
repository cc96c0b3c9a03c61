#pragma once

#include "engine/formats/heddle/DocumentFile.h"
#include "tests/support/WindowDriver.h"
#include "ui/widgets/Text.h"

namespace heddle::test {

/// a → b → c of kernels, then a copy; `loose` has no edges.
inline Document chainSample() {
    return readDocument(R"({"heddle": 1,
        "source": ["extern \"C\" __global__ void step(float* x) { cudaGridDependencySynchronize(); x[0] += 1; }"],
        "buffers": [{"id": "x", "type": "f32", "count": 256, "memory": "device"},
                    {"id": "out", "type": "f32", "count": 256, "memory": "pinned"}],
        "nodes": [{"id": "a", "kind": "kernel", "function": "step", "grid": [1], "block": [1], "args": ["x"]},
                  {"id": "b", "kind": "kernel", "function": "step", "grid": [1], "block": [1], "args": ["x"]},
                  {"id": "c", "kind": "kernel", "function": "step", "grid": [1], "block": [1], "args": ["x"]},
                  {"id": "fetch", "kind": "memcpy", "from": "x", "to": "out"},
                  {"id": "loose", "kind": "empty"}],
        "edges": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}, {"from": "c", "to": "fetch"}]})",
                        "sample");
}

inline void load(WindowDriver& driver, const Document& document = chainSample()) {
    driver.session().reset(document);
    driver.settle();
}

/// "a>b b>c", in the graph's order.
inline QString edgeList(const Graph& graph) {
    QStringList edges;
    for (const Edge& edge : graph.edges) {
        edges << ui::qt(graph.find(edge.from)->name) + '>' + ui::qt(graph.find(edge.to)->name);
    }
    return edges.join(' ');
}

inline QString selectedNames(const ui::Session& session) {
    QStringList names;
    for (const NodeId id : session.selection.get().nodes) {
        names << ui::qt(session.document.graph().find(id)->name);
    }
    return names.join(' ');
}

/// Where a point of the scene is in the canvas.
inline QPoint onCanvas(WindowDriver& driver, QPointF point) {
    return driver.canvas().view().toWidget(point).toPoint();
}

inline bool cardsOverlap(const ui::Scene& scene) {
    return std::ranges::any_of(scene.cards(),
                               [&](const ui::SceneCard& card) { return scene.cardsIn(card.box).size() > 1; });
}

} // namespace heddle::test

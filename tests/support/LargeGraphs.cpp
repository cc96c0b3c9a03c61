#include "tests/support/LargeGraphs.h"

#include <fmt/format.h>

#include <random>

namespace heddle::test {
namespace {

constexpr std::array madeUpFunctions{"scale", "shift", "clamp", "square"};

void addLayer(GraphMaker& maker) {
    const NodeId fork = maker.addChain({0, 1, 2, 3}, NodeId{maker.size()});
    const NodeId query = maker.addChain({4, 5, 6}, fork);
    const NodeId key = maker.addChain({4, 5, 6}, fork);
    const NodeId value = maker.addChain({7, 8}, fork);
    maker.addChain({10, 11, 12, 13, 14, 15, 16}, maker.add(9, {fork, query, key, value}));
}

void addToRows(GraphMaker& maker, std::mt19937& random, std::uint32_t width, std::uint32_t dependencies) {
    const std::uint32_t row = maker.size() / width;
    const NodeId node = maker.add(random() % 1000);
    const std::uint32_t first = random() % width;
    for (std::uint32_t other = 0; row > 0 && other < dependencies; ++other) {
        maker.join(NodeId{1 + (row - 1) * width + (first + 3 * other) % width}, node);
    }
}

} // namespace

GraphMaker::GraphMaker() {
    std::string source;
    for (const char* function : madeUpFunctions) {
        source += fmt::format("extern \"C\" __global__ void {}(const float* x, float limit) {{\n"
                              "    cudaGridDependencySynchronize();\n"
                              "    if (x[threadIdx.x] > limit) __trap();\n}}\n",
                              function);
    }
    m_document.source = source;
    m_document.buffers.push_back({.name = BufferName("x"), .count = 256});
}

NodeId GraphMaker::add(Operation operation, Scope scope) {
    const NodeId id{size() + 1};
    m_document.graphs.front().nodes.emplace_back(
        Node{id, NodeName(fmt::format("n{}", id.value)), std::move(operation), scope});
    return id;
}

NodeId GraphMaker::add(std::uint32_t work, std::initializer_list<NodeId> after, EdgeType type) {
    const NodeId id = add(Kernel{.function = FunctionName(madeUpFunctions.at(work % madeUpFunctions.size())),
                                 .grid = {1 + work / madeUpFunctions.size()},
                                 .block = {256},
                                 .arguments = {BufferArgument{{BufferName("x")}}, Number::integer(size() + 1)}});
    for (const NodeId from : after) {
        join(from, id, type);
    }
    return id;
}

NodeId GraphMaker::addChain(std::initializer_list<std::uint32_t> works, NodeId after) {
    for (const std::uint32_t work : works) {
        after = add(work, {after});
    }
    return after;
}

void GraphMaker::join(NodeId from, NodeId to, EdgeType type) {
    if (from) {
        m_document.graphs.front().edges.push_back({from, to, type});
    }
}

Document largeDocument(GraphShape shape, std::uint32_t nodes) {
    GraphMaker maker;
    std::mt19937 random(1);
    while (maker.size() < nodes) {
        const std::uint32_t made = maker.size();
        switch (shape) {
        case GraphShape::Repeating:
            addLayer(maker);
            break;
        case GraphShape::Random:
            addToRows(maker, random, 8, 2);
            break;
        case GraphShape::FanOut:
            maker.add(std::min(made, 1U), {NodeId{std::min(made, 1U)}});
            break;
        case GraphShape::UnlikeFanOut:
            maker.add(made, {NodeId{std::min(made, 1U)}});
            break;
        case GraphShape::UnlikeChain:
            maker.add(made, {NodeId{made}});
            break;
        case GraphShape::Mesh:
            addToRows(maker, random, 16, 16);
            break;
        case GraphShape::Comb:
            maker.add(1, {maker.add(0, {NodeId{made - std::min(made, 1U)}})});
            break;
        }
    }
    return maker.document();
}

} // namespace heddle::test

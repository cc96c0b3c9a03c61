#include "engine/model/Edits.h"
#include "engine/base/Error.h"
#include "engine/model/Topology.h"
#include "tests/engine/model/Samples.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class EditsTest : public QObject {
    Q_OBJECT

    Graph& graph() { return m_document.graphs.front(); }
    NodeId id(const std::string& name) { return graph().find(NodeName(name))->id; }
    std::string edges() {
        std::string text;
        for (const Edge& edge : graph().edges) {
            text += graph().find(edge.from)->name.text + ">" + graph().find(edge.to)->name.text + " ";
        }
        return text;
    }
    std::string conditionOf(const std::string& name) {
        return std::get<ConditionArgument>(graph().find(NodeName(name))->as<Kernel>()->arguments.at(0))
            .conditional.text;
    }

    Document m_document;

private slots:
    void init() {
        m_document = parsed(R"("buffers": [{"id": "x", "type": "f32", "count": 1}], "nodes": [
            {"id": "c", "kind": "empty"}, {"id": "a", "kind": "empty"}, {"id": "b", "kind": "empty"},
            {"id": "if", "kind": "conditional", "type": "if_else", "bodies": [{}, {"nodes": [
                {"id": "box", "kind": "child", "bodies": [{"nodes": [
                    {"id": "k", "kind": "kernel", "function": "f", "grid": 1, "block": 1, "args": [{"condition": "if"}, "x"]}]}]}]}]}],
            "edges": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}, {"from": "if", "to": "c"}])");
    }

    void theBuildOrderIsStableAndFollowsEdges() {
        const Topology topology(graph());
        std::string order;
        for (const NodeIndex index : topology.order()) {
            order += topology.node(index).name.text + " ";
        }
        QCOMPARE(order, "a b if box k c ");
        QCOMPARE(topology.predecessors(0).size(), 2U);
        QCOMPARE(topology.successors(2)[0].node, 0U);
        QVERIFY(!topology.hasCycle());
    }

    void aRemovedNodeTakesItsEdgesAndCannotBeUsed() {
        const NodeId removed = id("b");
        removeNodes(graph(), {removed});
        QCOMPARE(edges(), "if>c ");
        removeNodes(graph(), {removed});
        QVERIFY(!removeEdge(graph(), {id("a"), removed}));
        QVERIFY_THROWS_EXCEPTION(Error, addEdge(graph(), {id("a"), removed}));
        QVERIFY_THROWS_EXCEPTION(Error, editNode(graph(), removed));
    }

    void aBodyThatGoesTakesEveryDepthWithIt() {
        setOperation(graph(), id("if"), Conditional{ConditionType::If});
        QCOMPARE(graph().nodes.size(), 4U);
    }

    void oneIllegalEdgeRefusesItsWholeBatch() {
        const Edge legal{id("a"), id("c")};
        for (const auto& [edge, cause] : {std::pair{Edge{id("a"), id("a")}, "itself"},
                                          {Edge{id("c"), id("a")}, "cycle"},
                                          {Edge{id("a"), id("k")}, "nested"},
                                          {Edge{id("a"), id("b")}, "already"},
                                          {Edge{id("a"), id("if"), EdgeType::Programmatic}, "two kernels"}}) {
            QVERIFY(whyNotConnect(graph(), edge).value().find(cause) != std::string::npos);
            QVERIFY_THROWS_EXCEPTION(Error, addEdges(graph(), std::array{legal, edge}));
        }
        addEdge(graph(), legal);
        QCOMPARE(edges(), "a>b b>c if>c a>c ");
    }

    void aSplicedNodeKeepsTheDependencyOrder() {
        spliceNode(graph(), {id("b"), id("c")}, addNode(graph(), {{}, NodeName("a"), Empty{}}));
        QCOMPARE(edges(), "a>b b>a2 a2>c if>c ");
    }

    void aPastedCopyIsIndependentEvenInsideItsOriginal() {
        insertNodes(graph(), extractNodes(graph(), {id("if")}), {id("if"), 0}, {});
        QCOMPARE(conditionOf("k"), "if");
        QCOMPARE(conditionOf("k2"), "if2");
        QVERIFY(graph().find(id("box2"))->scope == (Scope{id("if2"), 1}));
    }

    void referencesFollowARename() {
        const std::size_t clone = cloneGraph(m_document, 0);
        renameNode(graph(), id("if"), NodeName("choice"));
        renameBuffer(m_document, BufferName("x"), BufferName("y"));
        QCOMPARE(conditionOf("k"), "choice");
        QVERIFY(m_document.graphs[clone].find(NodeName("if")) != nullptr);
        QCOMPARE(buffersUsed(m_document.graphs[clone].find(NodeName("k"))->operation).at(0).text, "y");
        QVERIFY_THROWS_EXCEPTION(Error, renameNode(graph(), id("a"), NodeName("k")));
    }
};

HEDDLE_TEST(EditsTest)

} // namespace heddle::test

#include "EditsTest.moc"

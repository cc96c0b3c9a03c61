#include "engine/model/Edits.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class UpdateTest : public QObject {
    Q_OBJECT

    Graph& graph() { return m_executable.version.graphs.front(); }
    NodeId id(const std::string& name) { return graph().find(NodeName(name))->id; }
    template <class T>
    T& operation(const std::string& name) {
        return std::get<T>(editNode(graph(), id(name)).operation);
    }
    static Kernel appending(int digit) {
        return {FunctionName("append"), {}, {}, {}, {BufferArgument{{BufferName("a")}}, Number::integer(digit)}};
    }

    void start(std::string_view members) {
        m_executable = {freshId(), {}, documentWith(members)};
        run(m_executable);
    }

    /// The update method, how the graph changed, and an element of buffer a: "node, mutated: 173".
    QString follow(std::size_t element = 0) {
        constexpr std::array changes{"kept", "mutated", "rebuilt", "built"};
        const RunPointer result = run(m_executable);
        const Updated& update = *result->update;
        return QString::fromStdString(
            fmt::format("{}{}, {}: {}{}", spell(update.method), update.method == update.planned ? "" : " (unplanned)",
                        changes.at(static_cast<std::size_t>(update.graphChange)), valuesOf(*result, "a").at(element),
                        topologyMismatch(workspace().executable(m_executable.id).driverGraph())));
    }

    Executable m_executable;

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void init() {
        m_executable = {freshId(), {}, documentWith(R"("nodes": [])")};
        const NodeId first = addNode(graph(), {{}, NodeName("one"), appending(1)});
        const NodeId second = addNode(graph(), {{}, NodeName("two"), appending(2)});
        addEdge(graph(), {first, second});
        addEdge(graph(), {second, addNode(graph(), {{}, NodeName("three"), appending(3)})});
        QCOMPARE(follow(), "instantiate, built: 123");
    }

    void anArgumentOrAFunctionIsSetOnTheNode() {
        QCOMPARE(follow(), "none, kept: 123");
        operation<Kernel>("two") = appending(7);
        QCOMPARE(follow(), "node, mutated: 173");
        operation<Kernel>("three") = {FunctionName("twice"), {}, {}, {}, {BufferArgument{{BufferName("a")}}}};
        QCOMPARE(follow(), "node, mutated: 34");
    }

    void aNewShapeMutatesTheGraphAndInstantiates() {
        spliceNode(graph(), {id("one"), id("two")}, addNode(graph(), {{}, NodeName("nine"), appending(9)}));
        QCOMPARE(follow(), "instantiate, mutated: 1923");
        removeNodes(graph(), {id("two")});
        addEdge(graph(), {id("three"), id("one")});
        QCOMPARE(follow(), "instantiate, mutated: 319");
    }

    void aGraphThatAllocatesIsRebuiltToLoseANode() {
        addEdge(graph(), {addNode(graph(), {{}, {}, Alloc{BufferName("temp")}}), id("one")});
        QCOMPARE(follow(), "instantiate, rebuilt: 123");
        CUgraphNode last = workspace().executable(m_executable.id).driverGraph().handleOf(2);
        QVERIFY(CU_RAW(cuGraphDestroyNode)(last) != CUDA_SUCCESS);
        removeNodes(graph(), {id("three")});
        QCOMPARE(follow(), "instantiate, rebuilt: 12");
    }

    void overridesBelongToOneExecutableAndSurviveAWholeUpdate() {
        const Executable sibling{freshId(), {}, m_executable.version};
        run(sibling);
        m_executable.overrides[NodeName("one")] = appending(8);
        QCOMPARE(follow(), "node, kept: 823");
        m_executable.disabled = {NodeName("two")};
        QCOMPARE(follow(), "node, kept: 83");
        QCOMPARE(follow(), "none, kept: 83");
        QCOMPARE(valuesOf(*run(sibling), "a")[0], 123);
        operation<Kernel>("three").priority = -1;
        QCOMPARE(follow(), "whole, mutated: 83");
        m_executable.disabled.clear();
        m_executable.overrides.clear();
        QCOMPARE(follow(), "node, kept: 123");
    }

    void aDisabledMemsetKeepsTheOrderOfItsNeighbours() {
        start(
            R"("nodes": [{"id": "slow", "kind": "kernel", "function": "produce", "grid": [1], "block": [1], "args": ["a"]},
                           {"id": "set", "kind": "memset", "buffer": "a", "value": 1},
                           {"id": "last", "kind": "kernel", "function": "twice", "grid": [1], "block": [1], "args": ["a"]}],
                 "edges": [{"from": "slow", "to": "set"}, {"from": "set", "to": "last"}])");
        m_executable.disabled = {NodeName("set")};
        QCOMPARE(follow(), "instantiate, rebuilt: 14");
        operation<Memset>("set").value = Number::natural(3);
        QCOMPARE(follow(), "node, mutated: 14");
        m_executable.disabled.clear();
        QCOMPARE(follow(), "instantiate, rebuilt: 6");
    }

    void everyLaunchOfARunDoesTheExecutablesWork() {
        m_executable.overrides[NodeName("one")] = appending(8);
        m_executable.disabled = {NodeName("two"), NodeName("three")};
        QCOMPARE(run(m_executable, 3)->totals.size(), 3U);
        // One launch for the results, one that uploads the bare executable, three timed and three traced.
        QCOMPARE(firstElementOf(m_executable.version, "a"), 88'888'888U);
    }

    void aRefusedRequestNamesTheNodeAndCostsNothing() {
        Executable broken = m_executable;
        std::get<Kernel>(broken.version.graphs[0].nodes[1].edit().operation).block = {2048};
        const Outcome outcome = tryRun(broken);
        QCOMPARE(outcome.failure.value().kind, FailureKind::Refused);
        QCOMPARE(outcome.failure->nodes.at(0).text, "two");
        QCOMPARE(valuesOf(*run(m_executable), "a")[0], 123);
    }

    void aNewClusterSizeIsNeverLeftToAnUpdate() {
        start(R"("nodes": [{"id": "k", "kind": "kernel", "function": "shape", "grid": 4, "block": 1, "args": ["a"]}])");
        operation<Kernel>("k").cluster = Dim3{2};
        QCOMPARE(follow(3), "instantiate, rebuilt: 2");
        operation<Kernel>("k").cluster = Dim3{4};
        QCOMPARE(follow(3), "instantiate, rebuilt: 4");
        operation<Kernel>("k").cluster.reset();
        QCOMPARE(follow(3), "instantiate, rebuilt: 1");
    }

    void aNewDefaultPicksAnotherCaseWithoutInstantiating() {
        start(R"("nodes": [{"id": "c", "kind": "conditional", "type": "switch", "default": 0, "bodies": [
            {"nodes": [{"id": "p", "kind": "memset", "buffer": "a", "value": 4}]},
            {"nodes": [{"id": "q", "kind": "memset", "buffer": "a", "value": 5}]}]}])");
        operation<Conditional>("c").initial = 1;
        QCOMPARE(follow(), "whole, rebuilt: 5");
        operation<Memset>("q").value = Number::integer(6);
        QCOMPARE(follow(), "node, mutated: 6");
    }

    void aRewiredGraphHasNoStandIn() {
        start(R"("nodes": [{"id": "c", "kind": "conditional", "type": "if", "default": 0, "bodies": [
            {"nodes": [{"id": "p", "kind": "memset", "buffer": "a", "value": 4}]}]},
            {"id": "other", "kind": "memset", "buffer": "b", "value": 1}, {"id": "last", "kind": "empty"}],
            "edges": [{"from": "c", "to": "last"}])");
        removeNodes(graph(), {id("last")});
        QCOMPARE(follow(), "instantiate, mutated: 0");
        operation<Conditional>("c").initial = 1;
        QCOMPARE(follow(), "instantiate, rebuilt: 4");
    }

    void aCopyFollowsItsSizeAndItsKindOfMemory() {
        start(R"("buffers": [{"id": "b", "type": "u32", "count": 4, "pattern": "ramp"},
                 {"id": "host", "type": "u32", "count": 4, "memory": "pinned", "pattern": "ramp", "value": 10},
                 {"id": "pooled", "type": "u32", "count": 4, "memory": "pool", "pattern": "ramp", "value": 100}],
                 "nodes": [{"id": "copy", "kind": "memcpy", "from": "b", "to": "a", "count": 1}])");
        operation<Memcpy>("copy").count = 4;
        QCOMPARE(follow(3), "node, mutated: 3");
        operation<Memcpy>("copy").from = {BufferName("host")};
        QCOMPARE(follow(3), "whole, mutated: 30");
        operation<Memcpy>("copy").from = {BufferName("pooled")};
        QCOMPARE(follow(3), "instantiate, mutated: 300");
    }
};

HEDDLE_TEST(UpdateTest)

} // namespace heddle::test

#include "UpdateTest.moc"

#include "engine/formats/OpenFile.h"
#include "engine/gpu/compile/Inspect.h"
#include "engine/model/Edits.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class NodeKindTest : public QObject {
    Q_OBJECT

    using Values = std::vector<double>;

    static std::string append(std::string_view id, int digit) {
        return fmt::format(
            R"({{"id": "{}", "kind": "kernel", "function": "append", "grid": 1, "block": 1, "args": ["a", {}]}})", id,
            digit);
    }

    static RunPointer runExample(const QString& name) {
        return run(documentOf(openFile(resourcePath("examples/" + name).toStdString())));
    }

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void anEmptyGraphRuns() {
        const RunPointer empty = run(Document{}, freshId(), 3);
        QCOMPARE(empty->totals.size(), 3U);
        QVERIFY(empty->launch(0).spans.empty());
    }

    void aKernelSeesItsWholeLaunchShape() {
        const RunPointer result = run(documentWith(R"("nodes": [
            {"id": "k", "kind": "kernel", "function": "shape", "grid": [4, 3, 2], "block": [5, 6, 7], "shared": 200000,
             "cluster": [2, 1, 2], "priority": -1, "args": ["a"]},
            {"id": "together", "kind": "kernel", "function": "shape", "grid": 2, "block": 1, "cooperative": true, "args": ["b"]}])"));
        QCOMPARE(valuesOf(*result, "a"), (Values{432, 567, 200000, 4}));
        QCOMPARE(valuesOf(*result, "b"), (Values{211, 111, 0, 1}));
    }

    void setsAndCopiesWriteExactlyTheirRows() {
        const RunPointer result = run(documentWith(R"(
            "buffers": [{"id": "a", "type": "u8", "count": 8}, {"id": "b", "type": "i16", "count": 3},
                        {"id": "c", "type": "f32", "count": 6, "pattern": "ramp"}, {"id": "wide", "type": "i64", "count": 2},
                        {"id": "host", "type": "f32", "count": 5, "memory": "pinned"}],
            "nodes": [{"id": "rows", "kind": "memset", "buffer": {"buffer": "a", "offset": 1}, "value": 9, "count": 2, "rows": 2, "pitch": 4},
                      {"id": "short", "kind": "memset", "buffer": "b", "value": -2},
                      {"id": "long", "kind": "memset", "buffer": "wide", "value": -1},
                      {"id": "half", "kind": "memset", "buffer": "c", "value": 0.5, "count": 1},
                      {"id": "pick", "kind": "memcpy", "from": "c", "to": "host", "count": 2, "rows": 2, "from_pitch": 3}],
            "edges": [{"from": "half", "to": "pick"}])"));
        QCOMPARE(valuesOf(*result, "a"), (Values{0, 9, 9, 0, 0, 9, 9, 0}));
        QCOMPARE(valuesOf(*result, "b"), (Values{-2, -2, -2}));
        QCOMPARE(valuesOf(*result, "wide"), (Values{-1, -1}));
        QCOMPARE(valuesOf(*result, "host"), (Values{0.5, 1, 3, 4, 0}));
        QCOMPARE(spansOf(*result, "pick").at(0).kind, Kind::Memcpy);
    }

    void anEmptyNodeJoinsAnyNumberOfNodes() {
        for (const int count : {0, 1, 2, 3, 5}) {
            Document document;
            Graph& graph = document.graphs.front();
            const NodeId join = addNode(graph, {.operation = Empty{}});
            for (int arm = 0; arm < count; ++arm) {
                addEdge(graph, {addNode(graph, {.operation = Empty{}}), join});
            }
            const auto& driverGraph = workspace().executable(run(document)->started.executable).driverGraph();
            QCOMPARE(std::ssize(cuda::dependenciesOf(driverGraph.handleOf(0))), count);
            QCOMPARE(topologyMismatch(driverGraph), "");
        }
    }

    void hostNodesRunOnceAndAreTimed() {
        const RunPointer result = run(documentWith(R"("nodes": [
            {"id": "add", "kind": "host", "action": "add", "buffer": "host", "value": 3},
            {"id": "mark", "kind": "event_record", "event": "e"}, {"id": "meet", "kind": "event_wait", "event": "e"},
            {"id": "nap", "kind": "host", "action": "sleep", "value": 2000},
            {"id": "copy", "kind": "memcpy", "from": "host", "to": "a"},
            {"id": "say", "kind": "host", "action": "print", "buffer": "host"}],
            "edges": [{"from": "add", "to": "mark"}, {"from": "mark", "to": "meet"}, {"from": "meet", "to": "nap"},
                      {"from": "nap", "to": "copy"}, {"from": "copy", "to": "say"}])"));
        QCOMPARE(valuesOf(*result, "a"), (Values{3, 3, 3, 3}));
        QCOMPARE(result->log.at(0).text, "say: host = 3, 3, 3, 3");
        QVERIFY(spansOf(*result, "nap").at(0).duration() >= std::chrono::milliseconds(2));
        QVERIFY(spansOf(*result, "nap").at(0).start < spansOf(*result, "copy").at(0).start);
        QVERIFY(spansOf(*result, "copy").at(0).start < spansOf(*result, "say").at(0).end);
    }

    void spansInsideChildrenAreTiedToTheirNodes() {
        const RunPointer result = run(documentWith(fmt::format(
            R"("nodes": [{}, {{"id": "outer", "kind": "child", "bodies": [{{"nodes": [{},
                   {{"id": "inner", "kind": "child", "bodies": [{{"nodes": [{}]}}]}}], "edges": [{{"from": "k2", "to": "inner"}}]}}]}},
                   {{"id": "later", "kind": "child", "bodies": [{{"nodes": [{}]}}]}}, {}],
               "edges": [{{"from": "k1", "to": "outer"}}, {{"from": "outer", "to": "later"}}, {{"from": "later", "to": "k5"}}])",
            append("k1", 1), append("k2", 2), append("k3", 3), append("k4", 4), append("k5", 5))));
        QCOMPARE(valuesOf(*result, "a")[0], 12345);
        std::string order;
        for (const Span& span : result->launch(0).spans) {
            order += result->topology.node(span.node.value()).name.text;
        }
        QCOMPARE(order, "k1k2k3k4k5");
    }

    void aConditionalRunsOnlyTheChosenBody_data() {
        QTest::addColumn<QString>("type");
        QTest::addColumn<int>("value");
        QTest::addColumn<int>("digits");
        QTest::newRow("if, true") << "if" << 5 << 19;
        QTest::newRow("if, false") << "if" << 0 << 9;
        QTest::newRow("then") << "if_else" << 1 << 19;
        QTest::newRow("else") << "if_else" << 0 << 29;
        QTest::newRow("case 0") << "switch" << 0 << 19;
        QTest::newRow("case 1") << "switch" << 1 << 29;
        QTest::newRow("empty case") << "switch" << 2 << 9;
        QTest::newRow("no such case") << "switch" << 3 << 9;
    }

    void aConditionalRunsOnlyTheChosenBody() {
        QFETCH(const QString, type);
        QFETCH(const int, value);
        const std::string second = type == "if" ? "" : fmt::format(R"(, {{"nodes": [{}]}})", append("second", 2));
        const RunPointer result = run(documentWith(fmt::format(
            R"("nodes": [{{"id": "pick", "kind": "kernel", "function": "choose", "grid": 1, "block": 1, "args": [{{"condition": "c"}}, {}]}},
                         {{"id": "c", "kind": "conditional", "type": "{}", "cases": 3, "bodies": [{{"nodes": [{}]}}{}]}}, {}],
               "edges": [{{"from": "pick", "to": "c"}}, {{"from": "c", "to": "after"}}])",
            value, type.toStdString(), append("first", 1), second, append("after", 9))));
        QTEST(static_cast<int>(valuesOf(*result, "a")[0]), "digits");
        QCOMPARE(spansOf(*result, "first").size(), valuesOf(*result, "a")[0] == 19 ? 1U : 0U);
    }

    void aLoopReportsEachIteration() {
        Document document = documentWith(fmt::format(
            R"("nodes": [{{"id": "clear", "kind": "memset", "buffer": "a", "value": 0}},
               {{"id": "loop", "kind": "conditional", "type": "while", "default": 1, "bodies": [{{"nodes": [{},
                 {{"id": "test", "kind": "kernel", "function": "below", "grid": 1, "block": 1, "args": [{{"condition": "loop"}}, "a", 1000]}}],
                 "edges": [{{"from": "step", "to": "test"}}]}}]}}], "edges": [{{"from": "clear", "to": "loop"}}])",
            append("step", 7)));
        const RunPointer result = run(document);
        QCOMPARE(valuesOf(*result, "a")[0], 7777);
        QCOMPARE(spansOf(*result, "step").size(), 4U);
        QCOMPARE(spansOf(*result, "step").at(3).iteration, 3U);
        std::get<Conditional>(document.graphs[0].nodes[1].edit().operation).initial = 0;
        QCOMPARE(valuesOf(*run(document), "a")[0], 0);
    }

    void everyInstantiateFlagIsAccepted() {
        const Document plain = documentWith(fmt::format(R"("nodes": [{}])", append("k", 4)));
        const Document escaping = documentWith(R"("nodes": [{"id": "make", "kind": "alloc", "buffer": "temp"},
            {"id": "fill", "kind": "memset", "buffer": "temp", "value": 4}], "edges": [{"from": "make", "to": "fill"}])");
        for (const InstantiateFlags flags : {InstantiateFlags{},
                                             {.autoFree = true},
                                             {.nodePriority = true},
                                             {.upload = true},
                                             {.deviceLaunch = true},
                                             {.autoFree = true, .nodePriority = true}}) {
            Document document = flags.deviceLaunch ? plain : escaping;
            document.graphs[0].flags = flags;
            QCOMPARE(valuesOf(*run(document, freshId(), 3), flags.deviceLaunch ? "a" : "temp")[0], 4);
        }
    }

    void heatDiffusionMatchesTheHost() {
        Values rod(32);
        rod[0] = 1;
        for (int step = 0; step < 40; ++step) {
            const Values old = rod;
            for (std::size_t at = 1; at + 1 < rod.size(); ++at) {
                rod[at] = 0.2 * old[at] + 0.4 * (old[at - 1] + old[at + 1]);
            }
        }
        const RunPointer result = runExample("heat-diffusion.heddle");
        for (std::size_t at = 0; at < rod.size(); ++at) {
            QVERIFY(std::abs(valuesOf(*result, "result").at(at) - rod[at]) < 1e-5);
        }
        QCOMPARE(spansOf(*result, "diffuse").size(), 40U);
        QCOMPARE(std::ranges::count(result->launch(0).spans, std::optional<NodeIndex>(), &Span::node), 0);
    }

    void bisectionFindsTheRootOfTwo() {
        const RunPointer result = runExample("bisection.heddle");
        for (const double bound : valuesOf(*result, "result")) {
            QVERIFY(std::abs(bound - std::sqrt(2.0)) < 1e-6);
        }
        // 3 / 2^23 is the first gap under the tolerance.
        QCOMPARE(spansOf(*result, "raise").size() + spansOf(*result, "lower").size(), 23U);
    }
};

HEDDLE_TEST(NodeKindTest)

} // namespace heddle::test

#include "NodeKindTest.moc"

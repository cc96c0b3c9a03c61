#include "engine/base/Error.h"
#include "tests/engine/formats/Files.h"

namespace heddle::test {

class JoinTest : public QObject {
    Q_OBJECT

    static TracePointer joined(const std::string& clusters, std::vector<std::string> kernels) {
        kernels.push_back(callEvent("cudaGraphLaunch", 0, 1));
        return openTogether(fileWith(traceOf(kernels)), fileWith(dumpOf(clusters)));
    }

    static std::vector<std::uint32_t> nodesOf(const Trace& trace) {
        std::vector<std::uint32_t> nodes(trace.spans.size());
        std::ranges::transform(trace.spans, nodes.begin(), [](const GpuSpan& span) { return span.node.index; });
        return nodes;
    }

    static QString complaintAbout(const std::string& first, const std::string& second) {
        try {
            openTogether(corpusPath(first), corpusPath(second));
        } catch (const FileError& error) {
            return error.what();
        }
        return "joined";
    }

private slots:
    void everySpanFindsItsNodeAndEveryEdgeHolds_data() {
        QTest::addColumn<QString>("dump");
        for (const char* name : {"branches.plain.dot", "branches.verbose.dot", "encoder.plain.dot", "pdl.verbose.dot",
                                 "train.verbose.dot.gz"}) {
            QTest::newRow(name) << name;
        }
    }
    void everySpanFindsItsNodeAndEveryEdgeHolds() {
        QFETCH(QString, dump);
        const std::string workload = dump.section('.', 0, 0).toStdString();
        const TracePointer trace =
            openTogether(corpusPath("dumps/" + dump.toStdString()), corpusPath("traces/" + workload + ".json.gz"));
        const Topology& topology = trace->graphs.at(0).topology;
        QVERIFY(trace->ambiguous.empty() && trace->launches.size() == 3);
        for (const ObservedLaunch& launch : trace->launches) {
            QCOMPARE(launch.spans.size(), topology.size());
            std::vector<const GpuSpan*> spans(topology.size());
            for (const auto ref : launch.spans) {
                const GpuSpan& span = (*trace)[ref];
                QVERIFY(span.node && spans[span.node.index] == nullptr);
                spans[span.node.index] = &span;
            }
            for (NodeIndex node = 0; node < topology.size(); ++node) {
                for (const auto& from : topology.predecessors(node)) {
                    QVERIFY((workload == "branches" ? spans[from.node]->end : spans[from.node]->start) <=
                            spans[node]->start);
                }
            }
        }
    }

    void identicalBranchesAreAmbiguousUntilTheyMeet() {
        const TracePointer trace =
            joined(clusterOf(1, {"a", "b", "a", "b", "a"}, {{0, 1}, {2, 3}, {1, 4}, {3, 4}}),
                   {kernelEvent("a", 1, 1, 1, 7), kernelEvent("a", 2, 1, 1, 8), kernelEvent("b", 3, 1, 1, 8),
                    kernelEvent("b", 4, 1, 1, 7), kernelEvent("a", 6, 1, 1, 7)});
        QCOMPARE(nodesOf(*trace), (std::vector<std::uint32_t>{0, 2, 3, 1, 4}));
        QVERIFY(trace->ambiguous == (std::vector<Ref<GpuSpan>>{{0}, {1}, {2}, {3}}));
    }

    void whatFollowsOnAStreamTellsLikeNodesApart() {
        const TracePointer trace = joined(clusterOf(1, {"a", "b", "a", "c"}, {{0, 1}, {2, 3}}),
                                          {kernelEvent("a", 1, 1, 1, 8), kernelEvent("c", 3, 1, 1, 8),
                                           kernelEvent("a", 5, 1, 1, 7), kernelEvent("b", 7, 1, 1, 7)});
        QCOMPARE(nodesOf(*trace), (std::vector<std::uint32_t>{2, 3, 0, 1}));
        QVERIFY(trace->ambiguous.empty());
    }

    void childrenAreFollowedAndStrangersStayUnmatched() {
        const TracePointer trace = joined(clusterOf(1, {"a", "graph_2", "a"}, {{0, 1}, {1, 2}}) + clusterOf(2, {"a"}),
                                          {kernelEvent("a", 1, 1, 1), kernelEvent("a", 2, 1, 1),
                                           kernelEvent("a", 3, 1, 1), kernelEvent("z", 4, 1, 1)});
        QCOMPARE(nodesOf(*trace), (std::vector<std::uint32_t>{0, 3, 2, Ref<Node>::none}));
    }

    void aLaunchTakesTheGraphThatFitsIt() {
        const TracePointer trace = joined(clusterOf(1, {"a"}) + clusterOf(2, {"a", "b"}, {{0, 1}}),
                                          {kernelEvent("a", 1, 1, 1), kernelEvent("b", 2, 1, 1)});
        QCOMPARE(trace->launches.at(0).graph.index, 1U);
    }

    void aRareKernelDoesNotOutweighTheRest() {
        const std::string others = clusterOf(1, {"rare", "a", "b", "x", "y"}) + clusterOf(2, {"c"});
        const std::vector spans{kernelEvent("rare", 1, 1, 1), kernelEvent("a", 2, 1, 1), kernelEvent("b", 3, 1, 1),
                                kernelEvent("c", 4, 1, 1)};
        const TracePointer alone = joined(others + clusterOf(3, {"a", "b", "c"}), spans);
        QVERIFY(alone->launches.at(0).graph.index == 2 && alone->ambiguous.empty());
        const TracePointer tied = joined(others + clusterOf(3, {"a", "b", "c"}) + clusterOf(4, {"a", "b", "c"}), spans);
        QVERIFY(tied->launches.at(0).graph.index == 2 && tied->ambiguous.size() == 3);
    }

    void aNodeKeepsTheLabelOfItsSpans() {
        const std::string label = R"(,"graph id":2,"graph node id":1,"name":"layer 1")";
        const TracePointer trace =
            joined(clusterOf(1, {"a", "b"}, {{0, 1}}),
                   {kernelEvent("a", 1, 1, 1), kernelEvent("b", 2, 1, 1, 7, label), callEvent("cudaGraphLaunch", 10, 2),
                    kernelEvent("a", 11, 1, 2), kernelEvent("b", 12, 1, 2, 7, label)});
        const ObservedGraph& graph = trace->graphs.at(0);
        const std::pair<std::string, std::string> note("Label", "layer 1");
        QCOMPARE(std::ranges::count(graph.nodes.at(0).notes, note), 0);
        QCOMPARE(std::ranges::count(graph.nodes.at(1).notes, note), 1);
    }

    void hostNodesAreJoinedAndEventRecordsDoNotPreventIt() {
        const auto nodeEvent = [](std::string_view category, int start) {
            return replacedIn(kernelEvent("node", start, 1, 1), "\"kernel\"", category);
        };
        const std::string nodes = clusterOf(1, {"HOST", "a"}, {{0, 1}});
        const TracePointer trace = joined(replacedIn(nodes, "octagon\" label=\"0", "rectangle\" label=\"0"),
                                          {nodeEvent("\"graph_host_node\"", 1), kernelEvent("a", 3, 1, 1),
                                           nodeEvent("\"graph_event_node\"", 5), nodeEvent("\"graph_event_node\"", 6),
                                           nodeEvent("\"graph_event_node\"", 7)});
        QCOMPARE(nodesOf(*trace),
                 (std::vector<std::uint32_t>{0, 1, Ref<Node>::none, Ref<Node>::none, Ref<Node>::none}));
    }

    void filesThatDoNotBelongTogetherAreRefused() {
        QVERIFY(complaintAbout("dumps/pdl.plain.dot", "traces/encoder.json.gz").contains("does not match"));
        QVERIFY(complaintAbout("dumps/pdl.plain.dot", "dumps/pdl.verbose.dot").contains("both dumps"));
        QVERIFY(complaintAbout("traces/pdl.json.gz", "traces/pdl.json.gz").contains("both traces"));
    }
};

HEDDLE_TEST(JoinTest)

} // namespace heddle::test

#include "JoinTest.moc"

#include "engine/analysis/Compare.h"
#include "tests/engine/formats/Files.h"

#include <fmt/format.h>

namespace heddle::test {

class DumpTest : public QObject {
    Q_OBJECT

    static TracePointer dump(const std::string& name) { return traceAt(corpusPath("dumps/" + name + ".dot")); }

    static std::string chainOf(const std::vector<std::string>& kernels) {
        MadeUpEdges edges;
        for (int node = 1; node < std::ssize(kernels); ++node) {
            edges.emplace_back(node - 1, node);
        }
        return dumpOf(clusterOf(1, kernels, edges));
    }

    static std::pair<UpdateMethod, Comparison> diff(const TracePointer& before, const TracePointer& after) {
        const auto sideOf = [](const Trace& trace) {
            return ComparedGraph{trace.document, trace.graphs[0].topology, trace.graphs.data()};
        };
        const Comparison comparison = compareGraphs(sideOf(*before), sideOf(*after));
        return {comparison.plan.method, comparison};
    }

private slots:
    void aVerboseDumpGivesSizesAndAddresses() {
        const TracePointer trace = dump("pitched.verbose");
        const ObservedGraph& graph = trace->graphs.at(0);
        const Kernel& kernel = *graph.topology.node(3).as<Kernel>();
        QCOMPARE(kernel.function.text, "tag(int*)");
        QVERIFY(kernel.grid == (Dim3{4, 3, 2}) && kernel.block == (Dim3{8, 4, 1}) &&
                kernel.sharedMemory == Bytes{1024});
        QVERIFY(graph.nodes[0].size == Bytes{16384} && graph.nodes[2].size == Bytes{1024});
        QVERIFY(graph.nodes[0].source.address == 0x7F7D73E00000U && graph.nodes[0].target.address == 0x7F7D73F00000U);
        QVERIFY(graph.nodes[1].source.residence == Residence::Pageable);
        const TracePointer all = dump("all-kinds.verbose");
        QVERIFY(all->graphs[0].nodes[9].size == Bytes{8388608});
        QVERIFY(all->graphs[0].nodes[11].target.address == 0x302000000U);
    }

    void theDriversFormOfACopyIsRead() {
        const TracePointer trace = dump("branches.verbose");
        const NodeDetails& copy = trace->graphs.at(0).nodes.at(0);
        QCOMPARE((*trace)[copy.name].whole, "Memcpy HtoD");
        QVERIFY(copy.size == Bytes{2097152} && copy.source.residence == Residence::Pinned);
        QVERIFY(copy.source.address == 0x7F233A800000U && copy.target.address == 0x7F231E400000U);
    }

    void aPlainDumpLeavesLaunchSizesUnknown() {
        const TracePointer trace = dump("pitched.plain");
        QVERIFY(!trace->graphs[0].nodes[3].launchSize && trace->graphs[0].nodes[0].size == Bytes{16384});
        QVERIFY(trace->graphs[0].edges == EdgeKnowledge::Ends);
        QVERIFY(trace->limits.back().find("no launch sizes") != std::string::npos);
    }

    void bodiesBelongToTheirNodes() {
        const TracePointer trace = dump("conditionals.verbose");
        const Topology& topology = trace->graphs.at(0).topology;
        QVERIFY(topology.node(1).as<Conditional>()->type == ConditionType::While);
        QVERIFY(topology.node(3).as<Conditional>()->type == ConditionType::IfElse);
        QCOMPARE(bodyCount(topology.node(4).operation), 3U);
        QCOMPARE(topology.node(topology.members({topology.node(3).id, 1})[0]).as<Kernel>()->function.text,
                 "tiny2(int*, int)");
    }

    void dependenciesFollowTheDriversNumbers() {
        const TracePointer trace = dump("all-kinds.verbose");
        const auto before = trace->graphs[0].topology.predecessors(6);
        QVERIFY(before.size() == 2 && before[0].node == 5 && before[1].node == 4);
    }

    void otherFlagsAndRocmAreRead() {
        const TracePointer trace = traceFrom(
            "digraph dot {\nsubgraph cluster_0 {\nlabel=\"graph_0\"graph[style=\"dashed\"];\n"
            "\"graph_0_node_0\"[shape=\"octagon\"label=\"0\nHOST\\<\\<\\<\\{2,3\\},64,0\\>\\>\\>\nnode handle: "
            "0x12\n\"];\n"
            "\"graph_0_node_1\"[shape=\"record\"label=\"{\nKERNEL\n| {ID | 1 | k\\<\\<\\<(4,5,1),(8,1,1),16\\>\\>\\>}\n"
            "| {cluster dim | (2,1,1)}\n| {priority | -2}}\"];\n"
            "\"graph_0_node_2\"[shape=\"rectangle\"label=\"2\nWAITEVENT\nStreamId:0\"];\n"
            "\"graph_0_node_3\"[shape=\"rectangle\"label=\"3\nEXT_SEMAS_SIGNAL\n\"];\n}\n}\n");
        const Topology& topology = trace->graphs.at(0).topology;
        QVERIFY(topology.node(0).as<Kernel>()->grid == (Dim3{2, 3, 1}));
        const Kernel& second = *topology.node(1).as<Kernel>();
        QVERIFY(second.grid == (Dim3{4, 5, 1}) && second.cluster == (Dim3{2, 1, 1}) && second.priority == -2);
        QVERIFY(topology.node(2).kind() == Kind::EventWait);
        QCOMPARE(topology.node(3).as<Other>()->description, "EXT_SEMAS_SIGNAL");
    }

    void aLongChainNeedsNoRecursion() {
        const Counts counts = countsOf(traceFrom(chainOf(std::vector<std::string>(100'000, "k"))));
        QVERIFY(counts.nodes == 100'000 && counts.edges == 99'999);
    }

    void limitsAreRefusedByName() {
        std::string deep;
        std::string doubling;
        for (int level = 1; level <= 70; ++level) {
            const std::string child = fmt::format("graph_{}", level + 1);
            deep += clusterOf(level, {child});
            doubling += level < 40 ? clusterOf(level, {child, child}) : "";
        }
        QVERIFY(refusalOf(dumpOf(deep)).contains("64 levels"));
        QVERIFY(refusalOf(dumpOf(doubling)).contains("2 million nodes"));
        QVERIFY(refusalOf(dumpOf(clusterOf(1, {"graph_1"}))).contains("holds itself"));
    }

    void badSyntaxNamesItsLineAndSpoilsNothing() {
        const std::string good = chainOf({"a", "b"});
        QVERIFY(refusalOf("log\n" + replacedIn(good, "->", "-> ;")).contains(":11: this is not valid DOT"));
        for (const std::string_view open : {std::string_view("/*"), {"<"}, {"\"\0\" ->", 6}, {"/* { */ } x {"}}) {
            QVERIFY(refusalOf(replacedIn(good, "->", open)) != "opened");
            QCOMPARE(countsOf(traceFrom(good)).edges, 1U);
        }
        QCOMPARE(countsOf(traceFrom(replacedIn(good, "->", "/* \" } */ -> // }\n"))).edges, 1U);
    }

    void whatOneDumpDoesNotTellIsNoDifference() {
        for (const std::string name : {"all-kinds", "branches", "conditionals", "pitched"}) {
            const auto [method, comparison] = diff(dump(name + ".plain"), dump(name + ".verbose"));
            QVERIFY2(method == UpdateMethod::None && comparison.differences.empty(), name.c_str());
        }
    }

    void aDiffFindsTheOneChange() {
        const auto resized = diff(dump("pitched.verbose"),
                                  traceFrom(replacedIn(corpusText("dumps/pitched.verbose.dot"), "4,3,2", "5,3,2")));
        QVERIFY(resized.first == UpdateMethod::Node && resized.second.differences.size() == 1);
        const auto grown =
            diff(traceFrom(chainOf({"a", "b", "c", "d"})), traceFrom(chainOf({"a", "x", "b", "c", "d"})));
        QVERIFY(grown.first == UpdateMethod::Instantiate);
        QCOMPARE(std::ranges::count(grown.second.differences, Aspect::Node, &Difference::aspect), 1);
        QCOMPARE(grown.second.differences[0].title, "kernel n1");
    }

    void kernelsThatChangePlacesNeedNodeUpdatesSinceTheDriverPairsByPosition() {
        const auto [method, comparison] =
            diff(traceFrom(chainOf({"a", "b", "c"})), traceFrom(chainOf({"c", "a", "b"})));
        QVERIFY(method == UpdateMethod::Node);
        QCOMPARE(describe(comparison.differences.at(0).fields), "function a → c");
    }

    void aRemovedNodeIsNotTakenForTheOneThatNowHasItsName() {
        const auto [method, comparison] = diff(traceFrom(chainOf({"a", "x", "b"})), traceFrom(chainOf({"a", "b"})));
        QCOMPARE(comparison.differences.at(0).title, "kernel old n1");
        QCOMPARE(comparison.differences.back().title, "edge n0 → n1");
        QVERIFY(comparison.plan.reasons.at(0).message.starts_with("old n1 was removed"));
    }
};

HEDDLE_TEST(DumpTest)

} // namespace heddle::test

#include "DumpTest.moc"

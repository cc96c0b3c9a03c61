#include "engine/formats/heddle/DocumentFile.h"
#include "engine/model/ConstantEdits.h"
#include "engine/model/Edits.h"
#include "engine/model/Repeats.h"
#include "engine/rules/Check.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class RepeatTest : public QObject {
    Q_OBJECT

    /// Between a start and an end, each of N repeats copies its slice of x through one of two slots.
    static Document pipeline(std::string_view group) {
        return readDocument(fmt::format(R"({{"heddle": 1, "constants": {{"N": 4}},
            "buffers": [{{"id": "x", "type": "f32", "count": "N * 8"}}, {{"id": "slots", "type": "f32", "count": 16}},
                        {{"id": "y", "type": "f32", "count": "N * 8"}}],
            "nodes": [{{"id": "start", "kind": "empty"}},
                {{"id": "in", "kind": "memcpy", "from": {{"buffer": "x", "offset": "i * 8"}},
                  "to": {{"buffer": "slots", "offset": "i % 2 * 8"}}, "count": 8}},
                {{"id": "out", "kind": "memcpy", "from": {{"buffer": "slots", "offset": "i % 2 * 8"}},
                  "to": {{"buffer": "y", "offset": "i * 8"}}, "count": 8}}, {{"id": "end", "kind": "empty"}}],
            "edges": [{{"from": "start", "to": "in"}}, {{"from": "in", "to": "out"}}, {{"from": "out", "to": "end"}}],
            "comments": [{{"text": "<b>two</b> slots", "at": [3, 4]}}],
            "groups": [{{"title": "chunk", "nodes": ["in", "out"], {}}}]}})",
                                        group),
                            "test");
    }
    static Document doubleBuffered() {
        return pipeline(R"("repeat": "N", "edges": [{"from": "out", "to": "in", "back": 2}])");
    }

    static std::string before(const Document& document, const char* name) {
        const Topology topology(document.graphs[0]);
        std::vector<std::string> names;
        for (const auto& edge : topology.predecessors(topology.indexOf(NodeName(name)).value())) {
            names.push_back(topology.node(edge.node).name.text);
        }
        return fmt::format("{}", fmt::join(names, " "));
    }
    static std::vector<Finding> findingsIn(const Document& document) {
        return check(document, Topology(document.graphs[0]));
    }
    static NodeId idOf(const Document& document, const char* name) {
        return document.graphs[0].find(NodeName(name))->id;
    }
    static std::string refusalOf(std::string_view group) try {
        pipeline(group);
        return "";
    } catch (const Error& error) {
        return error.what();
    }

private slots:
    void eachRepeatHasItsIndexAndItsEdges() {
        const Document document = doubleBuffered();
        QCOMPARE(document.graphs[0].nodes.size(), 10U);
        const Memcpy& third = *document.graphs[0].find(NodeName("in[3]"))->as<Memcpy>();
        QVERIFY(third.from.offset == 24 && third.to.offset == 8);
        QCOMPARE(before(document, "in[1]"), "start");
        QCOMPARE(before(document, "in[3]"), "start out[1]");
        QCOMPARE(before(document, "end"), "out out[1] out[2] out[3]");
        QVERIFY(findingsIn(document).empty());
    }

    void aChainJoinsEachEndToTheNextStart() {
        const Document document = pipeline(R"("repeat": 4, "chained": true)");
        QCOMPARE(before(document, "in[2]"), "out[1]");
        QCOMPARE(before(document, "end"), "out out[3]");
        QVERIFY(findingsIn(document).empty());
    }

    void theFileHoldsOnlyWhatWasDrawn() {
        const Document document = doubleBuffered();
        const std::string text = writeDocument(document);
        QVERIFY(text.find("in[1]") == std::string::npos);
        QVERIFY(readDocument(text, "again") == document);
    }

    void theCountFollowsItsConstantAndCopiesKeepTheirIds() {
        Document document = doubleBuffered();
        const NodeId second = idOf(document, "out[1]");
        renameConstant(document, "N", "CHUNKS");
        setConstant(document, "CHUNKS", "6");
        QCOMPARE(before(document, "in[5]"), "start out[3]");
        QCOMPARE(idOf(document, "out[1]"), second);
        setConstant(document, "CHUNKS", "1");
        QCOMPARE(document.graphs[0].nodes.size(), 4U);
    }

    void aRaceBetweenRepeatsIsToldOnceAndItsFixHoldsForAll() {
        Document document = pipeline(R"("repeat": "N")");
        QCOMPARE(findingsIn(document).size(), 2U);
        QCOMPARE(findingsIn(document).at(0).message,
                 "in and in[2] may write slots at the same time, in elements 0 to 7.");
        for (int fixes = 0; fixes < 3 && !findingsIn(document).empty(); ++fixes) {
            const Finding race = findingsIn(document).back();
            const Fix& forward = race.fix->label.ends_with("[2]") ? *race.fix : *race.otherFix;
            forward.apply(document, document.graphs[0]);
            resolve(document);
        }
        QVERIFY(findingsIn(document).empty());
        QCOMPARE(document.graphs[0].groups[0].repeat->edges.at(0).back, 2U);
    }

    void racesOfManyRepeatsHideNoOther() {
        Document document = pipeline(R"("repeat": "N")");
        setConstant(document, "N", "2000");
        for (const char* name : {"a", "b"}) {
            Graph& graph = document.graphs[0];
            addEdge(graph,
                    {idOf(document, "end"), addNode(graph, {{}, NodeName(name), Memset{{BufferName("slots")}}})});
        }
        resolve(document);
        QCOMPARE(findingsIn(document).back().message, "a and b may write slots at the same time.");
    }

    void aNodeThatMovesOutOfItsLevelLeavesItsFrame() {
        Document document =
            readDocument(R"({"heddle": 1, "nodes": [{"id": "if", "kind": "conditional", "type": "if", "default": 1,
            "bodies": [{"nodes": [{"id": "h", "kind": "host", "action": "nothing"}, {"id": "e", "kind": "empty"}],
                        "groups": [{"title": "both", "nodes": ["h", "e"]}]}]}]})",
                         "test");
        findingsIn(document).at(0).fix->apply(document, document.graphs[0]);
        resolve(document);
        QCOMPARE(readDocument(writeDocument(document), "again").graphs[0].groups.at(0).nodes.size(), 1U);
    }

    void anEditOfACopyReachesTheGroup() {
        Document document = doubleBuffered();
        Graph& graph = document.graphs[0];
        editNode(graph, idOf(document, "in[2]")).isDisabled = true;
        removeEdge(graph, {idOf(document, "out[1]"), idOf(document, "in[3]")});
        resolve(document);
        QCOMPARE(disabledIn(graph).size(), 4U);
        QCOMPARE(before(document, "in[2]"), "start");
        QVERIFY_THROWS_EXCEPTION(Error, renameNode(graph, idOf(document, "in[2]"), NodeName("other")));
        removeNodes(graph, {idOf(document, "in"), idOf(document, "out")});
        resolve(document);
        QVERIFY(graph.groups.empty() && graph.nodes.size() == 2);
    }

    void unrollingKeepsEveryNodeAndFormula() {
        Document document = doubleBuffered();
        unroll(document.graphs[0], 0);
        document = readDocument(writeDocument(document), "unrolled");
        QCOMPARE(document.graphs[0].groups.at(0).nodes.size(), 8U);
        QCOMPARE(before(document, "in[3]"), "start out[1]");
        QCOMPARE(document.graphs[0].find(NodeName("in[3]"))->as<Memcpy>()->formulas.at("from/offset").text, "3 * 8");
    }

    void aPastedGroupRepeatsToo() {
        Document document = doubleBuffered();
        Graph& graph = document.graphs[0];
        insertNodes(graph, extractNodes(graph, {idOf(document, "in"), idOf(document, "out")}), {}, {});
        insertNodes(graph, extractNodes(graph, {idOf(document, "in")}), {}, {});
        resolve(document);
        QCOMPARE(before(document, "in2[3]"), "out2[1]");
        QCOMPARE(graph.nodes.size(), 19U);
    }

    void badRepeatsNameTheirCause() {
        const std::pair<const char*, const char*> cases[] = {
            {R"("repeat": 1000000000000)", "passes the limit of 2000000 nodes"},
            {R"("repeat": 0)", "must stand at least once"},
            {R"("repeat": "N / 3")", "must be a whole number"},
            {R"("repeat": 2, "edges": [{"from": "start", "to": "in"}])", "must join two of its nodes"},
            {R"("repeat": 2, "index": "k")", "there is no constant called i"}};
        for (const auto& [group, cause] : cases) {
            QVERIFY2(refusalOf(group).find(cause) != std::string::npos, refusalOf(group).c_str());
        }
    }

    void aDismissedFindingIsANoteThatTheFileKeeps() {
        Document document = pipeline(R"("repeat": "N")");
        QVERIFY_THROWS_EXCEPTION(Error, dismiss(document.graphs[0], findingsIn(document).at(0), " "));
        dismiss(document.graphs[0], findingsIn(document).at(0), "Both write the same values.");
        renameNode(document.graphs[0], idOf(document, "in"), NodeName("fetch"));
        renameBuffer(document, BufferName("slots"), BufferName("stage"));
        document = readDocument(writeDocument(document), "again");
        const std::vector<Finding> findings = findingsIn(document);
        QVERIFY(findings.size() == 2 && findings[0].severity == Severity::Error &&
                findings[1].severity == Severity::Note);
        QCOMPARE(findings[1].dismissal, "Both write the same values.");
        findings[1].fix->apply(document, document.graphs[0]);
        QCOMPARE(findingsIn(document).at(1).severity, Severity::Error);
    }
};

HEDDLE_TEST(RepeatTest)

} // namespace heddle::test

#include "RepeatTest.moc"

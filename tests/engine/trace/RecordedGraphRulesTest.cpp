#include "engine/formats/OpenFile.h"
#include "tests/engine/trace/Verdicts.h"
#include "tests/support/Suite.h"

#include <QTemporaryFile>

using namespace heddle;
using namespace heddle::test;

namespace {

constexpr const char* fillsInts = "_Z4fillPim";
constexpr const char* copiesInts = "_Z4copyPKiPim";
constexpr const char* copiesWithoutConst = "_Z4copyPiS_m";
constexpr std::uint64_t otherBlock = heap + 4 * mebibyte;
constexpr std::uint64_t forDeviceLaunch = 4;

raw::GraphNode memsetAt(std::uint64_t address, std::uint64_t bytes, const std::vector<std::uint32_t>& after = {}) {
    return Script::node(Kind::Memset, after, raw::MemsetParams{{address, raw::MemoryKind::Device}, 0, 1, bytes});
}

raw::GraphNode memcpyAt(std::uint64_t from, std::uint64_t to, std::uint64_t bytes,
                        const std::vector<std::uint32_t>& after = {}) {
    return Script::node(Kind::Memcpy, after,
                        raw::MemcpyParams{{from, raw::MemoryKind::Device}, {to, raw::MemoryKind::Device}, {bytes}});
}

raw::GraphNode inBodyOf(std::uint32_t parent, raw::GraphNode node) {
    node.parent = parent;
    return node;
}

raw::GraphNode ifNode() {
    return Script::node(Kind::Conditional, {}, raw::ConditionalParams{.type = ConditionType::If, .bodies = 1});
}

/// The errors in a dump of a kernel, and of an if node whose body has one node.
QString errorsInDump(const char* launch, const char* kindInBody) {
    QTemporaryFile file;
    if (!file.open()) {
        return file.errorString();
    }
    file.write(QString(R"(digraph dot {
subgraph cluster_1 { label="graph_1"
"graph_1_node_0"[shape="record" label="{KERNEL | {ID | 0 (topoId: 1) | tiny\<\<\<%1\>\>\>}}"];
"graph_1_node_1"[shape="record" label="{CONDITIONAL | {ID | 1 (topoId: 0)} | {Conditional Type| IF} | {True|graph_2}}"];
}
subgraph cluster_2 { label="graph_2"
"graph_2_node_0"[shape="record" label="{%2 | {ID | 0 (topoId: 0)}}"];
}
})")
                   .arg(QString(launch), QString(kindInBody))
                   .toUtf8());
    file.close();
    QStringList errors;
    for (const Finding& finding : check(*std::get<TracePointer>(openFile(file.fileName().toStdString())))) {
        if (finding.severity == Severity::Error) {
            errors << QString::fromStdString(std::string(spell(finding.rule)));
        }
    }
    return errors.join("; ");
}

} // namespace

/// The rules of designed graphs, on recorded ones.
class RecordedGraphRulesTest : public QObject {
    Q_OBJECT

    raw::GraphNode kernel(const char* name, const std::vector<std::uint64_t>& arguments,
                          const std::vector<std::uint32_t>& after = {}) {
        std::vector<std::string> bytes(arguments.size());
        std::ranges::transform(arguments, bytes.begin(), [](std::uint64_t word) { return words({word}); });
        return m_script.kernel(name, after, bytes);
    }

    QString verdictOf(const Script::Nodes& nodes) const {
        Script script = m_script;
        script.instantiate(nodes);
        return verdictOn(script);
    }

    QString verdictOfRefused(const Script::Nodes& nodes, std::uint64_t flags = 0) const {
        Script script = m_script;
        refuse(script, script.listing(nodes).id, flags);
        return verdictOn(script);
    }

    Script m_script;

private slots:
    void init() {
        m_script = Script();
        m_script.allocate(heap, mebibyte);
        m_script.allocate(otherBlock, mebibyte);
    }

    void memcpysAndMemsetsRaceOnlyWhereTheyShareAByte() {
        QCOMPARE(verdictOf({memsetAt(heap, 64), memcpyAt(heap + 63, otherBlock, 8)}), "error race n0 n1");
        QCOMPARE(verdictOf({memsetAt(heap, 64), memcpyAt(heap + 64, otherBlock, 8)}), "");
        QCOMPARE(verdictOf({memsetAt(heap, 64), memcpyAt(heap + 63, otherBlock, 8, {0})}), "");
        QCOMPARE(verdictOf({memcpyAt(heap, otherBlock, 8), memcpyAt(heap, otherBlock + 8, 8)}), "");
    }

    void boxesOfOneVolumeDoNotRace() {
        const auto box = [](std::uint64_t firstRow) {
            return Script::node(Kind::Memcpy, {},
                                raw::MemcpyParams{{heap, raw::MemoryKind::Device, 64},
                                                  {otherBlock + 64 * firstRow, raw::MemoryKind::Device, 64},
                                                  {64},
                                                  2,
                                                  4});
        };
        QCOMPARE(verdictOf({box(0), box(2)}), "");
        QCOMPARE(verdictOf({box(0), box(0)}), "error race n0 n1");
    }

    void aKernelSurelyRacesOnlyWithAMemsetOfItsWholeAllocation() {
        const auto reader = kernel(copiesInts, {heap + 64, otherBlock, 8});
        QCOMPARE(verdictOf({memsetAt(heap, mebibyte), reader}), "error race n0 n1");
        QCOMPARE(verdictOf({memsetAt(heap, 128), reader}), "note race n0 n1");
        QCOMPARE(verdictOf({memsetAt(heap + 128, 128), reader}), "");
    }

    void theEndOfARangeIsNoUseOfTheNextAllocation() {
        m_script.allocate(heap + mebibyte, mebibyte);
        const auto next = memsetAt(heap + mebibyte, mebibyte);
        QCOMPARE(verdictOf({next, kernel("_Z4fillPiS_", {heap, heap + mebibyte})}), "");
        QCOMPARE(verdictOf({next, kernel("_Z4fillPiS_", {otherBlock, heap + mebibyte})}), "error race n0 n1");
    }

    void kernelsRaceAtTheSameAddressIfOneMustWrite() {
        const auto writer = kernel(fillsInts, {heap, 8});
        QCOMPARE(verdictOf({writer, kernel(copiesInts, {heap, otherBlock, 8})}), "warning race n0 n1");
        QCOMPARE(verdictOf({writer, kernel(copiesInts, {heap, otherBlock, 8}, {0})}), "");
        QCOMPARE(verdictOf({writer, kernel(copiesInts, {heap + 512, otherBlock, 8})}), "");
        QCOMPARE(verdictOf({writer, kernel("_Z4markm", {heap})}), "");
        for (const char* reader : {copiesInts, copiesWithoutConst}) {
            QCOMPARE(verdictOf({kernel(reader, {heap, otherBlock, 8}), kernel(reader, {heap, otherBlock + 512, 8})}),
                     "");
        }
    }

    void aPipelineOverChunksOfOneArrayGetsOneNote() {
        Script::Nodes nodes;
        for (std::uint32_t chunk = 0; chunk < 4; ++chunk) {
            const std::uint64_t offset = std::uint64_t{1024} * chunk;
            nodes.push_back(memcpyAt(otherBlock + offset, heap + offset, 1024));
            nodes.push_back(kernel(fillsInts, {heap, offset}, {2 * chunk}));
        }
        QVERIFY2(verdictOf(nodes).startsWith("note race") && !verdictOf(nodes).contains(';'),
                 qPrintable(verdictOf(nodes)));
    }

    void twoConditionalsMayExcludeEachOther() {
        QCOMPARE(verdictOf({ifNode(), ifNode(), inBodyOf(0, memsetAt(heap, 8)), inBodyOf(1, memsetAt(heap, 8))}),
                 "note race n2 n3");
        QCOMPARE(verdictOf({ifNode(), inBodyOf(0, memsetAt(heap, 8)), memsetAt(heap, 8)}), "error race n1 n2");
    }

    void aDisabledNodeRacesWithNothing() {
        const auto graph = m_script.listing({memsetAt(heap, 8), memcpyAt(otherBlock, heap, 8)});
        const auto executable = m_script.instantiate(graph);
        QCOMPARE(verdictOn(m_script), "error race n0 n1");
        m_script.add(raw::NodeEnabled{m_script.call("disable"), executable.id, graph.nodes[0].id, false});
        QCOMPARE(verdictOn(m_script), "");
    }

    void anEdgeIsUnneededOnlyAmongMemcpysAndMemsets() {
        const auto first = memsetAt(heap, 64);
        const auto second = memsetAt(heap + 64, 64, {0});
        QCOMPARE(verdictOf({first, second}), "note unneeded-edge n0 n1");
        QCOMPARE(verdictOf({first, memsetAt(heap + 63, 64, {0})}), "");
        QCOMPARE(verdictOf({first, second, kernel(fillsInts, {otherBlock, 8}, {1})}), "");
    }

    void findsAMemcpyOntoItself() {
        QCOMPARE(verdictOf({memcpyAt(heap, heap + 63, 64)}), "error bad-argument n0");
        QCOMPARE(verdictOf({memcpyAt(heap, heap + 64, 64)}), "");
        QCOMPARE(verdictOf({memcpyAt(heap, heap, 64)}), "");
    }

    void findsASecondFreeOfOneAllocation() {
        constexpr std::uint64_t own = 2 * heap;
        QCOMPARE(verdictOf({allocAt(own), freeAt(own, {0}), freeAt(own, {1})}), "error double-free n1 n2");
        QCOMPARE(verdictOf({allocAt(own), freeAt(own, {0}), allocAt(own, {1}), freeAt(own, {2})}), "");
        QCOMPARE(verdictOf({freeAt(own, {}), allocAt(own, {0}), freeAt(own, {1})}), "");
    }

    void judgesALaunchByTheLimitsOfEveryGpu() {
        const auto launch = [&](raw::Size3 grid, raw::Size3 block, raw::Size3 cluster) {
            return verdictOf({Script::node(
                Kind::Kernel, {},
                raw::KernelParams{.grid = grid, .block = block, .cluster = cluster, .cooperative = true})});
        };
        QCOMPARE(launch({16, 65535, 1}, {32, 32, 1}, {16, 1, 1}), "");
        QCOMPARE(launch({16, 65536, 1}, {32, 32, 1}, {}), "error bad-launch n0");
        QCOMPARE(launch({16, 1, 1}, {32, 33, 1}, {}), "error bad-launch n0");
        QCOMPARE(launch({16, 1, 1}, {32, 1, 1}, {3, 1, 1}), "error bad-launch n0");
    }

    void aProgrammaticEdgeNeedsTwoKernels() {
        auto consumer = kernel("b", {}, {0});
        consumer.dependencies[0] = {0, 1, 1};
        QCOMPARE(verdictOf({memsetAt(heap, 8), consumer}), "error pdl-needs-kernels n0 n1");
        QCOMPARE(verdictOf({kernel("a", {}), consumer}), "");
    }

    void whatABodyMayHoldIsJudgedOnlyIfTheDriverRefused() {
        const Script::Nodes hostInIf{ifNode(), inBodyOf(0, Script::node(Kind::Host))};
        QCOMPARE(verdictOfRefused(hostInIf), "error instantiate-failed n1 n0; error illegal-in-body n1 n0");
        QCOMPARE(verdictOf(hostInIf), "");
        QCOMPARE(verdictOfRefused({Script::node(Kind::Child), inBodyOf(0, allocAt(2 * heap))}),
                 "error instantiate-failed");
    }

    void aDumpIsJudgedByItsLaunchSizesAndBodies() {
        QCOMPARE(errorsInDump("1,1024,0", "EMPTY"), "");
        QCOMPARE(errorsInDump("1,1025,0", "HOST"), "bad-launch; illegal-in-body");
    }

    void deviceLaunchIsJudgedByTheFlagsOfTheCall() {
        const Script::Nodes nodes{kernel("a", {}), Script::node(Kind::Host, {0})};
        QCOMPARE(verdictOfRefused(nodes, forDeviceLaunch), "error instantiate-failed n1; error bad-launch n1");
        QCOMPARE(verdictOfRefused(nodes), "error instantiate-failed");
    }
};

HEDDLE_TEST(RecordedGraphRulesTest)
#include "RecordedGraphRulesTest.moc"

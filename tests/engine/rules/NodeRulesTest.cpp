#include "tests/engine/rules/Sketch.h"
#include "tests/support/Suite.h"

using namespace heddle;
using namespace heddle::test;

Q_DECLARE_METATYPE(heddle::Operation)

/// The limits are those of the CUDA 13 headers and programming guide, for compute capability 9.0.
class NodeRulesTest : public QObject {
    Q_OBJECT

    static void addCase(const char* name, const Operation& operation, const QString& expected) {
        QTest::newRow(name) << operation << expected;
    }
    static Kernel sized(Dim3 grid, Dim3 block, std::optional<Dim3> cluster = {}, Bytes shared = {}) {
        return {FunctionName("idle"), grid, block, shared, {}, cluster};
    }

private slots:
    void oneNodeIsJudgedAndItsFixWorks_data() {
        QTest::addColumn<Operation>("operation");
        QTest::addColumn<QString>("expected");
        const QString launchError = "error bad-launch";
        const QString argumentError = "error bad-argument";
        const auto whole = Number::integer;
        addCase("largest launch", sized({2147483647, 65535, 65535}, {1024}, {}, {232448}), "");
        addCase("empty grid", sized({0}, {1}), launchError);
        addCase("tall grid", sized({1, 65536}, {1}), launchError);
        addCase("large block", sized({1}, {32, 33}), launchError);
        addCase("deep block", sized({1}, {1, 1, 65}), launchError);
        addCase("shared memory", sized({1}, {1}, {}, {232449}), launchError);
        addCase("cluster of 8", sized({8, 4}, {1}, Dim3{4, 2}), "");
        addCase("cluster of 16", sized({16}, {1}, Dim3{16}), "");
        addCase("cluster of 32", sized({32}, {1}, Dim3{32}), launchError);
        addCase("cluster of 0", sized({16}, {1}, Dim3{0}), launchError);
        addCase("ragged cluster", sized({5}, {1}, Dim3{2}), launchError);
        addCase("cooperative",
                Kernel{.function = FunctionName("idle"), .grid = {265}, .block = {1024}, .cooperative = true},
                "warning bad-launch");
        addCase("no function", Kernel{}, launchError);
        addCase("unknown function", launch("absent"), launchError);
        addCase("other", Other{"semaphore"}, launchError);

        addCase("null", launch("read", {NullArgument{}}), "");
        addCase("too few", launch("map", {pointer("x")}), argumentError);
        addCase("too many", launch("idle", {whole(1)}), argumentError);
        addCase("number for pointer", launch("read", {whole(1)}), argumentError);
        addCase("pointer for number", launch("scalars", {pointer("x"), whole(1)}), argumentError);
        addCase("fraction", launch("scalars", {Number::real(1.5), whole(1)}), argumentError);
        addCase("beyond int", launch("scalars", {whole(2147483648), whole(0)}), argumentError);
        addCase("beyond bool", launch("scalars", {whole(-1), whole(2)}), argumentError);
        addCase("dangling", reads("absent"), argumentError);
        addCase("element type", reads("ints"), argumentError);
        addCase("offset", launch("read", {pointer("x", 256)}), argumentError);
        addCase("range", launch("read", {pointer("x", 200, 57)}), argumentError);
        addCase("C13 handle of nothing", decides("node"), argumentError);

        addCase("pitched copy", Memcpy{at("x"), at("y"), 8, 16, 16, 8}, "");
        addCase("copy past the end", Memcpy{at("x"), at("y", 1)}, argumentError);
        addCase("copy of nothing", Memcpy{at("x"), at("y"), 0}, argumentError);
        addCase("short pitch", Memcpy{at("x"), at("y"), 8, 2, 7}, argumentError);
        addCase("copy within", Memcpy{at("x"), at("x", 128), 128}, "");
        addCase("copy onto itself", Memcpy{at("x"), at("x", 127), 128}, argumentError);
        addCase("copy to nowhere", Memcpy{at("x"), at("absent")}, argumentError);
        addCase("set no rows", Memset{at("x"), {}, 1, 0}, argumentError);
        addCase("set a fraction", Memset{at("ints"), Number::real(0.5)}, argumentError);
        addCase("D4 set 8 bytes", Memset{at("doubles"), whole(1)}, argumentError);
        addCase("host on pinned", Host{HostAction::Add, BufferName("pinned")}, "");
        addCase("host on device", Host{HostAction::Print, BufferName("x")}, argumentError);
        addCase("host on nothing", Host{HostAction::Add}, argumentError);
        addCase("nameless event", EventWait{}, argumentError);
        addCase("alloc of device memory", Alloc{BufferName("x")}, argumentError);
        addCase("C13 switch of nothing", Conditional{ConditionType::Switch, 0, 0}, argumentError);
        addCase("wide default", Conditional{ConditionType::If, 2, 1ULL << 32U}, argumentError);
    }
    void oneNodeIsJudgedAndItsFixWorks() {
        QFETCH(Operation, operation);
        QFETCH(QString, expected);
        Sketch sketch;
        sketch.graph().flags.autoFree = true;
        sketch.buffer("ints").type = ElementType::I32;
        sketch.buffer("doubles").type = ElementType::F64;
        const NodeId node = sketch.add("node", operation);
        QCOMPARE(sketch.summary(), expected);
        for (const Finding& finding : sketch.findings()) {
            QCOMPARE(finding.nodes, std::vector{node});
            QVERIFY(!finding.reason.empty());
            QCOMPARE(finding.fix ? sketch.fixFirstAndConfirm() : "", "");
        }
    }

    void theKernelsOwnLimitsCount() {
        Sketch sketch;
        sketch.add("node", sized({3}, {256}, {}, {232448}));
        sketch.factsOf("idle").maxThreads = 128;
        sketch.factsOf("idle").requiredCluster = Dim3{2};
        sketch.factsOf("idle").staticSharedMemory = {1024};
        QCOMPARE(sketch.findings(Rule::BadLaunch).size(), 3U);
        sketch.fixFirst();
        sketch.fixFirst();
        QCOMPARE(sketch.fixFirst(), "");
        QVERIFY(sketch.graph().nodes[0]->operation == Operation(sized({4}, {128}, {}, {231424})));
    }

    void aBufferHasElements() {
        Sketch sketch;
        sketch.buffer("none").count = 0;
        QCOMPARE(sketch.summary(), "error bad-argument");
        QCOMPARE(sketch.fixFirst(), "");
    }

    void bodiesHoldOnlyWhatTheDriverAllows() {
        const Operation branch = Conditional{ConditionType::If, 2, 1};
        const auto nested = [](const std::vector<Operation>& levels) {
            Sketch sketch;
            sketch.graph().flags.autoFree = true;
            NodeId parent;
            for (const Operation& level : levels) {
                parent = sketch.add("level" + std::to_string(parent.value), level, {parent, 0});
            }
            return sketch;
        };
        QCOMPARE(nested({branch, branch, Child{}, Memset{at("x")}}).summary(), "");
        QCOMPARE(nested({Child{}, Child{}, Host{}}).summary(), "");
        for (Sketch sketch : {nested({branch, Child{}, Host{}}), nested({branch, EventRecord{EventName("e")}}),
                              nested({Child{}, branch}), nested({Child{}, Alloc{BufferName("tmp")}})}) {
            QCOMPARE(sketch.summary(), "error illegal-in-body");
            QCOMPARE(sketch.fixFirst(), "");
        }
    }

    void edgeFormsNeedKernels() {
        Sketch sketch;
        const NodeId kernel = sketch.add("kernel", launch("idle"));
        sketch.edge(kernel, sketch.add("set", Memset{at("x")}), EdgeType::LaunchOrder);
        QCOMPARE(sketch.summary(), "");
        sketch.graph().edges[0].type = EdgeType::Programmatic;
        QCOMPARE(sketch.summary(), "error pdl-needs-kernels");
        QCOMPARE(sketch.fixFirst(), "");
    }

    void deviceLaunchNarrowsTheGraph() {
        Sketch sketch;
        sketch.graph().flags.deviceLaunch = true;
        QCOMPARE(sketch.summary(), "error bad-launch");
        sketch.add("kernel", launch("idle"));
        QCOMPARE(sketch.summary(), "");
        sketch.graph().flags.autoFree = true;
        QCOMPARE(sketch.fixFirst(), "");
        sketch.add("join", Empty{});
        QCOMPARE(sketch.summary(), "error bad-launch");
    }

    void aCompileErrorIsTheOnlyComplaintAboutItsKernels() {
        Sketch sketch;
        sketch.add("kernel", reads("x"));
        sketch.document.facts = SourceFacts{stableHash(""), {}, {{Severity::Error, 7, "expected a \";\""}}};
        QCOMPARE(sketch.summary(), "error compile-error");
        QCOMPARE(sketch.findings()[0].line, 7);
    }
};

HEDDLE_TEST(NodeRulesTest)
#include "NodeRulesTest.moc"

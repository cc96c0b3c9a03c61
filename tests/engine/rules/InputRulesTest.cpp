#include "engine/model/Formulas.h"
#include "engine/rules/Unknown.h"
#include "tests/engine/rules/Sketch.h"
#include "tests/support/Suite.h"

using namespace heddle;
using namespace heddle::test;

namespace {

QString firstMessage(Sketch& sketch) {
    return QString::fromStdString(sketch.findings().at(0).message);
}

Kernel& lastKernel(Sketch& sketch) {
    return std::get<Kernel>(sketch.graph().nodes.back().edit().operation);
}

void linkData(Sketch& sketch, const std::string& path, const std::string& contents) {
    sketch.document.linked.files = {{path, FileRole::Data, stableHash(contents), contents}};
}

} // namespace

/// Structs, compiled kernels, declared accesses and linked files.
class InputRulesTest : public QObject {
    Q_OBJECT

private slots:
    void pointersInAStructKeepTheirConstness() {
        Sketch sketch;
        sketch.add("first", packs("x", "y"));
        sketch.add("reader", reads("x"));
        QCOMPARE(sketch.summary(), "");
        sketch.add("late", reads("y"));
        QCOMPARE(firstMessage(sketch), "first may write y while late reads it.");
    }

    void eachWrongMemberIsNamedAndFixed() {
        const auto judge = [](const std::function<void(Argument&)>& spoil, const char* expected) {
            Sketch sketch;
            sketch.add("k", packs("x", "y"));
            spoil(lastKernel(sketch).arguments[0]);
            QCOMPARE(firstMessage(sketch), expected);
            QCOMPARE(sketch.fixFirstAndConfirm(), "");
        };
        const auto set = [](const char* name, const Argument& value) {
            return [=](Argument& whole) { setMember(std::get<StructArgument>(whole), name, value); };
        };
        judge([](Argument& whole) { std::get<StructArgument>(whole).members.pop_back(); },
              "k: int p.shape.rows has no value.");
        judge(set("rows", Number{}), "k: Params p has no member called rows.");
        judge(set("shape.rows", Number::real(0.5)), "k: int p.shape.rows cannot hold 0.5.");
        judge(set("in", Number{}), "k: const float* p.in takes a buffer or null, not a number.");
        judge(set("out", StructArgument{{{"inner", Number{}}}}), "k: float* p.out is not a struct.");
        judge(set("out", pointer("y", 256)), "k: float* p.out reaches element 256 of y, which has 256 elements.");
        judge([](Argument& whole) { whole = pointer("x"); },
              "k: Params p is a struct, and takes a value for each member.");
    }

    void aHandleInAStructSetsItsCondition() {
        Sketch sketch;
        sketch.factsOf("decide").parameters = {{"c", "Control", {8}, {}, {{"handle", "unsigned long long", {8}}}}};
        const NodeId setter =
            sketch.add("setter", launch("decide", {StructArgument{{{"handle", ConditionArgument{NodeName("if")}}}}}));
        sketch.add("if", Conditional{});
        QCOMPARE(sketch.findings().at(0).nodes.front(), setter);
        QCOMPARE(sketch.summary(), "error race");
        QCOMPARE(sketch.fixFirst(), "");
    }

    void aParameterOfUnknownTypeTakesWhatFitsItsSize() {
        const auto summary = [](const Argument& wide, const Argument& narrow) {
            Sketch sketch;
            sketch.add("k", launch("binary", {wide, NullArgument{}, narrow}));
            lastKernel(sketch).reads.emplace();
            return sketch.summary();
        };
        QCOMPARE(summary(pointer("x"), Number::real(2)), "");
        QCOMPARE(summary(Number::integer(1LL << 40), Number::integer(4294967295)), "");
        QCOMPARE(summary(NullArgument{}, Number::integer(1LL << 32)), "error bad-argument");
        QCOMPARE(summary(NullArgument{}, Number::real(1e300)), "error bad-argument");
        QCOMPARE(summary(NullArgument{}, pointer("x")), "error bad-argument");
    }

    void noEdgeAdviceInvolvesAnUnknownKernelUntilItIsDeclared() {
        for (const Kernel& hidden : {launchBinary("x", "y"), launch("table", {pointer("y")}), writes("y")}) {
            Sketch sketch;
            sketch.factsOf("write").usesGlobals = true;
            const NodeId first = sketch.add("first", reads("z"));
            const NodeId second = sketch.add("second", Memset{at("z")});
            const NodeId last = sketch.add("last", hidden);
            sketch.chain({first, second, last});
            QCOMPARE(sketch.summary(), "note not-checked");
            sketch.edge(first, last);
            QCOMPARE(sketch.summary(), "note not-checked");
            QVERIFY(isUnknown(hidden, &sketch.factsOf(hidden.function.text.c_str())));
            QCOMPARE(sketch.fixFirst(), "note redundant-edge, note unneeded-edge");
        }
    }

    void theSuggestedDeclarationFollowsConstnessAndConstants() {
        Sketch sketch;
        sketch.factsOf("map").usesGlobals = true;
        Operation operation = launch("map", {pointer("x"), pointer("y", 0, 1)});
        setFormula(operation, "args/1/count", "N", {{"N", Number::integer(8)}});
        sketch.add("k", operation);
        QCOMPARE(sketch.fixFirst(), "");
        setConstant(sketch.document, "N", "16");
        QVERIFY(lastKernel(sketch).reads == (BufferRanges{{at("x")}}));
        QVERIFY(lastKernel(sketch).writes == (BufferRanges{{at("y"), 16}}));
    }

    void declaredRangesRaceAndAreValidated() {
        Sketch sketch;
        sketch.add("set", Memset{at("z", 128)});
        sketch.add("reader", reads("x"));
        sketch.add("k", launchBinary("x", "y"));
        lastKernel(sketch).reads = {{at("x")}, {at("z"), 128}};
        QCOMPARE(sketch.summary(), "");
        lastKernel(sketch).reads->back().count = 129;
        QCOMPARE(firstMessage(sketch), "set may write z while k reads it, in element 128.");
        lastKernel(sketch).reads.reset();
        lastKernel(sketch).writes = {{at("y", 250), 7}};
        QCOMPARE(firstMessage(sketch), "k: a range in its writes reaches element 256 of y, which has 256 elements.");
        QCOMPARE(sketch.fixFirst(), "");
        lastKernel(sketch).writes = {{at("gone")}};
        QCOMPARE(firstMessage(sketch), "k: a range in its writes points to \"gone\", which is not a buffer.");
    }

    void graphMemoryMustExistEvenIfItIsNotDeclared() {
        Sketch sketch;
        sketch.add("k", launchBinary("tmp", "y"));
        lastKernel(sketch).reads.emplace();
        QCOMPARE(sketch.summary(), "error use-before-alloc");
    }

    void theWaitOfMachineCodeIsNotCheckedUntilDeclared() {
        Sketch sketch;
        const NodeId producer = sketch.add("producer", writes("x"));
        sketch.edge(producer, sketch.add("consumer", launchBinary("x", "y")), EdgeType::Programmatic);
        lastKernel(sketch).reads = {{at("x")}};
        QCOMPARE(sketch.summary(), "note not-checked");
        QCOMPARE(sketch.fixFirst(), "");
        QVERIFY(lastKernel(sketch).waits);
        sketch.factsOf("binary").isMachineCode = false;
        QCOMPARE(sketch.findings(Rule::PdlWithoutWait).size(), 1U);
    }

    void aFileThatWasNotReadBlocksTheRun() {
        Sketch sketch;
        sketch.add("k", launch("inTheFile"));
        sketch.document.buffers[1].file = "./y.npy";
        sketch.document.linked.problems = {{"k.cu", FileRole::Source, "No k.cu."}, {"y.npy", FileRole::Data, "No y."}};
        QCOMPARE(sketch.summary(), "error compile-error, error bad-argument");
        const auto findings = sketch.findings();
        QVERIFY(std::ranges::all_of(findings, preventsRun));
        QCOMPARE(findings[0].file, "k.cu");
        QCOMPARE(findings[1].buffer, BufferName("y"));
    }

    void compileErrorsAndStaleFactsFollowLinkedFiles() {
        Sketch sketch;
        sketch.add("k", reads("x"));
        sketch.document.build.files = {"k.cu"};
        sketch.document.linked.files = {{"k.cu", FileRole::Source, 1}};
        sketch.document.facts = SourceFacts{sketch.document.codeHash(), {}, {{Severity::Error, 7, "oops", "inc/k.h"}}};
        QCOMPARE(firstMessage(sketch), "inc/k.h, line 7: oops");
        QCOMPARE(sketch.findings()[0].file, "inc/k.h");
        sketch.document.linked.files[0].hash = 2;
        QCOMPARE(sketch.summary(), "note not-checked");
    }

    void aBuffersFilesMustSuitIt() {
        Sketch sketch;
        sketch.document.buffers[0].reference = "x.bin";
        linkData(sketch, "x.bin", std::string(40, '\0'));
        QVERIFY(firstMessage(sketch).startsWith("x.bin does not suit buffer x: it holds 40 bytes"));
        QCOMPARE(sketch.fixFirst(), "");
        QCOMPARE(sketch.document.buffers[0].count, 10U);
        sketch.document.linked.files[0].contents = std::string();
        QCOMPARE(sketch.summary(), "");
        linkData(sketch, "x.bin", "");
        QCOMPARE(sketch.summary(), "error bad-argument");
        sketch.document.buffers[0].memory = MemoryKind::Graph;
        QCOMPARE(firstMessage(sketch), "x is graph memory, so it cannot be compared with x.bin.");
        QCOMPARE(sketch.fixFirst(), "");
    }

    void columnsDivideTheCountAndAToleranceIsNotNegative() {
        Sketch sketch;
        sketch.document.buffers[0].columns = 16;
        sketch.document.buffers[1].columns = 0;
        sketch.document.buffers[2].columns = 100;
        sketch.document.buffers[2].tolerance = Number::real(-0.5);
        QCOMPARE(sketch.findings(Rule::BadArgument).size(), 3U);
        sketch.fixFirst();
        sketch.fixFirst();
        QCOMPARE(sketch.fixFirst(), "");
        QCOMPARE(toDouble(sketch.document.buffers[2].tolerance), 0.5);
    }
};

HEDDLE_TEST(InputRulesTest)
#include "InputRulesTest.moc"

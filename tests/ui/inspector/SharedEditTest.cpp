#include "engine/model/Formulas.h"
#include "engine/model/Repeats.h"
#include "engine/model/TensorMap.h"
#include "tests/ui/inspector/Bench.h"
#include "ui/inspector/Inspector.h"

using namespace heddle;
using namespace heddle::test;

namespace {

struct SelectionBench {
    ui::Session session;
    ui::Inspector panel{session};

    /// With every node selected.
    explicit SelectionBench(const std::vector<Operation>& operations, Sketch sketch = {}) {
        ui::Selection all;
        for (const Operation& operation : operations) {
            all.nodes.insert(sketch.add(fmt::format("node{}", all.nodes.size()), operation));
        }
        session.reset(withSource(sketch));
        session.selection.select(all);
        present(panel, {310, 800});
    }

    const Kernel& kernel(std::size_t index) const { return *session.document.graph().nodes.at(index)->as<Kernel>(); }
};

} // namespace

class SharedEditTest : public QObject {
    Q_OBJECT

private slots:
    void differingValuesAreMixedAndOneChangeSetsThemAll() {
        Kernel wide = maps("x", "z");
        wide.grid = {8};
        wide.sharedMemory = {64};
        SelectionBench bench({maps("x", "y"), wide});
        const auto& grid = shown<QLineEdit>(bench.panel, "field.grid");
        QCOMPARE(grid.text() + grid.placeholderText(), "mixed");
        QCOMPARE(shown<QLineEdit>(bench.panel, "field.block").text(), "32 × 1 × 1");
        QCOMPARE(shown<QComboBox>(bench.panel, "argument.0").currentText(), "x");
        QCOMPARE(shown<QComboBox>(bench.panel, "argument.1").currentText(), "mixed");
        keepPicture(bench.panel, "inspector-several");

        // The first node has this value already.
        enter(bench.panel, "field.grid", "1");
        QCOMPARE(bench.kernel(1).grid, Dim3{});
        QCOMPARE(grid.placeholderText(), "");
        pick(bench.panel, "argument.1", "y");
        QVERIFY(bench.kernel(1).arguments == maps("x", "y").arguments);
        enter(bench.panel, "field.block", "2 * 64");
        QCOMPARE(bench.kernel(0).block, Dim3{128});
        QCOMPARE(bench.kernel(1).formulas.at("block/0").text, "2 * 64");
        QCOMPARE(bench.kernel(0).sharedMemory.value, 0U);
        QCOMPARE(bench.kernel(1).sharedMemory.value, 64U);
        QCOMPARE(bench.session.document.undoStack().count(), 3);

        enter(bench.panel, "field.block", "many");
        QVERIFY(labelText(bench.panel, "field.block.problem").contains("many"));
        QCOMPARE(bench.session.document.undoStack().count(), 3);
    }

    void eachNodeGetsItsOwnNewBuffer() {
        SelectionBench bench({writes("x"), writes("x")});
        pick(bench.panel, "argument.0", "New buffer");
        const Document& document = bench.session.document.get();
        const BufferName first = buffersUsed(bench.kernel(0)).at(0);
        const BufferName second = buffersUsed(bench.kernel(1)).at(0);
        QVERIFY(first != second && document.find(first) != nullptr && document.find(second) != nullptr);
    }

    void onlyWhatIsSharedIsOffered() {
        SelectionBench functions({reads("x"), maps("x", "y")});
        QCOMPARE(shown<QComboBox>(functions.panel, "field.function").currentText(), "mixed");
        QVERIFY(findShown<QWidget>(functions.panel, "argument.0") == nullptr);
        pick(functions.panel, "field.function", "map");
        QCOMPARE(functions.kernel(0).arguments.size(), 2U);
        QVERIFY(findShown<QWidget>(functions.panel, "argument.1") != nullptr);

        const SelectionBench kinds({reads("x"), Memset{at("x")}});
        QVERIFY(findShown<QWidget>(kinds.panel, "field.grid") == nullptr);
    }

    void aLaterRepeatEditsItsOriginal() {
        SelectionBench bench({reads("x")});
        bench.session.document.edit("Repeat", [](Document& /*document*/, Graph& graph) {
            setRepeat(graph, addGroup(graph, "chunk", {graph.nodes[0]->id}), Repeat{.count = 3});
        });
        bench.session.selection.select({.nodes = {bench.session.document.graph().nodes.at(2)->id}});
        QVERIFY(labelText(bench.panel, "repeatNote").startsWith("Repeat 3 of chunk"));
        enter(bench.panel, "field.grid", "i + 1");
        QCOMPARE(bench.kernel(0).grid, Dim3{1});
        QCOMPARE(bench.kernel(2).grid, Dim3{3});
        keepPicture(bench.panel, "inspector-repeat");
    }

    void aTensorMapExplainsItsMembers() {
        Sketch sketch;
        sketch.factsOf("idle").parameters = {{"map", "CUtensorMap_st", {128}, {}, tensorMapMembers()}};
        SelectionBench bench({reads("x")}, sketch);
        pick(bench.panel, "field.function", "idle");
        QVERIFY(shown<QWidget>(bench.panel, "argument.0.rows").accessibleDescription().contains("1-D"));
        keepPicture(bench.panel, "inspector-tensor-map");
        press(bench.panel, "argument.0.confirm");
        QVERIFY(bench.kernel(0).guessed.empty());
    }

    void aBufferTakesTheSizeOfItsVariable() {
        Sketch sketch;
        sketch.document.facts->edit().variables = {{"weights", "weights", {36}, true}};
        SelectionBench bench({}, sketch);
        bench.session.selection.select({.buffer = BufferName("x")});
        press(bench.panel, "moreOptions");
        pick(bench.panel, "field.variable", "weights");
        QCOMPARE(bench.session.document.get().buffers[0].variable, "weights");
        QCOMPARE(bench.session.document.get().buffers[0].count, 9U);
        keepPicture(bench.panel, "inspector-variable");
        pick(bench.panel, "field.variable", "none");
        QCOMPARE(bench.session.document.get().buffers[0].variable, "");
    }

    void kernelsAndCallsListTheirOwnFunctions() {
        Sketch sketch;
        sketch.factsOf("write").isCall = true;
        sketch.document.build.hostSource = {"void write(cudaStream_t stream, float* out) {}"};
        SelectionBench bench({Call{}, reads("x")}, sketch);
        bench.session.document.edit("Type", [](Document& document, Graph& /*graph*/) {
            document.source = std::string("__global__ void map(); // then write\n");
        });
        const auto offers = [&](const char* name) {
            return shown<QComboBox>(bench.panel, "field.function").findText(name) >= 0;
        };
        bench.session.selection.select({.nodes = {NodeId{2}}});
        QVERIFY(offers("map") && !offers("write") && !offers("gemm"));
        bench.session.selection.select({.nodes = {NodeId{1}}});
        QVERIFY(offers("gemm") && !offers("map") && !offers("saxpy"));
        QVERIFY(findShown<QWidget>(bench.panel, "field.grid") == nullptr);
        pick(bench.panel, "field.function", "write");
        pick(bench.panel, "argument.0", "z");
        press(bench.panel, "moreOptions");
        pick(bench.panel, "field.reads", "add y");
        const Call& call = *bench.session.document.graph().nodes[0]->as<Call>();
        QVERIFY(call.arguments == writes("z").arguments && call.reads == BufferRanges{{at("y")}});
    }
};

HEDDLE_TEST(SharedEditTest)

#include "SharedEditTest.moc"

#include "ui/inspector/Inspector.h"
#include "tests/ui/inspector/Bench.h"

#include <QShortcut>

using namespace heddle;
using namespace heddle::test;

namespace {

struct InspectorBench {
    ui::Session session;
    ui::Inspector panel{session};

    explicit InspectorBench(const Operation& operation, Sketch sketch = {}) {
        const NodeId id = sketch.add("node", operation);
        session.reset(withSource(sketch));
        session.selection.select({.nodes = {id}});
        present(panel, {300, 800});
    }

    template <class T>
    const T& operation() const {
        return *session.document.graph().nodes.back()->as<T>();
    }
};

} // namespace

class InspectorTest : public QObject {
    Q_OBJECT

private slots:
    void aGuessShowsUntilItIsConfirmedOrChanged() {
        InspectorBench bench(launch("idle"));
        pick(bench.panel, "field.function", "map");
        QCOMPARE(bench.operation<Kernel>().guessed, (std::set<std::string>{"args/0", "args/1"}));
        press(bench.panel, "argument.0.confirm");
        QVERIFY(findShown<QWidget>(bench.panel, "argument.0.confirm") == nullptr);
        settle(bench.session);
        QCOMPARE(bench.session.findings.get().at(0).message, "Heddle guessed 1 argument of node: out = y.");
        pick(bench.panel, "argument.1", "z");
        QVERIFY(bench.operation<Kernel>().guessed.empty());
    }

    void swappedParametersKeepTheirArgumentsThroughUndoAndRedo() {
        InspectorBench bench(maps("x", "y"));
        ui::Session& session = bench.session;
        SourceFacts facts = **session.document.get().facts;
        session.document.edit("Type",
                              [](Document& document, Graph& /*graph*/) { document.source.edit() += "// swapped"; });
        facts.sourceHash = session.document.get().codeHash();
        std::ranges::reverse(std::ranges::find(facts.kernels, FunctionName("map"), &KernelFacts::name)->parameters);
        session.document.setFacts(facts);
        QVERIFY(bench.operation<Kernel>() == maps("y", "x"));
        QCOMPARE(shown<QComboBox>(bench.panel, "argument.0").accessibleName(), "float* out");
        session.document.undoStack().undo();
        QVERIFY(bench.operation<Kernel>() == maps("x", "y"));
        QCOMPARE(shown<QComboBox>(bench.panel, "argument.0").accessibleName(), "const float* in");
        session.document.undoStack().redo();
        session.document.setFacts(facts);
        QVERIFY(bench.operation<Kernel>() == maps("y", "x"));
    }

    void aConditionalThatBecomesALoopRunsAndEnds() {
        InspectorBench bench(Conditional{.initial = 0});
        pick(bench.panel, "field.type", "while");
        QCOMPARE(bench.session.document.graph().nodes[0]->as<Conditional>()->initial, 1U);
        QVERIFY(bench.operation<Kernel>().arguments == decides("node").arguments);
        QCOMPARE(bench.session.document.undoStack().count(), 1);
    }

    void aLaunchIsEditedAndEachChangeUndone() {
        InspectorBench bench(reads("x"));
        enter(bench.panel, "field.grid", "16 x 8");
        enter(bench.panel, "field.shared", "48 KiB");
        QVERIFY(findShown<QWidget>(bench.panel, "field.cluster") == nullptr);
        press(bench.panel, "moreOptions");
        enter(bench.panel, "field.cluster", "2");
        QCOMPARE(bench.operation<Kernel>().grid, (Dim3{16, 8, 1}));
        QCOMPARE(bench.operation<Kernel>().sharedMemory.value, 49152U);
        QCOMPARE(bench.operation<Kernel>().cluster, Dim3{2});
        QCOMPARE(bench.session.document.undoStack().count(), 3);
        bench.session.document.undoStack().setIndex(0);
        QCOMPARE(shown<QLineEdit>(bench.panel, "field.grid").text(), "1 × 1 × 1");
    }

    void badTextIsExplainedAndKeptWhileTheDocumentChanges() {
        InspectorBench bench(launch("scalars", {Number::integer(7), Number{}}));
        enter(bench.panel, "argument.0", "2.5");
        QCOMPARE(labelText(bench.panel, "argument.0.problem"), "int n cannot hold 2.5.");
        QCOMPARE(bench.session.document.undoStack().count(), 0);
        bench.session.document.edit("Elsewhere", [](Document& document, Graph&) { document.buffers[0].count = 9; });
        settle(bench.session);
        auto& field = shown<QLineEdit>(bench.panel, "argument.0");
        QVERIFY(field.hasFocus());
        QCOMPARE(field.text(), "2.5");
        QTest::keyClick(&field, Qt::Key_Escape);
        QCOMPARE(field.text(), "7");
        QVERIFY(findShown<QLabel>(bench.panel, "argument.0.problem") == nullptr);
    }

    void anotherNodeOfTheSameKindGetsItsOwnValuesAndEdits() {
        Sketch sketch;
        const NodeId other = sketch.add("other", launch("scalars", {Number::integer(1), Number{}}));
        InspectorBench bench(launch("scalars", {Number::integer(7), Number{}}), sketch);
        enter(bench.panel, "argument.0", "2.5");
        bench.session.selection.select({.nodes = {other}});
        QCOMPARE(shown<QLineEdit>(bench.panel, "name").text(), "other");
        QCOMPARE(shown<QLineEdit>(bench.panel, "argument.0").text(), "1");
        QVERIFY(findShown<QLabel>(bench.panel, "argument.0.problem") == nullptr);
        enter(bench.panel, "field.grid", "3");
        QCOMPARE(bench.session.document.topology().find(other)->as<Kernel>()->grid, Dim3{3});
        QCOMPARE(bench.operation<Kernel>().grid, Dim3{1});
    }

    void tabGoesDownThePageAfterMoreOptionsHaveAppeared() {
        InspectorBench bench(reads("x"));
        press(bench.panel, "moreOptions");
        shown<QLineEdit>(bench.panel, "name").setFocus();
        QStringList visited;
        for (int above = -1; !visited.contains("moreOptions");) {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            visited << QApplication::focusWidget()->objectName();
            const int top = QApplication::focusWidget()->mapTo(bench.panel.widget(), QPoint()).y();
            QVERIFY2(top > std::exchange(above, top), qPrintable(visited.join(' ')));
        }
        QVERIFY2(visited.contains("field.cluster") && visited.contains("field.writes"), qPrintable(visited.join(' ')));
    }

    void aListOfChoicesOpensWithRoomForThemAll() {
        InspectorBench bench(reads("x"));
        auto& box = shown<QComboBox>(bench.panel, "argument.0");
        QTest::keyClick(&box, Qt::Key_Space);
        QApplication::processEvents();
        const QRect last = box.view()->visualRect(box.model()->index(box.count() - 1, 0));
        QVERIFY(box.view()->viewport()->rect().bottom() >= last.bottom());
        QCOMPARE(box.view()->visualRect(box.model()->index(0, 0)).top(), 0);
    }

    void typedTextIsAppliedBeforeAShortcutActs() {
        InspectorBench bench(reads("x"));
        std::uint64_t seen = 0;
        new QShortcut(Qt::Key_F5, &bench.panel, [&] { seen = bench.operation<Kernel>().grid.x; });
        auto& field = shown<QLineEdit>(bench.panel, "field.grid");
        field.setFocus();
        field.selectAll();
        QTest::keyClicks(&field, "64");
        QTest::keyClick(&field, Qt::Key_F5);
        QCOMPARE(seen, 64U);
    }

    void argumentsFollowTheFunction() {
        InspectorBench bench(reads("z"));
        pick(bench.panel, "field.function", "map");
        QVERIFY(bench.operation<Kernel>().arguments == (std::vector{pointer("z"), pointer("x")}));
        QCOMPARE(shown<QComboBox>(bench.panel, "argument.1").accessibleName(), "float* out");
        pick(bench.panel, "argument.0", "null");
        pick(bench.panel, "argument.1", "New buffer");
        press(bench.panel, "moreOptions");
        enter(bench.panel, "argument.1.offset", "16");
        enter(bench.panel, "argument.1.count", "32");
        QVERIFY(bench.operation<Kernel>().arguments == (std::vector<Argument>{NullArgument{}, pointer("out", 16, 32)}));
        QVERIFY(bench.session.document.get().find(BufferName("out")) != nullptr);
    }

    void aLibraryKernelBringsItsSourceInOneStep() {
        InspectorBench bench(Kernel{});
        const Document before = bench.session.document.get();
        pick(bench.panel, "field.function", "saxpy");
        QVERIFY(bench.session.document.get().source->find("void saxpy(") != std::string::npos);
        QVERIFY(bench.operation<Kernel>().arguments ==
                (std::vector<Argument>{pointer("x"), pointer("y"), Number::integer(256), Number::integer(2)}));
        enter(bench.panel, "field.args", "y, z, 8, 0.5");
        QCOMPARE(shown<QLineEdit>(bench.panel, "argument.3").text(), "0.5");
        bench.session.document.undoStack().setIndex(0);
        QVERIFY(bench.session.document.get() == before);
    }

    void aHandleIsPassedByItsConditionalsName() {
        Sketch sketch;
        sketch.add("loop", Conditional{ConditionType::While});
        InspectorBench bench(launch("decide", {Number{}}), sketch);
        enter(bench.panel, "argument.0", "loop");
        QVERIFY(bench.operation<Kernel>() == decides("loop"));
        enter(bench.panel, "name", "loop");
        QCOMPARE(labelText(bench.panel, "name.problem"), "Another node is already called loop.");
        enter(bench.panel, "name", "start");
        QCOMPARE(bench.session.document.graph().nodes.back()->name.text, "start");
    }

    void otherKindsShowTheFieldsThatMatter() {
        InspectorBench copy(Memcpy{});
        pick(copy.panel, "field.from", "pinned");
        pick(copy.panel, "field.to", "y");
        enter(copy.panel, "field.count", "100");
        QVERIFY((copy.operation<Memcpy>() == Memcpy{at("pinned"), at("y"), 100}));
        enter(copy.panel, "field.count", "");
        QVERIFY(!copy.operation<Memcpy>().count);

        InspectorBench branch(Conditional{});
        QVERIFY(findShown<QWidget>(branch.panel, "field.cases") == nullptr);
        pick(branch.panel, "field.type", "switch");
        enter(branch.panel, "field.cases", "5");
        QCOMPARE(bodyCount(branch.operation<Conditional>()), 5U);
    }

    void aFindingIsFixedFromTheNode() {
        Kernel tooWide = reads("x");
        tooWide.block = {2048};
        InspectorBench bench(tooWide);
        settle(bench.session);
        press(bench.panel, "fix");
        settle(bench.session);
        QCOMPARE(bench.operation<Kernel>().block.x, 1024U);
        QVERIFY(findShown<QWidget>(bench.panel, "finding") == nullptr);
    }

    void aBufferAndTheGraphAreEditedToo() {
        InspectorBench bench(reads("x"));
        bench.session.selection.select({.buffer = BufferName("x")});
        pick(bench.panel, "field.pattern", "ramp");
        enter(bench.panel, "name", "input");
        enter(bench.panel, "field.count", "1e6");
        QVERIFY((bench.session.document.get().buffers[0] ==
                 Buffer{BufferName("input"), ElementType::F32, 1000000, MemoryKind::Device, Pattern::Ramp}));
        QVERIFY(bench.operation<Kernel>() == reads("input"));
        bench.session.selection.select({});
        QTest::keyClick(&shown<QAbstractButton>(bench.panel, "field.auto_free"), Qt::Key_Space);
        QVERIFY(bench.session.document.graph().flags.autoFree);
    }

    void overlapIsSplitIntoWorkAndWaiting() {
        InspectorBench bench(Empty{});
        showOverlappedPair(bench.session);
        bench.session.selection.select({.nodes = {NodeId{2}}});
        QCOMPARE(labelText(bench.panel, "figure.On the GPU"), "121.0 µs");
        QCOMPARE(labelText(bench.panel, "figure.ran beside producer"), "30.0 µs");
        QCOMPARE(labelText(bench.panel, "figure.waited for producer"), "70.0 µs");
        QCOMPARE(labelText(bench.panel, "figure.after producer ended"), "21.0 µs");
        bench.session.selection.select({.edge = EdgeEnds{{1}, {2}}});
        QCOMPARE(labelText(bench.panel, "figure.Overlap"), "100.0 µs");
        QVERIFY(labelText(bench.panel, "edgeAdvice").contains("before its wait are not checked"));
        pick(bench.panel, "edgeType", "Default");
        QCOMPARE(bench.session.document.graph().edges[0].type, EdgeType::Default);
        bench.session.selection.select({.nodes = {NodeId{1}, NodeId{2}}});
        QCOMPARE(labelText(bench.panel, "figure.Sum of their times"), "241.0 µs");
    }
};

HEDDLE_TEST(InspectorTest)
#include "InspectorTest.moc"

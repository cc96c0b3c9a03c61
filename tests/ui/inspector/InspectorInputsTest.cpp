#include "engine/model/BufferData.h"
#include "engine/predict/Executable.h"
#include "tests/ui/inspector/Bench.h"
#include "ui/inspector/Inspector.h"
#include "ui/inspector/OperationForm.h"

#include <QFileDialog>
#include <QTemporaryDir>

using namespace heddle;
using namespace heddle::test;

namespace {

struct InputsBench {
    ui::Session session;
    ui::Inspector panel{session};

    explicit InputsBench(const Operation& operation, Sketch sketch = {}) {
        const NodeId id = sketch.add("node", operation);
        sketch.document.constants = {{"N", "1000"}};
        session.reset(withSource(sketch));
        session.selection.select({.nodes = {id}});
        present(panel, {300, 1000});
    }

    const Kernel& kernel() const { return *session.document.graph().nodes.back()->as<Kernel>(); }
    const ui::TextField& field(const QString& name) const { return shown<ui::TextField>(panel, name); }
    void setN(const char* formula) {
        session.document.edit("N", [&](Document& document, Graph&) { document.constants[0].formula = formula; });
    }
};

void writeBenchFile(const QString& path, const std::string& contents) {
    QFile file(path);
    require(file.open(QIODevice::WriteOnly) && file.write(QByteArray::fromStdString(contents)) >= 0, path);
}

} // namespace

/// Formulas, structs, compiled kernels, linked files and occupancy in the inspector.
class InspectorInputsTest : public QObject {
    Q_OBJECT

private slots:
    void aFormulaIsShownAsTypedAndFollowsItsConstant() {
        InputsBench bench(reads("x"));
        enter(bench.panel, "field.grid", "ceil(N / 256) x max(2, 3)");
        enter(bench.panel, "field.shared", "N * 4");
        QCOMPARE(bench.kernel().grid, (Dim3{4, 3, 1}));
        QCOMPARE(bench.session.document.undoStack().count(), 2);
        bench.setN("2048");
        QCOMPARE(bench.field("field.grid").text(), "ceil(N / 256) × max(2, 3)");
        QCOMPARE(labelText(bench.panel, "field.grid.result"), "ceil(N / 256) × max(2, 3) = 8 × 3");
        QCOMPARE(bench.field("field.shared").result(), "= 8 KiB");
        enter(bench.panel, "field.grid", "8 x 3");
        bench.setN("256");
        QCOMPARE(bench.kernel().grid, (Dim3{8, 3, 1}));
        QCOMPARE(bench.field("field.grid").result(), "");
    }

    void aBadFormulaIsExplainedInPlace() {
        InputsBench bench(reads("x"));
        for (const auto& [text, cause] : {std::pair("M + 1", "no constant called M"),
                                          {"N / 0", "zero"},
                                          {"N / 16", "62.5"},
                                          {"N, N, N, N", "one to three"}}) {
            enter(bench.panel, "field.grid", text);
            QVERIFY2(labelText(bench.panel, "field.grid.problem").contains(cause), text);
        }
        QCOMPARE(bench.session.document.undoStack().count(), 0);
    }

    void copiesAndBuffersTakeFormulasToo() {
        InputsBench bench(Memcpy{at("x"), at("y")});
        press(bench.panel, "moreOptions");
        enter(bench.panel, "field.count", "N / 10");
        enter(bench.panel, "field.to.offset", "N - 999");
        bench.session.selection.select({.buffer = BufferName("y")});
        enter(bench.panel, "field.count", "2 * N");
        bench.setN("2000");
        const Memcpy& copy = *bench.session.document.graph().nodes.back()->as<Memcpy>();
        QCOMPARE(copy.count, 200U);
        QCOMPARE(copy.to.offset, 1001U);
        QCOMPARE(bench.session.document.get().buffers[1].count, 4000U);
    }

    void anOverrideKeepsOnlyTheFormulasThatStillHold() {
        const Document document = [] {
            Sketch sketch;
            sketch.document.constants = {{"N", "16"}};
            return withSource(sketch);
        }();
        Operation operation = reads("x");
        ui::OperationForm form;
        const auto display = [&] { form.display(operation, document, document.currentFacts()); };
        connect(&form, &ui::OperationForm::edited, [&](const ui::OperationEdit& edit) {
            operation = edit.operation;
            display();
        });
        display();
        present(form, {300, 600});
        press(form, "moreOptions");
        enter(form, "argument.0.offset", "N");
        QCOMPARE(std::get<Kernel>(operation).formulas.at("args/0/offset").text, "N");

        Document next = document;
        next.constants[0].formula = "32";
        Executable executable{.overrides = {{NodeName("node"), operation}}};
        addNode(next.graphs[0], {.name = NodeName("node"), .operation = reads("x")});
        takeGraph(executable, next, next.graphs[0]);
        QVERIFY(std::get<Kernel>(executable.overrides.at(NodeName("node"))).arguments[0] == pointer("x", 32));

        pick(form, "argument.0", "y");
        QVERIFY(operation == Operation(reads("y")));
    }

    void eachMemberOfAStructHasAnEditor() {
        InputsBench bench(reads("z"));
        pick(bench.panel, "field.function", "packed");
        pick(bench.panel, "argument.0.out", "z");
        enter(bench.panel, "argument.0.shape.rows", "N / 3");
        QVERIFY(labelText(bench.panel, "argument.0.shape.rows.problem").startsWith("int shape.rows cannot hold 333."));
        enter(bench.panel, "argument.0.shape.rows", "N / 4");
        bench.setN("16");
        const auto& fields = std::get<StructArgument>(bench.kernel().arguments.at(0));
        QVERIFY(*findMember(fields, "in") == pointer("x") && *findMember(fields, "out") == pointer("z"));
        QCOMPARE(toDouble(std::get<Number>(*findMember(fields, "shape.rows"))), 4.0);
    }

    void anUntypedArgumentKeepsItsForm() {
        InputsBench bench(launchBinary("x", "y"));
        enter(bench.panel, "argument.2", "2.0");
        QCOMPARE(bench.field("argument.2").text(), "2.0");
        enter(bench.panel, "argument.0", "z");
        enter(bench.panel, "argument.1", "null");
        enter(bench.panel, "argument.2", "x");
        QCOMPARE(labelText(bench.panel, "argument.2.problem"), "This argument has 4 bytes, and a pointer has 8.");
        QVERIFY(bench.kernel().arguments == (std::vector<Argument>{pointer("z"), NullArgument{}, Number::real(2)}));
    }

    void accessesAreBroughtForwardForAnUnknownKernel() {
        InputsBench known(reads("x"));
        QVERIFY(findShown<QWidget>(known.panel, "field.reads") == nullptr);
        InputsBench bench(launchBinary("x", "y"));
        QCOMPARE(shown<QComboBox>(bench.panel, "field.reads").currentText(), "unknown");
        pick(bench.panel, "field.reads", "add z");
        pick(bench.panel, "field.reads", "add x");
        pick(bench.panel, "field.writes", "add y");
        QTest::keyClick(&shown<QAbstractButton>(bench.panel, "field.waits"), Qt::Key_Space);
        press(bench.panel, "moreOptions");
        enter(bench.panel, "field.reads.1.count", "N / 10");
        pick(bench.panel, "field.reads.0", "Remove");
        bench.setN("50");
        settle(bench.session);
        QVERIFY(bench.kernel().reads == (BufferRanges{{at("x"), 5}}));
        QVERIFY(bench.kernel().writes == (BufferRanges{{at("y")}}) && bench.kernel().waits);
        QVERIFY(bench.session.findings.get().empty());
    }

    void linkedKernelsAreOfferedAndAnInstanceIsTyped() {
        InputsBench bench(reads("x"));
        const QTemporaryDir folder;
        writeBenchFile(folder.filePath("k.cu"), "template <class T> __global__ void fill(T* out) {}\n");
        QVERIFY(bench.session.files.save(folder.filePath("a.heddle")));
        bench.session.document.edit("Link", [](Document& document, Graph&) { document.build.files = {"k.cu"}; });
        const Shared<std::string> source = bench.session.document.get().source;
        pick(bench.panel, "field.function", "fill");
        QVERIFY(bench.kernel().function.text == "fill" && bench.session.document.get().source == source);
        pick(bench.panel, "field.function", "Template instance…");
        enter(bench.panel, "field.instance", "fill<float>");
        QVERIFY(bench.session.document.get().instances == std::set{FunctionName("fill<float>")});
    }

    void aBufferTakesItsShapeFromAFile() {
        InputsBench bench(Empty{});
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("data"));
        const QString path = folder.filePath("data/in.npy");
        writeBenchFile(path, writeNpy({.type = ElementType::I16, .count = 12, .columns = 4}, std::string(24, '\0')));
        bench.session.selection.select({.buffer = BufferName("x")});
        enter(bench.panel, "field.file", path);
        QVERIFY(labelText(bench.panel, "field.file.problem").startsWith("Save the document first"));
        QVERIFY(bench.session.files.save(folder.filePath("a.heddle")));
        enter(bench.panel, "field.file", "in.npy");
        QCOMPARE(labelText(bench.panel, "field.file.problem"), "in.npy cannot be used: there is no such file.");

        bench.panel.findChild<QAction*>("field.file.browse")->trigger();
        auto* dialog = bench.panel.findChild<QFileDialog*>();
        enter(*dialog, "fileNameEdit", path);
        present(bench.panel, {300, 1000});
        enter(bench.panel, "field.reference", "data/in.npy");
        enter(bench.panel, "field.tolerance", "1e-3");
        const Buffer& buffer = bench.session.document.get().buffers[0];
        QCOMPARE(buffer.file, "data/in.npy");
        QVERIFY(buffer.type == ElementType::I16 && buffer.count == 12 && buffer.columns == 4U);
        QVERIFY(buffer.reference == buffer.file && buffer.tolerance == Number::real(0.001));
        QVERIFY(findShown<QWidget>(bench.panel, "field.pattern") == nullptr);
    }

    void occupancyIsForTheGpuOfTheRunOrElseAnH100() {
        Sketch sketch;
        sketch.factsOf("read").registers = 40;
        InputsBench bench(reads("x"), sketch);
        enter(bench.panel, "field.grid", "800");
        enter(bench.panel, "field.block", "256");
        const auto heading = [&] { return shown<QWidget>(bench.panel, "occupancy").findChild<QLabel*>()->text(); };
        QCOMPARE(heading(), "OCCUPANCY · PREDICTED FOR AN H100");
        QCOMPARE(labelText(bench.panel, "figure.Theoretical"), "75% · 48 of 64 warps");
        QCOMPARE(labelText(bench.panel, "figure.Limited by"), "registers");
        QCOMPARE(shown<QWidget>(bench.panel, "waves").accessibleDescription(),
                 "1 full wave of 792 blocks. Tail of 8 blocks on 8 of 132 SMs");
        MadeUpRun run = madeUpRun(Document(), {});
        run.device = {"Tesla T4", 75, 40};
        bench.session.trace.showRun(shared(run), false);
        QCOMPARE(heading(), "OCCUPANCY · TESLA T4");
        QCOMPARE(labelText(bench.panel, "figure.Waves"), "5.00");
    }
};

HEDDLE_TEST(InspectorInputsTest)
#include "InspectorInputsTest.moc"

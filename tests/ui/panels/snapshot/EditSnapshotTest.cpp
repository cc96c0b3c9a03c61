#include "engine/base/Files.h"
#include "engine/base/OutputFile.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/model/Edits.h"
#include "engine/model/RawText.h"
#include "tests/ui/panels/snapshot/SnapshotDriver.h"
#include "ui/canvas/Wording.h"

#include <QDir>
#include <QTemporaryDir>

namespace heddle::test {

namespace {

/// The document of a real snapshot of real_programs.py decode. Nothing here needs its memory. Eleven nodes come before
/// 16 layers of 46, each of which starts with the eight of a norm.
struct DecodeStage : SnapshotDriver {
    DecodeStage() {
        QDir(folder.path()).mkdir("decode.data");
        writeOutput(path.toStdString(),
                    readFile(resourcePath("../tests/data/snapshots/decode.heddle.gz").toStdString()));
        open(path);
    }

    const Document& document() { return session().document.get(); }
    bool canCompile() { return document().currentFacts() != nullptr; }

    QStringList findings() {
        settle();
        QStringList messages;
        for (const Finding& finding : check(document(), session().document.topology())) {
            messages << QString::fromStdString(finding.message);
        }
        return messages;
    }

    /// Of each launch of rmsNorm: its three tensors, each by the function that made it.
    QStringList normsTensors() {
        QStringList launches;
        std::set<BufferName> seen;
        for (const Shared<Node>& each : graph().nodes) {
            if (each->as<Kernel>()->function.text == "rmsNorm") {
                const std::vector<BufferName> used = buffersUsed(each->operation);
                const bool areItsOwn =
                    std::ranges::all_of(used, [&](const BufferName& name) { return seen.insert(name).second; });
                launches << QString::fromStdString(fmt::format(
                    "{} {} {} {}", areItsOwn, document().find(used[0])->count, document().find(used[1])->count,
                    sourceOf(document(), *document().find(used[2]))->function));
            }
        }
        return launches;
    }

    QTemporaryDir folder;
    QString path = folder.filePath("decode.heddle");
};

const char* const rightTensors = "true 16384 2048 LlamaRMSNorm.forward";

} // namespace

class EditSnapshotTest : public QObject {
    Q_OBJECT

private slots:
    void itOpensNamedByItsCodeAndSavesWhole() {
        DecodeStage stage;
        QVERIFY(stage.tabs().contains("snapshot"));
        QCOMPARE(stage.findings(), QStringList());
        QCOMPARE(ui::cardTitle(stage.node("n12"), stage.session()), "LlamaRMSNorm");
        stage.selectRange(14, 14);
        QVERIFY(stage.text("detail.LlamaRMSNorm").contains("rsqrt"));
        stage.showPanel("snapshot");
        stage.photograph("opened");
        QCOMPARE(writeDocument(stage.document()), readFile(stage.path.toStdString()));
    }

    void aNumberInASavedArgumentCanBeChanged() {
        DecodeStage stage;
        stage.selectRange(14, 14);
        QCOMPARE(stage.text("argument.1"), "1e-06, 1.0");
        stage.setField("argument.1", "0.5, 1.0");
        QCOMPARE(std::get<RawArgument>(stage.node("n14").as<Kernel>()->arguments[1]).bytes,
                 std::string("\0\0\0\x3f\0\0\x80\x3f", 8));
        const Argument pointers = stage.node("n60").as<Kernel>()->arguments[2];
        stage.command("Apply the last edit to every repeat");
        QVERIFY(stage.node("n704").as<Kernel>()->arguments[1] == stage.node("n14").as<Kernel>()->arguments[1]);
        QVERIFY(stage.node("n45").as<Kernel>()->arguments[1] != stage.node("n14").as<Kernel>()->arguments[1]);
        QVERIFY(stage.node("n60").as<Kernel>()->arguments[2] == pointers);
        QVERIFY_THROWS_EXCEPTION(Error, withNumbers({std::string(8, '\0')}, {.size = {8}}, "1"));
    }

    void disablingReachesEveryRepeatAndTheFile() {
        DecodeStage stage;
        stage.selectRange(100, 100);
        stage.command("Disable");
        stage.command("Apply the last edit to every repeat");
        const std::set<NodeName> disabled =
            disabledIn(readDocument(writeDocument(stage.document()), "").graphs.front());
        QVERIFY(disabled.size() == 16 && disabled.contains(NodeName("n54")) && disabled.contains(NodeName("n744")));
        stage.selectRange(3, 3);
        stage.command("Disable");
        stage.command("Apply the last edit to every repeat");
        QCOMPARE(stage.toast(), "The last edit does not lie in one repeat of a fold.");
    }

    void nodesThatLoseTheirOrderAreWarnedOf() {
        DecodeStage stage;
        stage.session().document.edit("Cut", [&](Document& /*document*/, Graph& graph) {
            removeEdge(graph, {stage.node("n11").id, stage.node("n12").id});
        });
        QVERIFY2(stage.findings().contains("n11 and n12 may now run at once, and both use t16."),
                 qPrintable(stage.findings().join('\n')));
        stage.press("undo");
        stage.session().document.edit("Add", [&](Document& /*document*/, Graph& graph) {
            addEdge(graph, {stage.node("n11").id, stage.node("n20").id});
        });
        QCOMPARE(stage.findings(), QStringList());
    }

    void aTensorKeepsItsBytesUnderAnotherType() {
        DecodeStage stage;
        stage.session().selection.select({.buffer = BufferName("t1")});
        QCOMPARE(stage.widget("field.type").property("currentText").toString(), "bf16 (inferred)");
        stage.setField("field.type", "f32");
        QCOMPARE(shapeText(*stage.document().find(BufferName("t1"))), "f32 × 8192");
    }

    void eachNormIsReplacedWithItsOwnTensors() {
        DecodeStage stage;
        stage.typeRmsNorm();
        if (!stage.canCompile()) {
            QSKIP("There is no compiler.");
        }
        stage.selectRange(11, 18);
        QCOMPARE(stage.replaceWithRmsNorm(),
                 "1 launch. The first has x = t1, weight = t24, y = t23, n = 2048, eps = 1e-06.");
        stage.command("Apply the last edit to every repeat");
        QCOMPARE(stage.normsTensors(), QStringList(16, rightTensors));

        stage.select([&](const Node& each) {
            return isSaved(each.as<Kernel>()->function) &&
                   sourceOf(stage.document(), each)->function == "LlamaRMSNorm.forward";
        });
        QVERIFY(stage.replaceWithRmsNorm().startsWith("17 launches."));
        QCOMPARE(stage.normsTensors(), QStringList(33, rightTensors));
        QVERIFY(stage.graph().nodes.size() == 757 - 33 * 7 && stage.graph().edges.size() == 756 - 33 * 7);
        QCOMPARE(stage.findings(), QStringList());
    }

    void edgesIntoKernelsThatWaitBecomeProgrammaticInOneClick() {
        SnapshotDriver driver;
        driver.open(resourcePath("examples/snapshot.heddle"));
        const std::vector<Finding> findings =
            check(driver.session().document.get(), driver.session().document.topology());
        QCOMPARE(findings.at(0).message, "2 default edges could be programmatic: n0 → n1, n2 → n3.");
        driver.showPanel("findings");
        driver.photograph("findings");
        driver.session().document.edit("Fix", findings[0].fix->apply);
        QCOMPARE(std::ranges::count(driver.graph().edges, EdgeType::Programmatic, &Edge::type), 2);
        QVERIFY(check(driver.session().document.get(), driver.session().document.topology()).empty());
    }

    void aRecordingOffersASnapshotOfItsLaunch() {
        SnapshotDriver driver;
        driver.open(resourcePath("examples/llama-decode.hrec"));
        driver.session().trace.selectLaunch(7);
        driver.settle();
        QStringList fields;
        driver.answerDialog([&] { driver.command("Snapshot this launch"); },
                            [&](QWidget& dialog) {
                                for (const char* name : {"record.command", "record.graph", "record.launch"}) {
                                    fields << dialog.findChild<QWidget*>(name)->property("text").toString();
                                }
                                driver.photograph("dialog", &dialog);
                                dialog.close();
                            });
        QCOMPARE(fields, (QStringList{"python3 real_programs.py decode", "real_programs.py:41 (2)", "3"}));
    }

    void aCopyOfARecordingOrADumpCanBeEdited() {
        for (const char* file : {"examples/llama-decode.hrec", "../tests/data/corpus/dumps/branches.verbose.dot",
                                 "../tests/data/corpus/dumps/encoder.plain.dot"}) {
            SnapshotDriver driver;
            driver.open(resourcePath(file));
            const std::size_t nodes = driver.graph().nodes.size();
            const std::size_t edges = driver.graph().edges.size();
            driver.command("Edit a copy");
            driver.settle();
            QVERIFY(!driver.session().document.isReadOnly() && driver.session().files.path().empty());
            QVERIFY(driver.graph().nodes.size() == nodes && driver.graph().edges.size() == edges);
            for (const Finding& finding :
                 check(driver.session().document.get(), driver.session().document.topology())) {
                QVERIFY2(!preventsRun(finding), (file + finding.message).c_str());
            }
        }
    }
};

HEDDLE_TEST(EditSnapshotTest)

} // namespace heddle::test

#include "EditSnapshotTest.moc"

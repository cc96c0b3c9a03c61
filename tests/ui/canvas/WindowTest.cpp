#include "engine/model/Edits.h"
#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"

#include <QAbstractButton>
#include <QDropEvent>
#include <QListWidget>
#include <QMessageBox>
#include <QMimeData>
#include <QSignalSpy>
#include <QTabBar>
#include <QTemporaryDir>

#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;

namespace {

std::function<void(QWidget&)> answering(QMessageBox::StandardButton button) {
    return [button](QWidget& dialog) {
        QTest::mouseClick(dynamic_cast<QMessageBox&>(dialog).button(button), Qt::LeftButton);
    };
}

QString writtenFile(const QTemporaryDir& folder, const std::string& text) {
    QFile file(folder.filePath("graph.heddle"));
    file.open(QIODevice::WriteOnly);
    file.write(QByteArray::fromStdString(text));
    return file.fileName();
}

QString obstacles(const ui::Session& session) {
    QStringList messages;
    for (const Finding& finding : session.findings.get()) {
        if (preventsRun(finding)) {
            messages << ui::qt(finding.message);
        }
    }
    return messages.join(' ');
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void aProducerAndConsumerAreBuiltFromNothingSavedAndReopened() {
        const QTemporaryDir folder;
        const QString path = folder.filePath("pair.heddle");
        QPoint distance;
        {
            WindowDriver driver;
            driver.press("start.new");
            driver.typeSource("// Typed before the library's kernels.\n");
            for (const QString function : {"produce", "consume"}) {
                driver.addNode("kernel");
                driver.setField("field.function", function);
                driver.setField("name", function + 'r');
                driver.settle();
            }
            driver.setField("field.grid", "8");
            const QString copy = driver.addNode("copy");
            driver.connectNodes("producer", "consumer");
            driver.connectNodes("consumer", copy);
            driver.setEdgeType("producer", "consumer", EdgeType::Programmatic);
            driver.addBuffer();
            driver.setField("name", "spare");
            driver.settle();
            QCOMPARE(obstacles(driver.session()), "");
            QVERIFY(driver.window().isWindowModified());
            driver.saveAs(path);
            QVERIFY(!driver.window().isWindowModified());
            const Position from = driver.node("producer").position.value();
            const Position to = driver.node("consumer").position.value();
            distance = {to.x - from.x, to.y - from.y};
        }
        WindowDriver driver;
        driver.press("start.pair.heddle");
        driver.settle();
        const Graph& graph = driver.session().document.graph();
        QCOMPARE(edgeList(graph), "producer>consumer consumer>copy");
        QCOMPARE(graph.edges.front().type, EdgeType::Programmatic);
        QCOMPARE(driver.node("consumer").as<Kernel>()->function.text, "consume");
        QCOMPARE(driver.node("consumer").as<Kernel>()->grid.x, 8U);
        QVERIFY(driver.session().document.get().find(BufferName("spare")) != nullptr);
        QVERIFY(driver.session().document.get().source->starts_with("// Typed before"));
        QCOMPARE(driver.cardOf("consumer").topLeft() - driver.cardOf("producer").topLeft(), distance);
    }

    void everyEntryOfThePaletteGivesANodeThatCanRun() {
        WindowDriver driver;
        load(driver);
        for (const ui::Stencil& stencil : ui::stencils()) {
            driver.press("palette." + ui::qt(stencil.name));
            QCOMPARE(driver.session().document.graph().find(*driver.session().selection.get().nodes.begin())->kind(),
                     stencil.kind());
            if (stencil.kind() == Kind::Free) {
                driver.connectNodes("alloc", "free");
            }
        }
        driver.settle();
        QVERIFY(!cardsOverlap(driver.canvas().scene()));
        QCOMPARE(driver.node("while").as<Conditional>()->initial, 1U);
        QVERIFY(driver.node("endLoop").scope.parent == driver.node("while").id);
        const bool compiled = driver.session().document.usableFacts() != nullptr;
        for (const Finding& finding : driver.session().findings.get()) {
            // The sample has no host function for the call.
            QVERIFY2(!preventsRun(finding) || finding.nodes.front() == driver.node("call").id ||
                         (!compiled && finding.nodes.front() == driver.node("kernel").id),
                     finding.message.c_str());
        }
    }

    void aNewKernelNodeLaunchesTheFirstKernelThatNoneDoes() {
        const SourceFacts facts{.kernels = {{.name = FunctionName("first")},
                                            {.name = FunctionName("second")},
                                            {.name = FunctionName("third")}}};
        Document document;
        Graph graph;
        addNode(graph, {.operation = Kernel{.function = FunctionName("second")}});
        for (const char* expected : {"first", "third", "third"}) {
            const Node node = ui::nodeFrom(ui::stencils().front(), document, graph, &facts);
            QCOMPARE(node.as<Kernel>()->function.text, expected);
            addNode(graph, node);
        }
    }

    void buffersAreAddedSelectedAndDeleted() {
        WindowDriver driver;
        load(driver);
        const QString added = driver.addBuffer();
        driver.selectBuffer("x");
        QCOMPARE(driver.session().selection.get().buffer.value().text, "x");
        driver.selectBuffer(added);
        driver.key(Qt::Key_Delete);
        QVERIFY(driver.session().document.get().buffers == chainSample().buffers);
    }

    void unsavedChangesAreAskedAbout() {
        const QTemporaryDir folder;
        const QString path = writtenFile(folder, writeDocument(chainSample()));
        WindowDriver driver;
        driver.openFile(path);
        driver.addNode("empty");
        driver.answerDialog([&] { driver.window().close(); }, answering(QMessageBox::Cancel));
        QVERIFY(driver.window().isVisible());
        driver.answerDialog([&] { driver.key(Qt::Key_N, Qt::ControlModifier); }, answering(QMessageBox::Save));
        QVERIFY(driver.session().document.graph().nodes.empty());
        driver.addNode("empty");
        driver.answerDialog([&] { driver.window().open(path); }, answering(QMessageBox::Discard));
        driver.settle();
        QCOMPARE(driver.session().document.graph().nodes.size(), 6U);
    }

    void aDroppedFileOpensWithoutLaunching() {
        const QTemporaryDir folder;
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(writtenFile(folder, writeDocument(chainSample())))});
        WindowDriver driver;
        const QSignalSpy failures(&driver.window().runner(), &ui::Runner::failed);
        QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&driver.window(), &enter);
        QCoreApplication::sendEvent(&driver.window(), &drop);
        driver.settle();
        QCOMPARE(driver.session().document.graph().nodes.size(), 5U);
        QVERIFY(!driver.session().trace.run() && failures.isEmpty() &&
                driver.window().runner().executables().all().empty());
    }

    void aDamagedFileIsReportedAndNothingIsLost() {
        const QTemporaryDir folder;
        WindowDriver driver;
        load(driver);
        driver.window().open(writtenFile(folder, "{\"heddle\": 1,\n\"nodes\": [oops]}"));
        driver.settle();
        QVERIFY2(driver.toast().contains("graph.heddle:2:"), qPrintable(driver.toast()));
        QCOMPARE(driver.session().document.graph().nodes.size(), 5U);
    }

    void runSaysWhyItCannotWithoutAGpu() {
        WindowDriver driver;
        const QString reason = driver.window().runner().gpu().unavailableReason();
        if (reason.isEmpty()) {
            QSKIP("This machine has a GPU.");
        }
        load(driver);
        driver.press("run");
        driver.settle();
        QCOMPARE(driver.toast(), "Cannot run. " + reason);
    }

    void theSearchFindsNodesAndCommands() {
        WindowDriver driver;
        load(driver);
        driver.command("fet");
        QCOMPARE(selectedNames(driver.session()), "fetch");
        driver.command("launches 200");
        QCOMPARE(driver.window().runner().launches(), 200U);
        driver.command("nothing like this");
        QVERIFY(driver.session().document.undoStack().isClean());
    }

    void theSearchFindsCommandsByTheirCudaNames() {
        WindowDriver driver;
        load(driver);
        const auto found = [&](const QString& query) {
            driver.key(Qt::Key_K, Qt::ControlModifier);
            driver.type(query);
            const auto& list = dynamic_cast<QListWidget&>(driver.widget("search.results"));
            QStringList rows;
            for (int row = 0; row < list.count(); ++row) {
                rows << list.item(row)->text();
            }
            driver.key(Qt::Key_Escape);
            return rows.join(", ");
        };
        for (const QString prefix : {"cuda", "cu"}) {
            QCOMPARE(found(prefix + "GraphInstantiateWithFlags"), "Executables");
            QCOMPARE(found(prefix + "GraphExecUpdate"), "Executables, Compare");
            QCOMPARE(found(prefix + "GraphAddMemsetNode"), "Memset");
            QCOMPARE(found(prefix + "GraphLaunch"), "Run");
            QCOMPARE(found(prefix + "GraphClone"), "Clone graph");
            QCOMPARE(found(prefix + "StreamBeginCapture"), "Call, Streams");
            QCOMPARE(found(prefix + "UserObject"), "Lifetimes");
            QCOMPARE(found(prefix + "DeviceGraphMemTrim"), "Memory");
            QCOMPARE(found(prefix + "TextureObject"), "No node, buffer or command matches");
        }
        QCOMPARE(found("CU_GRAPH_COND_TYPE_WHILE"), "While");
        driver.command("cuUserObjectCreate");
        QVERIFY(driver.panel("lifetimes").isInFront());
    }

    void theThemeChangesLive() {
        WindowDriver driver;
        load(driver);
        const auto lightness = [&](const char* name) {
            return driver.widget(name).grab().toImage().pixelColor(2, 2).lightnessF();
        };
        driver.command("theme light");
        QVERIFY(lightness("canvas") > 0.75 && lightness("palette") > 0.75);
        driver.command("theme dark");
        QVERIFY(lightness("canvas") < 0.3 && lightness("palette") < 0.3);
    }

    void everyPanelHasItsNameAndFitsASmallScreen() {
        WindowDriver driver({1280, 720});
        load(driver);
        for (const char* name :
             {"timeline", "findings", "nodes", "buffers", "source", "log", "streams", "executables", "compare"}) {
            QVERIFY(driver.window().showPanel(name));
            QCoreApplication::processEvents();
            QCOMPARE(driver.window().size(), QSize(1280, 720));
        }
        QVERIFY(!driver.window().showPanel("nonsense"));
    }

    void aLiveEditIsPaintedEvenIfNoRunComes() {
        class PaintCounter : public QObject {
        public:
            int paints = 0;
            bool eventFilter(QObject* /*watched*/, QEvent* event) override {
                paints += event->type() == QEvent::Paint ? 1 : 0;
                return false;
            }
        } counter;
        WindowDriver driver;
        load(driver, Document{});
        driver.window().runner().setLive(true);
        driver.session().document.edit("Add", [](Document&, Graph& graph) { addNode(graph, {.operation = Empty{}}); });
        driver.window().runner().stop();
        driver.canvas().installEventFilter(&counter);
        QTRY_VERIFY(counter.paints > 0);
    }

    void aLargeDocumentOpensReadablyAndCanBeEdited() {
        constexpr std::uint32_t count = 10'000;
        Document document;
        Graph& graph = document.graphs.front();
        for (std::uint32_t id = 1; id <= count; ++id) {
            graph.nodes.emplace_back(Node{NodeId{id}, NodeName(fmt::format("n{}", id)), Empty{}});
            if (id > 1) {
                graph.edges.push_back({NodeId{id - 1}, NodeId{id}});
            }
        }
        WindowDriver driver;
        load(driver, document);
        QVERIFY(driver.canvas().rect().contains(driver.cardOf("n1")) && driver.cardOf("n1").width() > 100);
        driver.command("n9876");
        QVERIFY(driver.canvas().rect().contains(driver.cardOf("n9876")));
        driver.key(Qt::Key_Delete);
        driver.key(Qt::Key_G, Qt::ShiftModifier);
        driver.settle();
        driver.key(Qt::Key_F);
        QCOMPARE(driver.canvas().scene().cards().size(), count - 1);
        QVERIFY(driver.canvas().rect().contains(driver.cardOf("n1") | driver.cardOf("n10000")));
    }
};

HEDDLE_TEST(WindowTest)
#include "WindowTest.moc"

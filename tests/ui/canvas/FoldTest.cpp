#include "engine/model/Edits.h"
#include "engine/trace/Trace.h"
#include "tests/support/LargeGraphs.h"
#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"
#include "ui/timeline/TimelineView.h"
#include "ui/widgets/Theme.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QLabel>
#include <QMenu>

using namespace heddle;
using namespace heddle::test;
using namespace std::chrono_literals;

namespace {

/// n1, then 30 layers of 8 nodes, then n242. It has no source, so that nothing compiles.
Document layeredSample() {
    GraphMaker maker;
    NodeId last = maker.add(20);
    for (int layer = 0; layer < 30; ++layer) {
        last = maker.addChain({0, 1, 2, 3, 4, 5, 6, 7}, last);
    }
    maker.add(21, {last});
    Document document = maker.document();
    document.source = std::string();
    return document;
}

/// Made-up times: each node takes 10 µs, but n51, in the seventh layer, takes 90 µs.
TracePointer layeredTrace(EdgeKnowledge edges) {
    auto trace = std::make_shared<Trace>();
    trace->processes.emplace_back();
    trace->streams.push_back({.process = {0}});
    trace->names.push_back(
        {.whole = "void at::elementwise_kernel<Mul>(int)", .brief = "Mul", .family = "elementwise_kernel"});
    trace->works.push_back({.name = {0}});
    Graph graph = layeredSample().graphs.front();
    graph.edges.resize(edges == EdgeKnowledge::None ? 0 : graph.edges.size());
    trace->graphs.push_back({.process = {0},
                             .topology = Topology(graph),
                             .nodes = std::vector<NodeDetails>(graph.nodes.size(), {.name = {0}}),
                             .edges = edges});
    trace->executables.push_back({.graph = {0}, .process = {0}});
    trace->launches.push_back({.executable = {0}, .graph = {0}});
    for (std::uint32_t node = 0; node < graph.nodes.size(); ++node) {
        trace->spans.push_back({100us * node, 100us * node + (node == 50 ? 90us : 10us), {0}, {0}, {0}, {node}});
    }
    seal(*trace);
    return trace;
}

const ui::SceneCard& layersOf(WindowDriver& driver) {
    driver.settle();
    const auto& cards = driver.canvas().scene().cards();
    const auto found = std::ranges::find_if(cards, [](const ui::SceneCard& card) { return card.fold != nullptr; });
    return cards.at(found - cards.begin());
}

QPoint titleOfLayers(WindowDriver& driver) {
    return driver.canvas().view().toWidget(layersOf(driver).box.topLeft() + QPointF(70, 20)).toPoint();
}

/// Finds it as a user does, by moving along the header.
void clickControl(WindowDriver& driver, ui::FoldControl control) {
    const ui::SceneCard& frame = layersOf(driver);
    QPointF point = frame.box.topLeft() + QPointF(0, 22);
    while (foldControlAt(driver.canvas().scene(), frame, driver.canvas().marks(), point) != control &&
           frame.box.contains(point)) {
        point.rx() += 2;
    }
    driver.click(driver.canvas(), driver.canvas().view().toWidget(point + QPointF(8, 0)).toPoint());
}

QString breadcrumbNote(WindowDriver& driver) {
    driver.settle();
    return dynamic_cast<QLabel&>(driver.widget("breadcrumb.note")).text().mid(1).trimmed();
}

} // namespace

class FoldTest : public QObject {
    Q_OBJECT

private slots:
    void fittingLeavesRoomForAnEdgeThatTurnsBack() {
        WindowDriver driver;
        load(driver, layeredSample());
        driver.canvas().folds().unfoldAll();
        driver.settle();
        const ui::Scene& scene = driver.canvas().scene();
        int turning = 0;
        for (const ui::Wire& wire : scene.wires()) {
            const QRectF path = scene.pathOf(wire).controlPointRect();
            turning += scene.cards()[wire.to].box.left() < scene.cards()[wire.from].box.left() ? 1 : 0;
            QVERIFY(path.left() >= scene.bounds().left() && path.right() <= scene.bounds().right());
        }
        QVERIFY(turning > 0);
    }

    void aFoldOpensInPlaceAndStepsThroughItsRepeats() {
        WindowDriver driver;
        load(driver, layeredSample());
        QCOMPARE(breadcrumbNote(driver), "242 nodes shown as 3");
        QCOMPARE(driver.canvas().scene().titleOf(layersOf(driver)).left(5), "30 × ");
        const QRectF first = driver.canvas().scene().find(NodeId{1})->box;
        const QPointF corner = layersOf(driver).box.topLeft();

        driver.doubleClick(driver.canvas(), titleOfLayers(driver));
        QCOMPARE(breadcrumbNote(driver), "242 nodes shown as 10");
        QCOMPARE(driver.canvas().scene().find(NodeId{1})->box, first);
        QCOMPARE(layersOf(driver).box.topLeft(), corner);
        QVERIFY(QRectF(driver.canvas().rect()).contains(driver.canvas().view().toWidget(layersOf(driver).box)));

        driver.selectNode("n3");
        clickControl(driver, ui::FoldControl::Next);
        QCOMPARE(layersOf(driver).shownCopy, 1U);
        QCOMPARE(selectedNames(driver.session()), "n11");
        driver.key(Qt::Key_BracketLeft);
        driver.settle();
        driver.key(Qt::Key_BracketLeft);
        QCOMPARE(layersOf(driver).shownCopy, 29U);

        driver.key(Qt::Key_Up, Qt::AltModifier);
        QCOMPARE(breadcrumbNote(driver), "242 nodes shown as 3");
        QCOMPARE(driver.session().selection.get().nodes.size(), 240U);
        driver.key(Qt::Key_Right);
        QCOMPARE(selectedNames(driver.session()), "n242");
        driver.key(Qt::Key_Left);
        QVERIFY(!layersOf(driver).shownCopy);
        driver.key(Qt::Key_Return);
        QCOMPARE(layersOf(driver).shownCopy, 0U);
        QVERIFY(driver.session().document.undoStack().isClean());
    }

    void searchOpensTheWayAndEditsKeepItOpen() {
        WindowDriver driver;
        load(driver, layeredSample());
        driver.command("n100");
        QVERIFY(driver.canvas().rect().contains(driver.cardOf("n100")));
        QCOMPARE(layersOf(driver).shownCopy, 12U);

        driver.session().document.edit("Resize", [](Document&, Graph& graph) {
            std::get<Kernel>(editNode(graph, NodeId{100}).operation).grid.x = 9;
        });
        driver.settle();
        QVERIFY(driver.canvas().scene().find(NodeId{100}) != nullptr);
        QCOMPARE(layersOf(driver).fold->children.size(), 12U);
        driver.key(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(layersOf(driver).shownCopy, 12U);

        const QString added = driver.addNode("empty", QPoint(60, 70));
        QVERIFY(driver.canvas().rect().contains(driver.cardOf(added)));
        QVERIFY(std::ranges::none_of(driver.session().document.graph().nodes,
                                     [](const auto& node) { return node->position.has_value(); }));
        driver.command("Unfold all");
        driver.settle();
        QCOMPARE(driver.canvas().scene().cards().size(), 243U);
        QVERIFY(!cardsOverlap(driver.canvas().scene()));
    }

    void aFindingOpensTheWayToItsRepeat() {
        Document document = layeredSample();
        for (std::uint32_t first = 2; first < 242; first += 8) {
            document.graphs.front().edges.push_back({{first}, {first + 2}});
        }
        WindowDriver driver;
        load(driver, document);
        driver.showPanel("findings");
        const auto& findings = driver.session().findings.get();
        const auto finding = std::ranges::find(findings, std::optional(EdgeEnds{{42}, {44}}), &Finding::edge);
        QVERIFY(finding != findings.end() && !layersOf(driver).shownCopy);

        auto& list = dynamic_cast<QAbstractItemView&>(driver.widget("findingsList"));
        const QModelIndex row = list.model()->index(static_cast<int>(finding - findings.begin()), 0);
        list.scrollTo(row);
        driver.click(*list.viewport(), list.visualRect(row).topLeft() + QPoint(60, 12));
        QCOMPARE(layersOf(driver).shownCopy, 5U);
        QVERIFY(driver.canvas().rect().contains(driver.cardOf("n42") | driver.cardOf("n44")));
    }

    void aClickInTheTimelineOpensTheWay() {
        WindowDriver driver;
        driver.session().reset(layeredTrace(EdgeKnowledge::EndsAndTypes));
        QVERIFY(!layersOf(driver).shownCopy);
        driver.showPanel("timeline");
        auto& timeline = dynamic_cast<ui::TimelineView&>(driver.widget("timelineView"));
        const auto blocks = timeline.drawList().blocks;
        const auto longest =
            std::ranges::find(blocks, Nanoseconds(5090us), [](const ui::Block& block) { return block.range.end; });
        QVERIFY(longest != blocks.end() && longest->count == 1);

        driver.click(*timeline.viewport(), longest->box.center().toPoint());
        QCOMPARE(layersOf(driver).shownCopy, 6U);
        QCOMPARE(selectedNames(driver.session()), "n51");
        QVERIFY(driver.canvas().rect().contains(driver.cardOf("n51")));
    }

    void aClickOnTheMinimapGoesThere() {
        Document document = largeDocument(GraphShape::UnlikeChain, 2000);
        document.source = std::string();
        WindowDriver driver;
        load(driver, document);
        ui::Canvas& canvas = driver.canvas();
        canvas.folds().unfoldAll();
        driver.settle();
        driver.session().selection.reveal({.nodes = {NodeId{1}}});
        canvas.zoom(0.5 / canvas.view().scale);
        const QRectF far = canvas.scene().find(NodeId{1500})->box;
        QVERIFY(!canvas.view().toScene(QRectF(canvas.rect())).intersects(far));

        driver.click(canvas, ui::Minimap::viewOf(canvas.scene(), canvas.rect()).toWidget(far.center()).toPoint());
        QVERIFY(canvas.view().toScene(QRectF(canvas.rect())).contains(far));
        QCOMPARE(selectedNames(driver.session()), "n1");
    }

    void aSmallDocumentFoldsOnlyWhenAsked() {
        WindowDriver driver;
        load(driver);
        const QRect before = driver.cardOf("b");
        driver.key(Qt::Key_G);
        QCOMPARE(breadcrumbNote(driver), "5 nodes shown as 3");
        driver.key(Qt::Key_G, Qt::ShiftModifier);
        QCOMPARE(driver.cardOf("b"), before);
    }

    void aProfileShowsTimesAndItsSlowRepeatButNoEditing() {
        WindowDriver driver;
        driver.session().reset(layeredTrace(EdgeKnowledge::EndsAndTypes));
        const QString tip = foldToolTip(driver.canvas().scene(), layersOf(driver), driver.canvas().marks());
        QVERIFY2(tip.contains("30 × Mul") && tip.contains("2.48 ms") && tip.contains("repeat 7 takes 2.0 ×"),
                 qPrintable(tip));
        clickControl(driver, ui::FoldControl::Toggle);
        clickControl(driver, ui::FoldControl::Slow);
        QCOMPARE(layersOf(driver).shownCopy, 6U);
        QVERIFY(
            driver.canvas().marks().toolTipOf(driver.node("n51")).startsWith("Mul · kernel n51\nelementwise_kernel"));

        driver.selectNode("n51");
        driver.key(Qt::Key_Delete);
        driver.doubleClick(driver.canvas(), {5, 100});
        QVERIFY(QApplication::activePopupWidget() == nullptr);
        QVERIFY(!driver.toast().contains("observed"));
        driver.rightClick(driver.cardOf("n51").center());
        QStringList entries;
        for (const QAction* action : QApplication::activePopupWidget()->actions()) {
            entries << action->text();
        }
        QVERIFY(entries.contains("Next repeat") && !entries.contains("Delete"));
        driver.chooseFromMenu("Fold all");
        QCOMPARE(breadcrumbNote(driver), "242 nodes shown as 3");
    }

    void aGraphFromATraceSaysThatItsEdgesAreUnknown() {
        WindowDriver driver;
        driver.session().reset(layeredTrace(EdgeKnowledge::None));
        QCOMPARE(breadcrumbNote(driver), "242 nodes shown as 3 · in running order: a trace has no edges");
        driver.canvas().folds().unfoldAll();
        QCOMPARE(driver.cardOf("n1").top(), driver.cardOf("n2").top());
        QVERIFY(driver.cardOf("n1").right() < driver.cardOf("n2").left());
    }

    void aCrowdShowsEachCardWhereItCanBeClicked() {
        Document document = largeDocument(GraphShape::Random, 2000);
        document.source = std::string();
        WindowDriver driver;
        load(driver, document);
        driver.canvas().folds().unfoldAll();
        driver.settle();
        for (const double scale : {0.1, 0.55, 1.5}) {
            driver.session().selection.reveal({.nodes = {NodeId{1000}}});
            driver.canvas().zoom(scale / driver.canvas().view().scale);
            driver.session().selection.select({});
            const QRect card = driver.cardOf("n1000");
            const QImage picture = driver.canvas().grab().toImage();
            QVERIFY(picture.pixel(card.center().x(), card.bottom() - 2) != ui::colours().canvas.rgb());
            driver.click(driver.canvas(), card.center());
            QCOMPARE(selectedNames(driver.session()), "n1000");
        }
    }
};

HEDDLE_TEST(FoldTest)
#include "FoldTest.moc"

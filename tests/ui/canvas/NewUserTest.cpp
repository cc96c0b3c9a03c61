#include "engine/lessons/Match.h"
#include "engine/model/Edits.h"
#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"
#include "ui/lessons/Lessons.h"

#include <QImage>
#include <QPointer>

namespace heddle::test {
namespace {

/// A small screen, and no GPU.
struct Laptop : WindowDriver {
    Laptop() : WindowDriver({1366, 768}) {}

    ui::LessonPlayer& startLesson(const QString& folder) {
        window().open(resourcePath("lessons/" + folder));
        settle();
        return window().findChild<ui::Lessons*>()->player();
    }

    bool toastCoversACard() {
        const QWidget& message = widget("toast");
        const QRect box(canvas().mapFromGlobal(message.mapToGlobal(QPoint())), message.size());
        return std::ranges::any_of(canvas().scene().cards(), [&](const ui::SceneCard& card) {
            return box.intersects({onCanvas(*this, card.box.topLeft()), onCanvas(*this, card.box.bottomRight())});
        });
    }
};

/// The controls inside `area` that Tab reaches, and that look the same with the focus as without it.
QStringList controlsThatHideTheFocus(QWidget& area) {
    QList<QPointer<QWidget>> controls;
    for (QWidget* each : area.findChildren<QWidget*>()) {
        if ((each->focusPolicy() & Qt::TabFocus) != 0 && each->focusProxy() == nullptr) {
            controls << each;
        }
    }
    QStringList names;
    for (const QPointer<QWidget>& control : controls) {
        if (control && control->isVisible() && control->isEnabled() && !control->size().isEmpty()) {
            control->clearFocus();
            const QImage without = control->grab().toImage();
            control->setFocus(Qt::TabFocusReason);
            if (control->grab().toImage() == without) {
                names << control->metaObject()->className() + (' ' + control->objectName());
            }
        }
    }
    return names;
}

} // namespace

/// What someone meets who tries the window for the first time, and does not keep to a lesson's script.
class NewUserTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { qputenv("CUDA_VISIBLE_DEVICES", "-1"); }

    void runBeforeAnAnswerLeavesTheGraphInViewAndGoesWithTheAnswer() {
        Laptop laptop;
        ui::LessonPlayer& player = laptop.startLesson("01-first-graph");
        laptop.key(Qt::Key_F5);
        laptop.settle();
        QVERIFY2(laptop.toast().startsWith("Answer the question first."), qPrintable(laptop.toast()));
        QVERIFY(!laptop.toastCoversACard());
        player.predict(0);
        QCOMPARE(laptop.toast(), "");
    }

    void aMessageInANarrowViewKeepsSeveralWordsOnALine() {
        Laptop laptop;
        load(laptop);
        laptop.canvas().setMaximumWidth(300);
        laptop.window().docks().mainView()->setMaximumWidth(300);
        laptop.press("run");
        laptop.settle();
        QVERIFY(laptop.toast().startsWith("Cannot run."));
        QVERIFY(laptop.widget("toast.text").width() > 200);
    }

    void aNodeOfTheScriptNeverLandsOnTheLearners() {
        Document script = chainSample();
        for (int x = 0; auto& node : script.graphs.front().nodes) {
            node.edit().position = Position{x += 260, 0};
        }
        Document own = script;
        Graph& graph = own.graphs.front();
        const Node loose = *graph.find(NodeName("loose"));
        removeNodes(graph, {loose.id});
        editNode(graph, graph.find(NodeName("a"))->id).position = Position{loose.position->x + 20, 10};
        conform(own, graph, script);
        Laptop laptop;
        load(laptop, own);
        QVERIFY(!cardsOverlap(laptop.canvas().scene()));
        QCOMPARE(laptop.node("a").position->y, 10);
    }

    void anotherArgumentIsEstimatedAtTheTimeThatWasJustShown() {
        Laptop laptop;
        ui::LessonPlayer& player = laptop.startLesson("06-updating");
        player.predict(0);
        player.doTask();
        laptop.settle();
        const Nanoseconds shown = laptop.session().trace.analysis()->total->median;
        laptop.session().document.edit("Edit", [](Document& /*document*/, Graph& graph) {
            std::get<Kernel>(editNode(graph, graph.find(NodeName("scale"))->id).operation).arguments[1] =
                Number::integer(7);
        });
        QTRY_VERIFY(player.detour() && player.detour()->estimate);
        QCOMPARE(player.detour()->estimate->length.count(), shown.count());
    }

    void aDocumentOpensOnATabThatHasSomethingToShow() {
        Laptop laptop;
        laptop.window().open(resourcePath("examples/attachment-lifetimes.heddle"));
        laptop.settle();
        laptop.showPanel("lifetimes");
        laptop.window().open(resourcePath("examples/pdl-overlap.heddle"));
        laptop.settle();
        QVERIFY(laptop.panel("timeline").isInFront() && !laptop.panel("lifetimes").isInFront());
    }

    void everyControlShowsTheFocus_data() {
        QTest::addColumn<QString>("example");
        for (const char* example :
             {"stream-capture.heddle", "attachment-lifetimes.heddle", "snapshot.heddle", "llama-decode.hrec"}) {
            QTest::newRow(example) << example;
        }
    }

    void everyControlShowsTheFocus() {
        QFETCH(const QString, example);
        Laptop laptop;
        laptop.window().open(resourcePath("examples/" + example));
        laptop.settle();
        QStringList unseen = controlsThatHideTheFocus(laptop.window());
        laptop.session().selection.select({.nodes = {laptop.session().document.graph().nodes.back()->id}});
        for (const QString& name : laptop.tabs() + QStringList{"inspector"}) {
            laptop.showPanel(name);
            laptop.settle();
            unseen << controlsThatHideTheFocus(laptop.panel(name));
        }
        unseen.removeDuplicates();
        QCOMPARE(unseen.join(", "), "");
    }
};

HEDDLE_TEST(NewUserTest)

} // namespace heddle::test

#include "NewUserTest.moc"

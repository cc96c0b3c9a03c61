#include "tests/ui/panels/Workplace.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/Drawing.h"

#include <QDir>

namespace heddle::test {
namespace {

struct LoneCanvas : Workplace {
    ui::Canvas canvas{session, runner};
    NodeId upload;
    NodeId checksum;
    NodeId scale;

    void showChain() {
        Sketch sketch;
        upload = sketch.add("upload", Empty{});
        checksum = sketch.add("checksum", Empty{});
        scale = sketch.add("scale", Empty{});
        sketch.chain({upload, checksum, scale});
        session.reset(sketch.document);
    }

    QRectF boxOf(NodeId id) {
        await([this] { return canvas.isSettled(); });
        return canvas.scene().find(id)->box;
    }
};

} // namespace

class AutomaticLayoutTest : public QObject {
    Q_OBJECT

private slots:
    void aChainThatBecomesAForkIsDrawnAsOne() {
        LoneCanvas stage;
        stage.showChain();
        QVERIFY(stage.boxOf(stage.checksum).right() < stage.boxOf(stage.scale).left());
        stage.session.document.edit("Fork", [&](Document& /*document*/, Graph& graph) {
            graph.edges = {{stage.upload, stage.checksum}, {stage.upload, stage.scale}};
        });
        QCOMPARE(stage.boxOf(stage.checksum).left(), stage.boxOf(stage.scale).left());
        stage.session.document.undoStack().undo();
        QVERIFY(stage.boxOf(stage.checksum).right() < stage.boxOf(stage.scale).left());
    }

    void connectingByHandMovesNoCard() {
        LoneCanvas stage;
        stage.showChain();
        const QRectF before = stage.boxOf(stage.scale);
        stage.session.selection.select({.edge = EdgeEnds{stage.checksum, stage.scale}});
        stage.canvas.editor().removeSelection();
        stage.canvas.editor().connect({stage.upload, stage.scale});
        QCOMPARE(stage.boxOf(stage.scale), before);
    }

    void eachExampleOpensLargeEnoughToRead() {
        LoneCanvas stage;
        present(stage.canvas, {820, 300});
        for (const QString& example : QDir(resourcePath("examples")).entryList({"*.heddle"})) {
            stage.open(example);
            Workplace::await([&] { return stage.canvas.isSettled(); });
            keepPicture(stage.canvas, "canvas-" + example);
            QVERIFY2(ui::cardFont(ui::TextStyle::Strong).pixelSize() * stage.canvas.view().scale >= 9,
                     qPrintable(example));
        }
    }

    void largerTextZoomsTheCardsAndLeavesTheirWordsInside() {
        LoneCanvas stage;
        present(stage.canvas, {1200, 400});
        stage.showChain();
        stage.boxOf(stage.upload);
        ui::theme().setTextSize(150);
        const double scale = stage.canvas.view().scale;
        const int pixels = ui::cardFont(ui::TextStyle::Strong).pixelSize();
        ui::theme().setTextSize(100);
        QCOMPARE(scale, 1.5);
        QCOMPARE(pixels, 13);
    }
};

HEDDLE_TEST(AutomaticLayoutTest)

} // namespace heddle::test

#include "AutomaticLayoutTest.moc"

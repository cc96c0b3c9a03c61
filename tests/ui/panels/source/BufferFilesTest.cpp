#include "engine/trace/Summary.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/ui/panels/source/Project.h"
#include "ui/panels/buffers/BufferImage.h"
#include "ui/shell/Notices.h"

#include <QTableView>

namespace heddle::test {

class BufferFilesTest : public QObject {
    Q_OBJECT

    /// Shows a made-up run in which y is 2i + 1.
    static void showResult(ProjectWindow& window, const std::optional<ReferenceCheck>& check) {
        const Document& document = window.session().document.get();
        MadeUpRun run = madeUpRun(document, {}, {10});
        run.started.files = document.linked.files;
        run.buffers = {summarise(document.buffers[0], rampBytes(1024, 1, 0).toStdString()),
                       summarise(document.buffers[1], rampBytes(1024, 2, 1).toStdString())};
        run.buffers[1].reference = check;
        window.session().trace.showRun(shared(std::move(run)), true);
        QApplication::processEvents();
    }

private slots:
    void aTwoDimensionalBufferIsAnImageWithTheValueUnderThePointer() {
        const LinkedProject project;
        ProjectWindow window(project, "buffers");
        showResult(window, {});
        auto& image = window.find<ui::BufferImage>("bufferImage");
        const QRectF area = image.imageArea();
        const auto cell = [&](int row, int column) {
            return (area.topLeft() + QPointF(column + 0.5, row + 0.5) * area.width() / 32).toPoint();
        };
        const QImage picture = image.grab().toImage();
        // The two ends of viridis.
        QCOMPARE(picture.pixelColor(cell(0, 1)).name(), "#440154");
        QCOMPARE(picture.pixelColor(cell(31, 30)).name(), "#fde725");
        window.click(image, cell(3, 20));
        QCOMPARE(image.accessibleDescription(), "[3, 20] = 233");
        QCOMPARE(window.find<QTableView>("bufferTable").currentIndex().row(), 3 * 32 + 20);
        window.press("bufferView");
        QVERIFY(window.widget("bufferPlot").isVisible() && !image.isVisible());
    }

    void aMismatchIsCountedAndItsWorstElementFound() {
        const LinkedProject project;
        project.addReference(70);
        ProjectWindow window(project, "buffers");
        showResult(window, ReferenceCheck{1, 70, 100 / 241.0, 141, 241});
        QCOMPARE(window.label("bufferVerdict"),
                 "y differs from expected.bin in 1 of 1024 elements by over 0.001; the worst is [2, 6]: 141, not 241");
        QVERIFY(ui::noticeOf(*window.session().trace.run(), window.session()).isBadNews());
        window.press("bufferWorst");
        const QModelIndex worst = window.find<QTableView>("bufferTable").currentIndex();
        QCOMPARE(worst.row(), 70);
        QCOMPARE(worst.siblingAtColumn(2).data(), "241");
        QVERIFY(worst.data(Qt::DecorationRole).isValid() && !worst.siblingAtRow(71).data(Qt::DecorationRole).isValid());
        window.picture("buffers-image");
        window.press("bufferView");
        window.picture("buffers-reference");

        // The verdict is about the file as it was, so a newer one is not drawn beside it.
        project.write("expected.bin", rampBytes(1024, 5, 5));
        QTRY_COMPARE(window.find<QTableView>("bufferTable").model()->columnCount(), 2);
    }

    void aBufferSavesAsNpyOrRaw() {
        const LinkedProject project;
        ProjectWindow window(project, "buffers");
        showResult(window, {});
        window.chooseFile("bufferSave", project.path("y.bin"));
        QTRY_VERIFY(project.read("y.bin") == rampBytes(1024, 2, 1));
        window.chooseFile("bufferSave", project.path("y.npy"));
        QTRY_VERIFY(project.read("y.npy").endsWith(rampBytes(1024, 2, 1)));
        QVERIFY(project.read("y.npy").mid(1, 5) == "NUMPY" && project.read("y.npy").contains("(32, 32)"));
    }
};

HEDDLE_TEST(BufferFilesTest)

} // namespace heddle::test

#include "BufferFilesTest.moc"

#include "tests/support/LargeGraphs.h"
#include "tests/support/Suite.h"
#include "tests/ui/canvas/Samples.h"
#include "ui/model/Discard.h"
#include "ui/model/LatestJob.h"

#include <QPaintEvent>
#include <QSemaphore>

using namespace heddle;
using namespace heddle::test;

namespace {

Document sourceless(GraphShape shape, std::uint32_t nodes) {
    Document document = largeDocument(shape, nodes);
    document.source = std::string();
    return document;
}

/// Notes what the canvas had to show when it was last painted whole.
class PaintWatcher : public QObject {
public:
    explicit PaintWatcher(ui::Canvas& canvas) : m_canvas(canvas) { canvas.installEventFilter(this); }

    std::optional<std::size_t> foldedNodes;

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Paint && static_cast<QPaintEvent*>(event)->rect() == m_canvas.rect()) {
            foldedNodes = m_canvas.scene().folded()->topology->size();
        }
        return false;
    }

private:
    ui::Canvas& m_canvas;
};

/// Keeps every pool thread busy while it lives.
class BlockedPool {
public:
    BlockedPool() {
        for (int thread = 0; thread < m_threads; ++thread) {
            ui::backgroundPool()->start([this] { m_gate.acquire(); });
        }
    }
    ~BlockedPool() {
        m_gate.release(m_threads);
        ui::backgroundPool()->waitForDone();
    }

private:
    int m_threads = ui::backgroundPool()->maxThreadCount();
    QSemaphore m_gate;
};

} // namespace

class RepaintTest : public QObject {
    Q_OBJECT

private slots:
    void aRepaintedPartFitsInWithTheRest_data() {
        QTest::addColumn<std::uint32_t>("nodes");
        QTest::addColumn<bool>("folded");
        QTest::newRow("small") << 60U << false;
        QTest::newRow("folded") << 2000U << true;
        QTest::newRow("crowded") << 2000U << false;
    }
    void aRepaintedPartFitsInWithTheRest() {
        QFETCH(std::uint32_t, nodes);
        QFETCH(bool, folded);
        WindowDriver driver;
        load(driver, sourceless(GraphShape::Random, nodes));
        ui::Canvas& canvas = driver.canvas();
        if (!folded) {
            canvas.folds().unfoldAll();
        }
        driver.session().selection.reveal({.nodes = {NodeId{nodes / 2}}});
        driver.settle();
        for (const double scale : {0.2, 0.55, 1.0}) {
            canvas.zoom(scale / canvas.view().scale);
            // The first frame of a zoom is drawn without sprites.
            canvas.grab();
            const QImage whole = canvas.grab().toImage();
            QImage patched(whole.size(), whole.format());
            for (int top = 0; top < canvas.height(); top += 97) {
                for (int left = 0; left < canvas.width(); left += 113) {
                    const QRect part = QRect(left, top, 113, 97) & canvas.rect();
                    canvas.render(&patched, part.topLeft(), part);
                }
            }
            QCOMPARE(patched, whole);
        }
    }

    void aLayoutThatIsLateDoesNotHoldBackThePicture() {
        WindowDriver driver;
        load(driver, sourceless(GraphShape::Repeating, 2000));
        driver.session().selection.reveal({.nodes = {NodeId{1000}}});
        driver.settle();
        QCoreApplication::processEvents();
        const std::size_t before = driver.session().document.topology().size();
        const PaintWatcher watcher(driver.canvas());
        {
            const BlockedPool blocked;
            driver.canvas().editor().removeSelection();
            QTRY_COMPARE(watcher.foldedNodes, before);
        }
        QTRY_COMPARE(watcher.foldedNodes, before - 1);
    }

    void aJobIsBusyForItsAncestorsAlone() {
        QObject window;
        const QObject other;
        auto* job = new ui::LatestJob(new QObject(&window));
        bool isDone = false;
        job->start([] { return 1; }, [&](int) { isDone = true; });
        QVERIFY(ui::hasBusyJobs(window) && !ui::hasBusyJobs(other));
        QTRY_VERIFY(isDone);
        QVERIFY(!ui::hasBusyJobs(window));

        job->start([] { return 1; }, [](int) {});
        delete job;
        QVERIFY(!ui::hasBusyJobs(window));
    }

    void whatIsDiscardedGoesOnAnotherThread() {
        struct Witness {
            explicit Witness(QThread*& where) : destroyedOn(where) {}
            ~Witness() { destroyedOn = QThread::currentThread(); }
            QThread*& destroyedOn;
        };
        QThread* destroyedOn = nullptr;
        ui::makeDiscarded<Witness>(destroyedOn);
        ui::backgroundPool()->waitForDone();
        QVERIFY(destroyedOn != nullptr && destroyedOn != QThread::currentThread());
    }
};

HEDDLE_TEST(RepaintTest)
#include "RepaintTest.moc"

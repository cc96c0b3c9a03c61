#include "ui/shell/Examples.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"
#include "ui/shell/Toast.h"
#include "ui/timeline/TimelineView.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QLabel>
#include <QRegularExpression>
#include <QScrollArea>
#include <QScrollBar>
#include <QTemporaryDir>

using namespace heddle;
using namespace heddle::test;

namespace {

/// What a 1366 × 768 screen leaves a window, between its title bar and a task bar.
constexpr QSize smallScreen{1366, 700};

QJsonArray listedExamples() {
    QFile file(resourcePath("examples/examples.json"));
    return file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()).array() : QJsonArray();
}

void openAndSettle(WindowDriver& driver, const QString& path) {
    driver.window().open(path);
    driver.settle();
}

QWidget& captionIn(WindowDriver& driver) {
    return *driver.window().findChild<QWidget*>("exampleCaption");
}

/// As `heddle screenshot --select` names it.
QString selectedIn(const ui::Session& session) {
    const auto name = [&](NodeId id) { return QString::fromStdString(session.document.graph().find(id)->name.text); };
    const ui::Selection& selection = session.selection.get();
    if (selection.edge) {
        return name(selection.edge->from) + ':' + name(selection.edge->to);
    }
    return selection.nodes.empty() ? QString() : name(*selection.nodes.begin());
}

void keepPictureOf(WindowDriver& driver, const QString& name) {
    if (qEnvironmentVariableIsSet("HEDDLE_PICTURES")) {
        driver.window().grab().save(qEnvironmentVariable("HEDDLE_PICTURES") + '/' + name + ".png");
    }
}

} // namespace

class ExamplesTest : public QObject {
    Q_OBJECT

private slots:
    void theStartPageFitsASmallScreen() {
        WindowDriver driver(smallScreen);
        driver.settle();
        keepPictureOf(driver, "start-page");
        const auto& scroller = *driver.widget("startPage").findChild<QScrollArea*>();
        QCOMPARE(scroller.verticalScrollBar()->maximum(), 0);
        QCOMPARE(scroller.horizontalScrollBar()->maximum(), 0);
        for (const ui::Example& example : ui::shippedExamples()) {
            const int room = driver.widget("start." + example.file.fileName()).width() - 24;
            QVERIFY2(QFontMetrics(ui::fontOf(ui::TextStyle::Small)).horizontalAdvance(example.blurb) <= room,
                     qPrintable(example.blurb));
        }
    }

    void theKeyboardAloneOpensAnExample() {
        WindowDriver driver(smallScreen);
        driver.widget("startPage").setFocus();
        QCOMPARE(QApplication::focusWidget(), &driver.widget("start.new"));
        driver.key(Qt::Key_Right);
        driver.key(Qt::Key_Right);
        const QString above = QApplication::focusWidget()->objectName();
        driver.key(Qt::Key_Down);
        const QString tile = QApplication::focusWidget()->objectName();
        QVERIFY2(tile != above && tile.endsWith(".heddle"), qPrintable(above + ' ' + tile));
        driver.key(Qt::Key_Return);
        driver.settle();
        QCOMPARE("start." + ui::displayName(driver.session().files.path().filename()), tile);
    }

    void everyExampleHasOneEntry() {
        const QDir folder(resourcePath("examples"));
        QStringList files = folder.entryList({"*.heddle", "*.hrec"}, QDir::Files);
        files.removeIf(
            [&](QString name) { return name.endsWith(".hrec") && folder.exists(name.replace(".hrec", ".heddle")); });
        QStringList listed;
        for (const QJsonValue entry : listedExamples()) {
            listed << entry["file"].toString();
        }
        files.sort();
        listed.sort();
        QCOMPARE(listed, files);
        QCOMPARE(std::ssize(ui::shippedExamples()), files.size());
    }

    /// A figure would be wrong once the example is recorded again.
    void aCaptionNamesACudaCallAndNoFigure() {
        for (const ui::Example& example : ui::shippedExamples()) {
            QVERIFY(!example.title.isEmpty() && !example.blurb.isEmpty());
            QVERIFY2(example.caption.contains(QRegularExpression("\\bcu(da)?[A-Z]")), qPrintable(example.title));
            QVERIFY2(!example.caption.contains(QRegularExpression("\\b\\d")), qPrintable(example.title));
        }
    }

    void eachOpensOnItsPanelWithItsSelectionAndCaption() {
        WindowDriver driver({1366, 768});
        for (const QJsonValue entry : listedExamples()) {
            const QString file = entry["file"].toString();
            openAndSettle(driver, resourcePath("examples/" + file));
            keepPictureOf(driver, file);
            QVERIFY2(driver.panel(entry["panel"].toString()).isInFront(), qPrintable(file));
            QCOMPARE(selectedIn(driver.session()), entry["select"].toString());
            const auto& text = dynamic_cast<QLabel&>(driver.widget("exampleCaption.text"));
            QCOMPARE(text.text(), entry["caption"].toString());
            QVERIFY2(text.height() >= text.heightForWidth(text.width()), qPrintable(file));
            QVERIFY(text.mapToGlobal(text.rect().bottomLeft()).y() < driver.canvas().mapToGlobal(QPoint()).y());
            QCOMPARE(driver.toast(), "");
            // The next must not merely stay on this panel.
            driver.window().showPanel("lifetimes");
        }
    }

    void theCaptionStaysUntilItIsClosedAndACopyHasNone() {
        WindowDriver driver;
        const QString example = resourcePath("examples/bisection.heddle");
        openAndSettle(driver, example);
        driver.addNode("empty");
        driver.press("undo");
        QVERIFY(captionIn(driver).isVisible());
        driver.press("exampleCaption.close");
        QVERIFY(!captionIn(driver).isVisible());
        openAndSettle(driver, example);
        QVERIFY(captionIn(driver).isVisible());

        const QTemporaryDir folder;
        QVERIFY(QFile::copy(example, folder.filePath("bisection.heddle")));
        openAndSettle(driver, folder.filePath("bisection.heddle"));
        QVERIFY(!captionIn(driver).isVisible());
        QCOMPARE(selectedIn(driver.session()), "");
    }

    void aTimelineTakesKeysAsSoonAsItsTabIsClicked() {
        WindowDriver driver;
        openAndSettle(driver, resourcePath("examples/pytorch-encoder.hrec"));
        for (const QString panel : {"program", "timeline"}) {
            driver.showPanel(panel);
            driver.settle();
            const auto& view = dynamic_cast<ui::TimelineView&>(driver.widget(panel + "View"));
            const ui::TimeScale before = view.scale();
            driver.key(Qt::Key_W);
            QVERIFY2(!view.scale().showsTheSameAs(before), qPrintable(panel));
            QVERIFY(view.findChild<QWidget*>("focusRing")->isVisible());
        }
    }

    void aNoticeInANarrowViewKeepsItsTextWide() {
        QWidget view;
        view.resize(380, 400);
        ui::Toast toast(&view);
        view.show();
        toast.post({ui::Notice::Tone::Refusal, "Cannot run. The CUDA driver, libcuda.so.1, could not be loaded.",
                    "A reason.", [] {}, "Use a remote GPU…"});
        QCoreApplication::processEvents();
        QVERIFY(toast.findChild<QLabel*>("toast.text")->width() > 280);
        QVERIFY(toast.height() < 100 && view.rect().contains(toast.geometry()));
        toast.dismissRemark();
        QVERIFY(toast.isHidden());
    }
};

HEDDLE_TEST(ExamplesTest)
#include "ExamplesTest.moc"

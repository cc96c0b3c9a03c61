#include "engine/formats/hrec/EventCodec.h"
#include "engine/formats/hrec/Frames.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/trace/records/Records.h"
#include "tests/app/cli/Program.h"
#include "tests/ui/model/Files.h"
#include "ui/panels/record/ProgramRecorder.h"

#include <QAbstractItemView>
#include <QHelpEvent>
#include <QTabBar>
#include <QTemporaryDir>
#include <QTextDocumentFragment>
#include <QToolTip>

namespace heddle::test {

class TrustTest : public QObject {
    Q_OBJECT

    /// Every name is "<b>" and a word. As markup, the tag would vanish and leave the word bare.
    struct Sightings {
        int asText = 0;
        QStringList asMarkup;

        void note(const QString& source, bool isRich) {
            const QString shown = isRich ? QTextDocumentFragment::fromHtml(source).toPlainText() : source;
            asText += static_cast<int>(shown.count("<b>zq"));
            if (shown.count("zq") != shown.count("<b>zq")) {
                asMarkup << source;
            }
        }
        void noteToolTip(const QString& source) { note(source, Qt::mightBeRichText(source)); }
    };

    static void readRows(const QAbstractItemModel& model, const QModelIndex& parent, Sightings& seen) {
        for (int row = 0; row < model.rowCount(parent); ++row) {
            for (int column = 0; model.hasIndex(row, column, parent); ++column) {
                seen.noteToolTip(model.index(row, column, parent).data(Qt::ToolTipRole).toString());
            }
            if (const QModelIndex first = model.index(row, 0, parent); model.hasIndex(0, 0, first)) {
                readRows(model, first, seen);
            }
        }
    }

    static void hover(QWidget& widget, QPoint point, Sightings& seen) {
        QHelpEvent help(QEvent::ToolTip, point, widget.mapToGlobal(point));
        QCoreApplication::sendEvent(&widget, &help);
        seen.noteToolTip(QToolTip::text());
    }

    static void readWindow(WindowDriver& driver, Sightings& seen) {
        driver.settle();
        for (const QWidget* widget : driver.window().findChildren<QWidget*>()) {
            seen.noteToolTip(widget->toolTip());
            if (const auto* label = qobject_cast<const QLabel*>(widget);
                label && label->textFormat() != Qt::PlainText) {
                seen.note(label->text(), label->textFormat() != Qt::AutoText || Qt::mightBeRichText(label->text()));
            }
            if (const auto* view = qobject_cast<const QAbstractItemView*>(widget); view && view->model()) {
                readRows(*view->model(), {}, seen);
            }
        }
    }

private slots:
    void namesStayTextInEveryLabelAndToolTip() {
        WindowDriver driver;
        load(driver, readDocument(R"({"heddle": 1, "name": "<b>zqgraph",
            "buffers": [{"id": "<b>zqx", "type": "f32", "count": 4}, {"id": "<b>zqy", "type": "f32", "count": 4, "memory": "graph"}],
            "nodes": [{"id": "<b>zqa", "kind": "memset", "buffer": "<b>zqx", "value": 0},
                      {"id": "<b>zqb", "kind": "memset", "buffer": "<b>zqx", "value": 1},
                      {"id": "<b>zqc", "kind": "alloc", "buffer": "<b>zqy"},
                      {"id": "<b>zqd", "kind": "kernel", "function": "<b>zqf", "grid": [1], "block": [1], "args": ["<b>zqy"]},
                      {"id": "<b>zqe", "kind": "event_record", "event": "<b>zqevent"}],
            "edges": [{"from": "<b>zqc", "to": "<b>zqd"}]})",
                                  "names"));
        Sightings seen;
        for (const char* name : {"<b>zqa", "<b>zqc", "<b>zqd", "<b>zqe"}) {
            driver.selectNode(name);
            hover(driver.canvas(), driver.cardOf(name).center(), seen);
            readWindow(driver, seen);
        }
        driver.selectBuffer("<b>zqy");
        for (const QString& tab : driver.tabs()) {
            driver.showPanel(tab);
            readWindow(driver, seen);
        }
        seen.asMarkup.removeDuplicates();
        QCOMPARE(seen.asMarkup.join('\n'), "");
        QVERIFY(seen.asText > 0);
    }

    void aHostNodeTakesOnlyABuiltInAction() {
        for (const char* node : {R"({"id": "h", "kind": "host", "action": "touch ran"})",
                                 R"({"id": "h", "kind": "host", "action": "nothing", "command": "touch ran"})"}) {
            QVERIFY_THROWS_EXCEPTION(FileError,
                                     readDocument(fmt::format(R"({{"heddle": 1, "nodes": [{}]}})", node), "host"));
        }
    }

    void theCommandInARecordingIsNeitherRunNorOffered() {
        const QTemporaryDir folder;
        const std::string mark = folder.filePath("ran").toStdString();
        const std::string began = raw::encodeRecord(raw::RecordingBegan{{"touch", mark}});
        overwrite(folder.filePath("run.hrec"),
                  writeRecording({}) + makeFrame(encodeEvent(Observed{0, began}), Compression::None));
        QCOMPARE(runIn(folder.path(), "report run.hrec").status, 0);
        QCOMPARE(runIn(folder.path(), "run run.hrec").status, 2);
        WindowDriver driver;
        openAndSettle(driver, folder.filePath("run.hrec"));
        QVERIFY(driver.session().document.isReadOnly());
        QString offered = "unread";
        driver.answerDialog([&] { driver.press("record"); },
                            [&](QWidget& dialog) {
                                offered = dialog.findChild<QWidget*>("record.command")->property("text").toString();
                                dialog.close();
                            });
        QCOMPARE(offered, "");
        QVERIFY(!driver.window().recorder().isRunning() && !std::filesystem::exists(mark));
    }

    void liveDoesNotCarryOverIntoAnotherFile() {
        const QTemporaryDir folder;
        overwrite(folder.filePath("graph.heddle"), writeDocument(chainSample()));
        WindowDriver driver;
        load(driver, {});
        driver.window().runner().setLive(true);
        QVERIFY(driver.window().runner().isLive());
        driver.session().reset(openFile(folder.filePath("graph.heddle").toStdString()));
        driver.settle();
        QVERIFY(!driver.window().runner().isLive() && driver.window().runner().executables().all().empty());
    }
};

HEDDLE_TEST(TrustTest)

} // namespace heddle::test

#include "TrustTest.moc"

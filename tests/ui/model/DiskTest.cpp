#include "engine/base/OutputFile.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "tests/app/cli/Program.h"
#include "tests/ui/model/Files.h"

#include <QDir>
#include <QSignalSpy>
#include <QTemporaryDir>

#include <sys/resource.h>

#include <csignal>

namespace heddle::test {
namespace {

/// While it lives, a write past 100 bytes fails in this process and its children, as on a disk that has filled up.
class FullDisk {
public:
    FullDisk() {
        std::signal(SIGXFSZ, SIG_IGN);
        getrlimit(RLIMIT_FSIZE, &m_before);
        const rlimit tight{100, m_before.rlim_max};
        setrlimit(RLIMIT_FSIZE, &tight);
    }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &m_before); }

private:
    rlimit m_before{};
};

template <class Act>
auto onFullDisk(Act act) {
    const FullDisk full;
    return act();
}

} // namespace

class DiskTest : public QObject {
    Q_OBJECT

    QString path() const { return m_folder->filePath("graph.heddle"); }
    QStringList files() const { return QDir(m_folder->path()).entryList(QDir::Files | QDir::Hidden); }

    /// As an editor saves: by putting another file in its place.
    void replaceWithOneNode() const {
        writeOutput(path().toStdString(), R"({"heddle": 1, "nodes": [{"id": "theirs", "kind": "empty"}]})");
    }

    std::optional<QTemporaryDir> m_folder;

private slots:
    void savingKeepsTheLatestRunWhileAnEarlierIsOnShow() {
        const QTemporaryDir folder;
        const RunPointer run = latestRun(readRecording(bytesIn(HEDDLE_FORMAT_ONE "run.hrec"), "run"));
        ui::Session session;
        session.reset(readRecording(writeRecording(std::make_shared<Run>(*run), run), "two"));
        session.trace.selectLaunch(0);
        QVERIFY(session.trace.run() == session.trace.baseline());
        QVERIFY(session.files.saveRecording(folder.filePath("two.hrec")));
        QCOMPARE(traceOf(openFile(ui::FilePath(folder.filePath("two.hrec"))))->runs.size(), 2U);
    }

    void init() {
        m_folder.emplace();
        overwrite(path(), writeDocument(chainSample()));
    }

    /// A small file fails only as it is finished, and a large one while it is written.
    void aFullDiskLeavesTheOldFileWholeAtAnySize() {
        const std::string old = bytesIn(path());
        for (const std::size_t size : {101, 5'000, 1'000'000}) {
            QVERIFY_THROWS_EXCEPTION(OutputError,
                                     onFullDisk([&] { writeOutput(path().toStdString(), std::string(size, 'x')); }));
            QCOMPARE(bytesIn(path()), old);
            QCOMPARE(files(), QStringList{"graph.heddle"});
        }
    }

    void aFailedSaveSaysSoAndTheEditsStay() {
        const std::string old = bytesIn(path());
        ui::Session session;
        session.files.open(path());
        QTRY_VERIFY(!session.isBusy());
        session.document.edit("Rename", [](Document& /*document*/, Graph& graph) { graph.name.text = "renamed"; });
        session.trace.showRun(latestRun(readRecording(bytesIn(HEDDLE_FORMAT_ONE "run.hrec"), "run")), false);
        const QSignalSpy problems(&session.messages, &ui::Messages::problem);
        QVERIFY(!onFullDisk([&] { return session.files.save(path()) || session.files.saveRecording(path()); }));
        QCOMPARE(problems.size(), 2);
        QVERIFY(problems[0][0].toString().contains("graph.heddle was not saved"));
        QCOMPARE(bytesIn(path()), old);
        QVERIFY(!session.document.undoStack().isClean());
        QVERIFY(session.files.save(path()));
        QVERIFY(bytesIn(path()).find("renamed") != std::string::npos);
    }

    void aCommandOnAFullDiskLeavesItsOldOutput() {
        overwrite(m_folder->filePath("old.dot"), "earlier");
        const Outcome outcome =
            onFullDisk([&] { return runIn(m_folder->path(), "export graph.heddle --to dot -o old.dot"); });
        QVERIFY2(outcome.status == 2 && outcome.err.contains("old.dot: cannot be written"), outcome.transcript());
        QCOMPARE(bytesIn(m_folder->filePath("old.dot")), "earlier");
    }

    void aSaveKeepsALinkAndThePermissions() {
        const auto privately = QFile::ReadOwner | QFile::WriteOwner | QFile::ReadUser | QFile::WriteUser;
        QFile::setPermissions(path(), privately);
        const QString link = m_folder->filePath("link.heddle");
        QFile::link(path(), link);
        writeOutput(link.toStdString(), "new");
        QVERIFY(QFileInfo(link).isSymLink());
        QCOMPARE(bytesIn(path()), "new");
        QCOMPARE(QFile::permissions(path()), privately);
    }

    void aChangeByAnotherProgramIsOfferedAndOurOwnSaveIsNot() {
        WindowDriver driver;
        openAndSettle(driver, path());
        driver.addNode("empty");
        driver.key(Qt::Key_S, Qt::ControlModifier);
        QTest::qWait(400);
        QCOMPARE(questionIn(driver, "disk"), "");
        replaceWithOneNode();
        QTRY_COMPARE(questionIn(driver, "disk"), "Another program has changed graph.heddle.");
        QCOMPARE(driver.session().document.graph().nodes.size(), 6U);
        driver.press("disk.accept");
        driver.settle();
        QCOMPARE(driver.session().document.graph().nodes.size(), 1U);
        QCOMPARE(questionIn(driver, "disk"), "");
        overwrite(path(), writeDocument(chainSample()));
        QTRY_VERIFY(!questionIn(driver, "disk").isEmpty());
    }

    void aReloadIsOneUndoStepAndKeepsThoseBeforeIt() {
        ui::Session session;
        session.files.open(path());
        QTRY_VERIFY(!session.isBusy());
        const GraphName first = session.document.graph().name;
        session.document.edit("Rename", [](Document& /*document*/, Graph& graph) { graph.name.text = "mine"; });
        session.document.allowHostCode();
        replaceWithOneNode();
        session.files.reload();
        QTRY_VERIFY(!session.isBusy());
        QUndoStack& history = session.document.undoStack();
        QCOMPARE(session.document.graph().nodes.size(), 1U);
        QVERIFY(history.isClean() && !session.document.get().linked.allowsHostCode);
        history.undo();
        QCOMPARE(session.document.graph().name.text, "mine");
        QVERIFY(!history.isClean());
        history.undo();
        QCOMPARE(session.document.graph().name, first);
    }

    void neitherSideIsLostWhenBothHaveChanged() {
        WindowDriver driver;
        openAndSettle(driver, path());
        driver.addNode("empty");
        replaceWithOneNode();
        QTRY_VERIFY(!questionIn(driver, "disk").isEmpty());
        driver.press("disk.decline");
        driver.key(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(readDocument(bytesIn(path()), "mine").graphs.front().nodes.size(), 6U);
        QVERIFY(bytesIn(m_folder->filePath("graph-outside-edit.heddle")).find("theirs") != std::string::npos);
        QVERIFY2(driver.toast().contains("graph-outside-edit.heddle"), qPrintable(driver.toast()));
    }

    void aDeletedFileLeavesUnsavedWork() {
        WindowDriver driver;
        openAndSettle(driver, path());
        QFile::remove(path());
        QTRY_COMPARE(questionIn(driver, "disk"), "graph.heddle has been moved or deleted.");
        QVERIFY(driver.window().isWindowModified());
        driver.press("disk.accept");
        QCOMPARE(readDocument(bytesIn(path()), "again").graphs.front().nodes.size(), 5U);
        QCOMPARE(questionIn(driver, "disk"), "");
    }
};

HEDDLE_TEST(DiskTest)

} // namespace heddle::test

#include "DiskTest.moc"

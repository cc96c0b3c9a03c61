#include "tests/support/Suite.h"
#include "tests/ui/model/Files.h"

#include <QDirIterator>
#include <QProcess>
#include <QTemporaryDir>

namespace heddle::test {

class CrashTest : public QObject {
    Q_OBJECT

    static constexpr auto victimVariable = "HEDDLE_TEST_VICTIM";

    /// Another process runs this. It adds a node to the folder's graph.heddle, or to a new graph, and waits.
    static void editUntilKilled(const QDir& folder) {
        WindowDriver driver;
        driver.window().keepDraftsIn(folder.filePath("drafts"));
        folder.exists("graph.heddle") ? openAndSettle(driver, folder.filePath("graph.heddle"))
                                      : driver.press("start.new");
        driver.addNode("empty");
        QTest::qWait(120'000);
    }

    QString document() const { return m_folder->filePath("graph.heddle"); }
    QString drafts() const { return m_folder->filePath("drafts"); }

    QStringList draftFiles() const {
        QStringList found;
        for (QDirIterator files(drafts(), {"draft.heddle"}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            found << files.next();
        }
        return found;
    }

    void startVictim(QProcess& victim) const {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(victimVariable, m_folder->path());
        environment.insert("TMPDIR", m_folder->path());
        victim.setProcessEnvironment(environment);
        victim.start(QCoreApplication::applicationFilePath(), {"CrashTest"});
        WindowDriver::waitUntil([&] { return !draftFiles().isEmpty(); }, "a draft", std::chrono::seconds(60));
    }

    void editAndKill() const {
        QProcess victim;
        startVictim(victim);
        victim.kill();
        victim.waitForFinished();
    }

    static void restore(WindowDriver& driver) {
        driver.press("draft.accept");
        WindowDriver::waitUntil([&] { return driver.window().isWindowModified(); }, "the edits");
        driver.settle();
    }

    std::optional<QTemporaryDir> m_folder;

private slots:
    void initTestCase() {
        if (qEnvironmentVariableIsSet(victimVariable)) {
            editUntilKilled(qEnvironmentVariable(victimVariable));
            QFAIL("Nobody killed this process.");
        }
    }

    void init() {
        m_folder.emplace();
        overwrite(document(), writeDocument(chainSample()));
    }

    void afterAKillTheEditsAreOfferedUntilTheyAreAnsweredFor() {
        const std::string saved = bytesIn(document());
        QProcess victim;
        startVictim(victim);
        const auto nextStartAsks = [&] {
            WindowDriver driver;
            driver.window().keepDraftsIn(drafts());
            return questionIn(driver, "draft");
        };
        QCOMPARE(nextStartAsks(), "");
        victim.kill();
        victim.waitForFinished();
        QVERIFY(nextStartAsks().contains("unsaved edits to graph.heddle"));

        WindowDriver driver;
        driver.window().keepDraftsIn(drafts());
        const QStringList abandoned = draftFiles();
        restore(driver);
        QCOMPARE(driver.session().files.path().string(), document().toStdString());
        QCOMPARE(driver.session().document.graph().nodes.size(), 6U);
        QCOMPARE(bytesIn(document()), saved);
        QTRY_VERIFY(draftFiles().size() == 1 && draftFiles() != abandoned);
        driver.press("undo");
        QCOMPARE(driver.session().document.graph().nodes.size(), 5U);
        driver.press("redo");
        driver.key(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(readDocument(bytesIn(document()), "saved").graphs.front().nodes.size(), 6U);
        QTRY_VERIFY(QDir(drafts()).isEmpty());
    }

    void aGraphThatWasNeverSavedComesBack() {
        QFile::remove(document());
        editAndKill();
        WindowDriver driver;
        driver.window().keepDraftsIn(drafts());
        QVERIFY(questionIn(driver, "draft").contains("an untitled graph"));
        restore(driver);
        QCOMPARE(driver.session().document.graph().nodes.size(), 1U);
        QVERIFY(driver.session().files.path().empty());
    }

    void editsOutliveTheirFileAndADiscardedDraftIsGone() {
        editAndKill();
        const QString original = QFileInfo(draftFiles().front()).path();
        const QDir twin(drafts() + "/twin");
        twin.mkpath(".");
        for (const char* name : {"/origin", "/draft.heddle"}) {
            QFile::copy(original + name, twin.path() + name);
        }
        QFile::remove(document());
        WindowDriver driver;
        driver.window().keepDraftsIn(drafts());
        driver.press("draft.decline");
        QCOMPARE(draftFiles().size(), 1);
        restore(driver);
        QCOMPARE(driver.session().document.graph().nodes.size(), 6U);
        QVERIFY2(driver.toast().contains("their file cannot be read"), qPrintable(driver.toast()));
    }

    void closingWithoutSavingLeavesNoDraft() {
        {
            WindowDriver driver;
            driver.window().keepDraftsIn(drafts());
            openAndSettle(driver, document());
            driver.addNode("empty");
            QTRY_COMPARE(draftFiles().size(), 1);
        }
        QVERIFY(QDir(drafts()).isEmpty());
    }

    void aDraftThatCannotBeWrittenIsReported() {
        WindowDriver driver;
        driver.window().keepDraftsIn(document() + "/drafts");
        load(driver);
        driver.addNode("empty");
        QTRY_VERIFY(driver.toast().contains("would not survive a crash"));
    }
};

HEDDLE_TEST(CrashTest)

} // namespace heddle::test

#include "CrashTest.moc"

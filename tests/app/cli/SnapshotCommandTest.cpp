#include "engine/base/OutputFile.h"
#include "tests/app/cli/Program.h"

#include <QTemporaryDir>

namespace heddle::test {

class SnapshotCommandTest : public QObject {
    Q_OBJECT

    Outcome heddle(const QString& arguments) const { return runIn(m_folder->path(), arguments); }
    std::filesystem::path path(const char* name) const { return m_folder->filePath(name).toStdString(); }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init() {
        if (!QFile::exists(programPath("heddle-gpu"))) {
            QSKIP("This build has no heddle-gpu.");
        }
        m_folder = std::make_unique<QTemporaryDir>();
        for (const char* name : {"snapshot.heddle", "snapshot.data"}) {
            std::filesystem::copy(resourcePath(QString("examples/") + name).toStdString(), path(name));
        }
    }

    void badUsageNamesItsCause_data() {
        QTest::addColumn<QString>("cause");
        QTest::newRow("snapshot -- true") << "name the snapshot";
        QTest::newRow("snapshot -o a.heddle --launch 0 -- true") << "--launch needs a whole number from 1";
        QTest::newRow("snapshot -o a.heddle --trace all -- true") << "--trace is not an option of snapshot";
        QTest::newRow("snapshot -o - -- true") << "cannot go to a stream";
        QTest::newRow("snapshot -o mine.heddle -- true") << "is not a snapshot";
        QTest::newRow("snapshot -o a.heddle --running run.hrec") << "no program is being recorded";
        QTest::newRow("snapshot -o snapshot.heddle --definition step -- true")
            << "no graph called \"step\" came to launch 1";
        QTest::newRow("debug snapshot.heddle") << "Exactly 1 option";
        QTest::newRow("debug mine.heddle --first-nan") << "this is no snapshot";
        QTest::newRow("debug snapshot.heddle --node n9") << "no node called";
        QTest::newRow("debug snapshot.heddle --node n0 --save buffer5=x.npy") << "n0 has no tensor called";
    }
    void badUsageNamesItsCause() {
        QFETCH(QString, cause);
        writeOutput(path("mine.heddle"), R"({"heddle": 1})");
        const Outcome outcome = heddle(QTest::currentDataTag());
        QVERIFY2(outcome.status == 2 && outcome.err.contains(cause), outcome.transcript());
        QVERIFY(heddle("check snapshot.heddle").status == 0 && file_size(path("mine.heddle")) == 13);
    }

    void aMissingDamagedOrOutsideFolderIsNamed() {
        resize_file(path("snapshot.data/index"), 50);
        Outcome outcome = heddle("run snapshot.heddle");
        QVERIFY2(outcome.status == 1 && outcome.err.contains("its index is cut short"), outcome.transcript());

        const QTemporaryDir outside;
        rename(path("snapshot.data"), outside.filePath("moved").toStdString());
        outcome = heddle("check snapshot.heddle");
        QVERIFY2(outcome.status == 1 && outcome.out.contains("the snapshot's data folder, is missing"),
                 outcome.transcript());

        create_directory_symlink(outside.filePath("moved").toStdString(), path("snapshot.data"));
        outcome = heddle("debug snapshot.heddle --serial");
        QVERIFY2(outcome.status == 1 && outcome.err.contains("--allow-outside"), outcome.transcript());
    }

    void itIsNotExportedAsAProgram() {
        const Outcome outcome = heddle("export snapshot.heddle --to cpp -o a.cu");
        QVERIFY2(outcome.status != 0 && outcome.err.contains("A snapshot holds machine code"), outcome.transcript());
    }
};

HEDDLE_TEST(SnapshotCommandTest)

} // namespace heddle::test

#include "SnapshotCommandTest.moc"

#include "engine/base/Files.h"
#include "engine/base/OutputFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"

#include <QTemporaryDir>

using namespace heddle;
using namespace heddle::test;

namespace {

/// Shows a copy of a recording, whose graphs are "graph 1" and so on.
struct NamingStage : ProfileDriver {
    QTemporaryDir folder;
    QString path = folder.filePath("run.hrec");
    std::filesystem::path names = (path + ".names.json").toStdString();

    void openCopyOf(const QString& name) {
        QFile::remove(path);
        QFile::copy(resourcePath("../tests/data/numbers/" + name), path);
        open(path);
    }

    void rename(const QString& graph, const QString& name) {
        clickRow("graphList", graph);
        key(Qt::Key_F2);
        key(Qt::Key_Backspace);
        type(name);
        key(Qt::Key_Return);
        QCoreApplication::processEvents();
        settle();
    }

    QString nameInFile(std::size_t graph) const {
        return QString::fromStdString(documentOf(heddle::openFile(path.toStdString())).graphs.at(graph).name.text);
    }
};

} // namespace

class GraphNamesTest : public QObject {
    Q_OBJECT

private slots:
    void aNameIsKeptAndCanBeTakenBack() {
        NamingStage stage;
        stage.openCopyOf("pool-ascending.hrec");
        const std::string recording = readExactly(stage.path.toStdString());
        stage.rename("graph 2", "<b>batch \"4\"");
        QCOMPARE(stage.graphName(), "<b>batch \"4\"");
        stage.rename("graph 3", "third");
        stage.rename("third", "batch 1");
        QCOMPARE(stage.nameInFile(1), "<b>batch \"4\"");
        QCOMPARE(stage.nameInFile(2), "batch 1");
        QVERIFY(readExactly(stage.path.toStdString()) == recording);

        stage.rename("batch 1", "");
        QCOMPARE(stage.graphName(), "graph 3");
    }

    void aNameThatIsTakenIsRefused() {
        NamingStage stage;
        stage.openCopyOf("pool-ascending.hrec");
        stage.rename("graph 2", "graph 3");
        QVERIFY2(stage.toast().contains("belongs to another graph"), qPrintable(stage.toast()));
        QCOMPARE(stage.graphName(), "graph 2");
    }

    void anotherProgramsGraphDoesNotInheritAName() {
        NamingStage stage;
        stage.openCopyOf("nccl.hrec");
        stage.rename("graph 1", "all-reduce");
        stage.openCopyOf("pool-ascending.hrec");
        QCOMPARE(stage.nameInFile(0), "graph 1");
        stage.rename("graph 1", "small");
        stage.openCopyOf("nccl.hrec");
        QCOMPARE(stage.graphName(), "all-reduce");
    }

    void damagedNamesAreReportedAndNotReplaced() {
        NamingStage stage;
        writeOutput(stage.names, "{\"names\": [");
        stage.openCopyOf("nccl.hrec");
        QVERIFY(stage.session().trace.get()->warnings.back().find("run.hrec.names.json") != std::string::npos);
        stage.rename("graph 1", "all-reduce");
        QVERIFY2(stage.toast().contains("damaged"), qPrintable(stage.toast()));
        QCOMPARE(readExactly(stage.names), "{\"names\": [");
    }
};

HEDDLE_TEST(GraphNamesTest)
#include "GraphNamesTest.moc"

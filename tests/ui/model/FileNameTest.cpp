#include "engine/base/OutputFile.h"
#include "tests/support/Suite.h"
#include "tests/ui/model/Files.h"
#include "ui/panels/record/ProgramRecorder.h"
#include "ui/panels/record/RecordDialog.h"
#include "ui/widgets/Widgets.h"

#include <QTemporaryDir>

namespace heddle::test {

/// The window is started in a folder whose name is not UTF-8, and the document's name is not either.
class FileNameTest : public QObject {
    Q_OBJECT

    static void open(WindowDriver& driver) {
        driver.window().open(document);
        driver.settle();
        QCOMPARE(driver.session().document.graph().nodes.size(), 5U);
    }

    static constexpr const char* document = "caf\xe9.heddle";
    std::filesystem::path m_before = std::filesystem::current_path();
    std::optional<QTemporaryDir> m_root;

private slots:
    void init() {
        const auto folder = std::filesystem::path(m_root.emplace().path().toStdString()) / "\xff\xfe";
        create_directory(folder);
        current_path(folder);
        Document linking = chainSample();
        linking.build.files = {"more.cu"};
        writeOutput("more.cu", "// One");
        writeOutput(document, writeDocument(linking));
    }

    /// QTemporaryDir cannot remove such names.
    void cleanup() {
        current_path(m_before);
        std::filesystem::remove_all(m_root->path().toStdString());
    }

    void theDocumentIsSavedWatchedAndRemembered() {
        WindowDriver driver;
        open(driver);
        driver.addNode("empty");
        driver.key(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(documentOf(openFile(document)).graphs.front().nodes.size(), 6U);
        QCOMPARE(std::distance(std::filesystem::directory_iterator("."), {}), 2);
        QVERIFY(ui::FileCommands::recentFiles().at(0) == std::filesystem::current_path() / document);

        writeOutput("more.cu", "// Another");
        QTRY_COMPARE(*driver.session().document.get().linked.files.at(0).contents, "// Another");
        writeOutput(document, writeDocument(chainSample()));
        QTRY_VERIFY(questionIn(driver, "disk").startsWith("Another program has changed caf"));
    }

    void saveAsBeginsInThatFolder() {
        WindowDriver driver;
        open(driver);
        driver.saveAs("copy.heddle");
        QVERIFY(driver.session().files.path() == std::filesystem::current_path() / "copy.heddle");
        QCOMPARE(documentOf(openFile("copy.heddle")).build.files, std::vector<std::string>{"more.cu"});
    }

    void aSaveNeverReplacesALinkedFile() {
        WindowDriver driver;
        open(driver);
        std::filesystem::create_hard_link("more.cu", "other.heddle");
        QVERIFY(!driver.session().files.save("other.heddle"));
        QVERIFY(driver.toast().contains("it is an input"));
        QCOMPARE(readFile("other.heddle"), "// One");
    }

    void aProgramIsRecordedThere() {
        if (!ui::ProgramRecorder::unavailableReason().isEmpty()) {
            QSKIP("This build has no recorder.");
        }
        ui::RecordRequest request = ui::RecordDialog({}, {}, nullptr).request();
        request.command = "touch ran";
        ui::Session session;
        ui::ProgramRecorder recorder(session);
        recorder.start(request);
        QTRY_COMPARE(recorder.status(), "The program has ended");
        QVERIFY(ui::fileExists("ran") && session.files.path() == std::filesystem::current_path() / "run.hrec");
        QVERIFY(file_size(session.files.path()) > 0);
    }

    void namesInARecordingStayOnOneLine() {
        WindowDriver driver;
        openAndSettle(driver, resourcePath("../tests/data/odd-names.hrec"));
        const auto& graphs = driver.session().document.get().graphs;
        QVERIFY(std::ranges::any_of(
            graphs, [](const Graph& graph) { return graph.name.text.find('\n') != std::string::npos; }));
        for (std::size_t index = 0; index < graphs.size(); ++index) {
            driver.session().document.showGraph(index);
            driver.settle();
            for (const QPushButton* button : driver.window().findChildren<QPushButton*>()) {
                QVERIFY2(!button->text().contains('\n'), qPrintable(button->objectName()));
            }
            for (const QLabel* label : driver.window().findChildren<QLabel*>()) {
                const bool isOneLine = label->sizeHint().height() < 2 * label->fontMetrics().height();
                QVERIFY2(!label->isVisible() || label->wordWrap() || !label->text().contains('\n') || isOneLine,
                         qPrintable(label->text()));
            }
        }
    }
};

HEDDLE_TEST(FileNameTest)

} // namespace heddle::test

#include "FileNameTest.moc"

#include "tests/engine/formats/codegen/Programs.h"
#include "tests/support/Suite.h"
#include "ui/shell/export/ExportMenu.h"

#include <QSignalSpy>
#include <QSvgRenderer>
#include <QTemporaryDir>

using namespace heddle;
using namespace heddle::test;

class PictureExportTest : public QObject {
    Q_OBJECT

    QByteArray exported(const QString& input, const QString& format, const QStringList& options = {}) const {
        const QString path = m_folder.filePath("out." + format);
        const Outcome outcome = runHeddle(QStringList{"export", input, "--to", format, "-o", path} + options);
        if (outcome.status != 0) {
            throw std::runtime_error(outcome.transcript.toStdString());
        }
        return contentsOf(path);
    }

    QString written(const QByteArray& document) const {
        writeFile(m_folder.filePath("in.heddle"), document);
        return m_folder.filePath("in.heddle");
    }

    /// With a cycle, which stops a program but not a picture.
    QString awkward() const { return written(contentsOf(":/documents/awkward.heddle")); }

    static QStringList textsIn(const QByteArray& svg) {
        QStringList texts;
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == QString("text")) {
                texts << reader.readElementText();
            }
        }
        return reader.hasError() ? QStringList() : texts;
    }

    QTemporaryDir m_folder;

private slots:
    void graphvizReadsTheNamesAndClustersBack() {
        exported(awkward(), "dot");
        const Outcome drawn = runProgram("dot", {"-Tsvg", m_folder.filePath("out.dot")});
        QVERIFY2(drawn.status == 0 && drawn.errors.isEmpty(), qPrintable(drawn.transcript));
        const QStringList texts = textsIn(drawn.output.toUtf8());
        QVERIFY2(texts.contains("<a> & \"b\" \\") && texts.contains("outer: body") && texts.contains("inside"),
                 qPrintable(texts.join('|')));
        QCOMPARE(drawn.output.count(R"(class="cluster")"), 2);
        QCOMPARE(drawn.output.count(R"(class="edge")"), 2);
    }

    void dotTellsEdgeFormsApartAndHasTimesOnlyFromARecording() {
        const QByteArray plain = exported(resourcePath("examples/pdl-overlap.heddle"), "dot");
        QCOMPARE(plain.count("->"), 5);
        QCOMPARE(plain.count(R"([label="programmatic", style=dashed)"), 1);
        QVERIFY(!plain.contains("µs"));
        // The producer works for 120 µs by the clock.
        const QString measured = exported(resourcePath("examples/pdl-overlap.hrec"), "dot");
        QVERIFY(measured.contains(QRegularExpression(R"(label="produce\\n.*\\n12\d\.\d µs")")));
        QVERIFY(measured.contains("µs overlap"));
    }

    void svgIsWellFormedAndShowsNestedGraphs() {
        const QByteArray svg = exported(awkward(), "svg");
        QVERIFY(QSvgRenderer(svg).isValid());
        QVERIFY(!svg.contains("<image"));
        QCOMPARE(textsIn(svg).filter(R"(<a> & "b")").size(), 1);
        QCOMPARE(textsIn(svg).filter("outer › ").size(), 1);
    }

    void pngFollowsTheTheme() {
        const QString example = resourcePath("examples/bisection.heddle");
        const QImage dark = QImage::fromData(exported(example, "png"));
        const QImage light = QImage::fromData(exported(example, "png", {"--theme", "light"}));
        QCOMPARE(dark.size(), light.size());
        QVERIFY(dark.pixelColor(1, 1).lightness() < 60 && light.pixelColor(1, 1).lightness() > 200);
    }

    void aHugeGraphGivesABoundedPicture() {
        const auto spreadOut = [this](int count) {
            QByteArrayList nodes;
            for (int index = 0; index < count; ++index) {
                nodes << QString(R"({"id": "n%1", "kind": "empty", "at": [%2, %3]})")
                             .arg(index)
                             .arg(index % 15 * 16000)
                             .arg(index / 15 * 16000)
                             .toUtf8();
            }
            return written(QByteArray(R"({"heddle": 1, "nodes": [%]})").replace('%', nodes.join(',')));
        };
        const QImage image = QImage::fromData(exported(spreadOut(200), "png"));
        QVERIFY(image.width() > 1000 && image.width() * image.height() < 32.1e6);
        const QByteArray folded = exported(spreadOut(3000), "svg");
        QVERIFY(folded.size() < 1e5 && folded.contains("3,000 nodes shown as 1") && folded.contains("3,000 × empty"));
    }

    void theMenuWritesEachFormatAndKeepsLinkedFiles() {
        ui::Session session;
        session.reset(openFile(resourcePath("examples/pdl-overlap.heddle").toStdString()),
                      m_folder.filePath("pdl.heddle"));
        ui::ExportMenu menu(
            session, [&](auto&, auto&, const QString& suffix) { return m_folder.filePath("menu." + suffix); }, nullptr);
        const auto choose = [&](const QString& format) {
            menu.popup({});
            QTest::mouseClick(&menu, Qt::LeftButton, {},
                              menu.actionGeometry(menu.findChild<QAction*>("export-" + format)).center());
        };
        for (const auto& [format, suffix, mark] : {std::tuple("cpp", "cu", "cudaGraphDependencyTypeProgrammatic"),
                                                   {"cpp-pair", "cuh", "struct Nodes"},
                                                   {"python", "py", "CU_GRAPH_DEPENDENCY_TYPE_PROGRAMMATIC"},
                                                   {"dot", "dot", "digraph"},
                                                   {"svg", "svg", "</svg>"},
                                                   {"png", "png", "IHDR"}}) {
            choose(format);
            QVERIFY2(contentsOf(m_folder.filePath("menu.") + suffix).contains(mark), format);
        }

        QVERIFY(!menu.findChild<QAction*>("export-csv")->isEnabled());
        session.trace.showRun(latestRun(traceOf(openFile(resourcePath("examples/pdl-overlap.hrec").toStdString()))),
                              false);
        const QSignalSpy written(&menu, &ui::ExportMenu::exported);
        choose("csv");
        choose("trace");
        QTRY_COMPARE(written.size(), 2);
        QVERIFY(contentsOf(m_folder.filePath("menu.csv")).contains("produce"));
        QVERIFY(contentsOf(m_folder.filePath("menu.json")).contains("traceEvents"));

        writeFile(m_folder.filePath("menu.cu"), "// The user's kernels.");
        session.document.edit("Link", [](Document& document, Graph& /*graph*/) { document.build.files = {"menu.cu"}; });
        const QSignalSpy problems(&session.messages, &ui::Messages::problem);
        choose("cpp");
        QVERIFY(problems.value(0).value(0).toString().contains("would replace it"));
        QCOMPARE(contentsOf(m_folder.filePath("menu.cu")), "// The user's kernels.");
    }
};

HEDDLE_TEST(PictureExportTest)
#include "PictureExportTest.moc"

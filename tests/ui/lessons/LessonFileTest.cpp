#include "engine/base/Error.h"
#include "engine/lessons/Figures.h"
#include "engine/lessons/Lesson.h"
#include "engine/lessons/Match.h"
#include "engine/lessons/OffScript.h"
#include "engine/model/Edits.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <fmt/format.h>

#include <fstream>

namespace heddle::test {
namespace {

std::filesystem::path shippedLesson(const QString& name) {
    return resourcePath("lessons/" + name).toStdString();
}

/// A copy of the first lesson, to be spoilt.
class LessonCopy {
public:
    LessonCopy() {
        std::filesystem::copy(shippedLesson("01-first-graph"), folder(), std::filesystem::copy_options::recursive);
    }

    std::filesystem::path folder() const { return m_folder.filePath("lesson").toStdString(); }

    void replace(const QString& from, const QString& to) const {
        QFile file(folder() / lessonScriptName);
        QVERIFY(file.open(QIODevice::ReadWrite));
        QString text = file.readAll();
        QVERIFY(text.contains(from));
        file.resize(0);
        file.write(text.replace(text.indexOf(from), from.size(), to).toUtf8());
    }

private:
    QTemporaryDir m_folder;
};

struct CommandResult {
    int status = 0;
    QString output;
};

CommandResult heddleLesson(const QStringList& arguments) {
    QProcess process;
    process.setProcessChannelMode(QProcess::MergedChannels);
    process.start(programPath("heddle"), QStringList{"lesson"} + arguments);
    process.waitForFinished();
    return {process.exitCode(), process.readAll()};
}

std::vector<RunPointer> recordedRunsOf(const Lesson& lesson) {
    std::vector<RunPointer> runs;
    runs.reserve(lesson.steps.size());
    for (const LessonStep& step : lesson.steps) {
        runs.push_back(latestRun(readTaskRecording(lesson, step.tasks.back())));
    }
    return runs;
}

} // namespace

class LessonFileTest : public QObject {
    Q_OBJECT

private slots:
    void aFaultIsRefusedWithItsLineAndCause_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("cause");
        QTest::newRow("newer") << "\"lesson\": 1" << "\"lesson\": 2"
                               << "lesson.json:2: the lesson has format version 2";
        QTest::newRow("key") << "\"panel\"" << "\"pane\"" << "unknown key \"pane\"";
        QTest::newRow("answer") << "\"answer\": 1" << "\"answer\": 4" << "from 1 to 3";
        QTest::newRow("figure") << "{total}" << "{totl}" << "there is no figure {totl}";
        QTest::newRow("brace") << "{value x}" << "{value x" << "brace is not closed";
        QTest::newRow("action") << "\"do\": \"run\"" << "\"do\": \"fly\"" << "must be one of run, capture";
        QTest::newRow("no run") << "\"do\": \"run\"" << "\"do\": \"trim\"" << "first action is a run";
        QTest::newRow("no streams") << "\"do\": \"run\"" << "\"do\": \"capture\"" << "needs a stream program";
        QTest::newRow("id") << "\"id\": \"launch\"" << "\"id\": \"../launch\"" << "small letters";
        QTest::newRow("end") << "\"connect\": [\"twice\"" << "\"connect\": [\"thrice\""
                             << "nothing is called \"thrice\"";
        QTest::newRow("edge") << "\"disconnect\": [\"fill\"" << "\"disconnect\": [\"copy\"" << "no such edge";
        QTest::newRow("node") << "\"kind\": \"memcpy\"" << "\"kind\": \"copy\"" << "must be one of kernel";
        QTest::newRow("spot") << "\"edge\": [\"twice\"" << "\"edge\": [\"thrice\"" << "no node is called \"thrice\"";
        QTest::newRow("select") << "\"select\": \"twice\"" << "\"select\": \"thrice\""
                                << "no node is called \"thrice\"";
        QTest::newRow("two kinds") << "\"do\": \"run\"" << "\"do\": \"run\", \"look\": \"calls\"" << "exactly one of";
        QTest::newRow("no snapshot") << "\"do\": \"run\"" << "\"do\": \"first_nan\"" << "needs a snapshot";
        QTest::newRow("no output") << "\"result\": " << "\"output\": \"out.txt\", \"result\": "
                                   << "out.txt: No such file";
        QTest::newRow("far output") << "\"result\": " << "\"output\": \"../out.txt\", \"result\": " << "own folder";
        QTest::newRow("idle") << "\"connect\": [\"twice\", \"copy\"]" << "\"connect\": [\"fill\", \"twice\"]"
                              << "change nothing";
    }
    void aFaultIsRefusedWithItsLineAndCause() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        QFETCH(QString, cause);
        const LessonCopy copy;
        copy.replace(from, to);
        try {
            readLesson(copy.folder());
            QFAIL("It was read.");
        } catch (const FileError& error) {
            QVERIFY2(QString(error.what()).contains(cause), error.what());
            QVERIFY2(QString(error.what()).contains("lesson.json:"), error.what());
        }
    }

    void theCommandFindsEveryShippedLessonWhole() {
        QStringList folders;
        for (const QFileInfo& folder : QDir(resourcePath("lessons")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            folders << folder.filePath();
        }
        const CommandResult result = heddleLesson(folders);
        QVERIFY2(result.status == 0, qPrintable(result.output));
        QCOMPARE(result.output.count(", recorded on NVIDIA"), folders.size());
    }

    void aProgramThatIsALinkIsRefused() {
        const LessonCopy copy;
        std::filesystem::create_symlink(shippedLesson("04-races") / "program.cu", copy.folder() / "other.cu");
        QVERIFY_THROWS_EXCEPTION(FileError, readLesson(copy.folder()));
    }

    void aScriptWithOnlyTheKeysOfTheFirstReleaseIsRead() {
        const LessonCopy copy;
        std::filesystem::remove(copy.folder() / "program.cu");
        std::ofstream(copy.folder() / lessonScriptName) << R"({"lesson": 1, "title": "Fill", "summary": "", "steps": [
            {"id": "five", "title": "Five", "text": "", "question": {"text": "?", "choices": ["6", "10"], "answer": 2},
             "tasks": [{"text": "Set it.", "point": {"node": "fill", "panel": "Buffers", "controls": ["Value"]},
                        "edits": [{"set": "fill/value", "to": 5}]}, {"text": "Run it.", "do": "run"}],
             "result": "{value x}", "panel": "buffers", "compare": true}], "takeaways": ["Done."]})";
        const Lesson lesson = readLesson(copy.folder());
        QCOMPARE(lesson.steps.at(0).tasks.at(1).recording, "recordings/five.hrec");
        QVERIFY(lesson.programs.empty());
    }

    void everyShippedLessonNamesTheCallsOfItsProgram() {
        static const QRegularExpression call(R"(\bcuda[A-Z]\w+)");
        for (const QString& name : QDir(resourcePath("lessons")).entryList({"0*", "10-*"}, QDir::Dirs)) {
            const Lesson lesson = readLesson(shippedLesson(name));
            const QString program = QString::fromStdString(lesson.programs.at(0).text);
            QSet<QString> shared;
            for (const LessonStep& step : lesson.steps) {
                const std::string text = fmt::format("{} {} {} {}", step.text, step.code, step.result, step.resultCode);
                for (const QRegularExpressionMatch& match : call.globalMatch(QString::fromStdString(text))) {
                    if (program.contains(match.captured())) {
                        shared << match.captured();
                    }
                }
            }
            QVERIFY2(!shared.isEmpty(), qPrintable(name));
        }
    }

    void aRecordingOfAnOlderScriptIsRefused() {
        const LessonCopy copy;
        copy.replace("\"grid\": [4]", "\"grid\": [2]");
        const CommandResult result = heddleLesson({copy.folder().c_str()});
        QCOMPARE(result.status, 1);
        QVERIFY2(result.output.contains("splice.hrec: this is the recording of another graph"),
                 qPrintable(result.output));
        QVERIFY(!result.output.contains("copy.hrec"));
    }

    void onlyWhatTheGpuWouldNoticeDepartsFromTheScript() {
        const Lesson lesson = readLesson(shippedLesson("03-fork-and-join"));
        const Document& forked = lesson.steps[1].tasks.back().document;
        Document own = forked;
        Graph& graph = own.graphs.front();
        const NodeId blur = graph.find(NodeName("blur"))->id;
        std::ranges::reverse(graph.edges);
        editNode(graph, blur).position = {900, 900};
        std::get<Kernel>(editNode(graph, blur).operation).arguments[2] = Number::real(60);
        QVERIFY(departures(forked, own, graph).empty());
        QVERIFY(!isExactly(forked, own, graph));
        conform(own, graph, forked);
        QVERIFY(isExactly(forked, own, graph));
        QCOMPARE(graph.find(blur)->position->x, 900);

        std::get<Kernel>(editNode(graph, blur).operation).arguments[2] = Number::integer(61);
        QCOMPARE(departures(forked, own, graph),
                 std::vector<std::string>{"changed kernel blur (argument microseconds 60 → 61)"});
    }

    /// The kernels work for 10, 60, 30 and 10 µs.
    void anEstimateFollowsTheEdges() {
        const Lesson lesson = readLesson(shippedLesson("03-fork-and-join"));
        const std::vector<RunPointer> runs = recordedRunsOf(lesson);
        const auto isAbout = [&](const Graph& graph, double microseconds) {
            const double length = toMicroseconds(estimateOffScript(lesson.start, graph, runs)->length);
            return length > microseconds - 1 && length < microseconds + 15;
        };
        Graph graph = lesson.start.graphs.front();
        const auto idOf = [&](const char* name) { return graph.find(NodeName(name))->id; };
        removeEdge(graph, {idOf("blur"), idOf("sharpen")});
        QVERIFY(isAbout(graph, 70));

        const NodeId again = addNode(graph, *graph.find(NodeName("blur")));
        addEdge(graph, {idOf("blur"), again});
        QVERIFY(isAbout(graph, 130));

        std::get<Kernel>(editNode(graph, idOf("load")).operation).arguments[2] = Number::integer(500);
        addNode(graph, {.name = NodeName("clear"), .operation = Memset{{BufferName("input")}}});
        const OffScriptEstimate estimate = *estimateOffScript(lesson.start, graph, runs);
        QCOMPARE(estimate.changed, std::vector{NodeName("load")});
        QCOMPARE(estimate.unknown, std::vector{NodeName("clear")});
        QCOMPARE(estimate.device, runs.front()->device.name);

        graph.edges.push_back({again, idOf("load")});
        QVERIFY(!estimateOffScript(lesson.start, graph, runs));
    }

    void aFigureWithNoRunIsNotMadeUp() {
        FilledText filled = fillFigures("It took {total}.", {});
        std::erase(filled.text, figureMark);
        QCOMPARE(filled.text, "It took not measured.");
        QCOMPARE(filled.missing, std::vector<std::string>{"total"});
    }
};

HEDDLE_TEST(LessonFileTest)

} // namespace heddle::test

#include "LessonFileTest.moc"

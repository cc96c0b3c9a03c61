#include "engine/base/Files.h"
#include "engine/formats/codegen/Export.h"
#include "engine/formats/hrec/EventCodec.h"
#include "engine/formats/hrec/Frames.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/trace/records/Records.h"
#include "tests/engine/formats/Files.h"

#include <QStringEncoder>

namespace heddle::test {

class RealFilesTest : public QObject {
    Q_OBJECT

    static std::string utf16(const std::string& text, QStringEncoder::Encoding order, bool hasMark) {
        QStringEncoder encode(order, hasMark ? QStringEncoder::Flag::WriteBom : QStringEncoder::Flag::Default);
        return QByteArray(encode(QString::fromStdString(text))).toStdString();
    }

    static QString reading(const std::string& bytes) { return fingerprintOf(openFile(fileWith(bytes))); }

private slots:
    void encodingsChangeNothing_data() {
        QTest::addColumn<QString>("path");
        QTest::newRow("plain dump") << corpusPath("dumps/conditionals.plain.dot").c_str();
        QTest::newRow("verbose dump") << corpusPath("dumps/all-kinds.verbose.dot").c_str();
        QTest::newRow("trace") << corpusPath("traces/encoder.json.gz").c_str();
        QTest::newRow("document") << resourcePath("examples/pdl-overlap.heddle");
    }
    void encodingsChangeNothing() {
        QFETCH(QString, path);
        const std::string text = readFile(path.toStdString());
        const QString clean = fingerprintOf(openFile(path.toStdString()));
        const std::string crlf = replacedIn(text, "\n", "\r\n");
        QCOMPARE(reading("\xef\xbb\xbf" + crlf), clean);
        QCOMPARE(reading(replacedIn(text, "\n", "\r")), clean);
        QCOMPARE(reading("\n\n  " + text), clean);
        QCOMPARE(reading(gzipped(text)), clean);
        QCOMPARE(reading(utf16(crlf, QStringEncoder::Utf16LE, true)), clean);
        QVERIFY(refusalOf(utf16(text, QStringEncoder::Utf16LE, false)).contains("byte-order mark"));
        QCOMPARE(reading(gzipped(utf16(text, QStringEncoder::Utf16BE, true))), clean);
    }

    void utf16KeepsEveryCharacter() {
        const std::string text = dumpOf(clusterOf(1, {"é€😀"}));
        QCOMPARE(traceFrom(utf16(text, QStringEncoder::Utf16LE, true))->names.at(0).whole, "é€😀");
        // One of the two has a character astride the end of the first part that is read.
        for (const char* shift : {"", "x"}) {
            const std::string name = shift + QString("😀").repeated(40'000).toStdString();
            const std::string dump = utf16(dumpOf(clusterOf(1, {name})), QStringEncoder::Utf16BE, true);
            QVERIFY(traceFrom(dump)->names.at(0).whole == name);
        }
    }

    void aFlippedBitInGzipIsNeverReadAsData() {
        const std::string whole = readExactly(corpusPath("traces/encoder.json.gz"));
        for (std::size_t at = 100; at < whole.size(); at += 97) {
            std::string bytes = whole;
            bytes[at] ^= 4;
            const QString refusal = refusalOf(bytes);
            // A flip may also choose another place to copy the same bytes from.
            QVERIFY2(refusal.contains("gzip data is damaged") || reading(bytes) == reading(whole), qPrintable(refusal));
        }
    }

    void wholeNumbersMayBeSpelledAsRealOnes() {
        const Document document = documentOf(openFile(fileWith(R"({"heddle": 1.0,
            "buffers": [{"id": "x", "type": "f32", "count": 1024.0}],
            "nodes": [{"id": "k", "kind": "kernel", "function": "k", "grid": [1e3], "block": 2.56e2, "priority": -1.0,
                       "at": [4.0, -2e1]}]})")));
        const Node& node = *document.graphs[0].nodes[0];
        QCOMPARE(document.buffers[0].count, 1024U);
        QVERIFY(node.as<Kernel>()->grid.x == 1000 && node.as<Kernel>()->block.x == 256);
        QVERIFY(node.as<Kernel>()->priority == -1 && node.position == (Position{4, -20}));
        for (const std::string count : {"1024.5", "-1.0", "1e30"}) {
            QVERIFY(refusalOf(R"({"heddle": 1, "buffers": [{"id": "x", "type": "u8", "count": )" + count + "}]}")
                        .contains("must be a whole number"));
        }
        const TracePointer trace = traceFrom(R"([{"ph": "X", "cat": "kernel", "name": "k", "ts": 1, "dur": 1,
            "args": {"grid": [1e3, 2.0, 1], "block": [1.28E2, 1, 1]}}])");
        QVERIFY(trace->works.at(0).grid == (Dim3{1000, 2, 1}) && trace->works[0].block == (Dim3{128, 1, 1}));
    }

    void anEarlyRecordingShowsACutBeforeARun() {
        const std::string whole = readExactly(resourcePath("examples/pdl-overlap.hrec").toStdString());
        QVERIFY(warningsOf(openFile(fileWith(whole))).empty());
        std::string_view frames = std::string_view(whole).substr(writeRecording({}).size());
        std::string early = writeRecording({});
        for (int devices = 0; devices < 2;) {
            if (const auto event = decodeEvent(takeFrame(frames).value())) {
                early += makeFrame(encodeEvent(*event), Compression::None);
                devices += std::holds_alternative<DeviceInfo>(*event) ? 1 : 0;
            }
        }
        QVERIFY(warningsOf(openFile(fileWith(early))).at(0).ends_with("it is cut short."));
    }

    void noShippedRecordingHasAWarningOfACut() {
        int files = 0;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(resourcePath("").toStdString())) {
            if (entry.path().extension() == ".hrec") {
                QVERIFY2(warningsOf(openFile(entry.path())).empty(), entry.path().c_str());
                ++files;
            }
        }
        QVERIFY(files > 40);
    }

    void logLinesAroundADumpAreSkipped() {
        const std::string dump = corpusText("dumps/all-kinds.verbose.dot");
        for (const char* before :
             {"[INFO] writing the digraph \"now\n", "{\"level\": \"info\"}\n", "{rank 0} starting\n", "12:00 dump: "}) {
            QCOMPARE(reading(before + dump + "done } \" {\n"), reading(dump));
        }
        QCOMPARE(reading("[0] 12:00:09 " + replacedIn(dump, "\n", "\n\x1b[32m[0]\x1b[0m 12:00:10 ")), reading(dump));
    }

    void severalDumpsAreSeveralGraphs() {
        const std::string dump = corpusText("dumps/nested-children.plain.dot");
        const TracePointer trace = traceFrom(dump + "next\n" + dump.substr(0, 300) + "\n" + dump);
        QVERIFY(countsOf(trace).graphs == 2 && countsOf(trace).nodes == 22);
        QVERIFY(trace->document.graphs[0].name != trace->document.graphs[1].name);
        QVERIFY(trace->warnings.at(0).find("cut short") != std::string::npos);
    }

    void aNameOver16KiBIsKeptWhole() {
        const std::string name(40'000, 'n');
        QCOMPARE(traceFrom(dumpOf(clusterOf(1, {name})))->names.at(0).whole, name);
    }

    void aBareArrayIsATrace() {
        const std::string trace = corpusText("traces/pdl.json.gz");
        const std::size_t start = trace.find('[', trace.find("traceEvents"));
        QCOMPARE(reading(trace.substr(start, trace.rfind(']') + 1 - start)), reading(trace));
    }

    void aTraceOpensUpToAnyCut() {
        const std::string text = corpusText("traces/pdl.json.gz");
        std::size_t spans = 0;
        for (std::size_t length = text.find("\"kernel\""); length < text.size(); length += 199) {
            const TracePointer trace = traceFrom(text.substr(0, length));
            QVERIFY(trace->warnings.at(0).find("cut short") != std::string::npos);
            QVERIFY(trace->spans.size() >= spans);
            spans = trace->spans.size();
        }
        QCOMPARE(spans, 24U);
        const std::string packed = readExactly(corpusPath("traces/encoder.json.gz"));
        const TracePointer trace = traceFrom(packed.substr(0, packed.size() / 2));
        QVERIFY(!trace->spans.empty() && trace->spans.size() < 360 && trace->warnings.size() == 1);
    }

    void aRecordingOfAProgramOpensUpToAnyCut() {
        const auto frame = [](std::uint32_t process, const raw::Record& record) {
            return makeFrame(encodeEvent(Observed{process, raw::encodeRecord(record)}), Compression::None);
        };
        const std::string start = writeRecording({}) + frame(0, raw::RecordingBegan{{"train"}});
        const std::string whole = start + frame(0, raw::ProgramEnded{});
        const auto saysCut = [](const TracePointer& trace) {
            return std::ranges::any_of(trace->warnings, [](const std::string& text) {
                return text.find("is cut short") != std::string::npos;
            });
        };
        QVERIFY(traceFrom(gzipped(whole))->source == TraceSource::Recorder && !saysCut(traceFrom(whole)));
        for (std::size_t length = start.size(); length < whole.size(); ++length) {
            QVERIFY(saysCut(traceFrom(whole.substr(0, length))));
        }
    }

    void otherFilesAreNamedForWhatTheyAre() {
        using namespace std::string_literals;
        const std::string dump = corpusText("dumps/pdl.plain.dot");
        const std::vector<std::pair<std::string, const char*>> files{
            {"", "empty"},
            {"digraph G { a -> b [label=\"x\"]; }", "not a CUDA graph"},
            {"strict digraph \"my graph\" {\n}", "not a CUDA graph"},
            {"graph { a -- b }", "not a CUDA graph"},
            {dump.substr(0, 200), "cut short"},
            {dump.substr(20), "part of a DOT dump"},
            {gzipped(dump).substr(0, 30), "cut short"},
            {exportDot(traceFrom(dump), {0}), "Heddle exported"},
            {"NVIDIA Tegra Profiler Report 2024@5@1\n", "Nsight Systems report"},
            {"NVR\0\x02\0\0\0"s, "Nsight Compute report"},
            {"SQLite format 3\0\x10"s, "database is damaged"},
            {"PK\x03\x04", "zip"},
            {corpusText("traces/pdl.json.gz").substr(0, 200), "cut short"},
            {R"({"schemaVersion": 1, "graph": "--x"})", "not a profiler's trace"},
            {R"({"traceEvents": 5})", "not a profiler's trace"},
            {"[1, 2, 3]", "not a profiler's trace"},
            {"// my graph\n{\"heddle\": 1}", ":1: this is not valid JSON: JSON has no comments"},
            {"\n# my graph\n{\"heddle\": 1}", ":2: this is not valid JSON: JSON has no comments"},
            {"{\"heddle\": 1,\n\n/* none yet */ \"nodes\": []}", ":3: this is not valid JSON: JSON has no comments"},
            {R"({"heddle": 1, "nodes": [], })", "remove the comma before this }"},
            {R"({"heddle": 1, "constants": {"N": NaN}})", ": NaN is not a number"},
            {"hello", "neither"}};
        for (const auto& [bytes, expected] : files) {
            QVERIFY2(refusalOf(bytes).contains(expected), qPrintable(expected + (" is not in " + refusalOf(bytes))));
        }
    }
};

HEDDLE_TEST(RealFilesTest)

} // namespace heddle::test

#include "RealFilesTest.moc"

#include "engine/formats/heddle/DocumentFile.h"
#include "engine/predict/Capture.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/support/Suite.h"

#include <random>

namespace heddle::test {

class RealCaptureTest : public QObject {
    Q_OBJECT

    static Document programOf(std::string_view steps, std::string_view mode = "global") {
        return documentWith(fmt::format(R"("streams": [{{"name": "s", "mode": "{}", "steps": [{}]}}])", mode, steps));
    }
    static Outcome issue(const Document& document, LaunchMode mode = LaunchMode::Graph, ExecutableId id = freshId()) {
        return serve(StreamsRequest{id, writeDocument(document), mode, 3});
    }
    static std::string edgesOf(const Graph& graph) {
        const Topology topology(graph);
        std::string text;
        for (NodeIndex index = 0; index < topology.size(); ++index) {
            for (const auto& from : topology.predecessors(index)) {
                text += fmt::format("{}-{}-{} ", topology.node(from.node).name.text, spell(from.type),
                                    topology.node(index).name.text);
            }
        }
        return text;
    }

    static constexpr std::string_view diamond = R"(
        {"stream": 0, "id": "make", "kind": "alloc", "buffer": "temp"},
        {"stream": 0, "id": "fill", "kind": "memset", "buffer": "temp", "value": 4},
        {"stream": 0, "call": "record", "event": "fork"}, {"stream": 1, "call": "wait", "event": "fork"},
        {"stream": 0, "id": "left", "kind": "kernel", "function": "append", "grid": 1, "block": 1, "args": ["temp", 2]},
        {"stream": 1, "id": "right", "kind": "memset", "buffer": "b", "value": 1},
        {"stream": 1, "call": "record", "event": "join"}, {"stream": 0, "call": "wait", "event": "join"},
        {"stream": 0, "id": "fetch", "kind": "memcpy", "from": "temp", "to": "host"},
        {"stream": 0, "id": "add", "kind": "host", "action": "add", "buffer": "host", "value": 1},
        {"stream": 0, "id": "drop", "kind": "free", "buffer": "temp"})";

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void aForkAndJoinBecomesADiamondInEveryMode() {
        for (const auto mode : spellings(CaptureMode{})) {
            const Outcome outcome = issue(programOf(diamond, mode));
            QCOMPARE(outcome.failure.value_or(Failed{}).message, "");
            QCOMPARE(edgesOf(outcome.captured->graphs[0]),
                     "make-full-fill fill-full-left fill-full-right left-full-fetch right-full-fetch fetch-full-add "
                     "add-full-drop ");
            QCOMPARE(valuesOf(*outcome.run, "host"), (std::vector<double>{43, 5, 5, 5}));
        }
    }

    void plainStreamsComputeTheSameAndTheirSpansAreTied() {
        const Outcome outcome = issue(programOf(diamond), LaunchMode::Streams);
        QCOMPARE(outcome.failure.value_or(Failed{}).message, "");
        QCOMPARE(valuesOf(*outcome.run, "host"), (std::vector<double>{43, 5, 5, 5}));
        for (const char* node : {"fill", "left", "right", "fetch", "add"}) {
            QCOMPARE(spansOf(*outcome.run, node).size(), 1U);
        }
    }

    void theAttributeGivesOverlapOnStreamsAndInTheGraph() {
        for (const bool programmatic : {false, true}) {
            const Document document = programOf(fmt::format(
                R"({{"stream": 0, "id": "p", "kind": "kernel", "function": "produce", "grid": 1, "block": 32, "args": ["a"]}},
                   {{"stream": 0, "id": "c", "kind": "kernel", "function": "consume", "grid": 1, "block": 32, "args": ["a", "b"],
                     "programmatic": {}}})",
                programmatic));
            QCOMPARE(edgesOf(issue(document).captured.value().graphs[0]),
                     programmatic ? "p-programmatic-c " : "p-full-c ");
            for (const LaunchMode mode : {LaunchMode::Graph, LaunchMode::Streams}) {
                const RunPointer result = issue(document, mode).run;
                const auto overlaps = [](const TracedLaunch& launch) {
                    return launch.spans.at(1).start < launch.spans[0].end;
                };
                QCOMPARE(std::ranges::any_of(launchesOf(*result), overlaps), programmatic);
                QCOMPARE(valuesOf(*result, "b")[0], 8);
            }
        }
    }

    void aCaptureUpdatesAnExistingExecutable() {
        const ExecutableId id = freshId();
        const auto program = [](int value) {
            return programOf(
                fmt::format(R"({{"stream": 0, "id": "set", "kind": "memset", "buffer": "a", "value": {}}})", value));
        };
        QVERIFY(issue(program(1), LaunchMode::Graph, id).run);
        const RunPointer second = issue(program(2), LaunchMode::Graph, id).run;
        QCOMPARE(second->update->method, UpdateMethod::Node);
        QCOMPARE(valuesOf(*second, "a")[0], 2);
    }

    void theDriverAgreesWithThePredictionOnRandomPrograms() {
        std::mt19937 random(7);
        int captured = 0;
        int refused = 0;
        int wrong = 0;
        for (int round = 0; round < 300; ++round) {
            Document document = programOf("");
            document.streamPrograms[0] = randomProgram(random);
            const CapturePrediction predicted = predictCapture(document.streamPrograms[0]);
            const ExecutableId id = freshId();
            const Outcome outcome = issue(document, LaunchMode::Graph, id);
            serve(DestroyRequest{id});
            const std::string expected = predicted.problems.empty() ? edgesOf(predicted.graph) : "refused";
            const std::string actual = outcome.failure ? "refused" : edgesOf(outcome.captured->graphs[0]);
            ++(outcome.failure ? refused : captured);
            if (actual != expected && ++wrong <= 4) {
                document.source = {};
                const std::string text = writeDocument(document);
                qWarning("predicted %s\ndriver    %s %s", expected.c_str(), actual.c_str(),
                         outcome.failure.value_or(Failed{}).message.c_str());
                qWarning("%s", text.substr(text.find("\"streams\"")).c_str());
            }
        }
        qInfo("%d captured, %d refused", captured, refused);
        QCOMPARE(wrong, 0);
        QVERIFY(captured > 100 && refused > 20);
    }

private:
    static StreamProgram randomProgram(std::mt19937& random) {
        StreamProgram program{GraphName("s"), static_cast<CaptureMode>(random() % 3)};
        const auto link = [&](std::uint32_t from, std::uint32_t to) {
            const EventName event(fmt::format("e{}", program.steps.size()));
            program.steps.insert(program.steps.end(), {{from, StreamRecord{event}}, {to, StreamWait{event}}});
        };
        const auto work = [&](std::uint32_t stream) {
            const bool isKernel = random() % 4 != 0;
            const BufferRef target{BufferName("a")};
            const Operation operation =
                isKernel ? Operation(Kernel{FunctionName("twice"), {}, {}, {}, {BufferArgument{target}}})
                         : Memset{target};
            program.steps.push_back({stream, StreamWork{NodeName(fmt::format("n{}", program.steps.size())), operation,
                                                        isKernel && random() % 3 == 0}});
        };
        work(0);
        link(0, 1);
        link(random() % 2, 2);
        for (int step = 0; step < 7; ++step) {
            const std::uint32_t stream = random() % 3;
            if (const std::uint32_t what = random() % 100; what < 2) {
                program.steps.push_back({stream, what == 0 ? StreamCall(StreamSynchronize{}) : BlockingAllocation{}});
            } else if (what < 40) {
                link(random() % 3, stream);
            } else {
                work(stream);
            }
        }
        for (const std::uint32_t stream : {1, 2}) {
            if (random() % 6 != 0) {
                link(stream, 0);
            }
        }
        work(0);
        return program;
    }
};

HEDDLE_TEST(RealCaptureTest)

} // namespace heddle::test

#include "RealCaptureTest.moc"

#include "engine/formats/chrome/TraceEvents.h"
#include "tests/engine/formats/Files.h"

namespace heddle::test {

class TraceTest : public QObject {
    Q_OBJECT

private slots:
    void timesAreExact() {
        const auto nanoseconds = [](std::string_view text) {
            return importing::parseMicroseconds(text).value_or(Nanoseconds(-7)).count();
        };
        QCOMPARE(nanoseconds("1712867402348628.123"), 1712867402348628123);
        QCOMPARE(nanoseconds("4"), 4000);
        QCOMPARE(nanoseconds("0.99199999"), 992);
        QCOMPARE(nanoseconds("-1.5"), -1500);
        QCOMPARE(nanoseconds("1.25e+2"), 125000);
        QCOMPARE(nanoseconds("5E-3"), 5);
        for (const char* bad : {"", "null", "1e30", "1e", "1.2.3", "9999999999999999"}) {
            QCOMPARE(nanoseconds(bad), -7);
        }
    }

    void launchesOwnTheirSpans() {
        const TracePointer trace = traceAt(corpusPath("traces/branches.json.gz"));
        QCOMPARE(trace->graphs.size(), 1U);
        QVERIFY(trace->graphs[0].edges == EdgeKnowledge::None);
        QCOMPARE(trace->launches.size(), 3U);
        for (const ObservedLaunch& launch : trace->launches) {
            QCOMPARE(launch.spans.size(), 41U);
            QCOMPARE((*trace)[(*trace)[launch.call].label], "cudaGraphLaunch");
        }
        const DeviceInfo& device = trace->processes.at(0).devices.at(0);
        QVERIFY(device.name == "NVIDIA H100 80GB HBM3" && device.capability == 90 && device.multiprocessors == 132);
        QVERIFY(std::ranges::count(trace->hostSpans, HostSpanKind::Wait, &HostSpan::kind) > 0);
    }

    void graphsAreToldApartByIdOrElseByKernels() {
        const auto graphs = [](std::string_view second, std::string_view id) {
            return traceFrom(traceOf({callEvent("cudaGraphLaunch", 0, 1), kernelEvent("a", 2, 1, 1),
                                      callEvent("hipGraphLaunch", 5, 2), kernelEvent(second, 7, 1, 2, 7, id)}))
                ->graphs.size();
        };
        QCOMPARE(graphs("a", ""), 1U);
        QCOMPARE(graphs("b", ""), 2U);
        QCOMPARE(graphs("a", ",\"graph id\":9"), 2U);
    }

    void nodeIdsKeepAPartialLaunchWithItsGraph() {
        const auto ids = [](int node) { return ",\"graph id\":4,\"graph node id\":" + std::to_string(node); };
        const TracePointer trace =
            traceFrom(traceOf({kernelEvent("a", 0, 1, 1, 7, ids(1)), kernelEvent("a", 1, 1, 1, 7, ids(2)),
                               kernelEvent("a", 5, 1, 2, 7, ids(2))}));
        QVERIFY(trace->graphs.size() == 1 && trace->launches.size() == 2);
        QCOMPARE(trace->spans.at(2).node.index, 1U);
    }

    void aLoopBodyBelongsToTheRunningLaunch() {
        const TracePointer trace = traceFrom(
            traceOf({callEvent("cudaGraphLaunch", 0, 1), callEvent("cuGraphLaunch", 0, 1), kernelEvent("a", 2, 1, 1),
                     kernelEvent("body", 4, 1, 0), kernelEvent("body", 6, 1, 0), kernelEvent("eager", 9, 1, 5)}));
        QCOMPARE(trace->launches.size(), 1U);
        QCOMPARE(trace->launches[0].spans.size(), 3U);
        QCOMPARE(trace->graphs.at(0).topology.size(), 2U);
    }

    void mergedProcessesKeepTheirOwnLaunches() {
        const TracePointer trace =
            traceFrom(traceOf({callEvent("cudaGraphLaunch", 0, 1, 10), kernelEvent("a", 2, 1, 1),
                               callEvent("cudaGraphLaunch", 5, 1, 11), kernelEvent("a", 7, 1, 1)}));
        QCOMPARE(trace->launches.at(1).spans.size(), 1U);
        QCOMPARE((*trace)[(*trace)[trace->spans.at(1).stream].process].id, 11U);
    }

    void damageCostsOnlyItsEvent() {
        const TracePointer trace = traceFrom(
            traceOf({kernelEvent("bad \xff byte", 0, 1, 1), kernelEvent("raw\ttab", 1, 1, 2),
                     kernelEvent("a\\\"}, {\\u00e9", 2, 1, 3), kernelEvent("nan", 3, 1, 4, 7, ",\"warps per SM\":nan"),
                     kernelEvent("a \"quoted\" b", 4, 1, 5), kernelEvent("last", 5, 1, 6)}));
        QCOMPARE(trace->spans.size(), 5U);
        QCOMPARE((*trace)[(*trace)[trace->spans[2].work].name].whole, "a\"}, {é");
        QCOMPARE(trace->warnings.at(0), "Left out 1 event that could not be read.");
    }

    void partsMayEndAnywhere() {
        std::vector<std::string> events;
        events.reserve(3000);
        for (int index = 0; index < 3000; ++index) {
            const std::string name = std::string(index == 1500 ? 500'000 : index % 97, 'k') + "}, {";
            events.push_back(kernelEvent(name, index, 1, index + 1, 7, ",\"list\":[{\"a\":1},{\"a\":2},{\"a\":3}]"));
        }
        const TracePointer trace = traceFrom(
            replacedIn(traceOf(events), "\n]}", "],\"deviceProperties\":[{\"name\":\"A\"},{\"name\":\"B\"}]}"));
        QCOMPARE(trace->spans.size(), 3000U);
        QVERIFY(trace->warnings.empty());
        QCOMPARE(trace->processes.at(0).devices.at(1).name, "B");
    }

    void aTraceWithoutGpuWorkSaysSo() {
        QVERIFY(traceFrom(traceOf({callEvent("cudaFree", 0, 1)}))->warnings.at(0).find("no GPU work") !=
                std::string::npos);
    }
};

HEDDLE_TEST(TraceTest)

} // namespace heddle::test

#include "TraceTest.moc"

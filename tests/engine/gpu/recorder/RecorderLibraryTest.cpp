#include "tests/engine/gpu/recorder/RecordRun.h"
#include "tests/support/Suite.h"

#include <QDir>

#include <csignal>

using namespace heddle;
using heddle::test::RecordRun;

/// The expected values are those of MockProgram.cpp.
class RecorderLibraryTest : public QObject {
    Q_OBJECT

    static QStringList codeFindings(const RecordRun& run) {
        QStringList lines;
        for (const raw::KernelCode& code : run.all<raw::KernelCode>()) {
            lines << QString::fromStdString(code.symbol + ": " +
                                            (code.waits ? *code.waits ? "yes" : "no" : code.problem));
        }
        lines.sort();
        return lines;
    }

private slots:
    void aListingHoldsNodesEdgesAndBodies() {
        RecordRun run;
        QCOMPARE(run.runMock("graph"), 0);
        QCOMPARE(run.all<raw::Device>().at(0).name, std::string("Mock GPU"));
        const auto nodes = run.all<raw::Listing>().at(0).nodes;
        QCOMPARE(nodes.size(), 8U);
        const auto& producer = std::get<raw::KernelParams>(nodes[0].params);
        QCOMPARE(run.text(producer.symbol), "producer");
        QCOMPARE(producer.grid, (raw::Size3{4, 2, 1}));
        QCOMPARE(producer.registers, std::optional(24U));
        QCOMPARE(producer.arguments->at(1), std::string("\7\0\0\0", 4));
        QCOMPARE(nodes[1].dependencies.at(0).type, 1);
        QCOMPARE(nodes[3].dependencies.at(0).from, 2U);
        QCOMPARE(nodes[3].dependencies.at(1).from, 1U);
        QCOMPARE(std::get<raw::MemcpyParams>(nodes[3].params).source.memory, raw::MemoryKind::Pageable);
        QCOMPARE(std::get<raw::MemcpyParams>(nodes[3].params).target.memory, raw::MemoryKind::Device);
        QCOMPARE(std::get<raw::ConditionalParams>(nodes[5].params).type, ConditionType::While);
        QCOMPARE(nodes[6].parent, std::optional(4U));
        QCOMPARE(nodes[7].parent, std::optional(5U));
        QCOMPARE(run.text(std::get<raw::KernelParams>(nodes[7].params).symbol), "inLoop");
    }

    void spansLeadToTheirLaunchAndNode() {
        RecordRun run;
        QCOMPARE(run.runMock("graph"), 0);
        const auto made = run.all<raw::Instantiated>().at(0);
        QCOMPARE(made.flags, 1U);
        QCOMPARE(made.freeMemory->before.value - made.freeMemory->after.value, 4096U);
        const auto launches = run.all<raw::GraphLaunched>();
        QVERIFY(launches.at(0).freeMemory && !launches.at(1).freeMemory);
        QCOMPARE(launches[1].executable, made.executable);
        const raw::GpuRecord span = run.gpuRecords().at(4);
        QCOMPARE(span.correlation, launches[1].call.correlation);
        QVERIFY(launches[1].call.start <= span.start && span.start <= launches[1].call.end);
        QCOMPARE(span.node, made.clones.at(1).clone);
        QCOMPARE(made.clones[1].original, run.all<raw::Listing>().at(0).nodes[1].id);
        QCOMPARE(run.text(run.all<raw::WorkDefined>().at(span.work.value - 1).name), "waiting");
        QCOMPARE(run.text(run.all<raw::HostCall>().at(0).call.name), "cuCtxSynchronize");
        QCOMPARE(run.all<raw::ProcessEnded>().size(), 1U);
    }

    void updatesAndEndsAreKeptWithTracingOff() {
        RecordRun run;
        QCOMPARE(run.runMock("graph", {"--trace", "off"}), 0);
        QVERIFY(run.gpuRecords().empty() && run.all<raw::HostCall>().empty());
        const auto listings = run.all<raw::Listing>();
        const auto updates = run.all<raw::GraphUpdate>();
        QCOMPARE(listings.size(), 2U);
        QCOMPARE(updates.at(0).listing, listings[0].id);
        QCOMPARE(updates.at(1).result, 2U);
        QCOMPARE(updates[1].errorNode, listings[1].nodes.at(6).id);
        const auto set = run.all<raw::NodeUpdate>().at(0);
        QCOMPARE(set.node, listings[0].nodes[0].id);
        QCOMPARE(std::get<raw::KernelParams>(set.params).arguments->at(1).front(), 8);
        QCOMPARE(run.all<raw::ExecutableDestroyed>().at(0).executable, set.executable);
        QCOMPARE(run.all<raw::GraphDestroyed>().at(0).graph, listings[0].graph);
        QCOMPARE(run.all<raw::Freed>().at(0).address, run.all<raw::Allocated>().at(0).address);
    }

    void consumersOfProgrammaticEdgesHaveTheirCodeRead() {
        RecordRun run;
        run.environment.insert("PATH", run.path("toolkit/bin"));
        QCOMPARE(run.runMock("graph"), 0);
        QCOMPARE(codeFindings(run), (QStringList{"hasty: cuobjdump was not found", "producer: cuobjdump was not found",
                                                 "waiting: cuobjdump was not found"}));
        run.writeFile("toolkit/bin/cuobjdump", "#!/bin/sh\n[ $3 = producer ] && exit 1\necho \"  Function : $3\"\n"
                                               "[ $3 = waiting ] && echo '  ACQBULK ;'\necho '  EXIT ;'\n");
        QCOMPARE(run.runMock("graph"), 0);
        QCOMPARE(codeFindings(run),
                 (QStringList{"hasty: no", "producer: cuobjdump failed on its module", "waiting: yes"}));
    }

    void capturesKeepTheirRangesEscapesAndBreakers() {
        RecordRun run;
        QCOMPARE(run.runMock("capture", {"--trace", "off"}), 0);
        QCOMPARE(run.process.readAllStandardOutput(), "0 901\n");
        const auto began = run.all<raw::CaptureBegan>();
        QCOMPARE(run.text(began.at(0).ranges.at(0)), "before CUDA");
        QCOMPARE(run.text(began[0].ranges.at(1)), "batch × 8");
        QCOMPARE(began.at(1).ranges.size(), 1U);
        QCOMPARE(run.all<raw::UncapturedWork>().size(), 1U);
        QCOMPARE(run.text(run.all<raw::UncapturedWork>().at(0).symbol), "escaped");
        QCOMPARE(run.all<raw::Allocated>().at(1).capture, began[0].capture);
        const auto breaker = run.all<raw::CallFailed>().at(0);
        QCOMPARE(run.text(breaker.runtimeCall), "cudaDeviceSynchronize");
        QCOMPARE(run.text(breaker.call.error), "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED");
        QVERIFY(breaker.call.thread != began[1].call.thread);
        QCOMPARE(breaker.invalidated, std::vector{began[1].capture});
        const auto ended = run.all<raw::CaptureEnded>();
        QVERIFY(ended.at(0).graph && !ended.at(1).graph && ended[1].call.error);
    }

    void rangesKeepTheirDomainAndThread() {
        RecordRun run;
        QCOMPARE(run.runMock("capture"), 0);
        auto ranges = run.all<raw::Range>();
        std::erase_if(ranges, [&](const raw::Range& range) { return run.text(range.name).startsWith("Heddle: "); });
        QCOMPARE(ranges.size(), 3U);
        QCOMPARE(run.text(ranges[0].domain), "model");
        QCOMPARE(run.text(ranges[1].name), "across threads");
        QVERIFY(!ranges[1].nests && ranges[1].thread == ranges[0].thread);
        QVERIFY(ranges[2].start < run.all<raw::ProcessBegan>().at(0).time && ranges[0].end <= ranges[2].end);
    }

    void theRecordersOwnTimeLiesOutsideTheCallAndIsNamed() {
        RecordRun run;
        QCOMPARE(run.runMock("graph"), 0);
        const auto launches = run.all<raw::GraphLaunched>();
        QVERIFY(std::ranges::any_of(run.all<raw::Range>(), [&](const raw::Range& range) {
            return run.text(range.name) == "Heddle: reading free memory" && launches.at(0).call.end <= range.start &&
                   range.end <= launches.at(1).call.start;
        }));
    }

    void tracingFollowsTheOptions_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QString>("traced");
        QTest::newRow("default") << QStringList{} << "TTTTT-";
        QTest::newRow("all") << QStringList{"--trace", "all"} << "TTTTTT";
        QTest::newRow("profiler") << QStringList{"--trace", "profiler"} << "--TTT-";
        QTest::newRow("manual") << QStringList{"--trace", "manual"} << "------";
        QTest::newRow("skip") << QStringList{"--skip-launches", "4"} << "----TT";
        QTest::newRow("window") << QStringList{"--skip-launches", "1", "--launches", "2"} << "-TT---";
        QTest::newRow("both") << QStringList{"--trace", "profiler", "--skip-launches", "1"} << "---TT-";
    }

    void tracingFollowsTheOptions() {
        QFETCH(const QStringList, options);
        QFETCH(const QString, traced);
        RecordRun run;
        QCOMPARE(run.runMock("profiler", options), 0);
        QCOMPARE(run.tracedLaunches(), traced);
        QCOMPARE(std::ssize(run.gpuRecords()), traced.count('T'));
    }

    void aSecondCommandStartsAndStopsTracing() {
        RecordRun run;
        run.start({test::mockProgram(), "endless"}, {"--trace", "manual"});
        QTRY_VERIFY(run.tracedLaunches().endsWith('-'));
        QCOMPARE(run.runBeside({"--start", "run.hrec"}), "0 ");
        QTRY_VERIFY(!run.gpuRecords().empty());
        QCOMPARE(run.runBeside({"--stop", "run.hrec"}), "0 ");
        QTRY_VERIFY(run.tracedLaunches().contains("T-"));
    }

    void aKillOfEitherProcessKeepsWhatCameBefore() {
        for (const bool killsProgram : {true, false}) {
            RecordRun run;
            run.start({test::mockProgram(), "endless"});
            QTRY_VERIFY(!run.gpuRecords().empty());
            const auto program = static_cast<pid_t>(run.all<raw::RecordingBegan>(0).at(0).programId);
            kill(killsProgram ? program : static_cast<pid_t>(run.process.processId()), SIGKILL);
            QCOMPARE(run.finish(), SIGKILL);
            QVERIFY(!run.gpuRecords().empty() && run.all<raw::ProcessEnded>().empty());
            QCOMPARE(run.all<raw::ProgramEnded>(0).size(), killsProgram ? 1U : 0U);
            QVERIFY(run.runBeside({"--start", "run.hrec"}).contains("no program is being recorded"));
            QCOMPARE(run.run({"true"}), 0);
            QVERIFY(QDir(run.path("tmp")).isEmpty());
        }
    }

    void eachProcessIsRecordedOnce() {
        RecordRun run;
        QCOMPARE(run.runMock("fork"), 0);
        QCOMPARE(run.records().size(), 3U);
        QCOMPARE(run.all<raw::ProcessBegan>(1).at(0).parentId, run.all<raw::ProcessBegan>(2).at(0).id);
        QCOMPARE(run.gpuRecords(1).size(), 2U);
        QCOMPARE(run.gpuRecords(2).size(), 1U);
        QCOMPARE(run.all<raw::GraphLaunched>(2).size(), 1U);
        QVERIFY(run.process.readAllStandardError().endsWith("2 executable graphs and 3 launches in 2 processes\n"));
    }

    void aLongRunLosesNothing() {
        RecordRun run;
        QCOMPARE(run.runMock("long"), 0);
        QCOMPARE(run.gpuRecords().size(), 100'000U);
    }

    void anotherOwnerOfCuptiIsNamed() {
        RecordRun run;
        QCOMPARE(run.runMock("taken"), 0);
        QCOMPARE(run.all<raw::Notice>().at(0).kind, raw::NoticeKind::OtherProfiler);
        QVERIFY(run.process.readAllStandardError().contains("Another profiler (Mock Profiler) owns CUPTI"));
    }
};

HEDDLE_TEST(RecorderLibraryTest)
#include "RecorderLibraryTest.moc"

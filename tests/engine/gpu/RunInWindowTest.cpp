#include "engine/base/Files.h"
#include "tests/engine/gpu/RequireGpu.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QDir>
#include <QElapsedTimer>
#include <QSaveFile>

namespace heddle::test {

/// One user's work from an empty window to a measured overlap, in order. The graph is built with or without a GPU.
class RunInWindowTest : public QObject {
    Q_OBJECT

    static constexpr const char* typedKernel =
        "extern \"C\" __global__ void square(const float* in, float* out, long long stride, float seconds) {\n"
        "unsigned long long start, now;\n"
        "asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(start));\n"
        "do asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(now)); while (now - start < seconds * 1e9f);\n"
        "const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        "out[i * stride] = in[i] * in[i] + 1;\n"
        "}\n";

    void addKernel(const QString& function, const QString& name, const QStringList& arguments) {
        m_driver->addNode("kernel");
        m_driver->setField("field.function", function);
        m_driver->setField("name", name);
        m_driver->settle();
        m_driver->setField("field.grid", "16");
        m_driver->setField("field.block", "256");
        for (int index = 0; index < arguments.size(); ++index) {
            m_driver->setField(QString("argument.%1").arg(index), arguments[index]);
            // A guess that was right has not been changed.
            if (m_driver->node(name).as<Kernel>()->guessed.contains("args/" + std::to_string(index))) {
                m_driver->press(QString("argument.%1.confirm").arg(index));
            }
        }
    }

    void setArgument(const QString& node, int index, const QString& value) {
        m_driver->selectNode(node);
        m_driver->setField(QString("argument.%1").arg(index), value);
    }

    /// The run that `action` leads to.
    const Run& runAfter(const std::function<void()>& action) {
        const RunPointer before = m_driver->session().trace.run();
        action();
        m_driver->settle();
        qInfo("%s", qPrintable(m_driver->toast()));
        if (m_driver->session().trace.run() == before) {
            throw std::runtime_error("Nothing ran.");
        }
        return *m_driver->session().trace.run();
    }

    /// The producer writes i, the consumer multiplies by `gain`, and the typed kernel squares and adds 1.
    static int wrongElements(const Run& run, double gain) {
        const BufferContents& result = *run.find(BufferName("result"));
        int wrong = 0;
        for (int index = 0; index < 4096; ++index) {
            const double expected = gain * index * gain * index + 1;
            const double actual = toDouble(decodeElement(&result.bytes.at(4 * index), ElementType::F32));
            wrong += std::abs(actual - expected) <= expected * 1e-6 ? 0 : 1;
        }
        return wrong;
    }

    static bool overlapsInAnyLaunch(const Run& run) {
        return std::ranges::any_of(run.launches, [&trace = *run.trace](auto launch) {
            return trace[trace[launch].spans.at(1)].start < trace[trace[launch].spans[0]].end;
        });
    }

    void keepPicture(const QString& name) {
        if (const QString folder = qEnvironmentVariable("HEDDLE_PICTURES"); !folder.isEmpty()) {
            m_driver->window().grab().save(QDir(folder).filePath(name + ".png"));
        }
    }

    std::unique_ptr<WindowDriver> m_driver;

private slots:
    void initTestCase() {
        m_driver = std::make_unique<WindowDriver>();
        m_driver->press("start.new");
        m_driver->typeSource(typedKernel);
        m_driver->settle();
        for (const char* name : {"made", "scaled", "result"}) {
            m_driver->addBuffer();
            m_driver->setField("name", name);
            m_driver->setField("field.count", "4096");
        }
        addKernel("produce", "producer", {"made", "4096", "20", "120"});
        addKernel("consume", "consumer", {"made", "scaled", "4096", "2", "30", "20"});
        addKernel("square", "squarer", {"scaled", "result", "1", "0"});
        m_driver->connectNodes("producer", "consumer");
        m_driver->connectNodes("consumer", "squarer");
        m_driver->showPanel("timeline");
        m_driver->settle();
        QVERIFY(m_driver->session().findings.get().empty());
        ui::Runner& runner = m_driver->window().runner();
        WindowDriver::waitUntil([&] { return runner.gpu().device() || !runner.gpu().unavailableReason().isEmpty(); },
                                "the GPU's answer", std::chrono::seconds(60));
        keepPicture("built");
        HEDDLE_NEEDS_GPU(runner.gpu().unavailableReason())
        qInfo("GPU: %s", runner.gpu().device()->name.c_str());
    }

    void cleanupTestCase() { m_driver.reset(); }

    void runComputesWhatTheHostDoes() {
        const Run& run = runAfter([&] { m_driver->press("run"); });
        QCOMPARE(wrongElements(run, 2), 0);
        QCOMPARE(m_driver->session().trace.analysis()->matchedSpans, 3U * defaultLaunches);
        QCOMPARE(m_driver->session().trace.analysis()->unmatchedSpans, 0U);
    }

    void aLiveArgumentIsSetOnItsNode() {
        runAfter([&] { m_driver->press("live"); });
        const Run& run = runAfter([&] { setArgument("consumer", 3, "3"); });
        QCOMPARE(run.update->method, UpdateMethod::Node);
        QCOMPARE(run.update->graphChange, GraphChange::Mutated);
        QCOMPARE(wrongElements(run, 3), 0);
        QVERIFY(!overlapsInAnyLaunch(run));
        keepPicture("full");
    }

    void aProgrammaticEdgeOverlapsAndSavesThirtyMicroseconds() {
        m_driver->press("pin");
        const Run& run = runAfter([&] { m_driver->setEdgeType("producer", "consumer", EdgeType::Programmatic); });
        keepPicture("programmatic");
        QCOMPARE(run.update->method, UpdateMethod::Instantiate);
        QCOMPARE(wrongElements(run, 3), 0);
        QVERIFY(overlapsInAnyLaunch(run));
        const RunAnalysis& analysis = *m_driver->session().trace.analysis();
        const double saving =
            -toMicroseconds(compareWithBaseline(analysis, *m_driver->session().trace.baselineAnalysis())->difference);
        const double work = toMicroseconds(analysis.overlaps.at(0).work.value());
        qInfo("saving %.1f us; %s", saving, describe(analysis.overlaps[0]).c_str());
        QVERIFY(std::abs(saving - 30) <= 3);
        QVERIFY(std::abs(work - 30) <= 3);
    }

    void aFaultIsExplainedAndTheNextRunWorks() {
        setArgument("squarer", 2, "100000");
        m_driver->settle();
        keepPicture("fault");
        QVERIFY2(m_driver->toast().contains("check its indexes"), qPrintable(m_driver->toast()));
        setArgument("squarer", 2, "1");
        QCOMPARE(wrongElements(runAfter([&] { m_driver->press("run"); }), 3), 0);
    }

    void anEndlessKernelIsStoppedAndTheNextRunWorks() {
        setArgument("squarer", 3, "60");
        m_driver->press("run");
        QTest::qWait(1500);
        QVERIFY(m_driver->window().runner().isRunning());
        keepPicture("spinning");
        QElapsedTimer clock;
        clock.start();
        m_driver->press("stop");
        WindowDriver::waitUntil([&] { return !m_driver->window().runner().isRunning(); }, "Stop",
                                std::chrono::seconds(2));
        qInfo("Stop took %lld ms", clock.elapsed());
        QVERIFY2(m_driver->toast().contains("Stopped"), qPrintable(m_driver->toast()));
        setArgument("squarer", 3, "0");
        QCOMPARE(wrongElements(runAfter([&] { m_driver->press("run"); }), 3), 0);
        qInfo("The next run had ended %lld ms after Stop", clock.elapsed());
    }

    void aSavedHeaderChangesTheLiveResultAndABrokenOneLeavesItStale() {
        const QTemporaryDir folder;
        const std::filesystem::path root = folder.path().toStdString();
        std::filesystem::copy(resourcePath("examples/layer-norm").toStdString(), root / "layer-norm");
        std::filesystem::copy(resourcePath("examples/layer-norm.heddle").toStdString(), root);
        const auto saveShift =
            [&, header = QString(readExactly(root / "layer-norm/params.cuh").c_str())](const QString& value) {
                const std::uint64_t before = m_driver->session().document.get().codeHash();
                QSaveFile file(folder.filePath("layer-norm/params.cuh"));
                file.open(QIODevice::WriteOnly);
                file.write(QString(header).replace("shift = 0.0f", "shift = " + value).toUtf8());
                file.commit();
                WindowDriver::waitUntil([&] { return m_driver->session().document.get().codeHash() != before; },
                                        "the watcher");
            };
        const auto result = [](const Run& run) { return *run.find(BufferName("result")); };
        m_driver->session().files.open(folder.filePath("layer-norm.heddle"));
        m_driver->settle();
        const BufferContents first = result(runAfter([&] { m_driver->press("live"); }));
        QCOMPARE(first.reference.value().mismatches, 0U);
        m_driver->showPanel("buffers");
        keepPicture("reference");

        const BufferContents shifted = result(runAfter([&] { saveShift("1.0f"); }));
        QVERIFY(std::abs(shifted.mean - first.mean - 1) < 0.01 && shifted.reference->mismatches > 0);
        QVERIFY(!m_driver->session().trace.runIsStale());

        QCOMPARE(result(runAfter([&] { saveShift("undeclared"); })).hash, shifted.hash);
        QVERIFY(m_driver->session().trace.runIsStale());
        keepPicture("stale");
        QCOMPARE(result(runAfter([&] { saveShift("0.0f"); })).hash, first.hash);
    }

    void aCaptureRunsFromTheStreamsPanelAndKernelOutputReachesTheLog() {
        Document document{std::string("__global__ void greet(int n) { printf(\"hello %d\\n\", n); }")};
        const Kernel greet{.function = FunctionName("greet"), .arguments = {Number::integer(7)}};
        document.streamPrograms.push_back({.name = GraphName("s"), .steps = {{0, StreamWork{NodeName("k"), greet}}}});
        m_driver->session().reset(document);
        m_driver->showPanel("streams");
        m_driver->settle();
        const Run& run = runAfter([&] { m_driver->press("capture"); });
        QCOMPARE(run.log.size(), 1U);
        QCOMPARE(run.log[0].text, "hello 7\n");
        QCOMPARE(runAfter([&] { m_driver->press("runOnStreams"); }).started.mode, LaunchMode::Streams);
        keepPicture("streams");
    }
};

HEDDLE_TEST(RunInWindowTest)

} // namespace heddle::test

#include "RunInWindowTest.moc"

#include "engine/cuda/Inspect.h"
#include "engine/cuda/Workspace.h"
#include "engine/document/DocumentFile.h"
#include "engine/graph/Edits.h"
#include "tests/benchmarks/gpu/Processors.h"
#include "tests/benchmarks/gpu/Turns.h"
#include "tests/engine/export/Programs.h"
#include "tests/gpu/RequireGpu.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QtConcurrent>

namespace heddle::test {
namespace {

Document chainOf(std::uint32_t nodes, EdgeType edges = EdgeType::Full) {
    Document document;
    document.source = fmt::format(
        "__global__ void store(unsigned* out, unsigned value) {{ {}*out = value; }}",
        edges == EdgeType::Full ? "" : "cudaTriggerProgrammaticLaunchCompletion(); cudaGridDependencySynchronize(); ");
    document.facts = cuda::inspectSource(*document.source);
    document.buffers = {{BufferName("out"), ElementType::U32, 1}};
    Graph& graph = document.definitions.front();
    for (std::uint32_t id = 1; id <= nodes; ++id) {
        const Kernel kernel{
            FunctionName("store"), {}, {}, {}, {BufferArgument{{BufferName("out")}}, Number::integer(id)}};
        graph.nodes.emplace_back(Node{{id}, NodeName(fmt::format("k{}", id)), kernel});
        if (id > 1) {
            graph.edges.push_back({{id - 1}, {id}, edges});
        }
    }
    return document;
}

/// One kernel, three branches of two, one kernel, and a copy to the host.
Document forkAndFetch() {
    Document document = chainOf(8);
    document.buffers.push_back({BufferName("host"), ElementType::U32, 1, MemoryKind::Pinned});
    Graph& graph = document.definitions.front();
    graph.nodes.emplace_back(Node{{9}, NodeName("fetch"), Memcpy{{BufferName("out")}, {BufferName("host")}}});
    graph.edges = {{{8}, {9}}};
    for (const std::uint32_t first : {2U, 4U, 6U}) {
        graph.edges.insert(graph.edges.end(), {{{1}, {first}}, {{first}, {first + 1}}, {{first + 1}, {8}}});
        document.buffers.push_back({BufferName(fmt::format("branch{}", first)), ElementType::U32, 1});
        for (const std::uint32_t id : {first, first + 1}) {
            std::get<Kernel>(editNode(graph, {id}).operation).arguments[0] =
                BufferArgument{{document.buffers.back().name}};
        }
    }
    return document;
}

double millisecondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return toMicroseconds(std::chrono::steady_clock::now() - start) / 1000;
}

/// `program` is the document's export, built.
void compareLaunchTimes(const char* label, const QString& document, const QString& program) {
    QString failure;
    const auto checked = [&](double time, const QString& output) {
        failure = time > 0 ? failure : "A process gave no time: " + output;
        return time;
    };
    const Turns turns = takeTurns(
        [&] {
            const QString report = runHeddle({"run", document, "--launches", "500", "--json"}).output;
            return checked(QJsonDocument::fromJson(report.toUtf8())["total"]["median_us"].toDouble(), report);
        },
        [&] {
            const QString printed = runProgram(program, {"--launches", "500"}, QFileInfo(program).path()).output;
            return checked(printed.section("launches: ", 1).section(' ', 0, 0).toDouble(), printed);
        });
    const auto own = std::ranges::minmax(turns.own);
    const auto peer = std::ranges::minmax(turns.peer);
    QVERIFY2(own.min > 0 && peer.min > 0, qPrintable(failure));
    qInfo("%s: Heddle %.1f us (%.1f to %.1f); exported %.1f us (%.1f to %.1f); %+.1f%% +- %.1f over %zu", label,
          medianOf(turns.own), own.min, own.max, medianOf(turns.peer), peer.min, peer.max, 100 * turns.difference(),
          100 * turns.standardError(), turns.own.size());
}

/// Notes when bytes last came from another process, before anything has been done with them.
class LastArrival : public QObject {
public:
    LastArrival() { QCoreApplication::instance()->installEventFilter(this); }

    std::chrono::steady_clock::time_point time;

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        time = event->type() == QEvent::SockAct ? std::chrono::steady_clock::now() : time;
        return false;
    }
};

} // namespace

/// Each function prints a row of docs/performance.md, beside its peer. None is a test of speed.
class GpuBenchmark : public QObject {
    Q_OBJECT

    static constexpr std::uint32_t manyNodes = 10'000;

    void receive(const Event& event) {
        if (const auto* failure = std::get_if<Failed>(&event)) {
            m_failure = failure->message;
        } else if (const auto* update = std::get_if<Updated>(&event)) {
            m_update = *update;
        }
    }

    double plainBuildAndInstantiate(const Document& document, bool withUserObjects = false) {
        cuda::Resources& resources = m_workspace->resources();
        const KernelFacts& facts = document.facts.value()->kernels.front();
        const auto module = resources.module(document, facts);
        const cuda::Storage out(Bytes{4}, MemoryKind::Device);
        CUdeviceptr address = out.address();
        std::uint32_t value = 0;
        std::array<void*, 2> arguments{&address, &value};
        const CUDA_KERNEL_NODE_PARAMS params{module->function(facts), 1, 1, 1, 1, 1, 1, 0, arguments.data()};
        const cuda::Owned<CUgraph> graph = cuda::makeGraph();
        CUgraphExec executable = nullptr;
        const double time = millisecondsOf([&] {
            for (CUgraphNode last = nullptr; value < manyNodes; ++value) {
                CUgraphNode previous = last;
                CU(cuGraphAddKernelNode, &last, graph.get(), &previous, value == 0 ? 0 : 1, &params);
                if (CUuserObject object = nullptr; withUserObjects) {
                    CU(cuUserObjectCreate, &object, &value, [](void*) {}, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
                    CU(cuGraphRetainUserObject, graph.get(), object, 1, CU_GRAPH_USER_OBJECT_MOVE);
                }
            }
            CU(cuGraphInstantiate, &executable, graph.get(), 0);
        });
        CU(cuGraphExecDestroy, executable);
        return time;
    }

    /// The driver's thread releases the user objects of the graph before.
    static void awaitCleanUp() { QTest::qSleep(40); }

    static void changeAnArgument(WindowDriver& driver, int value) {
        driver.session().edit("Change", [&](Document&, Graph& graph) {
            std::get<Kernel>(editNode(graph, {50}).operation).arguments[1] = Number::integer(value);
        });
    }

    /// Never destroyed, since it would outlive the driver.
    cuda::Workspace* m_workspace =
        new cuda::Workspace({[this](const Event& event) { receive(event); }, [] { return std::string(); }});
    QTemporaryDir m_folder;
    std::string m_failure;
    Updated m_update;
    int m_edits = 1000;

public:
    /// The launch times can take longer than the five minutes that QtTest gives a function.
    GpuBenchmark() { qputenv("QTEST_FUNCTION_TIMEOUT", "1800000"); }

private slots:
    void initTestCase() {
        m_workspace->serve(DeviceRequest{});
        HEDDLE_NEEDS_GPU(QString::fromStdString(m_failure))
        qInfo("%s", m_workspace->resources().gpu().info().name.c_str());
    }

    void buildAndInstantiate() {
        const Document document = chainOf(manyNodes);
        // Loaded once, as it is in heddle-gpu.
        const auto module = m_workspace->resources().module(document, document.facts.value()->kernels.front());
        Worker worker;
        std::vector<double> building;
        std::vector<double> whole;
        std::vector<double> peer;
        std::vector<double> owningPeer;
        // One round differs from the next by a twentieth, which is much of the target's margin.
        for (std::uint32_t round = 1; round <= 31; ++round) {
            for (const Event& event : worker.ask(ApplyRequest{runRequestFor({{round}, {}, document}, 0)}, {})) {
                receive(event);
            }
            QCOMPARE(m_failure.c_str(), "");
            building.push_back(toMicroseconds(m_update.definitionTime) / 1000);
            whole.push_back(toMicroseconds(m_update.definitionTime + m_update.time) / 1000);
            worker.ask(DestroyRequest{{round}}, {});
            awaitCleanUp();
            peer.push_back(plainBuildAndInstantiate(document));
            owningPeer.push_back(plainBuildAndInstantiate(document, true));
            awaitCleanUp();
        }
        qInfo("Heddle %.1f ms, of which building %.1f ms; plain C++ %.1f ms; %.2f times", medianOf(whole),
              medianOf(building), medianOf(peer), medianOf(whole) / medianOf(peer));
        qInfo("Plain C++ with a user object for each node %.1f ms; %.2f times", medianOf(owningPeer),
              medianOf(whole) / medianOf(owningPeer));
    }

    void oneChangedArgument() {
        const Document document = chainOf(manyNodes);
        WindowDriver driver;
        driver.session().reset(document);
        ui::Runner& runner = driver.window().runner();
        runner.setLaunches(1);
        runner.setLive(true);
        std::vector<double> times;
        std::chrono::steady_clock::time_point start;
        LastArrival answer;
        // This follows the runner's own receiver, and waits there for the answer that the views would delay.
        connect(&driver.session(), &ui::Session::editAccepted, [&] {
            QVERIFY(!runner.isIdle());
            while (!runner.isIdle()) {
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
            times.push_back(toMicroseconds(answer.time - start) / 1000);
        });
        for (int round = 0; round < 9; ++round) {
            driver.settle();
            // So that nothing is left to paint from the run before.
            QTest::qWait(30);
            start = std::chrono::steady_clock::now();
            changeAnArgument(driver, round);
        }
        driver.settle();
        const Run& run = *driver.session().run();
        QCOMPARE(run.update->route, Route::Node);
        std::vector<double> peers(5);
        std::ranges::generate(peers, [&] { return plainBuildAndInstantiate(document); });
        const double peer = medianOf(peers);
        qInfo("Heddle %.2f ms; building and instantiating again in plain C++ %.1f ms; %.0f times faster; a launch "
              "takes %s",
              medianOf(times), peer, peer / medianOf(times), formatTime(run.totals.at(0)).c_str());
    }

    void editToRepaintedTimeline() {
        WindowDriver driver({1920, 1080});
        driver.session().reset(chainOf(100));
        ui::Runner& runner = driver.window().runner();
        runner.setLive(true);
        std::vector<double> times(41);
        for (double& time : times) {
            driver.settle();
            const RunPointer before = driver.session().run();
            QVERIFY(before);
            time = millisecondsOf([&] {
                changeAnArgument(driver, ++m_edits);
                while (driver.session().run() == before && runner.isRunning()) {
                    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
                }
                QCoreApplication::sendPostedEvents();
            });
            QVERIFY(driver.session().run() != before);
        }
        qInfo("Heddle %.1f ms; a frame 16 ms", medianOf(times));
    }

    void launchTimeAgainstTheExportedProgram_data() {
        writeFile(m_folder.filePath("chain-3.heddle"), writeDocument(chainOf(3)).c_str());
        writeFile(m_folder.filePath("chain-100.heddle"), writeDocument(chainOf(100)).c_str());
        writeFile(m_folder.filePath("pdl-100.heddle"), writeDocument(chainOf(100, EdgeType::Programmatic)).c_str());
        writeFile(m_folder.filePath("fork-and-fetch.heddle"), writeDocument(forkAndFetch()).c_str());
        QTest::addColumn<QString>("document");
        QTest::addColumn<QString>("program");
        QStringList documents;
        for (const QString& place : {m_folder.path(), resourcePath("examples")}) {
            for (const QFileInfo& file : QDir(place).entryInfoList({"*.heddle"})) {
                QTest::newRow(qPrintable(file.baseName())) << file.filePath() << m_folder.filePath(file.baseName());
                documents << file.filePath();
            }
        }
        QtConcurrent::blockingMap(documents, [&](const QString& document) {
            const QString name = QFileInfo(document).baseName();
            runHeddle({"export", document, "--to", "cpp", "-o", m_folder.filePath(name + ".cu")});
            buildAsItSays(m_folder.filePath(name + ".cu"), "-o " + name);
        });
    }

    void launchTimeAgainstTheExportedProgram() {
        QFETCH(const QString, document);
        QFETCH(const QString, program);
        QVERIFY2(QFile::exists(program), "The export did not build.");
        compareLaunchTimes("As the machine is", document, program);
        // Most of a host node's time, and of its spread, is the waking of processors.
        if (contentsOf(document).contains(R"("kind": "host")")) {
            const AwakeProcessors awake;
            compareLaunchTimes("With no processor asleep", document, program);
        }
    }
};

HEDDLE_TEST(GpuBenchmark)

} // namespace heddle::test

#include "GpuBenchmark.moc"

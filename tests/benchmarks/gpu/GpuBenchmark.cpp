#include "engine/formats/heddle/DocumentFile.h"
#include "engine/gpu/Workspace.h"
#include "engine/gpu/compile/Inspect.h"
#include "engine/model/Edits.h"
#include "tests/engine/formats/codegen/Programs.h"
#include "tests/engine/gpu/RequireGpu.h"
#include "tests/support/Suite.h"
#include "tests/support/WindowDriver.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QtConcurrent>

namespace heddle::test {
namespace {

Document chainOf(std::uint32_t nodes, EdgeType edges = EdgeType::Default) {
    Document document;
    document.source = fmt::format("__global__ void store(unsigned* out, unsigned value) {{ {}*out = value; }}",
                                  edges == EdgeType::Default
                                      ? ""
                                      : "cudaTriggerProgrammaticLaunchCompletion(); cudaGridDependencySynchronize(); ");
    document.facts = cuda::inspectCode({*document.source});
    document.buffers = {{BufferName("out"), ElementType::U32, 1}};
    Graph& graph = document.graphs.front();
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
    Graph& graph = document.graphs.front();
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

double medianOf(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double millisecondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return toMicroseconds(std::chrono::steady_clock::now() - start) / 1000;
}

/// Notes when the window last finished painting.
class LastPaint : public QObject {
public:
    explicit LastPaint(QWidget& window) { window.installEventFilter(this); }

    std::chrono::steady_clock::time_point time;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override {
        if (event->type() != QEvent::UpdateRequest) {
            return false;
        }
        watched->event(event);
        time = std::chrono::steady_clock::now();
        return true;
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

    /// It then fills `edits` with the times of a node update and of the launches that follow.
    double plainBuildAndInstantiate(const Document& document, bool withUserObjects = false,
                                    std::vector<double>* edits = nullptr) {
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
        CUgraphNode last = nullptr;
        const double time = millisecondsOf([&] {
            for (; value < document.graphs.front().nodes.size(); ++value) {
                CUgraphNode previous = last;
                CU(cuGraphAddKernelNode, &last, graph.get(), &previous, value == 0 ? 0 : 1, &params);
                if (CUuserObject object = nullptr; withUserObjects) {
                    CU(cuUserObjectCreate, &object, &value, [](void*) {}, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
                    CU(cuGraphRetainUserObject, graph.get(), object, 1, CU_GRAPH_USER_OBJECT_MOVE);
                }
            }
            CU(cuGraphInstantiate, &executable, graph.get(), 0);
        });
        for (double& edit : edits != nullptr ? std::span(*edits) : std::span<double>()) {
            edit = millisecondsOf([&] {
                ++value;
                CU(cuGraphExecKernelNodeSetParams, executable, last, &params);
                // As many as a Run makes: one for the results, and then the timed and the traced ones.
                for (std::uint32_t launch = 0; launch <= 2 * defaultLaunches; ++launch) {
                    CU(cuGraphLaunch, executable, resources.gpu().stream());
                }
                resources.gpu().synchronize();
            });
        }
        CU(cuGraphExecDestroy, executable);
        return time;
    }

    /// The driver's thread releases the user objects of the graph before.
    static void awaitCleanUp() { QTest::qSleep(40); }

    /// Never destroyed, since it would outlive the driver.
    cuda::Workspace* m_workspace =
        new cuda::Workspace({[this](const Event& event) { receive(event); }, [] { return std::string(); }});
    QTemporaryDir m_folder;
    std::string m_failure;
    Updated m_update;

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
        Client client;
        std::vector<double> building;
        std::vector<double> whole;
        std::vector<double> peer;
        std::vector<double> owningPeer;
        for (std::uint32_t round = 1; round <= 31; ++round) {
            for (const Event& event : client.ask(ApplyRequest{runRequestFor({{round}, {}, document}, 0)}, {})) {
                receive(event);
            }
            QCOMPARE(m_failure.c_str(), "");
            building.push_back(toMicroseconds(m_update.graphTime) / 1000);
            whole.push_back(toMicroseconds(m_update.graphTime + m_update.time) / 1000);
            client.ask(DestroyRequest{{round}}, {});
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

    void fromTheKeyToTheFinishedPicture_data() {
        QTest::addColumn<int>("nodes");
        for (const int nodes : {3, 100, 1000, 10'000}) {
            QTest::addRow("%d", nodes) << nodes;
        }
    }

    /// From Enter in an argument's field, with Live on, until the last paint after the new run has arrived.
    void fromTheKeyToTheFinishedPicture() {
        QFETCH(const int, nodes);
        const Document document = chainOf(nodes);
        WindowDriver driver({1920, 1080});
        driver.session().reset(document);
        driver.window().runner().setLive(true);
        driver.settle();
        driver.session().selection.reveal({.nodes = {{2}}});
        const LastPaint paint(driver.window());
        std::vector<double> times(9);
        for (int value = 100'000; double& time : times) {
            driver.settle();
            const RunPointer before = driver.session().trace.run();
            QWidget& field = driver.widget("argument.1");
            field.setFocus();
            driver.key(Qt::Key_A, Qt::ControlModifier);
            driver.type(QString::number(++value));
            QTest::qWait(50);
            QVERIFY(driver.session().trace.run() == before);
            const auto start = std::chrono::steady_clock::now();
            driver.key(Qt::Key_Return);
            while (driver.window().runner().isRunning()) {
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
            QCoreApplication::processEvents();
            driver.settle();
            QVERIFY(driver.session().trace.run() != before &&
                    driver.session().trace.run()->update->method == UpdateMethod::Node);
            time = toMicroseconds(paint.time - start) / 1000;
        }
        std::vector<double> peer(5);
        m_workspace->resources().gpu().setTracing(false);
        plainBuildAndInstantiate(document, false, &peer);
        qInfo("Heddle %.1f ms (%.1f to %.1f); the node update and the launches alone, untraced, in plain C++ %.1f ms",
              medianOf(times), std::ranges::min(times), std::ranges::max(times), medianOf(peer));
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
        std::vector<double> own;
        std::vector<double> peer;
        for (int turn = 0; turn < 5; ++turn) {
            const QString printed = runProgram(program, {"--launches", "500"}, QFileInfo(program).path()).output;
            peer.push_back(printed.section("launches: ", 1).section(' ', 0, 0).toDouble());
            QVERIFY2(peer.back() > 0, qPrintable(printed));
            const QString report = runHeddle({"run", document, "--launches", "500", "--json"}).output;
            own.push_back(QJsonDocument::fromJson(report.toUtf8())["total"]["median_us"].toDouble());
            QVERIFY2(own.back() > 0, qPrintable(report));
        }
        qInfo("Heddle %.1f us (%.1f to %.1f); exported %.1f us (%.1f to %.1f); %+.1f%%", medianOf(own),
              std::ranges::min(own), std::ranges::max(own), medianOf(peer), std::ranges::min(peer),
              std::ranges::max(peer), 100 * (medianOf(own) / medianOf(peer) - 1));
    }
};

HEDDLE_TEST(GpuBenchmark)

} // namespace heddle::test

#include "GpuBenchmark.moc"

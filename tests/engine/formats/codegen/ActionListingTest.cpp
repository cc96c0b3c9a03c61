#include "engine/analysis/ObservedJournal.h"
#include "engine/formats/OpenFile.h"
#include "engine/model/Edits.h"
#include "engine/predict/Disabling.h"
#include "engine/protocol/Predictor.h"
#include "tests/engine/formats/codegen/Listings.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class ActionListingTest : public QObject {
    Q_OBJECT

    static constexpr ListingStyle wideCpp{exporting::Language::Cpp, 120};

    static QString textOf(const Listing& listing) { return QString::fromStdString(listing.text()); }
    static QString latestIn(const Listing& listing) {
        return textOf(listing).section('\n', static_cast<qsizetype>(listing.focus));
    }
    QString pending() const {
        return latestIn(listActions({m_document}, {.applied = m_applied, .isLive = true}, wideCpp));
    }
    Graph& graph() { return m_document.graphs.front(); }

    Document m_applied;
    Document m_document;

private slots:
    void init() {
        m_applied = documentOf(openFile(resourcePath("examples/attachment-lifetimes.heddle").toStdString()));
        m_document = m_applied;
    }

    void aNodeUpdateKeepsTheOldUserObjectUntilAGraphUpdate() {
        const ActionsToList actions = lifetimeActions(m_document);
        QCOMPARE(textOf(listActions({m_document}, actions, wideCpp)).section("// Launch 1\n", 1),
                 R"(cudaGraphLaunch(exec, stream);

// The graph replaces user objects
cudaUserObjectCreate(&scale_v2, data, destroy, 1, cudaUserObjectNoDestructorSync);
cudaGraphRetainUserObject(graph, scale_v2, 1, cudaGraphUserObjectMove);
cudaGraphReleaseUserObject(graph, scale_v1, 1);

// Node update
int n = 262144;
float gain = 3.0f;
void* args[] = {&x, &out, &n, &gain};
cudaKernelNodeParams params{};
params.func = (void*)scale;
params.gridDim = dim3(1024);
params.blockDim = dim3(256);
params.kernelParams = args;
cudaGraphExecKernelNodeSetParams(exec, scaleNode, &params);
cudaUserObjectRetain(scale_v2, 1);

// Graph update, to release user objects
cudaGraphExecUpdateResultInfo info;
cudaGraphExecUpdate(exec, graph, &info);
cudaUserObjectRelease(scale_v2, 1);
// scale_v1 has no owner left, so CUDA runs its destructor.

// Clone the graph
cudaGraphClone(&clone1, graph);

// Destroy clone 1
cudaGraphDestroy(clone1);
)");
    }

    void anEarlierUpdateDoesNotShowLaterValues() {
        const ActionsToList actions = lifetimeActions(m_document);
        std::get<Kernel>(graph().nodes.front().edit().operation).arguments.back() = Number::real(4);
        const Listing listing = listActions({m_document}, actions, wideCpp);
        QVERIFY(textOf(listing).contains("// Node update\ncudaGraphExecKernelNodeSetParams("));
        QVERIFY(latestIn(listing).startsWith("// Next Run: node update\n"));
        QVERIFY(latestIn(listing).contains("float gain = 4.0f;"));
    }

    void anEditShowsTheCheapestCallThatWorks() {
        QCOMPARE(pending(), "// Each run or update shows its call here.\n");
        std::get<Memcpy>(graph().nodes.back().edit().operation).from.buffer = BufferName("x");
        QCOMPARE(pending(), "// Next Run: node update\ncudaGraphExecMemcpyNodeSetParams1D(exec, fetchNode, result, x, "
                            "262144 * sizeof(float), cudaMemcpyDefault);\n");
        graph().edges.clear();
        QVERIFY2(pending().startsWith("// Next Run: instantiation\n") &&
                     pending().endsWith("cudaGraphExecDestroy(exec);\ncudaGraphInstantiate(&exec, graph, 0);\n"),
                 qPrintable(pending()));
    }

    void aRunThatDisabledANodeShowsThatCall() {
        const ActionsToList actions{.journal = {{{}, StepTaken{StepKind::Launch, "launch 1"}}},
                                    .reasons = {reasonForEnabling(NodeName("scale"), false)}};
        QCOMPARE(latestIn(listActions({m_document}, actions, wideCpp)),
                 "// Disable scale\ncudaGraphNodeSetEnabled(exec, scaleNode, 0);\n\n"
                 "// Launch 1\ncudaGraphLaunch(exec, stream);\n");
    }

    void aDisabledMemsetIsListedAsAnEmptyNode() {
        addNode(graph(), {.name = NodeName("clear"), .operation = Memset{{BufferName("x")}}});
        m_applied = m_document;
        graph().nodes.front().edit().isDisabled = true;
        QCOMPARE(pending(), "// Next Run: node update\ncudaGraphNodeSetEnabled(exec, scaleNode, 0);\n");
        graph().nodes.back().edit().isDisabled = true;
        QVERIFY2(pending().startsWith("// Next Run: instantiation\n// An empty node stands for a disabled memset") &&
                     pending().endsWith("(&exec, graph, 0);\ncudaGraphNodeSetEnabled(exec, scaleNode, 0);\n"),
                 qPrintable(pending()));
        const QString whole = textOf(listGraph({m_document}, wideCpp));
        QVERIFY2(whole.contains("cudaGraphAddEmptyNode(&clearNode") && !whole.contains("MemsetNode") &&
                     whole.count("cudaGraphNodeSetEnabled(") == 1,
                 qPrintable(whole));

        m_applied = m_document;
        std::get<Memset>(graph().nodes.back().edit().operation).value = Number::real(2);
        QCOMPARE(pending(),
                 "// Next Run: node update\n// clearNode is an empty node, which has no parameters to set.\n");
    }

    void thePredictionInstantiatesForADisabledMemset() {
        addNode(graph(), {.name = NodeName("clear"), .operation = Memset{{BufferName("x")}}});
        Predictor predictor;
        const auto apply = [&](std::set<NodeName> disabled) {
            const Executable executable{.id = {1}, .version = m_document, .disabled = std::move(disabled)};
            QStringList steps;
            for (const JournalEntry& entry : predictor.serve(ApplyRequest{runRequestFor(executable, 1)})) {
                if (const auto* step = std::get_if<StepTaken>(&entry.what)) {
                    steps << QString::fromStdString(step->label).section(' ', 0, 0);
                }
            }
            return steps.join(", ");
        };
        QCOMPARE(apply({}), "build, instantiate");
        QCOMPARE(apply({NodeName("clear")}), "instantiate");
        QCOMPARE(apply({NodeName("clear"), NodeName("scale")}), "");
        QCOMPARE(apply({}), "instantiate");
    }

    void eachStepOnMemoryHasItsCall() {
        const Listing listing = listActions({m_document}, {memoryActions()}, wideCpp);
        QCOMPARE(latestIn(listing), "// Trim graph memory\ncudaDeviceGraphMemTrim(device);\n");
        for (const char* call :
             {"cudaMemPoolCreate(&pool_1, &props);",
              "threshold = 4096;\ncudaMemPoolSetAttribute(pool_1, cudaMemPoolAttrReleaseThreshold, &threshold);",
              "cudaMallocFromPoolAsync(&block1, 1024, pool_1, stream);", "cudaFreeAsync(block1, stream);",
              "// Trim pool 1\ncudaMemPoolTrimTo(pool_1, 0);", "cudaMemPoolDestroy(pool_1);",
              "cudaDeviceSetGraphMemAttribute(device, cudaGraphMemAttrUsedMemHigh, &used);"}) {
            QVERIFY2(textOf(listing).contains(call), call);
        }
        QVERIFY(textOf(listActions({m_document}, {memoryActions()}, {exporting::Language::Python}))
                    .endsWith("GraphMemoryResource(device).trim()\n"));
    }

    void aRecordedProgramShowsItsInstantiationAndLaunch() {
        const TracePointer trace = traceOf(openFile(resourcePath("examples/pytorch-encoder.hrec").toStdString()));
        const QString text = textOf(listActions({trace->document, 0, trace}, {journalOf(*trace)}, wideCpp));
        QVERIFY2(text.contains("cudaGraphInstantiate(") && text.contains("cudaGraphLaunch("), qPrintable(text));
    }
};

HEDDLE_TEST(ActionListingTest)

} // namespace heddle::test

#include "ActionListingTest.moc"

#include "engine/gpu/Workspace.h"
#include "engine/gpu/compile/Inspect.h"
#include "engine/gpu/compile/Nvrtc.h"
#include "engine/gpu/measure/Stamps.h"
#include "engine/rules/Check.h"
#include "tests/engine/gpu/RandomGraph.h"
#include "tests/support/Suite.h"

namespace heddle::test {

/// These need the toolkit, but no GPU.
class CompileTest : public QObject {
    Q_OBJECT

    static std::string describe(const KernelFacts& kernel) {
        std::vector<std::string> parameters;
        parameters.reserve(kernel.parameters.size());
        for (const Parameter& parameter : kernel.parameters) {
            parameters.push_back(fmt::format("{} {}:{}", parameter.type, parameter.name, parameter.size.value));
        }
        return fmt::format("{}: {}({})", kernel.line, kernel.name.text, fmt::join(parameters, ", "));
    }

private slots:
    void parametersHaveTheirRealTypesAndNames() {
        const SourceFacts facts = cuda::inspectCode({R"(using Real = double; struct Pair { int a; float* b; };
            // __global__ void commentedOut(int x) {}
            extern "C" __global__ void plain(const Real* __restrict__ in, float* out, size_t n, bool, unsigned char k) {}
            namespace deep { __global__ void __launch_bounds__(128) mangled(const float* const* table, Pair pair) {} }
            template <class T> __global__ void generic(const T* in) {}
            template __global__ void generic<short>(const short*);
            extern "C" __global__ void nothing(void) {})"});
        QCOMPARE(facts.kernels.size(), 4U);
        QCOMPARE(describe(facts.kernels[0]),
                 "3: plain(const double* in:8, float* out:8, unsigned long n:8, bool :1, unsigned char k:1)");
        QCOMPARE(describe(facts.kernels[1]), "4: deep::mangled(const float* const* table:8, Pair pair:16)");
        QCOMPARE(describe(facts.kernels[2]), "5: generic<short>(const short* in:8)");
        QCOMPARE(describe(facts.kernels[3]), "7: nothing()");
        QCOMPARE(facts.kernels[1].maxThreads, 128U);
        QVERIFY(std::get<PointerParameter>(shapeOf(facts.kernels[1].parameters[0])).isIndirect);
    }

    void aWaitIsFoundThroughCallsAndNotInComments() {
        const SourceFacts facts = cuda::inspectCode({R"(
            __noinline__ __device__ void helper() { cudaGridDependencySynchronize(); }
            __global__ void waits() { helper(); }
            __global__ void triggers() { /* cudaGridDependencySynchronize(); */ cudaTriggerProgrammaticLaunchCompletion(); }
            __global__ void __cluster_dims__(2, 2, 1) tiled(float* out) {
                __shared__ float tile[256]; tile[threadIdx.x] = *out; __syncthreads(); *out = tile[255 - threadIdx.x]; })"});
        QVERIFY(facts.kernels.at(0).waits && !facts.kernels[0].triggers);
        QVERIFY(!facts.kernels.at(1).waits && facts.kernels[1].triggers);
        QCOMPARE(facts.kernels.at(2).staticSharedMemory.value, 1024U);
        QVERIFY((facts.kernels[2].requiredCluster == Dim3{2, 2, 1}));
    }

    void anErrorHasItsLine() {
        const SourceFacts facts = cuda::inspectCode({"__global__ void k() {\n  int unused;\n  missing = 1;\n}"});
        QVERIFY(!facts.compiled() && facts.kernels.empty());
        QCOMPARE(facts.diagnostics.at(0).line, 3);
        QCOMPARE(facts.diagnostics[0].message, "identifier \"missing\" is undefined");
        const SourceFacts warned = cuda::inspectCode({"__global__ void k() {\n  int error;\n}"});
        QVERIFY(warned.compiled());
        QCOMPARE(warned.diagnostics.at(0).severity, Severity::Warning);
        QVERIFY(!cuda::inspectCode({"#include <no_such_header>"}).compiled());
    }

    void belowHopperProgrammaticCodeCompilesAndItsEdgesAreFull() {
        const std::string source =
            "__global__ void k() { cudaTriggerProgrammaticLaunchCompletion(); cudaGridDependencySynchronize(); }";
        for (const int capability : {80, 90}) {
            for (const cuda::Stamping stamping : {cuda::Stamping::Off, cuda::Stamping::On}) {
                const auto output = cuda::compileWithNvrtc({{source}, cuda::stampPrelude(stamping), capability});
                QVERIFY(output.succeeded);
                QCOMPARE(output.ptx.find("griddepcontrol") != std::string::npos, capability == 90);
                QCOMPARE(output.ptx.find("heddleStamps") != std::string::npos, stamping == cuda::Stamping::On);
            }
            const Graph graph{.edges = {{{1}, {2}, EdgeType::Programmatic}}};
            QCOMPARE(cuda::adaptedTo({.capability = capability}, graph).edges[0].type,
                     capability == 90 ? EdgeType::Programmatic : EdgeType::Default);
        }
    }

    void theRandomEditsReachEveryKindAndEdgeForm() {
        std::set<Kind> kinds;
        std::set<EdgeType> forms;
        for (std::uint32_t seed = 0; seed < 10; ++seed) {
            RandomGraph random(seed);
            for (int step = 0; step < 50; ++step) {
                random.edit();
                for (const auto& node : random.state().graph().nodes) {
                    kinds.insert(node->kind());
                }
                for (const Edge& edge : random.state().graph().edges) {
                    forms.insert(edge.type);
                }
            }
        }
        // All but Other, and Call, each of whose edits would take a run of nvcc.
        QCOMPARE(kinds.size(), spellings(Kind{}).size() - 2);
        QCOMPARE(forms.size(), 4U);
    }
};

HEDDLE_TEST(CompileTest)

} // namespace heddle::test

#include "CompileTest.moc"

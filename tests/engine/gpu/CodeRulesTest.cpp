#include "engine/base/Files.h"
#include "engine/gpu/compile/HostLibrary.h"
#include "engine/model/Formulas.h"
#include "engine/rules/Check.h"
#include "tests/engine/gpu/Folder.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class CodeRulesTest : public QObject {
    Q_OBJECT

    static constexpr const char* kernels = R"(
        __global__ void fill(float* x) { x[threadIdx.x] = 1; }
        __global__ void pass(const float* in, float* out) { out[threadIdx.x] = in[threadIdx.x]; }
        __global__ void loose(float* in, float* out) { for (int i = 0; i < gridDim.x; ++i) out[i] = __ldg(in + i); }
        struct Both { float* in; float* out; };
        __global__ void bundled(Both both) { both.out[threadIdx.x] = both.in[threadIdx.x]; }
        __global__ void hidden(const float* x) { const_cast<float*>(x)[threadIdx.x] = 1; }
        __global__ void sum(const float* x, float* total) { atomicAdd(total, x[threadIdx.x]); }
        __noinline__ __device__ void store(float* x) { x[threadIdx.x] = 2; }
        __global__ void passesOn(float* x) { store(x + (int)*x); }
        __global__ void either(float* a, float* b) { (threadIdx.x % 2 ? a : b)[0] = *a + *b; }
        __global__ void blur(const float* __restrict__ in, float* __restrict__ out) { out[threadIdx.x + 1] = in[threadIdx.x]; }
        __global__ void flip(float* x) { extern __shared__ float s[]; s[threadIdx.x] = *x; __syncthreads(); *x = s[0]; }
        __global__ void optional(float* bias, float* x) { if (bias) *x += *bias; }
        __global__ void early(const volatile float* x, float* y) { float v = *x; cudaGridDependencySynchronize(); *y = v; }
        __global__ void clears(float* x, float* y) { *y = 0; cudaGridDependencySynchronize(); *x += 1; }
        __global__ void leads(const volatile float* x, float* y) {
            if (threadIdx.x == 0) cudaGridDependencySynchronize();
            __syncthreads();
            *y = *x;
        }
        __global__ void stop(cudaGraphConditionalHandle h) { cudaGraphSetConditional(h, 0); }
        namespace table { __constant__ float weights[4]; }
        __global__ void weigh(float* x) { *x = table::weights[threadIdx.x]; }
        __global__ void __block_size__((64, 1, 1), (2, 1, 1)) fixed() {}
    )";

    static std::string kernel(std::string_view id, std::string_view function, std::string_view arguments,
                              std::string_view more = {}) {
        return fmt::format(
            R"({{"id": "{}", "kind": "kernel", "function": "{}", "grid": 1, "block": 256, "args": [{}]{}}})", id,
            function, arguments, more);
    }
    static std::string edge(std::string_view type = "full") {
        return fmt::format(R"({{"from": "a", "to": "b", "type": "{}"}})", type);
    }

    static Document sketch(const std::vector<std::string>& nodes, std::string_view edges = {},
                           std::string_view buffer = {}) {
        static const SourceFacts facts = cuda::inspectCode({kernels});
        Document document =
            readDocument(fmt::format(R"({{"heddle": 1, "buffers": [{} {{"id": "x", "type": "f32", "count": 1024}},
            {{"id": "y", "type": "f32", "count": 1024}}, {{"id": "z", "type": "f32", "count": 1024}}], "nodes": [{}], "edges": [{}]}})",
                                     buffer, fmt::join(nodes, ","), edges),
                         "test");
        document.source = std::string(kernels);
        document.facts = facts;
        return readDocument(writeDocument(document), "saved");
    }

    static std::string verdictOf(const Document& document) {
        std::vector<std::string> verdicts;
        for (const Finding& finding : check(document, Topology(document.graphs[0]))) {
            verdicts.push_back(fmt::format("{} {}", spell(finding.rule), spell(finding.severity)));
        }
        return fmt::format("{}", fmt::join(verdicts, ", "));
    }
    static std::string verdictOn(const std::vector<std::string>& nodes, std::string_view edges = {},
                                 std::string_view buffer = {}) {
        return verdictOf(sketch(nodes, edges, buffer));
    }

    static std::string whyNotBuilt(const std::string& hostCode, std::vector<std::string> libraries = {}) try {
        const Folder folder;
        const Code code{.settings = {.hostSource = {hostCode}, .libraries = std::move(libraries)},
                        .files = {{"../shared.h", FileRole::Header, 0, std::string("const int three = 3;")}}};
        cuda::buildHostLibrary(code, cuda::inspectCode(code).kernels, 90, folder.path());
        return "";
    } catch (const Error& error) {
        return error.what();
    }

private slots:
    void theCodeSaysWhoWritesWhateverConstSays() {
        QCOMPARE(verdictOn({kernel("a", "hidden", R"("x")"), kernel("b", "pass", R"("x", "y")")}, edge()), "");
        QCOMPARE(verdictOn({kernel("a", "hidden", R"("x")"), kernel("b", "pass", R"("x", "y")")}), "race error");
        QCOMPARE(verdictOn({kernel("a", "loose", R"("x", "y")"),
                            kernel("b", "bundled", R"({"struct": {"in": "x", "out": "z"}})")}),
                 "");
    }

    void whatCannotBeFollowedFallsBackOnConst() {
        QCOMPARE(verdictOn({kernel("a", "passesOn", R"("x")"), kernel("b", "pass", R"("x", "y")")}), "race error");
        QCOMPARE(verdictOn({kernel("a", "either", R"("z", "x")"), kernel("b", "pass", R"("x", "y")")}), "race error");
    }

    void atomicsRaceOnlyWithPlainAccesses() {
        const std::vector sums{kernel("a", "sum", R"("x", "y")"), kernel("b", "sum", R"("x", "y")")};
        QCOMPARE(verdictOn(sums), "");
        QCOMPARE(verdictOn(sums, edge()), "");
        QCOMPARE(verdictOn({sums[0], kernel("b", "pass", R"("y", "z")")}), "race error");
    }

    void slicesGetOneWarningWhoseFixGivesEachItsRange() {
        std::vector<std::string> nodes;
        for (const int offset : {0, 256, 512, 768}) {
            nodes.push_back(
                kernel(fmt::format("s{}", offset), "fill", fmt::format(R"({{"buffer": "x", "offset": {}}})", offset)));
        }
        Document document = sketch(nodes);
        QCOMPARE(verdictOf(document), "race warning");
        check(document, Topology(document.graphs[0])).at(0).fix->apply(document, document.graphs[0]);
        QCOMPARE(verdictOf(document), "");
        QCOMPARE(std::get<BufferArgument>(document.graphs[0].nodes[1]->as<Kernel>()->arguments[0]).count, 256U);
        nodes.emplace_back(
            R"({"id": "m", "kind": "memset", "buffer": {"buffer": "x", "offset": 300}, "count": 8, "value": 0})");
        document = sketch(nodes);
        QCOMPARE(verdictOf(document), "race error, race warning");
        QCOMPARE(check(document, Topology(document.graphs[0])).at(0).message,
                 "s256 and m may write x at the same time, in elements 300 to 307.");
    }

    void aLaterReaderAtAnOffsetMakesNoSlice() {
        QCOMPARE(verdictOn({kernel("a", "fill", R"("x")"),
                            kernel("b", "pass", R"({"buffer": "x", "offset": 1, "count": 8}, "y")"),
                            kernel("c", "loose", R"({"buffer": "x", "offset": 1}, "z")"),
                            R"({"id": "m", "kind": "memset", "buffer": {"buffer": "x", "offset": 512}, "value": 0})"},
                           edge() + R"(, {"from": "a", "to": "c"}, {"from": "m", "to": "c"})"),
                 "race error");
    }

    void anAccessBeforeTheWaitIsFound() {
        const std::string pdl = edge("programmatic");
        QCOMPARE(verdictOn({kernel("a", "fill", R"("x")"), kernel("b", "early", R"("x", "y")")}, pdl),
                 "pdl-early-read error");
        QCOMPARE(verdictOn({kernel("a", "pass", R"("y", "x")"), kernel("b", "clears", R"("x", "y")")}, pdl),
                 "pdl-early-read error");
        QCOMPARE(verdictOn({kernel("a", "fill", R"("x")"), kernel("b", "clears", R"("x", "y")")}, pdl), "");
        QCOMPARE(verdictOn({kernel("a", "pass", R"("x", "y")"), kernel("b", "early", R"("x", "y")")}, pdl), "");
        QCOMPARE(verdictOn({kernel("a", "fill", R"("x")"), kernel("b", "leads", R"("x", "y")")}, pdl), "");
    }

    void argumentsAreHeldToTheirUse() {
        QCOMPARE(verdictOn({kernel("a", "blur", R"("x", "x")")}), "restrict-alias warning");
        QCOMPARE(verdictOn({kernel("a", "blur", R"("x", {"buffer": "x", "offset": 512})")}), "");
        QCOMPARE(verdictOn({kernel("a", "pass", R"("x", "x")")}), "");
        QCOMPARE(verdictOn({kernel("a", "flip", R"("x")")}), "bad-launch error");
        QCOMPARE(verdictOn({kernel("a", "flip", R"("x")", R"(, "shared": 1024)")}), "");
        QCOMPARE(verdictOn({kernel("a", "fill", "null")}), "bad-argument error");
        QCOMPARE(verdictOn({kernel("a", "optional", R"(null, "x")")}), "");
        QCOMPARE(verdictOn({kernel("a", "stop", "0")}), "bad-argument error");
        QCOMPARE(verdictOn({kernel("a", "fixed", "")}), "bad-launch error");
    }

    void graphMemoryMustBeWrittenFirst() {
        const auto around = [](const std::string& node) {
            return verdictOn({R"({"id": "a", "kind": "alloc", "buffer": "t"})", node,
                              R"({"id": "c", "kind": "free", "buffer": "t"})"},
                             edge() + R"(, {"from": "b", "to": "c"})",
                             R"({"id": "t", "type": "f32", "count": 1024, "memory": "graph"},)");
        };
        QCOMPARE(around(kernel("b", "pass", R"("t", "y")")), "uninitialized-read warning");
        QCOMPARE(around(kernel("b", "pass", R"("y", "t")")), "");
    }

    void aLoopThatStartsAtZeroNeverRuns() {
        const auto loop = [](int initial) {
            return fmt::format(
                R"({{"id": "b", "kind": "conditional", "type": "while", "default": {}, "bodies": [{{"nodes": [{}]}}]}})",
                initial, kernel("last", "stop", R"({"condition": "b"})"));
        };
        QCOMPARE(verdictOn({loop(0)}), "loop-never-runs warning");
        QCOMPARE(verdictOn({loop(1)}), "");
        QCOMPARE(verdictOn({kernel("a", "stop", R"({"condition": "b"})"), loop(0)}, edge()), "");
    }

    void aBufferCanBeAVariable() {
        const std::vector<std::string> nodes{R"({"id": "a", "kind": "memset", "buffer": "w", "value": 1})",
                                             kernel("b", "weigh", R"("x")")};
        const auto buffer = [](int count) {
            return fmt::format(R"({{"id": "w", "type": "f32", "count": {}, "variable": "table::weights"}},)", count);
        };
        QCOMPARE(verdictOn(nodes, {}, buffer(4)), "race error");
        QCOMPARE(verdictOn(nodes, edge(), buffer(4)), "");
        QCOMPARE(verdictOn(nodes, edge(), buffer(5)), "bad-argument error");
    }

    void aTensorMapIsReadAndChecked() {
        Document document = readDocument(readFile(resourcePath("examples/tensor-map.heddle").toStdString()), "test");
        document.buffers[1].reference.clear();
        document.facts = cuda::inspectCode(document.code());
        QCOMPARE((*document.facts)->kernels.at(0).parameters.at(0).members.at(0).uses & (Reads | Writes), Reads);
        QCOMPARE(verdictOf(document), "");
        setConstant(document, "COLUMNS", "32");
        setMember(std::get<StructArgument>(std::get<Kernel>(document.graphs[0].nodes[0].edit().operation).arguments[0]),
                  "row_pitch", Number::integer(33));
        QCOMPARE(check(document, Topology(document.graphs[0])).at(0).message,
                 "transpose: the tensor map map cannot be made, since its row_pitch comes to 132 bytes, which is not a "
                 "multiple of 16.");
    }

    void usualHeadersAndFlagsCompile() {
        Code code{R"(#include <cuda.h>
            #include <algorithm>
            #include <cfloat>
            #include <cmath>
            #include <cstdint>
            #include <cstring>
            #include <tuple>
            __global__ void k(float* x, uint32_t n, std::size_t m) { cudaGridDependencySynchronize(); *x = std::min(-FLT_MAX, x[n]) / m * THREE + DBL_EPSILON * M_PI + (n ? INFINITY : NAN); })",
                  {.architecture = "sm_80",
                   .flags = {"--use_fast_math", "-O3", "-std=c++17", "-DTHREE=3", "-lineinfo", "--maxrregcount=32"}}};
        const SourceFacts facts = cuda::inspectCode(code);
        QVERIFY2(facts.diagnostics.empty(), facts.diagnostics.empty() ? "" : facts.diagnostics[0].message.c_str());
        QCOMPARE(facts.kernels.at(0).parameters.at(0).uses & (Reads | Writes), Reads | Writes);
        code.settings.flags = {"--create-pch=/somewhere"};
        QVERIFY(cuda::inspectCode(code).diagnostics.at(0).message.starts_with("--create-pch=/somewhere is not among"));
    }

    void hostFunctionsAreReadFromTheirText() {
        const SourceFacts facts = cuda::inspectCode(
            {.settings = {.hostSource = {"static void helper(cudaStream_t) {} void declared(cudaStream_t);",
                                         "void f(cudaStream_t s, const cufftComplex* __restrict__ in, half out[], "
                                         "std::size_t n, const unsigned k = 1) {}",
                                         "void g(cudaStream_t s, Options options) {}"}}});
        QCOMPARE(facts.kernels.size(), 1U);
        QCOMPARE(facts.kernels[0].parameters, (std::vector<Parameter>{{"in", "const float2*", {8}},
                                                                      {"out", "__half*", {8}},
                                                                      {"n", "unsigned long", {8}},
                                                                      {"k", "unsigned int", {4}}}));
        QCOMPARE(facts.diagnostics.at(0).line, 3);
    }

    void hostCodeThatDoesNotBuildNamesTheCause() {
        QCOMPARE(whyNotBuilt("#include \"../shared.h\"\nvoid f(cudaStream_t s, int* x, size_t n) { cudaMemsetAsync(x, "
                             "three, n, s); }"),
                 "");
        QCOMPARE(whyNotBuilt("void f(cudaStream_t) {}", {"absent"}),
                 "the host code does not build: the library absent is not on this machine");
        QVERIFY(whyNotBuilt("void f(cudaStream_t) { oops; }").find("host code(1): error") != std::string::npos);
    }
};

HEDDLE_TEST(CodeRulesTest)

} // namespace heddle::test

#include "CodeRulesTest.moc"

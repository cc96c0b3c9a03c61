#include "engine/base/Files.h"
#include "engine/formats/OpenFile.h"
#include "engine/model/Formulas.h"
#include "engine/predict/Occupancy.h"
#include "engine/rules/Check.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/engine/gpu/Folder.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class OwnKernelTest : public QObject {
    Q_OBJECT

    using Values = std::vector<double>;

    static bool isUnknown(const Document& document) {
        return std::ranges::count(check(document, Topology(document.graphs[0])), Rule::NotChecked, &Finding::rule) > 0;
    }

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void theLayerNormExampleMatchesNumPyAndFollowsItsConstants() {
        const std::filesystem::path path = resourcePath("examples/layer-norm.heddle").toStdString();
        Document document = documentOf(openFile(path));
        document.linked = Linker(path.parent_path()).link(document);
        const ExecutableId id = freshId();
        const ReferenceCheck first = run(document, id)->find(BufferName("result"))->reference.value();
        qInfo("worst error %g at element %d", first.worstError, static_cast<int>(first.worstIndex));
        QCOMPARE(first.mismatches, 0U);
        setConstant(document, "THREADS", "64");
        const RunPointer second = run(document, id);
        QCOMPARE(second->update->method, UpdateMethod::Node);
        QCOMPARE(second->find(BufferName("result"))->reference->mismatches, 0U);
    }

    void everyKindOfArgumentArrivesIntact() {
        const Folder folder;
        folder.write("k.cu", "#include <cuda_bf16.h>\n#include <cuda_fp16.h>\nenum Mode { A, B };\n"
                             "struct S { char c; double* out; short w[2]; bool on; const int* none; };\n"
                             "__global__ void k(signed char a, unsigned short b, long long c, unsigned long long d, "
                             "__half e, __nv_bfloat16 f, double g, Mode m, S s) {\n"
                             "const double all[] = {1. * a, 1. * b, 1. * c, 1. * (d - (~0ull - 5)), __half2float(e), "
                             "__bfloat162float(f), g, 1. * m, 1. * s.c, 1. * s.w[1], 1. * s.on, 1. * !s.none};\n"
                             "for (int i = 0; i < 12; ++i) s.out[i] = all[i]; }");
        const RunPointer result =
            run(folder.open(R"("files": ["k.cu"], "buffers": [{"id": "out", "type": "f64", "count": 13}],
            "nodes": [{"id": "k", "kind": "kernel", "function": "k", "grid": 1, "block": 1,
                "args": [-3, 65535, -5000000000, 18446744073709551615, 0.25, -1.5, 0.1, 1,
                         {"struct": {"c": 7, "out": {"buffer": "out", "offset": 1}, "w[0]": 1, "w[1]": -2, "on": true, "none": null}}]}])"));
        QCOMPARE(valuesOf(*result, "out"), (Values{0, -3, 65535, -5e9, 5, 0.25, -1.5, 0.1, 1, 7, -2, 1, 1}));
    }

    void aKernelThatNvccBuiltRunsAndIsUnknownUntilDeclared() {
        const Folder folder;
        folder.write("k.cu", precompiledSource);
        for (const char* format : {"cubin", "fatbin", "ptx"}) {
            folder.nvcc("k", format);
            Document document = folder.open(fmt::format(R"("files": ["k.{}"], )", format) + R"(
                "buffers": [{"id": "x", "type": "f32", "count": 4, "pattern": "ramp"}, {"id": "y", "type": "f32", "count": 4}],
                "nodes": [{"id": "a", "kind": "kernel", "function": "affine", "grid": 1, "block": 4, "args": ["x", "y", 2.0, 10, 0.5]},
                          {"id": "n", "kind": "kernel", "function": "negate<float>", "grid": 1, "block": 4, "args": ["y"], "writes": ["y"]}],
                "edges": [{"from": "a", "to": "n"}])");
            const RunPointer result = run(document);
            QCOMPARE(valuesOf(*result, "y"), (Values{-16.5, -14.5, -12.5, -10.5}));
            QCOMPARE(spansOf(*result, "a").size(), 1U);
            QVERIFY(isUnknown(document));
            auto& kernel = std::get<Kernel>(document.graphs[0].nodes[0].edit().operation);
            kernel.reads = {{{BufferName("x")}}};
            kernel.writes = {{{BufferName("y")}}};
            QVERIFY(!isUnknown(document));
        }
    }

    void theLibrarysKernelsMatchTheHost() {
        const Folder folder;
        for (const char* name : {"fill", "saxpy", "reduce", "stencil", "matmul"}) {
            folder.write(fmt::format("{}.cu", name),
                         readExactly(resourcePath(QString("kernels/%1.cu").arg(name)).toStdString()));
        }
        const RunPointer result =
            run(folder.open(R"("files": ["fill.cu", "saxpy.cu", "reduce.cu", "stencil.cu", "matmul.cu"],
            "buffers": [{"id": "x", "type": "f32", "count": 4, "pattern": "ramp"}, {"id": "y", "type": "f32", "count": 4},
                        {"id": "sum", "type": "f32", "count": 1}, {"id": "product", "type": "f32", "count": 4},
                        {"id": "smooth", "type": "f32", "count": 4}],
            "nodes": [{"id": "f", "kind": "kernel", "function": "fill", "grid": 2, "block": 1, "args": ["y", 4, 1]},
                      {"id": "s", "kind": "kernel", "function": "saxpy", "grid": 1, "block": 32, "args": ["x", "y", 4, 2]},
                      {"id": "r", "kind": "kernel", "function": "reduce", "grid": 1, "block": 256, "args": ["y", "sum", 4]},
                      {"id": "m", "kind": "kernel", "function": "matmul", "grid": 1, "block": 256, "args": ["x", "y", "product", 2]},
                      {"id": "t", "kind": "kernel", "function": "stencil", "grid": 1, "block": 32, "args": ["product", "smooth", 4, 0.25]}],
            "edges": [{"from": "f", "to": "s"}, {"from": "s", "to": "r"}, {"from": "s", "to": "m"}, {"from": "m", "to": "t"}])"));
        QCOMPARE(valuesOf(*result, "y"), (Values{1, 3, 5, 7}));
        QCOMPARE(valuesOf(*result, "sum"), Values{16});
        QCOMPARE(valuesOf(*result, "product"), (Values{5, 7, 17, 27}));
        QCOMPARE(valuesOf(*result, "smooth")[1], 9);
    }

    void registersAndOccupancyAreTheDrivers() {
        const std::string source =
            "template <int N, int S> __global__ void k(float* x) { __shared__ float tile[S]; float r[N];\n"
            "for (int i = 0; i < N; ++i) r[i] = x[i * 999 + threadIdx.x];\ntile[threadIdx.x] = *x; __syncthreads();\n"
            "for (int i = 0; i < N; ++i) x[i * 77 + threadIdx.x] = r[i] * r[N - 1 - i] + tile[blockIdx.x]; }";
        const Code code{
            .source = source,
            .instances = {FunctionName("k<1, 1>"), FunctionName("k<40, 3000>"), FunctionName("k<100, 12000>")}};
        const cuda::Gpu& gpu = workspace().resources().gpu();
        cuda::Module module(gpu, code, {});
        const SourceFacts facts = cuda::inspectCode(code);
        QCOMPARE(facts.kernels.size(), 3U);
        for (const KernelFacts& kernel : facts.kernels) {
            int registers = 0;
            CU(cuFuncGetAttribute, &registers, CU_FUNC_ATTRIBUTE_NUM_REGS, module.function(kernel));
            QCOMPARE(static_cast<int>(kernel.registers.value()), registers);
            for (const std::uint64_t threads : {1, 96, 200, 512, 1024}) {
                for (const std::uint64_t shared : {0, 7000, 60000, 150000}) {
                    int blocks = 0;
                    CU(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, module.function(kernel),
                       static_cast<int>(threads), shared);
                    const auto predicted = occupancyOf(
                        {threads, *kernel.registers, kernel.staticSharedMemory, {shared}}, gpu.info().capability);
                    QCOMPARE(static_cast<int>(predicted.value().blocks), blocks);
                }
            }
        }
    }
};

HEDDLE_TEST(OwnKernelTest)

} // namespace heddle::test

#include "OwnKernelTest.moc"

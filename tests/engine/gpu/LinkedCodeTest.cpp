#include "engine/base/Error.h"
#include "engine/base/Files.h"
#include "engine/gpu/compile/Binary.h"
#include "engine/gpu/compile/Nvrtc.h"
#include "engine/gpu/compile/Ptx.h"
#include "engine/gpu/measure/Stamps.h"
#include "engine/rules/Check.h"
#include "engine/rules/Unknown.h"
#include "tests/engine/gpu/Folder.h"
#include "tests/support/Suite.h"

namespace heddle::test {

/// These need the toolkit, but no GPU.
class LinkedCodeTest : public QObject {
    Q_OBJECT

    static QString listed(const std::vector<Parameter>& parameters) {
        QStringList parts;
        for (const Parameter& part : parameters) {
            parts << fmt::format("{} {}@{}+{}", part.type, part.name, part.offset.value, part.size.value).c_str();
        }
        return parts.join(", ");
    }

    static QString firstError(const Document& document) {
        for (const Diagnostic& diagnostic : (*document.facts)->diagnostics) {
            if (diagnostic.severity == Severity::Error) {
                return fmt::format("{}:{}: {}", diagnostic.file, diagnostic.line, diagnostic.message).c_str();
            }
        }
        return {};
    }

    static std::string launching(std::string_view function) {
        return fmt::format(R"("nodes": [{{"id": "k", "kind": "kernel", "function": "{}", "grid": 1, "block": 1}}])",
                           function);
    }

private slots:
    void headersDefinesAndTheArchitectureReachTheCompiler() {
        const Folder folder;
        folder.write("src/k.cu",
                     "#include \"near.h\"\n#include <far.h>\n#include <cstdint>\n#include <cmath>\n#include <stdio.h>\n"
                     "#include <cuda_runtime.h>\n#include <cooperative_groups.h>\n#include <cuda_fp16.h>\n#include "
                     "<cuda/std/array>\n"
                     "static_assert(WIDTH == 3 && __CUDA_ARCH_SPECIFIC__ == 900);\n"
                     "__global__ void k(Near a, std::uint16_t b, __half c, uint64_t* d) { *d = std::sqrt(a); "
                     "cooperative_groups::this_grid().sync(); }");
        folder.write("src/near.h", "#pragma once\n#include \"../inc/far.h\"\nusing Near = Far;");
        folder.write("inc/far.h", "#pragma once\nstruct Once {};\nusing Far = double;");
        const Document document =
            folder.open(R"("files": ["src/k.cu"], "includes": ["inc"], "defines": ["WIDTH=3"], "arch": "sm_90a")");
        QCOMPARE(firstError(document), "");
        const KernelFacts& kernel = document.currentFacts()->kernels.at(0);
        QCOMPARE(listed(kernel.parameters),
                 "double a@0+8, unsigned short b@0+2, __half c@0+2, unsigned long long* d@0+8");
        QVERIFY(kernel.file == "src/k.cu" && kernel.line == 11 && kernel.registers > 0U && !kernel.usesGlobals);
    }

    void anErrorNamesItsFileAndLine() {
        const Folder folder;
        folder.write("k.cu", "#include \"bad.h\"");
        folder.write("bad.h", "\n__device__ int x = y;");
        QCOMPARE(firstError(folder.open(R"("files": ["k.cu"])")), "bad.h:2: identifier \"y\" is undefined");
        QVERIFY(firstError(folder.open(R"("source": ["#include <absent.h>"])")).contains("absent.h"));
        QVERIFY(firstError(folder.open(R"("source": [" "], "arch": "sm_1")")).contains("architecture"));
        QVERIFY(
            firstError(folder.open(R"("source": [" "], )" + launching("absent<int>"))).contains("template instance"));
    }

    void theCompilerReadsNothingThatWasNotLinked() {
        const Folder elsewhere;
        elsewhere.write("private.h", "secretWord");
        const std::string path = (elsewhere.path() / "private.h").string();
        for (const std::string& source :
             {"#include \"" + path + "\"", "#define F <" + path + ">\n#include F",
              "/**/ # /**/ include <../../../../../../.." + path + ">", "#inc\\\nlude <" + path + ">"}) {
            const SourceFacts facts = cuda::inspectCode({source});
            QVERIFY(!facts.compiled() && std::ranges::count(facts.requestedFiles, path) == 1);
            QVERIFY2(facts.diagnostics.at(0).message.find("secretWord") == std::string::npos &&
                         facts.diagnostics[0].line > 0 &&
                         facts.diagnostics[0].message.find("expected") == std::string::npos &&
                         facts.diagnostics[0].message.find("storage") == std::string::npos,
                     facts.diagnostics[0].message.c_str());
        }
    }

    void anIncludeThatIsSkippedIsNotRefused() {
        QVERIFY(
            cuda::inspectCode({"#ifndef __CUDACC_RTC__\n#include \"../host.h\"\n#include HEADER\n#endif"}).compiled());
    }

    void memoryThatNoArgumentNamesMakesAKernelUnknown() {
        const SourceFacts facts = cuda::inspectCode(
            {"__managed__ int total;\nstruct Table { float* p; };\n"
             "__global__ void managed() { total = 1; }\n__global__ void table(const Table* t) { *t->p = 1; }\n"
             "__global__ void vectors(const float4* in, float4* out) { *out = *in; }"});
        QVERIFY(isUnknown({}, &facts.kernels.at(0)) && isUnknown({}, &facts.kernels.at(1)));
        QVERIFY(!isUnknown({}, &facts.kernels.at(2)));
    }

    void aMisalignedVectorAndAnAmbiguousNameAreFindings() {
        const auto firstFinding = [](std::string_view function, int offset) {
            const Document document = Folder().open(fmt::format(
                R"("source": "__global__ void k(float4* x) {{}} __global__ void k(int) {{}}", "buffers": [{{"id": "x", "type": "f32", "count": 8}}],
                   "nodes": [{{"id": "n", "kind": "kernel", "function": "{}", "grid": 1, "block": 1, "args": [{{"buffer": "x", "offset": {}}}]}}])",
                function, offset));
            const auto findings = check(document, Topology(document.graphs[0]));
            return findings.empty() ? QString() : QString::fromStdString(findings[0].message + findings[0].reason);
        };
        QCOMPARE(firstFinding("k(float4*)", 4), "");
        QVERIFY(firstFinding("k(float4*)", 1).contains("not a multiple of 16 B"));
        QVERIFY(firstFinding("k", 0).contains("k(float4*)"));
    }

    void aStructHasTheCompilersLayout() {
        const Folder folder;
        folder.write(
            "k.cu", "#include <cuda_bf16.h>\nenum class Mode : unsigned char { A };\nstruct Base { short id; };\n"
                    "struct Inner { char c; double w[2][1]; };\nstruct Bits { int a : 3; };\n"
                    "template <class T> struct P : Base { const T* __restrict__ in; Inner inner; float2 v; Mode mode; "
                    "T s; float** table; };\n"
                    "namespace n { template <class T, int N> __global__ void k(P<T> p, Bits bits, const T* more) {} }");
        const Document document = folder.open(R"("files": ["k.cu"], )" + launching("n::k< nv_bfloat16, 2+2 >"));
        QCOMPARE(firstError(document), "");
        const KernelFacts& kernel = *document.currentFacts()->find(FunctionName("n::k< nv_bfloat16, 2+2 >"));
        QCOMPARE(listed(kernel.parameters), "P<__nv_bfloat16> p@0+64, Bits bits@0+4, const __nv_bfloat16* more@0+8");
        QCOMPARE(
            listed(kernel.parameters[0].members),
            "short id@0+2, const __nv_bfloat16* in@8+8, char inner.c@16+1, double inner.w[0][0]@24+8, double "
            "inner.w[1][0]@32+8, "
            "float v.x@40+4, float v.y@44+4, enum signed char mode@48+1, __nv_bfloat16 s@50+2, float** table@56+8");
        QVERIFY(kernel.parameters[1].members.empty());
    }

    void aFileLocalKernelKeepsItsSymbolWhenItIsCompiledToRun() {
        const std::string source =
            "__device__ int counter;\nnamespace { __global__ void hidden(int n) { counter = n; } }\n"
            "static __global__ void own(float* x) { *x = sinf(*x); printf(\"x\"); }";
        const SourceFacts facts = cuda::inspectCode({source});
        const std::string ptx = cuda::compileWithNvrtc({{source}, cuda::stampPrelude(cuda::Stamping::On)}).ptx;
        for (const char* name : {"hidden", "own"}) {
            const KernelFacts* kernel = facts.find(FunctionName(name));
            QVERIFY2(kernel != nullptr && ptx.find(kernel->symbol) != std::string::npos, name);
            QCOMPARE(kernel->usesGlobals, kernel->name.text == "hidden");
        }
    }

    void aPointersStateSpaceDeclaresNoVariable() {
        const cuda::PtxModule module(".visible .entry add(.param .u64 .ptr .global .align 16 add_param_0,\n"
                                     ".param .u64 .ptr .shared .align 4 add_param_1) { .reg .pred %p<2>; ret; }");
        QVERIFY(module.variables().empty());
        QCOMPARE(listed(module.kernels().at(0).parameters), " @0+8,  @0+8");
        QVERIFY(!module.kernels()[0].usesGlobals && module.kernels()[0].staticSharedMemory == Bytes{});
    }

    void ptxThatNeverClosesIsReadOnce() {
        for (const std::string part : {".entry k(", ".entry k {", ".global .align {", ".shared .align "}) {
            std::string text = ".global .align {; .entry first { ret; }";
            for (int count = 0; count < 200'000; ++count) {
                text += part;
            }
            QCOMPARE(cuda::PtxModule(text).kernels().at(0).symbol, "first");
        }
    }

    void aParameterFarPastTheOthersIsDamage() {
        std::string cubin = cuda::compileWithNvrtc({{"__global__ void one(int* x) { *x = 1; }"}}).cubin;
        QCOMPARE(cuda::kernelsInCubin(cubin).at(0).parameters.size(), 1U);
        // The record of a parameter has its ordinal eight bytes in.
        cubin.replace(cubin.find(std::string_view("\x04\x17\x0c\x00", 4)) + 8, 2, "\xff\xff");
        QVERIFY_THROWS_EXCEPTION(Error, cuda::kernelsInCubin(cubin));
    }

    void compiledFilesGiveTheirKernelsWithoutAGpu() {
        const Folder folder;
        folder.write("k.cu", precompiledSource);
        for (const std::string format : {"cubin", "fatbin", "ptx"}) {
            folder.nvcc("k", format.c_str());
            const Document document =
                folder.open(fmt::format(R"("files": ["k.{}"], {})", format, launching("negate<float>")));
            QCOMPARE(firstError(document), "");
            const KernelFacts& kernel = *document.currentFacts()->find(FunctionName("affine"));
            QCOMPARE(listed(kernel.parameters), " @0+8,  @0+8,  @0+4,  @0+4,  @0+8");
            QVERIFY(kernel.isPrecompiled && kernel.isMachineCode == (format != "ptx") && kernel.maxThreads == 256U);
            QCOMPARE(kernel.staticSharedMemory.value, 256U);
            QCOMPARE(listed(document.currentFacts()->find(FunctionName("negate<float>"))->parameters), "float* @0+8");

            const std::string whole = readExactly(folder.path() / ("k." + format));
            for (std::size_t length = 0; length < whole.size(); length += 37) {
                const Code cut{.files = {{"k", FileRole::Binary, 0, whole.substr(0, length)}}};
                const SourceFacts facts = cuda::inspectCode(cut);
                QVERIFY(facts.compiled() != facts.kernels.empty());
            }
        }
    }
};

HEDDLE_TEST(LinkedCodeTest)

} // namespace heddle::test

#include "LinkedCodeTest.moc"

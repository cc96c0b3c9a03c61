#include "engine/formats/OpenFile.h"
#include "engine/model/Formulas.h"
#include "engine/protocol/Client.h"
#include "tests/engine/gpu/Bench.h"
#include "tests/engine/gpu/Folder.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class CallTest : public QObject {
    Q_OBJECT

    using Values = std::vector<double>;

    static Document example(const QString& name) {
        const std::filesystem::path path = resourcePath("examples/" + name + ".heddle").toStdString();
        Document document = documentOf(openFile(path));
        Linker linker(path.parent_path());
        linker.allowHostCode();
        document.linked = linker.link(document);
        return document;
    }

    static Document calling(std::string_view function) {
        Document document = Folder().open(fmt::format(R"("constants": {{"STEP": 2}}, "host_source": [
            "__global__ void add(int* x, int step) {{ *x += step; }}",
            "void twice(cudaStream_t s, int* x, int step) {{ cudaMemsetAsync(x, 0, 4, s); for (int i = 0; i < step; ++i) add<<<1, 1, 0, s>>>(x, step); }}",
            "void waits(cudaStream_t s, int*, int) {{ cudaStreamSynchronize(s); }}",
            "void throws(cudaStream_t, int*, int) {{ throw 1; }}",
            "void allocates(cudaStream_t s, int* x, int) {{ cudaMallocAsync(&x, 4, s); cudaFreeAsync(x, s); }}",
            "void crashes(cudaStream_t, int* x, int) {{ *(volatile int*)x = 1; }}"],
            "buffers": [{{"id": "x", "type": "i32", "count": 1}}],
            "nodes": [{{"id": "call", "kind": "call", "function": "{}", "args": ["x", "STEP"]}}])",
                                                      function));
        document.linked.allowsHostCode = true;
        return document;
    }

    static std::string refusalOf(const Document& document) {
        return tryRun({.id = freshId(), .version = document}).failure.value_or(Failed{}).message;
    }
    static bool areAllTied(const Run& run) {
        return std::ranges::all_of(run.launch(0).spans, [](const Span& span) { return span.node.has_value(); });
    }

private slots:
    void initTestCase() { HEDDLE_NEEDS_GPU(whyNoGpu()) }

    void aCallFollowsItsArgumentsAndShowsItsNodes() {
        Document document = calling("twice");
        const ExecutableId id = freshId();
        QCOMPARE(valuesOf(*run(document, id), "x"), Values{4});
        QCOMPARE(run(document, id)->update->method, UpdateMethod::None);
        setConstant(document, "STEP", "3");
        const RunPointer second = run(document, id);
        QCOMPARE(valuesOf(*second, "x"), Values{9});
        QCOMPARE(second->topology.size(), 5U);
        QCOMPARE(second->topology.node(4).as<Kernel>()->function.text, "add");
        QVERIFY(areAllTied(*second) && spansOf(*second, "call/3").size() == 1);
    }

    void aBadCallNamesItsCause() {
        Document document = calling("twice");
        document.linked.allowsHostCode = false;
        QVERIFY(refusalOf(document).ends_with("not built or run until you agree."));
        for (const auto& [function, cause] :
             {std::pair("waits", "waits broke its capture"),
              std::pair("throws", "throws failed: it threw something that is no std::exception"),
              std::pair("allocates", "makes an alloc or free node")}) {
            const std::string refusal = refusalOf(calling(function));
            QVERIFY2(refusal.find(cause) != std::string::npos, refusal.c_str());
        }
        QCOMPARE(valuesOf(*run(calling("twice")), "x"), Values{4});
    }

    void aCrashNamesItsFunction() {
        Client client(Client::Purpose::Work);
        const std::vector<Event> events = client.ask(runRequestFor({.id = {1}, .version = calling("crashes")}, 1), {});
        const std::string message = std::get<Failed>(events.back()).message;
        QVERIFY2(message.find("The function crashes of the host code crashed.") != std::string::npos, message.c_str());
    }

    void theExamplesMatchTheHost() {
        for (const auto& [name, buffer] : {std::pair("conjugate-gradient", "x"), std::pair("pipeline", "samples"),
                                           std::pair("tensor-map", "transposed")}) {
            const RunPointer result = run(example(name), freshId(), 3);
            QCOMPARE(result->find(BufferName(buffer))->reference.value().mismatches, 0U);
            QVERIFY2(areAllTied(*result), name);
        }
    }

    void thePipelineOverlapsCopiesWithKernels() {
        const RunPointer result = run(example("pipeline"));
        const std::vector<Span> spans = result->launch(0).spans;
        const auto overlapsCopy = [&](const Span& kernel) {
            return kernel.kind == Kind::Kernel && std::ranges::any_of(spans, [&](const Span& copy) {
                       return copy.kind == Kind::Memcpy && copy.start < kernel.end && kernel.start < copy.end;
                   });
        };
        QVERIFY(std::ranges::count_if(spans, overlapsCopy) >= 4);
    }

    void variablesAreFilledCopiedToAndReadBack() {
        Document document =
            Folder().open(R"("source": ["__constant__ int gain[2]; namespace n { __device__ int total; }",
            "__global__ void k() { n::total += gain[0] * gain[1]; }"],
            "buffers": [{"id": "gain", "type": "i32", "count": 2, "pattern": "constant", "value": 3, "variable": "gain"},
                {"id": "total", "type": "i32", "count": 1, "pattern": "constant", "value": 100, "variable": "n::total"},
                {"id": "five", "type": "i32", "count": 1, "pattern": "constant", "value": 5}],
            "nodes": [{"id": "copy", "kind": "memcpy", "from": "five", "to": "gain"}, {"id": "k", "kind": "kernel", "function": "k", "grid": 1, "block": 1}],
            "edges": [{"from": "copy", "to": "k"}])");
        const ExecutableId id = freshId();
        QCOMPARE(valuesOf(*run(document, id), "total"), Values{115});
        document.source = *document.source + "\n// Other code has its variables elsewhere.";
        QCOMPARE(valuesOf(*run(document, id), "total"), Values{115});
    }

    void largeClustersAndFixedBlocksRun() {
        const RunPointer result = run(Folder().open(R"("source": [
            "__global__ void wide(unsigned* x) { *x = __clusterSizeInBlocks(); }",
            "__global__ void __block_size__((64, 1, 1), (2, 1, 1)) fixed(unsigned* x) { atomicAdd(x + 1, 1); }"],
            "buffers": [{"id": "x", "type": "u32", "count": 2}],
            "nodes": [{"id": "a", "kind": "kernel", "function": "wide", "grid": 16, "block": 1, "cluster": 16, "args": ["x"]},
                      {"id": "b", "kind": "kernel", "function": "fixed", "grid": 3, "block": 64, "args": ["x"]}])"));
        QCOMPARE(valuesOf(*result, "x"), (Values{16, 3 * 2 * 64}));
        QVERIFY(areAllTied(*result));
    }

    void codeForAnOlderGpuRunsItsProgrammaticEdgesAsDefault() {
        const RunPointer result = run(Folder().open(R"("arch": "compute_80", "source": [
            "__global__ void k(int* x) { cudaTriggerProgrammaticLaunchCompletion(); cudaGridDependencySynchronize();",
            "const int old = *x; for (auto t = clock64(); clock64() - t < 100000;) {} *x = old + 1; }"],
            "buffers": [{"id": "x", "type": "i32", "count": 1}],
            "nodes": [{"id": "a", "kind": "kernel", "function": "k", "grid": 1, "block": 1, "args": ["x"]},
                      {"id": "b", "kind": "kernel", "function": "k", "grid": 1, "block": 1, "args": ["x"]}],
            "edges": [{"from": "a", "to": "b", "type": "programmatic_at_launch"}])"));
        QCOMPARE(valuesOf(*result, "x"), Values{2});
    }
};

HEDDLE_TEST(CallTest)

} // namespace heddle::test

#include "CallTest.moc"

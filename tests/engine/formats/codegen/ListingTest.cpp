#include "engine/formats/OpenFile.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "tests/engine/formats/codegen/Listings.h"
#include "tests/support/LargeGraphs.h"
#include "tests/support/Suite.h"

#include <QTemporaryDir>
#include <QtConcurrent>

#include <algorithm>

namespace heddle::test {

using exporting::Language;

class ListingTest : public QObject {
    Q_OBJECT

    static QString textOf(const Listing& listing) { return QString::fromStdString(listing.text()); }

    /// The lines of a node, or of an edge into it.
    static QString linesOf(const Listing& listing, const char* node, const std::optional<NodeName>& from = {}) {
        QStringList lines;
        for (const ListedRange& range : listing.ranges) {
            for (std::size_t line = range.first; range.node.text == node && range.from == from && line < range.end;
                 ++line) {
                lines << QString::fromStdString(listing.lines.at(line)).trimmed();
            }
        }
        return lines.join('\n');
    }

    static GraphToList graphIn(const QString& example, std::size_t graph = 0) {
        const FileContents contents = openFile(resourcePath("examples/" + example).toStdString());
        return {documentOf(contents), graph, hasCode(contents) ? nullptr : traceOf(contents)};
    }

    /// Python's complaint, if it has one.
    QString parse(const QStringList& codes) const {
        QStringList arguments{"-W", "error", "-m", "py_compile"};
        for (const QString& code : codes) {
            arguments << m_scratch.filePath(QString("listing%1.py").arg(arguments.size()));
            writeFile(arguments.back(), code.toUtf8());
        }
        const Outcome outcome = runProgram("python3", arguments);
        return outcome.status == 0 ? QString() : outcome.transcript;
    }

    QTemporaryDir m_scratch;

private slots:
    void aSmallGraphReadsAsInTheProgrammingGuide() {
        const GraphToList graph = graphIn("attachment-lifetimes.heddle");
        const Listing cpp = listGraph(graph, {Language::Cpp, 120});
        QCOMPARE(linesOf(cpp, "scale"), R"(cudaGraphNode_t scaleNode;
{
int n = 262144;
float gain = 2.0f;
void* args[] = {&x, &out, &n, &gain};
cudaKernelNodeParams params{};
params.func = (void*)scale;
params.gridDim = dim3(1024);
params.blockDim = dim3(256);
params.kernelParams = args;
cudaGraphAddKernelNode(&scaleNode, graph, nullptr, 0, &params);
})");
        QCOMPARE(linesOf(cpp, "fetch", NodeName("scale")),
                 "cudaGraphAddMemcpyNode1D(&fetchNode, graph, &scaleNode, 1, result, out, 262144 * sizeof(float), "
                 "cudaMemcpyDefault);");
        QVERIFY(textOf(cpp).contains("cudaGraphInstantiate(&exec, graph, 0);\ncudaGraphLaunch(exec, stream);\n"));

        const Listing python = listGraph(graph, {Language::Python, 120});
        QCOMPARE(linesOf(python, "scale"), "scale_node = graph.launch(LaunchConfig(grid=1024, block=256), scale, x, "
                                           "out, np.int32(262144), np.float32(2))");
        QCOMPARE(linesOf(python, "fetch"), "fetch_node = scale_node.memcpy(result, out, 1048576)");
    }

    void aProgrammaticEdgeHasItsOwnCall() {
        const Document document = readDocument(R"({"heddle": 1,
            "nodes": [{"id": "a", "kind": "kernel", "function": "k", "grid": 1, "block": 1, "args": []},
                      {"id": "b", "kind": "kernel", "function": "k", "grid": 1, "block": 1, "args": []}],
            "edges": [{"from": "a", "to": "b", "type": "programmatic"}]})",
                                               "test");
        QCOMPARE(linesOf(listGraph({document}, {}), "b", NodeName("a")), R"(cudaGraphEdgeData edge{};
edge.from_port = cudaGraphKernelNodePortProgrammatic;
edge.type = cudaGraphDependencyTypeProgrammatic;
cudaGraphAddDependencies(graph, &aNode, &bNode, &edge, 1);)");
    }

    void aCaptureListsItsStreamCallsInOrder() {
        const Document document = graphIn("stream-capture.heddle").document;
        const QString text = textOf(listCapture(document, document.streamPrograms.front(), {}));
        qsizetype at = 0;
        for (const char* call : {"cudaStreamBeginCapture(stream, ", "cudaEventRecord(", "cudaStreamWaitEvent(stream1, ",
                                 "<<<", "cudaStreamWaitEvent(stream, ", "cudaStreamEndCapture(stream, &graph);"}) {
            at = text.indexOf(call, at);
            QVERIFY2(at >= 0, call);
        }
        QVERIFY(!text.contains("cudaGraphAdd"));
    }

    void anUnfinishedGraphIsListedWithWhatIsMissing() {
        Document document = readDocument(R"json({"heddle": 1,
            "nodes": [{"id": "a\nexit(1); \\", "kind": "memcpy", "from": "gone\nexit(2); \\", "to": "gone"},
                      {"id": "b", "kind": "kernel", "function": "k(); exit(3)", "grid": 1, "block": 1, "args": []}],
            "edges": [{"from": "a\nexit(1); \\", "to": "b"}, {"from": "b", "to": "a\nexit(1); \\"}]})json",
                                         "test");
        std::uint32_t id = 100;
        for (const Operation& fresh : std::vector<Operation>{Kernel{}, Call{}, Memcpy{}, Memset{}, Host{}, Alloc{},
                                                             Free{}, EventRecord{}, Child{}, Conditional{}}) {
            ++id;
            document.graphs.front().nodes.emplace_back(
                Node{.id = {id}, .name = NodeName(fmt::format("new{}", id)), .operation = fresh});
        }
        for (const Language language : {Language::Cpp, Language::Python}) {
            const Listing listing = listGraph({document}, {language, 200});
            for (const char* remark : {"There is no buffer called gone.", "The graph has a cycle",
                                       "No function is chosen yet.", "No buffer is chosen yet."}) {
                QVERIFY2(textOf(listing).contains(remark), qPrintable(remark + textOf(listing)));
            }
            for (const QString& line : textOf(listing).split('\n')) {
                QVERIFY2(!line.section(language == Language::Cpp ? "//" : "#", 0, 0).contains("exit("),
                         qPrintable(line));
            }
        }
        QCOMPARE(parse({textOf(listGraph({document}, {Language::Python, 32}))}), QString());
    }

    void everyShippedGraphHasLinesForEachNodeAndEdge() {
        QStringList python;
        for (const QString& file : QDir(resourcePath("examples")).entryList({"*.heddle", "*.hrec"})) {
            GraphToList graph = graphIn(file);
            for (; graph.graph < graph.document.graphs.size(); ++graph.graph) {
                for (const Language language : {Language::Cpp, Language::Python}) {
                    const Listing listing = listGraph(graph, {language, 48});
                    std::set<NodeName> nodes;
                    std::size_t edges = 0;
                    for (const ListedRange& range : listing.ranges) {
                        QVERIFY(range.first < range.end && range.end <= listing.lines.size());
                        edges += range.from ? 1 : 0;
                        nodes.insert(range.node);
                    }
                    const Graph& drawn = graph.document.graphs[graph.graph];
                    QVERIFY2(nodes.size() == drawn.nodes.size() && edges == drawn.edges.size(),
                             qPrintable(file + '\n' + textOf(listing)));
                    python << (language == Language::Python ? textOf(listing) : QString());
                }
            }
        }
        python.removeAll(QString());
        QVERIFY(python.size() > 20);
        QCOMPARE(parse(python << everyAction(Language::Python).code), QString());
    }

    void aProgramsGraphHasShortNamesAndInventsNothing() {
        const Listing recorded = listGraph(graphIn("llama-decode.hrec"), {Language::Cpp, 60});
        QVERIFY(textOf(recorded).startsWith("// These calls would build the program's graph."));
        QVERIFY(!textOf(recorded).contains("cudaMalloc") && !textOf(recorded).contains("at::native"));

        writeFile(m_scratch.filePath("trace.json"), R"json({"traceEvents": [
            {"ph": "X", "cat": "cuda_runtime", "name": "cudaGraphLaunch", "pid": 1, "tid": 1, "ts": 1, "dur": 2,
             "args": {"correlation": 5}},
            {"ph": "X", "cat": "kernel", "name": "fill(float*, int)", "pid": 0, "tid": 7, "ts": 10, "dur": 2,
             "args": {"correlation": 5, "device": 0, "stream": 7}}]})json");
        const TracePointer trace = traceOf(openFile(m_scratch.filePath("trace.json").toStdString()));
        const QString imported = textOf(listGraph({trace->document, 0, trace}, {Language::Cpp, 120}));
        for (const char* wanted : {"does not tell the edges", "{&unknownArguments}", "(void*)fill;", "dim3(grid)"}) {
            QVERIFY2(imported.contains(wanted), qPrintable(wanted + ('\n' + imported)));
        }
    }

    void linesFitTheColumnsUnlessOneWordIsLonger() {
        for (const Language language : {Language::Cpp, Language::Python}) {
            for (const std::string& line : listGraph(graphIn("pipeline.heddle"), {language, 50}).lines) {
                QVERIFY2(line.size() <= 50, line.c_str());
            }
        }
    }

    void tenThousandNodesAreAllListed() {
        const Listing listing = listGraph({largeDocument(GraphShape::Random, 10'000)}, {});
        QCOMPARE(textOf(listing).count("cudaGraphAddKernelNode("), 10'000);
        QVERIFY(linesOf(listing, "n10000").contains("&n10000Node"));
    }

    void theCppCompiles() {
        if (nvccPath().isEmpty() || !QFile::exists(programPath("heddle-gpu"))) {
            QSKIP("There is no CUDA toolkit.");
        }
        const QDir folder(qEnvironmentVariable("HEDDLE_FAILURES", m_scratch.path()) + "/listings");
        QList<Listed> all{everyAction(Language::Cpp)};
        for (const QString& path :
             exampleDocuments() + QStringList{writeEveryKind(folder.absoluteFilePath("document"))}) {
            all << listingsOf(path, Language::Cpp);
        }
        QStringList files;
        for (const Listed& listed : all) {
            files << writeProgram(listed, folder.filePath(listed.name));
        }
        const auto complaint = [](const QString& file) {
            const Outcome outcome = buildAsItSays(file, "-c -Werror all-warnings");
            return outcome.status == 0 ? QString() : file + '\n' + outcome.transcript;
        };
        const QString complaints = QtConcurrent::blockingMapped<QStringList>(files, complaint).join("");
        std::fputs(qUtf8Printable(complaints), stdout);
        QVERIFY(complaints.isEmpty());
    }
};

HEDDLE_TEST(ListingTest)

} // namespace heddle::test

#include "ListingTest.moc"

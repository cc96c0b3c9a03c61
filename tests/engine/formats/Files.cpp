#include "tests/engine/formats/Files.h"

#include "engine/base/Error.h"
#include "engine/base/Files.h"

#include <QTemporaryDir>

#include <zlib.h>

#include <fstream>

namespace heddle::test {

std::string corpusPath(const std::string& name) {
    return resourcePath("../tests/data/corpus/").toStdString() + name;
}

std::string corpusText(const std::string& name) {
    return readFile(corpusPath(name));
}

std::string fileWith(std::string_view bytes) {
    static const QTemporaryDir folder;
    static int count = 0;
    std::string path = folder.filePath(QString("file %1").arg(++count)).toStdString();
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

std::string gzipped(std::string_view bytes) {
    const std::string path = fileWith("");
    gzFile file = gzopen(path.c_str(), "wb1");
    gzwrite(file, bytes.data(), bytes.size());
    gzclose(file);
    return readExactly(path);
}

std::string replacedIn(const std::string& text, std::string_view from, std::string_view to) {
    return QByteArray::fromStdString(text).replace(QByteArrayView(from), QByteArrayView(to)).toStdString();
}

TracePointer traceAt(const std::string& path) {
    return std::get<TracePointer>(openFile(path));
}

TracePointer traceFrom(std::string_view bytes) {
    return traceAt(fileWith(bytes));
}

QString refusalOf(std::string_view bytes) {
    try {
        openFile(fileWith(bytes));
    } catch (const FileError& error) {
        return error.what();
    }
    return "opened";
}

QString fingerprintOf(const FileContents& contents) {
    const Counts counts = countsOf(contents);
    std::string text = fmt::format("{} {} {} {} {} {} {} {} [{}]", counts.graphs, counts.nodes, counts.edges,
                                   counts.launches, counts.kernels, counts.memcpys, counts.memsets,
                                   counts.kernelTime.count(), fmt::join(counts.warnings, " "));
    for (const auto& node : documentOf(contents).graphs.front().nodes) {
        const auto* kernel = node->as<Kernel>();
        text += kernel != nullptr ? fmt::format(" {} {}", kernel->function.text, kernel->grid.volume())
                                  : spell(node->kind());
    }
    return QString::fromStdString(text);
}

std::string clusterOf(int graph, const std::vector<std::string>& labels, const MadeUpEdges& edges) {
    std::string text = fmt::format("subgraph cluster_{0} {{\nlabel=\"graph_{0}\" graph[style=\"dashed\"];\n", graph);
    for (std::size_t node = 0; node < labels.size(); ++node) {
        text += fmt::format("\"graph_{0}_node_{1}\"[shape=\"{2}\" label=\"{1}\n{3}\n\"];\n", graph, node,
                            labels[node].starts_with("graph_") ? "rectangle" : "octagon", labels[node]);
    }
    for (const auto& [from, to] : edges) {
        text += fmt::format("\"graph_{0}_node_{1}\" -> \"graph_{0}_node_{2}\";\n", graph, from, to);
    }
    return text + "}\n";
}

std::string dumpOf(const std::string& clusters) {
    return "digraph dot {\n" + clusters + "}\n";
}

std::string kernelEvent(std::string_view name, int start, int duration, int correlation, int stream,
                        std::string_view moreArguments) {
    return fmt::format(
        R"({{"ph":"X","cat":"kernel","name":"{}","pid":0,"tid":{},"ts":{},"dur":{},"args":{{"correlation":{}{}}}}})",
        name, stream, start, duration, correlation, moreArguments);
}

std::string callEvent(std::string_view name, int start, int correlation, int process) {
    return fmt::format(
        R"({{"ph":"X","cat":"cuda_runtime","name":"{}","pid":{},"tid":1,"ts":{},"dur":1,"args":{{"correlation":{}}}}})",
        name, process, start, correlation);
}

std::string traceOf(const std::vector<std::string>& events) {
    return fmt::format("{{\"traceEvents\": [\n{}\n]}}\n", fmt::join(events, ",\n"));
}

} // namespace heddle::test

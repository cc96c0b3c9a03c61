#include "engine/formats/OpenFile.h"
#include "engine/predict/MemoryPeak.h"
#include "engine/trace/Trace.h"
#include "tests/engine/formats/codegen/Programs.h"
#include "tests/engine/gpu/RequireGpu.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QtConcurrent>

namespace heddle::test {
namespace {

/// The examples are clean, so this one has two findings.
constexpr const char* flawedDocument = R"({"heddle": 1,
    "source": ["__global__ void bump(int* x) { ++*x; }"],
    "buffers": [{"id": "x", "type": "i32", "count": 1}],
    "nodes": [{"id": "a", "kind": "memset", "buffer": "x", "value": 1},
              {"id": "b", "kind": "memset", "buffer": "x", "value": 2},
              {"id": "c", "kind": "memset", "buffer": "x", "value": 3},
              {"id": "first", "kind": "kernel", "function": "bump", "grid": 1, "block": 1, "args": ["x"]},
              {"id": "second", "kind": "kernel", "function": "bump", "grid": 1, "block": 1, "args": ["x"]}],
    "edges": [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}, {"from": "a", "to": "c"}, {"from": "c", "to": "first"},
              {"from": "first", "to": "second", "type": "programmatic"}]})";

template <class Enum>
QString wordFor(Enum value) {
    return QString::fromStdString(std::string(spell(value)));
}

/// A recorded node has another name, and its function has its whole signature.
QString labelOf(const Node& node) {
    const auto* kernel = node.as<Kernel>();
    if (kernel == nullptr) {
        return wordFor(node.kind() == Kind::Call ? Kind::Child : node.kind());
    }
    static const QRegularExpression bareName(R"((\w+)(?:[<(]|$))");
    return QString("%1<<<%2, %3, %4>>>")
        .arg(bareName.match(QString::fromStdString(kernel->function.text)).captured(1))
        .arg(kernel->grid.volume())
        .arg(kernel->block.volume())
        .arg(kernel->sharedMemory.value);
}

/// A line for each node, with its place and its dependencies, whatever order the nodes are listed in. A
/// document does not list the nodes that its calls make.
QStringList shapeOf(const Topology& topology, bool hasCalls) {
    std::vector<int> depths(topology.size());
    QStringList lines;
    for (const NodeIndex index : topology.order()) {
        QStringList dependencies;
        for (const auto& from : topology.predecessors(index)) {
            depths[index] = std::max(depths[index], depths[from.node] + 1);
            dependencies << labelOf(topology.node(from.node)) + " by " + wordFor(from.type);
        }
        const auto parent = topology.parentOf(index);
        if (hasCalls && parent && topology.node(*parent).kind() == Kind::Child) {
            continue;
        }
        lines << QString("%1 at depth %2 of %3 %4, after [%5]")
                     .arg(labelOf(topology.node(index)))
                     .arg(depths[index])
                     .arg(parent ? labelOf(topology.node(*parent)) : "the top")
                     .arg(topology.node(index).scope.body)
                     .arg(dependencies.join(", "));
    }
    lines.sort();
    return lines;
}

/// A recording is less sure of a race. And the program frees what its graph leaves allocated, as that warning asks.
QStringList sharedFindings(const QString& file) {
    const QJsonDocument report = QJsonDocument::fromJson(runHeddle({"check", "--json", file}).output.toUtf8());
    QStringList lines;
    for (const auto& finding : report["findings"].toArray()) {
        lines << finding.toObject()["severity"].toString() + ' ' + finding.toObject()["rule"].toString();
    }
    for (const char* unshared : {"note not-checked", "error race", "note race", "warning unfreed-allocation"}) {
        lines.removeAll(unshared);
    }
    lines.sort();
    return lines;
}

/// Gives the transcript of the step that failed, if one did.
QString exportAndRecord(const QString& document, const QDir& folder) {
    folder.mkpath(".");
    const QString source = folder.filePath("exported.cu");
    Outcome outcome = runHeddle({"export", document, "--to", "cpp", "-o", source});
    if (outcome.status == 0) {
        outcome = buildAsItSays(source);
    }
    if (outcome.status == 0) {
        outcome = runProgram(programPath("heddle"), {"record", "-o", "run.hrec", "--", "./exported", "--launches", "3"},
                             folder.path());
    }
    return outcome.status == 0 ? QString() : outcome.transcript;
}

} // namespace

/// Exports each document to C++, records that program, and compares the recording with the document.
class SameGraphTest : public QObject {
    Q_OBJECT

    QDir folderOf(const QString& document) const { return m_scratch.filePath(QFileInfo(document).baseName()); }

    QTemporaryDir m_scratch;
    QStringList m_documents;
    QStringList m_failures;

private slots:
    void initTestCase() {
        HEDDLE_NEEDS_GPU(whyNoGpu());
        m_documents = exampleDocuments() << m_scratch.filePath("flawed.heddle");
        writeFile(m_documents.back(), flawedDocument);
        m_failures = QtConcurrent::blockingMapped<QStringList>(
            m_documents, [&](const QString& document) { return exportAndRecord(document, folderOf(document)); });
    }

    void theRecordingHasTheDocumentsGraphPeakAndFindings_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; index < m_documents.size(); ++index) {
            QTest::newRow(qPrintable(QFileInfo(m_documents[index]).baseName())) << index;
        }
    }

    void theRecordingHasTheDocumentsGraphPeakAndFindings() {
        QFETCH(const int, index);
        QVERIFY2(m_failures[index].isEmpty(), qPrintable(m_failures[index]));
        const QString& path = m_documents[index];
        const auto document = std::get<Document>(openFile(path.toStdString()));
        const QString recording = folderOf(path).filePath("run.hrec");
        const auto trace = std::get<TracePointer>(openFile(recording.toStdString()));
        const Topology designed(document.graphs.front());
        QVERIFY(!trace->graphs.empty());
        for (const ObservedGraph& recorded : trace->graphs) {
            const bool hasCalls = designed.contains(Kind::Call);
            QCOMPARE(shapeOf(recorded.topology, hasCalls), shapeOf(designed, hasCalls));
            QCOMPARE(graphMemoryPeak(BufferIndex(trace->document), recorded.topology).value,
                     graphMemoryPeak(BufferIndex(document), designed).value);
        }
        const QStringList found = sharedFindings(recording);
        QCOMPARE(found.join(", "), sharedFindings(path).join(", "));
        QCOMPARE(found.size(), path.endsWith("flawed.heddle") ? 2 : 0);
    }
};

HEDDLE_TEST(SameGraphTest)

} // namespace heddle::test

#include "SameGraphTest.moc"

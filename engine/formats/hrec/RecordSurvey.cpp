#include "engine/formats/hrec/RecordSurvey.h"

#include "engine/base/Archive.h"
#include "engine/trace/records/Records.h"

namespace heddle {
namespace {

/// The fields of a raw::GraphNode up to the length of its dependencies.
struct NodeHead {
    raw::NodeId id = 0;
    std::uint64_t kind = 0;
    std::optional<std::uint32_t> parent;
    std::uint32_t body = 0;
    std::uint64_t dependencies = 0;
};
void fields(Decoder& archive, NodeHead& node) {
    archive(node.id, node.kind, node.parent, node.body, node.dependencies);
}

struct SnapshotSize {
    raw::SnapshotId id;
    std::uint64_t nodes = 0;
    std::uint64_t edges = 0;
};
void fields(Decoder& archive, SnapshotSize& snapshot) {
    raw::GraphId graph;
    archive(snapshot.id, graph, snapshot.nodes);
    limits::requireNodes(snapshot.nodes);
    for (std::uint64_t index = 0; index < snapshot.nodes; ++index) {
        NodeHead node;
        archive(node);
        snapshot.edges = saturatingSum(snapshot.edges, node.dependencies);
    }
    limits::requireEdges(snapshot.edges);
}

template <class... Records>
bool isRecordOf(std::uint64_t kind) {
    return ((kind == indexIn<raw::Record, Records>()) || ...);
}

raw::SnapshotId snapshotNamedBy(std::string_view record) {
    return std::visit(Overloaded{[](const raw::Instantiated& made) { return made.snapshot; },
                                 [](const raw::GraphUpdate& update) { return update.snapshot; },
                                 [](const raw::NodeUpdate& update) { return update.child; },
                                 [](const auto& /*other*/) { return raw::SnapshotId{}; }},
                      raw::takeRecord(record).value());
}

} // namespace

void RecordSurvey::add(std::uint32_t process, std::string_view records) {
    for (std::string_view start = records; const auto kind = raw::skipRecord(records); start = records) {
        addRecord(process, *kind, start.substr(0, start.size() - records.size()));
        limits::requireSpans(m_spans);
        limits::requireEntries(m_entries);
    }
}

void RecordSurvey::addRecord(std::uint32_t process, std::uint64_t kind, std::string_view record) {
    if (isRecordOf<raw::HostCall, raw::Range>(kind)) {
        ++m_spans;
        return;
    }
    ++m_entries;
    if (isRecordOf<raw::GpuActivity>(kind)) {
        FirstList starts;
        Decoder{record}(kind, starts);
        m_spans = saturatingSum(m_spans, starts.length);
    } else if (isRecordOf<raw::Snapshot>(kind)) {
        // Without this one, which may be for an update.
        limits::requireNodes(m_nodes);
        SnapshotSize snapshot;
        Decoder{record}(kind, snapshot);
        m_unused[{process, snapshot.id.value}] = snapshot.nodes;
        m_nodes += snapshot.nodes;
        m_entries += snapshot.nodes + snapshot.edges;
    } else if (isRecordOf<raw::Instantiated, raw::GraphUpdate, raw::NodeUpdate>(kind) && !m_unused.empty()) {
        const auto named = m_unused.extract({process, snapshotNamedBy(record).value});
        if (named && isRecordOf<raw::Instantiated>(kind)) {
            limits::requireNodes(m_nodes);
        } else if (named) {
            m_nodes -= named.mapped();
        }
    }
}

} // namespace heddle

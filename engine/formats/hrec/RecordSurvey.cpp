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

struct ListingSize {
    raw::ListingId id;
    std::uint64_t nodes = 0;
    std::uint64_t edges = 0;
};
void fields(Decoder& archive, ListingSize& listing) {
    raw::GraphId graph;
    archive(listing.id, graph, listing.nodes);
    limits::requireNodes(listing.nodes);
    for (std::uint64_t index = 0; index < listing.nodes; ++index) {
        NodeHead node;
        archive(node);
        listing.edges = saturatingSum(listing.edges, node.dependencies);
    }
    limits::requireEdges(listing.edges);
}

template <class... Records>
bool isRecordOf(std::uint64_t kind) {
    return ((kind == indexIn<raw::Record, Records>()) || ...);
}

raw::ListingId listingNamedBy(std::string_view record) {
    return std::visit(Overloaded{[](const raw::Instantiated& made) { return made.listing; },
                                 [](const raw::GraphUpdate& update) { return update.listing; },
                                 [](const raw::NodeUpdate& update) { return update.child; },
                                 [](const auto& /*other*/) { return raw::ListingId{}; }},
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
    } else if (isRecordOf<raw::Listing>(kind)) {
        // Without this one, which may be for an update.
        limits::requireNodes(m_nodes);
        ListingSize listing;
        Decoder{record}(kind, listing);
        m_unused[{process, listing.id.value}] = listing.nodes;
        m_nodes += listing.nodes;
        m_entries += listing.nodes + listing.edges;
    } else if (isRecordOf<raw::Instantiated, raw::GraphUpdate, raw::NodeUpdate>(kind) && !m_unused.empty()) {
        const auto named = m_unused.extract({process, listingNamedBy(record).value});
        if (named && isRecordOf<raw::Instantiated>(kind)) {
            limits::requireNodes(m_nodes);
        } else if (named) {
            m_nodes -= named.mapped();
        }
    }
}

} // namespace heddle

#pragma once

#include "engine/trace/TraceBuilder.h"
#include "engine/trace/builder/CaptureReader.h"
#include "engine/trace/builder/Listings.h"
#include "engine/trace/builder/MemoryReader.h"
#include "engine/trace/builder/SpanReader.h"
#include "engine/trace/builder/TensorReader.h"

namespace heddle::building {

/// One process's graphs, executables, updates and launches.
///
/// A program may update an executable before every launch. So an accepted update makes a new version of the graph only
/// if it changes a kernel or a launch size; other changes are NodeEdits. All versions of an executable's graph have
/// their nodes in the same positions.
class GraphReader {
public:
    GraphReader(Context& context, CaptureReader& captures, MemoryReader& memory, const TensorReader& tensors,
                SpanReader& spans)
        : m_context(context), m_captures(captures), m_memory(memory), m_tensors(tensors), m_spans(spans) {}

    void apply(raw::Listing listing);
    void apply(const raw::Instantiated& made);
    void apply(const raw::GraphUpdate& update);
    void apply(const raw::NodeUpdate& update);
    void apply(const raw::NodeEnabled& enabled);
    void apply(const raw::ExecutableDestroyed& destroyed);
    void apply(const raw::GraphDestroyed& destroyed);
    void apply(const raw::GraphCopied& copied);
    void apply(const raw::GraphLaunched& launched);
    void apply(const raw::GraphUploaded& uploaded);
    void apply(const raw::HostSourceChanged& changed);

    /// As in TraceBuilder.
    void follow(raw::ExecId executable) { m_followed = executable; }
    HeldGraph takeFollowed();

private:
    struct KeptListing {
        raw::Listing listing;
        Ref<ObservedGraph> graph;
        LastingMemory lasting;
    };
    struct KnownGraph {
        std::vector<raw::ListingId> listings;
        Ref<ObservedGraph> latest;
    };
    struct Executable {
        Ref<ObservedExecutable> ref;
        Ref<ObservedGraph> version;
        std::uint32_t ordinal = 0;
        /// By a hash of their kernels and launch sizes.
        std::unordered_map<std::uint64_t, Ref<ObservedGraph>> versions;
        std::unordered_map<raw::NodeId, NodeIndex> nodes;
        std::unordered_map<NodeIndex, Ref<NodeEdit>> lastEdits;
        LastingMemory lasting;
        /// Only if it is followed.
        std::optional<HeldGraph> held;

        /// Gives the nodes at `partners` the parameters of those of `offered`.
        void hold(const raw::Listing& offered, std::span<const NodeIndex> partners);
    };

    Ref<ObservedGraph> graphFor(KeptListing& kept, Nanoseconds time, const std::string& fallbackName);
    LastingMemory complete(ObservedGraph& graph);
    void noteFailure(const raw::Instantiated& made, Ref<ObservedGraph> graph, Ref<Node> blamed);
    void adopt(Executable& executable, const raw::Listing& listing, ObservedUpdate& update);
    void edit(Executable& executable, NodeIndex node, NodeDetails details, Nanoseconds time);
    void editChild(Executable& executable, NodeIndex child, const raw::NodeUpdate& update);
    void noteCost(const Executable& executable, std::optional<Bytes> ExecutableCost::* cost, const raw::Call& call,
                  const std::optional<raw::FreeMemory>& free);

    Context& m_context;
    CaptureReader& m_captures;
    MemoryReader& m_memory;
    const TensorReader& m_tensors;
    SpanReader& m_spans;
    std::unordered_map<raw::ListingId, KeptListing> m_listings;
    std::unordered_map<raw::GraphId, KnownGraph> m_graphs;
    std::unordered_map<raw::ExecId, Executable> m_executables;
    raw::ExecId m_followed;
};

} // namespace heddle::building

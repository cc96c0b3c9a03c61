#include "engine/trace/builder/GraphReader.h"

#include "engine/base/Hash.h"
#include "engine/predict/UpdatePairing.h"
#include "engine/trace/Pointers.h"

#include <algorithm>

namespace heddle::building {
namespace {

InstantiateFlags flagsOf(std::uint64_t bits) {
    return {.autoFree = (bits & 1U) != 0,
            .nodePriority = (bits & 8U) != 0,
            .upload = (bits & 2U) != 0,
            .deviceLaunch = (bits & 4U) != 0};
}

std::uint64_t hashOfKernels(const Graph& graph) {
    std::uint64_t hash = stableHash("");
    for (const auto& node : graph.nodes) {
        if (const auto* kernel = node->as<Kernel>()) {
            hash = stableHash(kernel->function.text, hash);
            hash = stableHash(fmt::format(" {} {};", kernel->grid.volume(), kernel->block.volume()), hash);
        }
    }
    return hash;
}

/// XLA wraps its module's name: "XlaModule:#hlo_module=jit_network,program_id=7#".
std::string graphNameIn(const std::string& range) {
    constexpr std::string_view key = "hlo_module=";
    const auto start = range.find(key);
    return start == std::string::npos
               ? range
               : range.substr(start + key.size(), range.find_first_of(",#", start) - start - key.size());
}

bool sameDetails(const NodeDetails& a, const NodeDetails& b) {
    return a.name == b.name && a.source.address == b.source.address && a.target.address == b.target.address &&
           a.size == b.size && a.argumentPointers == b.argumentPointers;
}

/// For each node of a graph that the driver accepted as an update, the node that it updated. Removing an edge changes
/// the order of a graph's ends unseen, and then the order of creation is the best that is known.
std::vector<NodeIndex> updatedNodes(const Topology& held, std::optional<NodeIndex> child, const Topology& offered) {
    if (auto partners = pairForUpdate(held, child ? Scope{held.node(*child).id, 0} : Scope{}, offered)) {
        return std::move(*partners);
    }
    std::vector<NodeIndex> inOrder;
    std::ranges::copy_if(held.order(), std::back_inserter(inOrder),
                         [&](NodeIndex node) { return !child || held.isInside(node, *child); });
    if (!std::ranges::equal(
            inOrder, offered.order(), {}, [&](NodeIndex node) { return held.node(node).kind(); },
            [&](NodeIndex node) { return offered.node(node).kind(); })) {
        throw Contradiction("updates an executable graph from a graph whose nodes cannot be paired with its own");
    }
    std::vector<NodeIndex> partners(offered.size());
    for (std::size_t place = 0; place < inOrder.size(); ++place) {
        partners[offered.order()[place]] = inOrder[place];
    }
    return partners;
}

/// A node update leaves a kernel's launch attributes as they were.
void applyUpdate(raw::GraphNode& node, const raw::NodeUpdate& update) {
    const raw::Params old = std::exchange(node.params, update.params);
    const auto* before = std::get_if<raw::KernelParams>(&old);
    if (auto* kernel = std::get_if<raw::KernelParams>(&node.params); kernel != nullptr && before != nullptr) {
        kernel->cluster = before->cluster;
        kernel->cooperative = before->cooperative;
        kernel->priority = before->priority;
    }
    node.origin.time = node.origin.time != Nanoseconds{} ? update.call.start : node.origin.time;
}

Ref<Node> positionOf(const raw::Listing& listing, raw::NodeId id) {
    const auto found = std::ranges::find(listing.nodes, id, &raw::GraphNode::id);
    return id != 0 && found != listing.nodes.end()
               ? Ref<Node>{static_cast<std::uint32_t>(found - listing.nodes.begin())}
               : Ref<Node>{};
}

} // namespace

void GraphReader::apply(raw::Listing listing) {
    m_graphs[listing.graph].listings.push_back(listing.id);
    const raw::ListingId id = listing.id;
    m_listings.insert_or_assign(id, KeptListing{std::move(listing), {}});
}

LastingMemory GraphReader::complete(ObservedGraph& graph) {
    return nameBuffers(m_context.trace(), graph, m_context.trace().document.buffers,
                       [this](std::uint64_t address) { return m_memory.placeOf(address); });
}

Ref<ObservedGraph> GraphReader::graphFor(KeptListing& kept, Nanoseconds time, const std::string& fallbackName) {
    if (kept.graph) {
        return kept.graph;
    }
    const raw::GraphId id = kept.listing.graph;
    const std::string name = m_captures.nameOf(id);
    ObservedGraph graph = graphOf(m_context, kept.listing, name.empty() ? fallbackName : name);
    graph.time = time;
    kept.lasting = complete(graph);
    kept.graph = m_context.draft().addGraph(std::move(graph));
    if (const auto earlier = std::exchange(m_graphs[id].latest, kept.graph); earlier && id) {
        m_context.trace().graphs[earlier.index].supersededBy = kept.graph;
    }
    m_captures.tie(kept.listing, kept.graph);
    return kept.graph;
}

void GraphReader::noteFailure(const raw::Instantiated& made, Ref<ObservedGraph> graph, Ref<Node> blamed) {
    const bool isKnown = made.result <= static_cast<std::uint32_t>(InstantiateResult::ConditionalHandleUnused);
    m_context.seen().failedInstantiations.push_back(
        {{made.call.start, m_context.thread(made.call.thread), m_context.text(made.call.name),
          m_context.text(made.call.error), m_context.stack(made.call.stack)},
         graph,
         flagsOf(made.flags),
         isKnown ? static_cast<InstantiateResult>(made.result) : InstantiateResult::Error,
         blamed});
}

void GraphReader::apply(const raw::Instantiated& made) {
    m_context.addCall(made.call, HostSpanKind::Instantiate);
    if (!made.executable && !made.listing) {
        return noteFailure(made, {}, {});
    }
    KeptListing& kept = lookUp(m_listings, made.listing, "a graph");
    const auto graph =
        graphFor(kept, made.call.start, made.ranges.empty() ? "" : graphNameIn(m_context.text(made.ranges.back())));
    Ref<Stack>& stack = m_context.trace().graphs[graph.index].stack;
    stack = stack ? stack : m_context.stack(made.call.stack);
    if (!made.executable) {
        return noteFailure(made, graph, positionOf(kept.listing, made.errorNode));
    }
    Trace& trace = m_context.trace();
    trace.executables.push_back({graph, m_context.process(), flagsOf(made.flags), made.call.start, std::nullopt});
    m_context.seen().costs.push_back({m_context.gpu(made.device), {}, {}});

    Executable executable{
        .ref = lastOf(trace.executables), .version = graph, .ordinal = made.device, .lasting = kept.lasting};
    for (NodeIndex node = 0; node < kept.listing.nodes.size(); ++node) {
        executable.nodes.emplace(kept.listing.nodes[node].id, node);
    }
    if (made.executable == m_followed) {
        executable.held = {.executable = executable.ref, .listing = kept.listing, .ordinal = made.device};
    }
    m_spans.noteExecutable(executable.ref, kept.listing, made);
    m_memory.noteAdoption(made.call.end, executable.ref, kept.listing.graph);
    noteCost(executable, &ExecutableCost::instantiation, made.call, made.freeMemory);
    m_executables.insert_or_assign(made.executable, std::move(executable));
}

void GraphReader::edit(Executable& executable, NodeIndex node, NodeDetails details, Nanoseconds time) {
    auto& edits = m_context.seen().edits;
    const Trace& trace = m_context.trace();
    const auto last = executable.lastEdits.find(node);
    const NodeEdit* edited = last != executable.lastEdits.end() ? &edits[last->second.index] : nullptr;
    const ObservedExecutable& made = trace[executable.ref];
    // The same address is new to the node if it has been allocated again.
    const auto isNew = [&, given = edited ? edited->time : *made.made](const Pointer& pointer) {
        return m_memory.isAllocatedSince(pointer.address, given) || m_tensors.isMadeSince(pointer.address, given);
    };
    details.given = details.given.value_or(time);
    if (!sameDetails(details, edited ? *edited->details : trace[made.graph].nodes[node]) ||
        std::ranges::any_of(pointersOf(details), isNew)) {
        edits.push_back({time, executable.ref, {node}, std::move(details)});
        executable.lastEdits[node] = lastOf(edits);
    }
}

void GraphReader::Executable::hold(const raw::Listing& offered, std::span<const NodeIndex> partners) {
    for (std::size_t source = 0; held && source < partners.size(); ++source) {
        raw::GraphNode& node = held->listing.nodes[partners[source]];
        node.params = offered.nodes[source].params;
        node.origin = offered.nodes[source].origin;
    }
}

HeldGraph GraphReader::takeFollowed() {
    Executable& executable = lookUp(m_executables, m_followed, "an executable graph");
    HeldGraph held = std::move(executable.held.value());
    held.version = executable.version;
    held.graph = m_context.draft().addGraph(graphOf(m_context, held.listing, ""));
    return held;
}

void GraphReader::adopt(Executable& executable, const raw::Listing& listing, ObservedUpdate& update) {
    ObservedGraph offered = graphOf(m_context, listing, "");
    const Nanoseconds time = update.time;
    Trace& trace = m_context.trace();
    const auto first = trace[executable.ref].graph;
    const Topology& held = trace[first].topology;
    const std::vector<NodeIndex> partners = updatedNodes(held, std::nullopt, offered.topology);
    executable.hold(listing, partners);
    if (executable.versions.empty()) {
        executable.versions[hashOfKernels(held.graph())] = first;
    }
    Graph graph = held.graph();
    ObservedGraph version{.process = m_context.process(),
                          .topology = Topology(),
                          .nodes = std::vector<NodeDetails>(held.size()),
                          .time = time,
                          .stack = trace[first].stack};
    for (NodeIndex source = 0; source < partners.size(); ++source) {
        const NodeIndex node = partners[source];
        if (bodyCount(held.node(node).operation) == 0) {
            graph.nodes[node].edit().operation = offered.topology.node(source).operation;
        }
        const auto* before = held.node(node).as<Kernel>();
        if (const auto* now = offered.topology.node(source).as<Kernel>();
            before && now && before->arguments != now->arguments) {
            update.firstWithNewArguments =
                update.withNewArguments++ == 0 ? Ref<Node>{node} : update.firstWithNewArguments;
        }
        version.nodes[node] = std::move(offered.nodes[source]);
        edit(executable, node, version.nodes[node], time);
    }
    const std::uint64_t hash = hashOfKernels(graph);
    if (!executable.versions.contains(hash)) {
        version.topology = Topology(std::move(graph));
        executable.lasting = complete(version);
        const auto added = m_context.draft().addGraph(std::move(version));
        auto latest = executable.version;
        while (trace[latest].supersededBy) {
            latest = trace[latest].supersededBy;
        }
        trace.graphs[latest.index].supersededBy = added;
        executable.versions[hash] = added;
    } else if (held.contains(Kind::Alloc) || held.contains(Kind::Free)) {
        // The update moves the allocations. The version is not kept, and so neither are its buffers.
        std::vector<Buffer> buffers;
        version.topology = Topology(std::move(graph));
        executable.lasting = nameBuffers(trace, version, buffers);
    }
    executable.version = executable.versions[hash];
}

void GraphReader::apply(const raw::GraphUpdate& update) {
    m_context.addCall(update.call, HostSpanKind::Update);
    if (update.call.error && (!update.executable || !update.listing)) {
        return;
    }
    Executable& executable = lookUp(m_executables, update.executable, "an executable graph");
    KeptListing& kept = lookUp(m_listings, update.listing, "a graph");
    ObservedUpdate seen{
        .time = update.call.start, .executable = executable.ref, .stack = m_context.stack(update.call.stack)};
    if (update.call.error || update.result != 0) {
        const bool isKnown = update.result != 0 && update.result < spellings(UpdateResult{}).size();
        seen.result = isKnown ? static_cast<UpdateResult>(update.result) : UpdateResult::Failed;
        seen.offered = graphFor(kept, update.call.start, "");
        seen.blamed = positionOf(kept.listing, update.errorNode);
    } else {
        adopt(executable, kept.listing, seen);
        m_captures.tie(kept.listing, executable.version);
        m_memory.noteAdoption(update.call.end, executable.ref, kept.listing.graph);
    }
    m_context.seen().updates.push_back(seen);
}

void GraphReader::editChild(Executable& executable, NodeIndex child, const raw::NodeUpdate& update) {
    const raw::Listing& listing = lookUp(m_listings, update.child, "a graph").listing;
    ObservedGraph offered = graphOf(m_context, listing, "");
    const Topology& held = m_context.trace()[executable.version].topology;
    const std::vector<NodeIndex> partners = updatedNodes(held, child, offered.topology);
    executable.hold(listing, partners);
    for (NodeIndex source = 0; source < partners.size(); ++source) {
        m_spans.noteKernel(executable.ref, partners[source], offered.nodes[source].name);
        edit(executable, partners[source], std::move(offered.nodes[source]), update.call.start);
    }
}

void GraphReader::apply(const raw::NodeUpdate& update) {
    m_context.addCall(update.call, HostSpanKind::Update);
    const auto found = m_executables.find(update.executable);
    if (update.call.error && (found == m_executables.end() || !found->second.nodes.contains(update.node))) {
        return;
    }
    Executable& executable = lookUp(m_executables, update.executable, "an executable graph");
    const NodeIndex node = lookUp(executable.nodes, update.node, "a node");
    m_context.seen().updates.push_back({.time = update.call.start,
                                        .executable = executable.ref,
                                        .node = {node},
                                        .result = update.call.error ? UpdateResult::Failed : UpdateResult::Accepted});
    if (update.call.error) {
        return;
    }
    if (update.child) {
        editChild(executable, node, update);
        return;
    }
    if (executable.held) {
        applyUpdate(executable.held->listing.nodes[node], update);
    }
    const Kind kind = m_context.trace()[executable.version].topology.node(node).kind();
    NodeDetails details = describeNode(m_context, kind, update.params).details;
    m_spans.noteKernel(executable.ref, node, details.name);
    edit(executable, node, std::move(details), update.call.start);
}

void GraphReader::apply(const raw::NodeEnabled& enabled) {
    m_context.addCall(enabled.call, HostSpanKind::Update);
    if (!enabled.call.error) {
        Executable& executable = lookUp(m_executables, enabled.executable, "an executable graph");
        const NodeIndex node = lookUp(executable.nodes, enabled.node, "a node");
        if (executable.held && enabled.enabled) {
            executable.held->disabled.erase(node);
        } else if (executable.held) {
            executable.held->disabled.insert(node);
        }
        m_context.seen().edits.push_back({enabled.call.start, executable.ref, {node}, std::nullopt, enabled.enabled});
    }
}

void GraphReader::apply(const raw::ExecutableDestroyed& destroyed) {
    m_context.addCall(destroyed.call, HostSpanKind::OtherCall);
    if (const auto entry = m_executables.extract(destroyed.executable)) {
        m_context.trace().executables[entry.mapped().ref.index].destroyed = destroyed.call.end;
    }
}

void GraphReader::apply(const raw::GraphDestroyed& destroyed) {
    m_context.addCall(destroyed.call, HostSpanKind::OtherCall);
    if (destroyed.call.error || !destroyed.graph) {
        return;
    }
    if (const auto entry = m_graphs.extract(destroyed.graph)) {
        for (const raw::ListingId listing : entry.mapped().listings) {
            m_listings.erase(listing);
        }
    }
    m_memory.noteDestroyed(destroyed);
}

void GraphReader::apply(const raw::GraphCopied& copied) {
    m_context.addCall(copied.call, HostSpanKind::OtherCall);
    if (!copied.call.error) {
        m_captures.noteCopy(copied);
        m_memory.noteCopy(copied);
    }
}

void GraphReader::noteCost(const Executable& executable, std::optional<Bytes> ExecutableCost::* cost,
                           const raw::Call& call, const std::optional<raw::FreeMemory>& free) {
    if (free) {
        m_context.draft().memoryCalls.push_back({{call.start, call.end},
                                                 m_context.process(),
                                                 m_context.gpu(executable.ordinal),
                                                 executable.ref,
                                                 cost,
                                                 *free});
        m_memory.apply(raw::DeviceMemory{call.end, executable.ordinal, free->after});
    }
}

void GraphReader::apply(const raw::GraphLaunched& launched) {
    auto& launches = m_context.trace().launches;
    launches.push_back({.call = m_context.addCall(launched.call, HostSpanKind::GraphLaunch),
                        .error = m_context.text(launched.call.error),
                        .stack = m_context.stack(launched.call.stack)});
    m_spans.noteLaunch(lastOf(launches), launched.call.correlation);
    const auto found = m_executables.find(launched.executable);
    if (found == m_executables.end()) {
        return;
    }
    const Executable& executable = found->second;
    launches.back().executable = executable.ref;
    launches.back().graph = executable.version;
    if (!launched.call.error) {
        noteCost(executable, &ExecutableCost::firstLaunch, launched.call, launched.freeMemory);
        m_memory.noteLaunch(lastOf(launches), executable.lasting);
        launches.back().wasTraced = launched.traced;
    }
}

void GraphReader::apply(const raw::HostSourceChanged& changed) {
    m_context.seen().hostSourceChanges.push_back({plausible(changed.time),
                                                  lookUp(m_executables, changed.executable, "an executable graph").ref,
                                                  changed.address});
}

void GraphReader::apply(const raw::GraphUploaded& uploaded) {
    m_context.addCall(uploaded.call, HostSpanKind::OtherCall);
    if (!uploaded.call.error) {
        noteCost(lookUp(m_executables, uploaded.executable, "an executable graph"), &ExecutableCost::firstLaunch,
                 uploaded.call, uploaded.freeMemory);
    }
}

} // namespace heddle::building

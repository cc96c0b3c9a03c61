#include "engine/trace/builder/SpanReader.h"

#include "engine/base/Limits.h"
#include "engine/trace/builder/BodySpans.h"
#include "engine/trace/builder/ImpossibleSpans.h"

#include <algorithm>

namespace heddle::building {
namespace {

std::uint32_t upperHalf(raw::NodeId id) {
    return static_cast<std::uint32_t>(id >> 32U);
}

std::uint32_t lowerHalf(raw::NodeId id) {
    return static_cast<std::uint32_t>(id);
}

/// No callback links nested nodes. After the top level's indexes come, for each child or conditional in the order of
/// creation, the nodes of all its bodies, and then what those nest. This is undocumented, so each match is checked.
void numberNestedNodes(const Topology& topology, const raw::Listing& listing, std::uint32_t next,
                       std::unordered_map<std::uint32_t, NodeIndex>& nodes) {
    const auto byCreation = [&](Scope scope) {
        std::vector<NodeIndex> members(topology.members(scope).begin(), topology.members(scope).end());
        std::ranges::sort(members, {}, [&](NodeIndex node) { return std::pair(listing.nodes[node].id, node); });
        return members;
    };
    std::vector<NodeIndex> pending = byCreation({});
    std::ranges::reverse(pending);
    while (!pending.empty()) {
        const Node& parent = topology.node(pending.back());
        pending.pop_back();
        const auto known = std::ssize(pending);
        for (std::uint32_t body = 0; body < bodyCount(parent.operation); ++body) {
            for (const NodeIndex node : byCreation({parent.id, body})) {
                nodes.try_emplace(next++, node);
                pending.push_back(node);
            }
        }
        std::reverse(pending.begin() + known, pending.end());
    }
}

} // namespace

/// One pass over the records, which adds to a copy of the draft.
class SpanReader::Pass {
public:
    Pass(const SpanReader& reader, Trace& trace) : m_reader(reader), m_trace(trace) {}

    bool add(const raw::GpuRecord& record) {
        const auto work = m_reader.m_works.find(record.work);
        if (work == m_reader.m_works.end()) {
            return false;
        }
        GpuSpan span{record.start, record.end, work->second, streamOf(record), launchOf(record)};
        m_trace.spans.push_back(span);
        if (span.launch) {
            tie(m_trace.spans.back(), record);
        } else if (const auto executable = executableOf(record)) {
            m_inBodies.push_back({lastOf(m_trace.spans), executable, nodeAt(executable, record.node)});
            m_bodyRecords.push_back(&record);
        }
        return true;
    }

    void finish(std::size_t firstSpan) {
        placeBodySpans(m_trace, firstSpan, m_inBodies);
        for (std::size_t index = 0; index < m_inBodies.size(); ++index) {
            if (GpuSpan& span = m_trace.spans[m_inBodies[index].span.index]; span.launch) {
                tie(span, *m_bodyRecords[index]);
            }
        }
    }

private:
    Ref<ObservedStream> streamOf(const raw::GpuRecord& record) {
        Ref<ObservedStream>& stream = m_streams[std::uint64_t{record.device} << 32U | record.stream];
        if (!stream) {
            m_trace.streams.push_back({m_reader.m_context.process(), record.device, record.stream});
            stream = lastOf(m_trace.streams);
        }
        return stream;
    }

    Ref<ObservedExecutable> executableOf(const raw::GpuRecord& record) const {
        const auto found = m_reader.m_executables.find(upperHalf(record.node));
        return record.node == 0 || found == m_reader.m_executables.end() ? Ref<ObservedExecutable>{} : found->second;
    }

    Ref<ObservedLaunch> launchOf(const raw::GpuRecord& record) {
        const auto known = m_reader.m_launchOfCorrelation.find(record.correlation);
        if (known != m_reader.m_launchOfCorrelation.end()) {
            return known->second;
        }
        const auto executable = executableOf(record);
        if (record.node == 0 || (record.correlation == 0 && executable)) {
            return {};
        }
        // The call was not seen: it had not returned when the recording ended, or the GPU made it.
        Ref<ObservedLaunch>& launch = m_uncalled[record.correlation];
        if (!launch) {
            m_trace.launches.push_back({executable, executable ? m_trace[executable].graph : Ref<ObservedGraph>{}});
            launch = lastOf(m_trace.launches);
        }
        return launch;
    }

    Ref<Node> nodeAt(Ref<ObservedExecutable> executable, raw::NodeId id) const {
        const auto& nodes = m_reader.m_numberings.at(executable).nodes;
        const auto found = nodes.find(lowerHalf(id));
        return id == 0 || found == nodes.end() ? Ref<Node>{} : Ref<Node>{found->second};
    }

    bool fits(const ObservedLaunch& launch, NodeIndex index, const Work& work) const {
        const ObservedGraph& graph = m_trace[launch.graph];
        const Node& node = graph.topology.node(index);
        if (node.kind() == Kind::Memcpy || node.kind() == Kind::Memset) {
            // The driver runs some of these as kernels of its own: "memcpy128", "memset32".
            return work.kind == node.kind() || (work.name && m_trace[work.name].whole.starts_with(spell(node.kind())));
        }
        const auto* kernel = node.as<Kernel>();
        if (!kernel || work.kind != Kind::Kernel) {
            return false;
        }
        const auto name = graph.nodes[index].name;
        const bool isLinked = node.scope.isTop();
        return ((!name || name == work.name) && (isLinked || work.grid == kernel->grid)) ||
               m_reader.m_numberings.at(launch.executable).otherKernels.contains({index, work.name});
    }

    void tie(GpuSpan& span, const raw::GpuRecord& record) {
        const ObservedLaunch& launch = m_trace[span.launch];
        const auto owner = executableOf(record);
        if (!launch.executable || (owner && owner != launch.executable)) {
            return;
        }
        const auto node = nodeAt(launch.executable, record.node);
        if (node && fits(launch, node.index, m_trace[span.work])) {
            span.node = node;
            span.work = asKind(span.work, m_trace[launch.graph].topology.node(node.index).kind());
        }
    }

    Ref<Work> asKind(Ref<Work> work, Kind kind) {
        if (m_trace[work].kind == kind) {
            return work;
        }
        Ref<Work>& recast = m_recast[{work, kind}];
        if (!recast) {
            m_trace.works.push_back({.kind = kind, .name = m_trace[work].name});
            recast = lastOf(m_trace.works);
        }
        return recast;
    }

    const SpanReader& m_reader;
    Trace& m_trace;
    std::unordered_map<std::uint64_t, Ref<ObservedStream>> m_streams;
    std::unordered_map<std::uint32_t, Ref<ObservedLaunch>> m_uncalled;
    std::map<std::pair<Ref<Work>, Kind>, Ref<Work>> m_recast;
    std::vector<BodySpan> m_inBodies;
    std::vector<const raw::GpuRecord*> m_bodyRecords;
};

void SpanReader::apply(const raw::WorkDefined& work) {
    Work defined{.kind = work.kind, .name = m_context.draft().nameOf(work.kind, m_context.text(work.name))};
    if (work.kind == Kind::Kernel) {
        defined.grid = dimensionsOf(work.grid);
        defined.block = dimensionsOf(work.block);
        defined.registers = work.registers;
    } else {
        defined.size = work.size;
    }
    m_context.trace().works.push_back(defined);
    m_works[work.id] = lastOf(m_context.trace().works);
}

void SpanReader::apply(const raw::GpuActivity& activity) {
    m_context.draft().spans += activity.records.size();
    limits::requireSpans(m_context.draft().spans);
    m_records.insert(m_records.end(), activity.records.begin(), activity.records.end());
}

void SpanReader::noteExecutable(Ref<ObservedExecutable> executable, const raw::Listing& listing,
                                const raw::Instantiated& made) {
    std::unordered_map<raw::NodeId, raw::NodeId> clones;
    for (const raw::NodeClone& link : made.clones) {
        clones[link.original] = link.clone;
    }
    const Topology& topology = m_context.trace()[m_context.trace()[executable].graph].topology;
    auto& nodes = m_numberings[executable].nodes;
    std::uint32_t next = 0;
    for (const NodeIndex node : topology.members({})) {
        const auto link = clones.find(listing.nodes[node].id);
        const std::uint32_t index = lowerHalf(link == clones.end() ? listing.nodes[node].id : link->second);
        nodes.try_emplace(index, node);
        next = std::max(next, index + 1);
        if (link != clones.end()) {
            m_executables[upperHalf(link->second)] = executable;
        }
    }
    if (made.tracedAs != 0) {
        m_executables[made.tracedAs] = executable;
    }
    numberNestedNodes(topology, listing, next, nodes);
}

void SpanReader::noteLaunch(Ref<ObservedLaunch> launch, std::uint32_t correlation) {
    if (correlation != 0) {
        m_launchOfCorrelation[correlation] = launch;
    }
}

void SpanReader::noteKernel(Ref<ObservedExecutable> executable, NodeIndex node, Ref<WorkName> name) {
    m_numberings[executable].otherKernels.emplace(node, name);
}

std::uint64_t SpanReader::addSpans(Trace& trace) const {
    const std::size_t firstSpan = trace.spans.size();
    Pass pass(*this, trace);
    std::uint64_t leftOut = 0;
    const std::vector<bool> isImpossible = impossibleCopiesIn(m_records, [&](raw::WorkId id) {
        const auto work = m_works.find(id);
        return work != m_works.end() && trace[work->second].kind != Kind::Kernel;
    });
    for (std::size_t index = 0; index < m_records.size(); ++index) {
        const raw::GpuRecord& record = m_records[index];
        const bool isTimed =
            isPlausible(record.start) && isPlausible(record.end) && record.start <= record.end && !isImpossible[index];
        leftOut += isTimed && pass.add(record) ? 0 : 1;
    }
    pass.finish(firstSpan);
    return leftOut;
}

} // namespace heddle::building

#include "engine/rules/program/Evidence.h"

#include <algorithm>

namespace heddle::diagnosis {
Evidence::Evidence(const Trace& trace)
    : m_trace(trace),
      m_seen(observationsOf(trace)),
      m_buffers(trace.document),
      m_allocations(m_seen.allocations),
      m_tensors(m_seen.tensors),
      m_launches(trace.executables.size()),
      m_edits(trace.executables.size()),
      m_firstLaunchOfGraph(trace.graphs.size()),
      m_captureOfGraph(trace.graphs.size()) {
    for (std::uint32_t index = 0; index < trace.launches.size(); ++index) {
        const ObservedLaunch& launch = trace.launches[index];
        if (launch.executable) {
            m_launches[launch.executable.index].push_back({index});
        }
        if (launch.graph && !m_firstLaunchOfGraph[launch.graph.index]) {
            m_firstLaunchOfGraph[launch.graph.index] = {index};
        }
    }
    for (const NodeEdit& edit : m_seen.edits) {
        m_edits[edit.executable.index].push_back(&edit);
    }
    for (const ObservedCapture& capture : m_seen.captures) {
        if (capture.graph && !capture.isPart && !m_captureOfGraph[capture.graph.index]) {
            m_captureOfGraph[capture.graph.index] = &capture;
        }
    }
    for (const ObservedExecutable& executable : trace.executables) {
        m_lastInstantiated[executable.graph] = executable.made.value_or(Nanoseconds{});
    }
    findEditedNodes();
    findRefusedRelaunches();
}

void Evidence::findEditedNodes() {
    for (std::uint32_t executable = 0; executable < m_edits.size(); ++executable) {
        std::set<NodeIndex> nodes;
        for (const NodeEdit* edit : m_edits[executable]) {
            nodes.insert(edit->node.index);
        }
        std::set versions{m_trace.executables[executable].graph};
        for (const Ref<ObservedLaunch> launch : m_launches[executable]) {
            versions.insert(m_trace[launch].graph);
        }
        for (const Ref<ObservedGraph> graph : versions) {
            for (const NodeIndex node : nodes) {
                m_edited.emplace(graph, node);
            }
        }
    }
}

void Evidence::findRefusedRelaunches() {
    for (const ObservedAllocation& allocation : m_seen.allocations) {
        if (!allocation.launch) {
            continue;
        }
        const auto executable = m_trace[allocation.launch].executable;
        const auto next = std::ranges::upper_bound(launchesOf(executable), allocation.launch);
        if (!m_trace[executable].flags.autoFree && next != launchesOf(executable).end() &&
            m_trace[*next].error == "CUDA_ERROR_INVALID_VALUE" &&
            allocation.isLiveAt(timeOf(m_trace, m_trace[*next]))) {
            m_refusedRelaunches.try_emplace({m_trace[*next].graph, allocation.node.index},
                                            RefusedRelaunch{*next, allocation.made});
        }
    }
}

const RefusedRelaunch* Evidence::refusedRelaunchOf(Ref<ObservedGraph> graph, NodeIndex alloc) const {
    const auto found = m_refusedRelaunches.find({graph, alloc});
    return found != m_refusedRelaunches.end() ? &found->second : nullptr;
}

bool Evidence::isInstantiatedAfter(Ref<ObservedGraph> graph, Nanoseconds time) const {
    const auto last = m_lastInstantiated.find(graph);
    return last != m_lastInstantiated.end() && last->second > time;
}

Ref<ObservedLaunch> Evidence::firstLaunchIn(Ref<ObservedExecutable> executable, TimeRange range) const {
    const auto timeAt = [&](Ref<ObservedLaunch> launch) { return timeOf(m_trace, m_trace[launch]); };
    const auto& launches = launchesOf(executable);
    auto launch = std::ranges::lower_bound(launches, range.start, {}, timeAt);
    for (; launch != launches.end() && timeAt(*launch) < range.end; ++launch) {
        if (m_trace[*launch].error.empty()) {
            return *launch;
        }
    }
    return {};
}

std::vector<NodeSetting> Evidence::settingsOf(Ref<ObservedExecutable> executable) const {
    const auto graph = m_trace[executable].graph;
    const Nanoseconds made = m_trace[executable].made.value_or(Nanoseconds{});
    const ObservedCapture* capture = m_captureOfGraph[graph.index];
    const TimeRange given = capture && capture->start < made ? TimeRange{capture->start, capture->end.value_or(made)}
                                                             : TimeRange{made, made};
    std::vector<NodeSetting> current;
    current.reserve(m_trace[graph].nodes.size());
    for (NodeIndex node = 0; node < m_trace[graph].nodes.size(); ++node) {
        current.push_back({executable,
                           node,
                           &m_trace[graph].nodes[node],

                           given,
                           {made, Nanoseconds::max()}});
    }
    std::vector<bool> disabled(current.size());
    std::vector<NodeSetting> settings;
    for (const NodeEdit* edit : m_edits[executable.index]) {
        NodeSetting& setting = current[edit->node.index];
        if (!disabled[setting.node]) {
            settings.push_back(setting);
            settings.back().inForce.end = edit->time;
        }
        setting.inForce.start = edit->time;
        if (edit->details) {
            setting.details = &*edit->details;
            setting.given = {edit->time, edit->time};
        }
        disabled[setting.node] = !edit->enabled.value_or(!disabled[setting.node]);
    }
    std::ranges::copy_if(current, std::back_inserter(settings),
                         [&](const NodeSetting& setting) { return !disabled[setting.node]; });
    return settings;
}

std::string Evidence::nameOf(Ref<ObservedGraph> graph, NodeIndex node) const {
    const Node& named = m_trace[graph].topology.node(node);
    const auto name = m_trace[graph].nodes[node].name;
    return fmt::format("{} ({})", named.name.text, name ? m_trace[name].brief : spell(named.kind()));
}

std::string Evidence::nameWithLineOf(Ref<ObservedGraph> graph, NodeIndex node) const {
    const Ref<Frame> line = m_trace[graph].nodes[node].line;
    return nameOf(graph, node) + (line ? " at " + placeName(m_trace[line]) : "");
}

Finding Evidence::at(Ref<Frame> line, Finding finding) const {
    if (line && finding.file.empty()) {
        const Frame& frame = m_trace[line];
        finding.file = frame.file;
        finding.line = static_cast<int>(std::min<std::uint32_t>(frame.line, std::numeric_limits<int>::max()));
        if (finding.message.find(placeName(frame)) == std::string::npos) {
            finding.message += fmt::format(" See {}.", placeName(frame));
        }
    }
    return finding;
}

std::string Evidence::nameOf(Ref<ObservedThread> thread) const {
    const ObservedThread& named = m_trace[thread];
    return fmt::format("thread {}{}", named.id, named.name.empty() ? "" : " (" + named.name + ")");
}

Moment Evidence::momentOf(Ref<ObservedLaunch> launch) const {
    const Nanoseconds time = timeOf(m_trace, m_trace[launch]);
    if (!m_trace[launch].executable) {
        return {"its launch", time};
    }
    const auto& launches = launchesOf(m_trace[launch].executable);
    return {fmt::format("launch {}", std::ranges::lower_bound(launches, launch) - launches.begin() + 1), time};
}

Finding Evidence::about(Ref<ObservedGraph> graph, const std::vector<NodeIndex>& nodes, Finding finding) const {
    finding.graphIndex = graph.index;
    for (const NodeIndex node : nodes) {
        finding.nodes.push_back(m_trace[graph].topology.node(node).id);
    }
    if (const auto launch = m_firstLaunchOfGraph[graph.index]; finding.moments.empty() && launch) {
        finding.moments.push_back(momentOf(launch));
    } else if (finding.moments.empty() && m_trace[graph].time) {
        finding.moments.push_back({"the instantiation", *m_trace[graph].time});
    }
    const auto first = finding.nodes.empty() ? std::nullopt : m_trace[graph].topology.indexOf(finding.nodes.front());
    const Ref<Frame> line = first ? m_trace[graph].nodes[*first].line : Ref<Frame>{};
    return at(line ? line : m_trace.sources.lineOf(m_trace[graph].stack), std::move(finding));
}

} // namespace heddle::diagnosis

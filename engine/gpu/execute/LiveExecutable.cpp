#include "engine/gpu/execute/LiveExecutable.h"

#include "engine/predict/Disabling.h"
#include "engine/predict/Mutation.h"

namespace heddle::cuda {
namespace {

template <class Work>
Nanoseconds timeOf(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::steady_clock::now() - start;
}

std::string_view meaningOf(CUgraphExecUpdateResult result) {
    constexpr auto meanings = std::to_array<std::string_view>(
        {"no reason given", "no reason given", "the topology changed", "a node's kind changed", "a function changed",
         "parameters changed", "a node is not supported", "this change of function is not supported",
         "attributes changed"});
    return meanings[std::cmp_less(static_cast<int>(result), meanings.size()) ? result : 0];
}

/// The order in which `driverGraph` got its nodes, in terms of the graph that the plan leads to.
std::vector<NodeIndex> inheritedOrder(const DriverGraph& driverGraph, const Plan& plan) {
    std::vector<NodeIndex> next(plan.previous.size());
    for (NodeIndex index = 0; index < next.size(); ++index) {
        next[plan.previous[index].value()] = index;
    }
    std::vector<NodeIndex> order = driverGraph.creationOrder();
    for (NodeIndex& index : order) {
        index = next[index];
    }
    return order;
}

} // namespace

Updated LiveExecutable::follow(const ExecutableState& state) {
    Plan plan{UpdateMethod::Instantiate, {{UpdateMethod::Instantiate, {}, "There was no executable graph yet."}}};
    if (m_executable && m_driverGraph) {
        plan = planUpdate(m_effective->view(), state.effective->view());
    } else if (m_executable) {
        plan.reasons.front().message =
            "A node update needs the node handles of the graph that was instantiated, and that graph was destroyed.";
    }
    const std::set<NodeName> emptied = disabledMemsets(state.effective->topology, state.disabled);
    if (m_executable && m_driverGraph) {
        planEmptying(plan, m_driverGraph->bindings().emptied, emptied);
    }
    Updated update{.method = plan.method, .planned = plan.method, .reasons = plan.reasons};
    // Loading code is part of neither the graph's time nor the update's.
    const auto modules = m_resources.modules(*state.effective);
    update.graphTime = timeOf([&] { followGraph(state.withoutOverrides, emptied, update); });

    const std::vector<ExecutableNode> superseded = std::exchange(m_nodes, {});
    for (std::size_t index = 0; plan.method != UpdateMethod::Instantiate && index < plan.previous.size(); ++index) {
        m_nodes.push_back(superseded[plan.previous[index].value()]);
    }
    for (std::size_t at = 0; !m_nodes.empty() && at < plan.changed.size(); ++at) {
        m_nodes[plan.changed[at]].overridden = false;
    }
    m_effective = state.effective;
    m_bindings = m_driverGraph->bindings();
    applyUpdate(plan, update);
    if (update.method >= UpdateMethod::Graph) {
        m_supersededSince.reset();
    } else if (!m_supersededSince &&
               (update.method == UpdateMethod::Node || update.graphChange == GraphChange::Mutated)) {
        m_supersededSince = m_resources.journal().now();
    }
    applyDisabled(state.disabled, update);
    m_version += update.method == UpdateMethod::None ? 0 : 1;
    return update;
}

void LiveExecutable::followGraph(const RevisionPointer& next, const std::set<NodeName>& emptied, Updated& update) {
    if (!m_driverGraph) {
        m_resources.journal().step(StepKind::Build, "build", m_id);
        m_driverGraph = std::make_shared<DriverGraph>(m_resources, next, next->topology.order(), m_id, emptied);
        update.graphChange = GraphChange::Built;
        return;
    }
    const Plan plan = planUpdate(m_driverGraph->revision().view(), next->view());
    if (plan.method != UpdateMethod::None) {
        m_resources.journal().step(StepKind::Edit, labelOfEdit(next->topology, plan), m_id);
    }
    std::optional<std::string> obstacle =
        emptied != m_driverGraph->bindings().emptied ? emptiedMemsets : whyNotMutate(defined(), next->topology, plan);
    std::vector<NodeIndex> order(next->topology.order().begin(), next->topology.order().end());
    const bool rewired = m_driverGraph->hasBeenRewired();
    if (plan.method != UpdateMethod::Instantiate && !rewired) {
        order = inheritedOrder(*m_driverGraph, plan);
    }
    if (!obstacle) {
        try {
            m_driverGraph->mutate(next, plan);
            update.graphChange = plan.method == UpdateMethod::None ? GraphChange::Kept : GraphChange::Mutated;
            return;
        } catch (const Error& error) {
            // If the fault lies with the graph itself, building it afresh reports that.
            obstacle = fmt::format("The driver refused to edit it. {}", error.what());
        }
    }
    std::exchange(m_driverGraph, std::make_shared<DriverGraph>(m_resources, next, order, m_id, emptied))->retire();
    update.graphChange = GraphChange::Rebuilt;
    update.rebuildReason = *obstacle;
    if (rewired && update.method < UpdateMethod::Instantiate) {
        update.method = update.planned = UpdateMethod::Instantiate;
        update.reasons.insert(
            update.reasons.begin(),
            {UpdateMethod::Instantiate,
             {},
             "The graph was rebuilt after nodes or edges had been removed. cudaGraphExecUpdate pairs leaf nodes by the "
             "order in which they became leaves, and the new graph cannot repeat that order."});
    } else if (update.method < UpdateMethod::Graph) {
        update.method = UpdateMethod::Graph;
        update.reasons.insert(update.reasons.begin(), {UpdateMethod::Graph, {}, "The graph was rebuilt. " + *obstacle});
    }
}

void LiveExecutable::applyUpdate(const Plan& plan, Updated& update) {
    const auto attempt = [&](UpdateMethod method, UpdateMethod next, const auto& work) {
        try {
            if (update.method == method) {
                work();
            }
        } catch (const Error& error) {
            update.method = next;
            update.reasons.insert(
                update.reasons.begin(),
                {next, {}, fmt::format("The driver refused the {}: {}.", methodName(method), error.what())});
        }
    };
    attempt(UpdateMethod::Node, UpdateMethod::Graph, [&] {
        m_resources.journal().step(StepKind::NodeUpdate, labelOfNodeUpdate(m_effective->topology, plan), m_id);
        for (const NodeIndex index : plan.changed) {
            setNode(index, update);
        }
        m_nodeUpdatesSinceGraphUpdate += plan.changed.size();
    });
    attempt(UpdateMethod::Graph, UpdateMethod::Instantiate, [&] {
        m_resources.journal().step(StepKind::GraphUpdate, "graph update", m_id);
        update.time = timeOf([&] { updateGraph(); });
    });
    if (update.method == UpdateMethod::Instantiate) {
        m_resources.journal().step(StepKind::Instantiate, "instantiate", m_id);
        update.time = timeOf([&] { instantiate(); });
    }
    if (update.method >= UpdateMethod::Graph) {
        adoptGraph(update);
    }
}

void LiveExecutable::setNode(NodeIndex index, Updated& update) {
    const Node& node = m_effective->topology.node(index);
    if (bindings().emptied.contains(node.name)) {
        return;
    }
    const bool overrides = defined().node(index).operation != node.operation;
    Attachments& attachments = m_resources.attachments();
    ExecutableNode& own = m_nodes[index];
    const AttachmentId known = !overrides       ? m_driverGraph->attachmentOf(index)
                               : own.overridden ? own.attachment
                                                : AttachmentId{};
    NodeParams params(m_resources, m_effective->document, bindings(), node, known ? &attachments.at(known) : nullptr);
    Reference prepared =
        known ? attachments.share(known) : attachments.prepare(params.takeAttachment(), m_effective->document, node);
    update.time += timeOf([&] { CU(cuGraphExecNodeSetParams, m_executable.get(), own.handle, &params.raw()); });
    own.attachment = prepared.id();
    own.overridden = overrides;
    if (own.attachment) {
        m_resources.journal().note(Retained{owner(), own.attachment});
        m_keeper->push_back(std::move(prepared));
    }
    ++update.nodesUpdated;
}

void LiveExecutable::updateGraph() {
    takeReferences([&] {
        CUgraphExecUpdateResultInfo info{};
        const CUresult result = CU_RAW(cuGraphExecUpdate)(m_executable.get(), m_driverGraph->handle(), &info);
        if (result == CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE) {
            throw Error(std::string(meaningOf(info.result)));
        }
        checkDriver(result, "cuGraphExecUpdate");
    });
}

void LiveExecutable::instantiate() {
    const Topology& topology = m_effective->topology;
    destroyExecutable();
    m_instantiatedFrom = m_driverGraph;
    m_asInstantiated = m_driverGraph->sharedRevision();
    CUDA_GRAPH_INSTANTIATE_PARAMS params = instantiateParams(topology.graph().flags, m_resources.gpu().stream());
    takeReferences([&] {
        CUgraphExec executable = nullptr;
        const CUresult result = CU_RAW(cuGraphInstantiateWithParams)(&executable, m_driverGraph->handle(), &params);
        for (NodeIndex index = 0; result != CUDA_SUCCESS && index < topology.size(); ++index) {
            if (params.hErrNode_out == m_driverGraph->handleOf(index)) {
                onBehalfOf(topology.node(index).name, [&] { checkDriver(result, "cuGraphInstantiate"); });
            }
        }
        checkDriver(result, "cuGraphInstantiate");
        m_executable.reset(executable);
    });
    const auto traceIndexes = m_driverGraph->traceIndexes();
    m_nodes.resize(topology.size());
    for (NodeIndex index = 0; index < topology.size(); ++index) {
        m_nodes[index] = {m_driverGraph->handleOf(index), traceIndexes[index], index};
        m_nodes[index].captured = m_driverGraph->capturedBy(index);
    }
}

/// The executable now has the graph's parameters, so its overrides must be set again.
void LiveExecutable::adoptGraph(Updated& update) {
    update.nodesUpdated = 0;
    const bool mayOverride = m_driverGraph->sharedRevision() != m_effective;
    for (NodeIndex index = 0; index < m_nodes.size(); ++index) {
        if (mayOverride && defined().node(index).operation != m_effective->topology.node(index).operation) {
            onBehalfOf(defined().node(index).name, [&] { setNode(index, update); });
        } else {
            m_nodes[index].attachment = m_driverGraph->attachmentOf(index);
        }
    }
}

void LiveExecutable::applyDisabled(const std::set<NodeName>& disabled, Updated& update) {
    for (NodeIndex index = 0; index < m_nodes.size(); ++index) {
        const NodeName& name = m_effective->topology.node(index).name;
        const bool enabled = !disabled.contains(name) || bindings().emptied.contains(name);
        if (std::exchange(m_nodes[index].enabled, enabled) == enabled) {
            continue;
        }
        onBehalfOf(name, [&] {
            update.time +=
                timeOf([&] { CU(cuGraphNodeSetEnabled, m_executable.get(), m_nodes[index].handle, enabled ? 1 : 0); });
        });
        ++update.nodesUpdated;
        update.method = std::max(update.method, UpdateMethod::Node);
        update.planned = std::max(update.planned, UpdateMethod::Node);
        update.reasons.push_back(reasonForEnabling(name, enabled));
    }
}

void LiveExecutable::takeReferences(const std::function<void()>& call) {
    Attachments& attachments = m_resources.attachments();
    const Keeper keeper = std::make_shared<std::vector<Reference>>();
    std::vector<AttachmentId> overrides;
    for (NodeIndex index = 0; index < m_nodes.size(); ++index) {
        ExecutableNode& node = m_nodes[index];
        node.overridden =
            node.overridden && defined().node(index).operation != m_effective->topology.node(index).operation;
        if (node.overridden && node.attachment) {
            keeper->push_back(attachments.share(node.attachment));
            overrides.push_back(node.attachment);
        }
    }
    const Nanoseconds time = m_resources.journal().now();
    attachments.lend(keeper, m_driverGraph->handle(), call);
    if (!m_owner) {
        m_owner.emplace(m_resources.journal(), OwnerMade{.kind = OwnerKind::Executable, .executable = m_id}, time);
    }
    m_resources.journal().note(time, HoldsCopied{graphOwner(), owner(), std::move(overrides)});
    m_keeper = keeper;
    m_nodeUpdatesSinceGraphUpdate = 0;
}

void LiveExecutable::releaseOld() {
    m_supersededSince.reset();
    m_resources.journal().step(StepKind::ReleaseOld, "release old", m_id);
    try {
        updateGraph();
    } catch (const Error& error) {
        m_resources.journal().step(
            StepKind::Refused,
            fmt::format("The driver refused the graph update that releases old attachments: {}.", error.what()), m_id);
        return;
    }
    Updated unreported;
    adoptGraph(unreported);
}

void LiveExecutable::destroyGraph() {
    m_driverGraph.reset();
    m_instantiatedFrom.reset();
}

void LiveExecutable::destroyExecutable() {
    m_owner.reset();
    m_executable.reset();
    m_keeper.reset();
    m_instantiatedFrom.reset();
    m_nodes.clear();
    m_supersededSince.reset();
}

const Attachment& LiveExecutable::attachmentOf(NodeIndex index) const {
    return m_resources.attachments().at(m_nodes[index].attachment);
}

void LiveExecutable::launch() {
    CU(cuGraphLaunch, m_executable.get(), m_resources.gpu().stream());
}

std::vector<CapturedNode> LiveExecutable::captured() const {
    std::vector<CapturedNode> all;
    for (NodeIndex index = 0; index < m_nodes.size(); ++index) {
        const auto first = static_cast<std::uint32_t>(all.size());
        for (CapturedNode node : m_nodes[index].captured) {
            node.call = m_effective->topology.node(index).name;
            std::ranges::for_each(node.after, [first](CapturedNode::After& edge) { edge.node += first; });
            all.push_back(std::move(node));
        }
    }
    return all;
}

std::vector<std::optional<NodeIndex>> LiveExecutable::nodesOf(std::span<const Activity> activities) const {
    std::unordered_map<std::uint32_t, NodeIndex> byTraceIndex;
    std::vector<const CapturedNode*> inner;
    for (NodeIndex index = 0; index < m_nodes.size(); ++index) {
        byTraceIndex.emplace(m_nodes[index].traceIndex.own, index);
        for (std::uint32_t at = 0; at < m_nodes[index].captured.size(); ++at) {
            byTraceIndex.emplace(m_nodes[index].traceIndex.captured + at, m_nodes.size() + inner.size());
            inner.push_back(&m_nodes[index].captured[at]);
        }
    }
    // A record with a lower id describes an executable that is gone.
    const std::uint32_t ownId = activities.empty() ? 0 : std::ranges::max(activities, {}, &Activity::graphId).graphId;
    std::vector<std::optional<NodeIndex>> nodes;
    for (const Activity& activity : activities) {
        const auto found = activity.graphIndex ? byTraceIndex.find(*activity.graphIndex) : byTraceIndex.end();
        // Inside a conditional, a record keeps the name and the grid that its node was instantiated with.
        const bool confirmed = found != byTraceIndex.end() && activity.graphId == ownId &&
                               (found->second >= m_nodes.size()
                                    ? agrees(activity, *inner[found->second - m_nodes.size()])
                                    : agrees(activity, *m_effective, found->second) ||
                                          agrees(activity, *m_asInstantiated, m_nodes[found->second].original));
        nodes.push_back(confirmed ? std::optional(found->second) : std::nullopt);
    }
    return nodes;
}

} // namespace heddle::cuda

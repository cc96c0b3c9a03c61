#include "engine/gpu/replay/Debugger.h"

#include "engine/gpu/replay/FirstNan.h"
#include "engine/trace/Summary.h"

#include <ranges>

namespace heddle::cuda {

namespace {

using Manner = ProbedLaunch::Manner;
using SeenTensors = std::vector<ProbedLaunch::Seen>;

/// A word of pinned memory that tells how far a launch has come. It can be read after a fault.
class Progress {
public:
    explicit Progress(const DebuggedGraph& graph)
        : m_kernel(graph.replay.memory().probeKernels().function("heddleMark")) {
        *word() = 0;
    }

    void mark(NodeChain& chain, std::uint32_t value) const {
        CUdeviceptr address = m_word.address();
        chain.launch(m_kernel, {}, 1, {&address, &value});
    }
    std::uint32_t reached() const { return *word(); }

private:
    volatile std::uint32_t* word() const { return reinterpret_cast<volatile std::uint32_t*>(m_word.host()); }

    CUfunction m_kernel;
    Storage m_word{Bytes{sizeof(std::uint32_t)}, MemoryKind::Pinned};
};

/// Calls `tell` with what the kernel did, if one faults.
void runAndWatch(const BareExecutable& executable, const std::function<void(std::string_view fault)>& tell) try {
    executable.run();
} catch (const DriverError& error) {
    if (const std::string_view fault = faultOf(error.result); !fault.empty()) {
        tell(fault);
    }
    throw;
}

void findFirstFault(const DebuggedGraph& graph, const Outlet& outlet) {
    const Progress progress(graph);
    const BareExecutable serial(graph.resources, graph.revision, graph.disabled,
                                {true, [&](NodeIndex node, NodeChain& chain) { progress.mark(chain, node); }});
    graph.replay.memory().restore();
    runAndWatch(serial, [&](std::string_view fault) {
        const NodeName& name = graph.revision.topology.node(progress.reached()).name;
        outlet.emitEvent(DebugAnswer{true, name, {}, fmt::format("{} {}.", name.text, fault)});
    });
    graph.replay.memory().restore();
    runAndWatch(BareExecutable(graph.resources, graph.revision, graph.disabled), [&](std::string_view fault) {
        outlet.emitEvent(DebugAnswer{true,
                                     {},
                                     {},
                                     fmt::format("A kernel {} in the graph, and none does when the nodes run one at a "
                                                 "time. So the fault comes from a race.",
                                                 fault)});
    });
    outlet.emitEvent(DebugAnswer{.message = graph.replay.faultedInProgram()
                                                ? "No node faults here, though the launch did in the program."
                                                : "No node faults."});
}

/// The first temporary that a node writes otherwise in the graph than alone. Probes move a race, and may hide it.
const ProbedTensor* firstRacingTemporary(const DebuggedGraph& graph, const SeenTensors& serial,
                                         const SeenTensors& again) {
    constexpr int tries = 5;
    ProbedLaunch probed(graph, Manner::AsGraph);
    for (int attempt = 0; attempt < tries; ++attempt) {
        graph.replay.restoreWithout(0);
        std::map<std::pair<NodeIndex, const Buffer*>, std::uint64_t> hashes;
        for (const ProbedLaunch::Seen& seen : probed.run()) {
            hashes[{seen.tensor.node, seen.tensor.buffer}] = seen.after.hash;
        }
        for (std::size_t index = 0; index < serial.size(); ++index) {
            const auto& [tensor, before, after] = serial[index];
            const auto hash = hashes.find({tensor.node, tensor.buffer});
            if (hash != hashes.end() && before.hash != after.hash && after.hash == again[index].after.hash &&
                hash->second != after.hash) {
                return &tensor;
            }
        }
    }
    return nullptr;
}

/// The last node that changed it, or else that may write it.
const ProbedTensor* lastWriterOf(const BufferName& buffer, const SeenTensors& serial) {
    const ProbedTensor* possible = nullptr;
    for (const auto& [tensor, before, after] : std::views::reverse(serial)) {
        if (tensor.buffer->name == buffer && before.hash != after.hash) {
            return &tensor;
        }
        possible = possible == nullptr && tensor.buffer->name == buffer && !tensor.use.isReadOnly ? &tensor : possible;
    }
    return possible;
}

DebugAnswer compareWithSerial(const DebuggedGraph& graph) {
    constexpr int launches = 20;
    Replay& replay = graph.replay;
    const std::vector<Buffer>& buffers = graph.revision.document.buffers;
    ProbedLaunch probed(graph, Manner::Serial);
    replay.restoreWithout(0);
    const SeenTensors serial = probed.run();
    const ChangedPages expected = replay.memory().changedPages();
    replay.restoreWithout(0);
    const SeenTensors again = probed.run();
    const ReplayChecked noise = replay.compare(buffers, replay.memory().changedPages(), expected);
    const BareExecutable whole(graph.resources, graph.revision, graph.disabled);
    for (int launch = 1; launch <= launches; ++launch) {
        replay.restoreWithout(0);
        whole.run();
        ReplayChecked checked = replay.compare(buffers, replay.memory().changedPages(), expected);
        // Sums by atomics differ from run to run in any order.
        std::erase_if(checked.differences, [&](const TensorDifference& each) {
            return std::ranges::count(noise.differences, each.buffer, &TensorDifference::buffer) > 0 ||
                   (noise.verdict != ReplayVerdict::Same && each.check.mismatches == 0);
        });
        if (checked.differences.empty() && (checked.elsewhere == Bytes{} || noise.elsewhere != Bytes{})) {
            continue;
        }
        const ProbedTensor* first = firstRacingTemporary(graph, serial, again);
        for (const TensorDifference& difference : checked.differences) {
            const ProbedTensor* writer = lastWriterOf(difference.buffer, serial);
            first = first == nullptr || (writer != nullptr && std::less()(writer, first)) ? writer : first;
        }
        if (first == nullptr) {
            return {
                true, {}, {}, "Memory that no node names differs between the graph and its nodes run one at a time."};
        }
        const NodeName& name = graph.revision.topology.node(first->node).name;
        return {true, name, first->buffer->name,
                fmt::format("{} leaves other values in {} in the graph than when the nodes run one at a time. It races "
                            "with another node, or reads before its PDL wait.",
                            name.text, first->buffer->name.text)};
    }
    return {.message = fmt::format(
                "{} launches of the graph gave what its nodes give one at a time{}. That is evidence, not proof.",
                launches,
                noise.differences.empty() ? ""
                                          : fmt::format(", but for {} that differ from run to run either way",
                                                        counted(noise.differences.size(), "tensor")))};
}

/// Of a large tensor, only the start is shown.
Buffer shownPartOf(Buffer buffer, std::size_t tensors, bool isWhole) {
    const std::uint64_t maxBytes =
        std::min<std::uint64_t>(std::uint64_t{64} << 20U, (std::uint64_t{256} << 20U) / tensors);
    if (!isWhole && buffer.size().value > maxBytes) {
        buffer.count = maxBytes / sizeOf(buffer.type).value;
        buffer.columns.reset();
    }
    return buffer;
}

void inspect(const DebuggedGraph& graph, const DebugRequest& request, const Outlet& outlet) {
    struct Copy {
        Buffer buffer;
        bool isWhole = false;
        CUdeviceptr source = 0;
        Storage before{buffer.size(), MemoryKind::Pinned};
        Storage after{buffer.size(), MemoryKind::Pinned};
    };
    const auto target = graph.revision.topology.indexOf(request.node);
    if (!target) {
        throw Error(fmt::format("There is no node called {}.", request.node.text));
    }
    const Progress progress(graph);
    std::vector<std::unique_ptr<Copy>> copies;
    const auto before = [&](NodeIndex node, NodeChain& chain) {
        graph.replay.fillAtBirth(graph.revision, node, chain, 0);
        if (node == *target) {
            const auto tensors = probedTensorsOf(graph, graph.revision.document, node, chain);
            for (const ProbedTensor& tensor : tensors) {
                const bool isWhole = std::ranges::count(request.state.wholeBuffers, tensor.buffer->name) > 0;
                copies.emplace_back(
                    new Copy{shownPartOf(*tensor.buffer, tensors.size(), isWhole), isWhole, tensor.address});
                chain.copy(copies.back()->before.address(), tensor.address, copies.back()->buffer.size());
            }
            progress.mark(chain, 1);
        }
    };
    const auto after = [&](NodeIndex node, NodeChain& chain) {
        if (node == *target) {
            std::ranges::for_each(copies, [&](const auto& copy) {
                chain.copy(copy->after.address(), copy->source, copy->buffer.size());
            });
            progress.mark(chain, 2);
        }
    };
    const auto tell = [&](std::string_view /*fault*/) {
        NodeInspected inspected{request.node};
        for (const auto& copy : copies) {
            const std::string_view old(copy->before.host(), copy->buffer.size().value);
            const std::string_view now(copy->after.host(), copy->buffer.size().value);
            inspected.before.push_back(summarise(copy->buffer, old, copy->isWhole));
            if (progress.reached() == 2) {
                inspected.after.push_back(now == old ? inspected.before.back()
                                                     : summarise(copy->buffer, now, copy->isWhole));
            }
        }
        if (progress.reached() > 0) {
            outlet.emitEvent(inspected);
        }
    };
    graph.replay.memory().restore();
    runAndWatch(BareExecutable(graph.resources, graph.revision, graph.disabled, {true, before, after}), tell);
    if (progress.reached() == 0) {
        throw Error(fmt::format("{} does not run in this launch.", request.node.text));
    }
    tell({});
}

LaunchHashed hashesOf(const Revision& revision, const SeenTensors& seen) {
    LaunchHashed hashed;
    for (const auto& [tensor, before, after] : seen) {
        if (!tensor.buffer->saved || tensor.buffer->saved->role != TensorRole::Workspace ||
            tensor.use.certainty != Certainty::Possible) {
            hashed.tensors.push_back({revision.topology.node(tensor.node).name, tensor.buffer->name,
                                      tensor.use.argument, tensor.use.byte, before.hash, after.hash});
        }
    }
    return hashed;
}

} // namespace

void debugLaunch(Resources& resources, Replay& replay, const Revision& revision, const DebugRequest& request,
                 const Outlet& outlet) {
    const DebuggedGraph graph{
        resources, replay, revision, {request.state.disabled.begin(), request.state.disabled.end()}};
    // The user's own buffers must last from one graph to the next.
    std::vector<std::shared_ptr<Storage>> held;
    for (const Buffer* buffer : storedBuffers(revision)) {
        held.emplace_back(resources.storage(revision.document, *buffer))
            ->reset(revision.document, *buffer, resources.gpu().stream());
    }
    switch (request.question) {
    case Question::FirstFault:
        return findFirstFault(graph, outlet);
    case Question::Serial:
        return outlet.emitEvent(compareWithSerial(graph));
    case Question::Inspect:
        return inspect(graph, request, outlet);
    case Question::FirstNan:
        replay.restoreWithout(0);
        return outlet.emitEvent(firstNanIn(revision, ProbedLaunch(graph, Manner::SerialAndCleared).run()));
    case Question::Hashes:
        replay.memory().restore();
        return outlet.emitEvent(hashesOf(revision, ProbedLaunch(graph, Manner::SerialAndCleared).run()));
    }
}

} // namespace heddle::cuda

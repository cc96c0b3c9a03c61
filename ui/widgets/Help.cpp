#include "ui/widgets/Help.h"

namespace heddle::ui {

QString kindHelp(Kind kind) {
    constexpr std::array help{
        "Launches a __global__ function. The node keeps a copy of the arguments, but not of what they point to.",
        "Copies memory. The addresses are fixed in the node, and the bytes are read afresh at each launch.",
        "Fills memory with one value, which the driver repeats in units of 1, 2 or 4 bytes.",
        "Calls a function on the CPU, which must not call CUDA. Later nodes wait until it returns.",
        "Does nothing. It joins branches, so that later nodes need one edge instead of many.",
        "Records an event at this point, for a stream or another graph to wait on. Within one graph, use an edge.",
        "Holds later nodes back until an event from outside has completed. Within one graph, use an edge.",
        "The buffer exists for the nodes between this one and its free node. Its address is fixed when the node is "
        "added, and its memory is mapped at launch.",
        "Frees a buffer of graph memory, so that a later allocation can have its address. The memory stays mapped "
        "until a trim.",
        "A graph of its own, which runs as a whole at this point.",
        "Branches or loops on the GPU. To decide, give a kernel a cudaGraphConditionalHandle parameter and pass this "
        "node's name for it.",
        "A kind of node that Heddle can show, but can neither make nor run.",
        "Calls a host function of yours that takes a cudaStream_t, such as one that uses cuBLAS. What it launches is "
        "captured as a child graph."};
    static_assert(help.size() == spellings(Kind{}).size());
    return help.at(static_cast<std::size_t>(kind));
}

QString ruleHelp(Rule rule) {
    constexpr std::array help{
        "No path of edges may lead back to its start. The driver accepts such edges, and then refuses to instantiate.",
        "Two nodes that touch the same bytes, one of them writing, need a path of edges between them. The driver "
        "does not check this.",
        "Each use of graph memory must be ordered before its free node.",
        "Each use of graph memory, and its free node, must be ordered after its alloc node.",
        "An allocation has at most one free node.",
        "What a launch allocates must be freed before the next, by a node, by hand or by auto-free.",
        "A conditional's body takes no host or event nodes, a child takes no conditional, and only the top level "
        "allocates or frees.",
        "A kernel that a programmatic edge starts early must call cudaGridDependencySynchronize before it reads its "
        "producer's results.",
        "A programmatic edge joins two kernels, and a launch-order edge starts at one.",
        "A kernel must exist, and its grid, block, cluster and shared memory must be within the GPU's limits.",
        "Each argument must suit its parameter, and each pointer, memcpy and memset must stay within its buffer.",
        "The kernels must compile before a graph can launch them.",
        "Other edges already give this order, so the edge changes nothing.",
        "No buffer needs this edge. Without it, its nodes could run side by side.",
        "Heddle chose an argument for you. It stays marked until you confirm or change it.",
        "Heddle lacks the facts for a check, and says so instead of passing the graph.",
        "An executable graph can be updated only from a graph of the same topology, with dependencies in the same "
        "order.",
        "A call that cannot be captured, such as a synchronisation, invalidates the capture.",
        "Work on a stream that has not joined a capture runs at once, and is missing from the graph.",
        "A graph keeps addresses, not memory. What a node points to must outlive every launch.",
        "A memcpy node keeps its host address, and uses it at each launch. Pageable memory is slow to copy, and may be "
        "gone by then.",
        "Destroying an executable graph frees nothing that its launches allocated.",
        "Each executable graph holds resources until it is destroyed. Update one instead of instantiating another.",
        "The driver refuses to instantiate a graph that breaks one of its rules, and seldom says which.",
        "Some legal arrangements of conditional nodes make a launch fail now and then, through a fault in the driver.",
        "A graph saves time only if it is launched many times for each capture, instantiation or graph update.",
        "A capture reuses only those blocks of a shared pool that are large enough, so the largest graph should come "
        "first.",
        "The GPU is idle for most of each step, while the host prepares the next.",
        "A chain of very short kernels takes less time as one kernel.",
        "Graphs that share a pool use each other's freed blocks, so a tensor that one of them keeps can lie under the "
        "temporaries of another.",
        "A memcpy node reads its pinned source when it runs, which can be long after the launch call has returned.",
        "A kernel that already calls the PDL wait can start before its producer ends, if their edge is programmatic.",
        "A kernel that a programmatic edge starts early must not touch its producer's buffers before it calls "
        "cudaGridDependencySynchronize.",
        "A __restrict__ pointer promises that no other argument reaches the bytes that are written through it.",
        "Graph memory is uninitialized after its alloc node, so a node must write it before another reads it.",
        "A while node whose condition starts at 0, and that no earlier kernel sets, never runs its body.",
        "A stream joins a capture by waiting for an event of it, and the first stream must wait for it before the "
        "capture ends. Calls that block are refused."};
    static_assert(help.size() == spellings(Rule{}).size());
    return QString::fromStdString(std::string(spell(rule))) + ": " + help.at(static_cast<std::size_t>(rule));
}

QString counterHelp(Bytes MemoryCounters::* counter, SourceKind source) {
    const bool ofGraphs = source == SourceKind::GraphAllocator;
    if (counter == &MemoryCounters::used) {
        return ofGraphs ? "Memory that is mapped for graphs. It stays up after free nodes have run, until a trim."
                        : "Memory that has been allocated, and not yet freed.";
    }
    if (counter == &MemoryCounters::reserved) {
        return ofGraphs ? "Memory that the graph allocator holds from the system. It grows in steps of 32 MiB."
                        : "Memory that is held from the system, in use or not. A pool gives back the spare part at a "
                          "trim, or at a synchronisation if it is over the release threshold.";
    }
    return QString("The most that %1 has been since the last reset. Neither a free nor a trim lowers it.")
        .arg(counter == &MemoryCounters::usedHigh ? "used" : "reserved");
}

} // namespace heddle::ui

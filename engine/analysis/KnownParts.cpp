#include "engine/analysis/KnownParts.h"

namespace heddle {
namespace {

Kernel knownKernel(const Kernel& kernel, const NodeDetails& details, const KnownParts& known) {
    Kernel part{.function = known.areBothObserved ? kernel.function : FunctionName()};
    if (!known.launchSizes) {
        return part;
    }
    part.grid = kernel.grid;
    part.block = kernel.block;
    if (known.edges) {
        part.sharedMemory = kernel.sharedMemory;
        part.cooperative = kernel.cooperative;
        part.priority = kernel.priority;
    }
    part.cluster = known.areSourcesAlike ? kernel.cluster : std::nullopt;
    part.arguments = known.arguments ? kernel.arguments : std::vector<Argument>();
    for (const Pointer& pointer :
         known.arguments&& known.blanksAddresses ? *details.argumentPointers : std::vector<Pointer>()) {
        auto& argument = std::get<RawArgument>(part.arguments[*pointer.argument]);
        argument.bytes.replace(pointer.offset.value_or(0), sizeof pointer.address, sizeof pointer.address, '\0');
    }
    return part;
}

} // namespace

KnownParts::KnownParts(const ComparedGraph& before, const ComparedGraph& after)
    : areBothObserved(before.observed != nullptr && after.observed != nullptr),
      arguments(areBothObserved),
      addresses(areBothObserved),
      areSourcesAlike(areBothObserved && before.observed->edges == after.observed->edges) {
    for (const ObservedGraph* graph : {before.observed, after.observed}) {
        if (graph == nullptr) {
            continue;
        }
        edges = edges && graph->edges != EdgeKnowledge::None;
        edgeTypes = edgeTypes && graph->edges == EdgeKnowledge::EndsAndTypes;
        for (NodeIndex index = 0; index < graph->topology.size(); ++index) {
            const NodeDetails& details = graph->nodes[index];
            const Kind kind = graph->topology.node(index).kind();
            if (kind == Kind::Kernel) {
                launchSizes = launchSizes && details.launchSize;
                arguments = arguments && details.argumentPointers;
            } else if (kind == Kind::Memcpy || kind == Kind::Memset || kind == Kind::Alloc) {
                addresses = addresses && details.target.address;
            }
        }
    }
}

std::vector<std::string> KnownParts::unknown() const {
    std::vector<std::string> sentences;
    const auto noteUnless = [&](bool isKnown, const char* sentence) {
        if (!isKnown) {
            sentences.emplace_back(sentence);
        }
    };
    noteUnless(areBothObserved, "A design and a program name functions and buffers differently, so these are not "
                                "compared.");
    noteUnless(edges, "A profiler's trace has no edges or launch attributes. Join a dump to it to compare them.");
    noteUnless(!edges || edgeTypes, "Edge types are not known, and cluster sizes usually are not. A change to either "
                                    "needs a new executable graph.");
    noteUnless(!edges || dependencyOrder(),
               "The order of dependencies is not known. Another order can need a new executable graph.");
    noteUnless(launchSizes, "Launch sizes and attributes are not known. A change to them needs at least an update.");
    noteUnless(arguments, "Kernel arguments are not known. A changed argument needs a node update.");
    noteUnless(addresses, "The addresses of memcpys, memsets and allocations are not known.");
    return sentences;
}

Operation KnownParts::of(const Node& node, const NodeDetails& details) const {
    if (const auto* kernel = node.as<Kernel>()) {
        return knownKernel(*kernel, details, *this);
    }
    if (const auto* conditional = node.as<Conditional>()) {
        return Conditional{conditional->type, bodyCount(node.operation),
                           areSourcesAlike ? conditional->initial : std::nullopt};
    }
    const auto size = details.size ? std::optional(details.size->value) : std::nullopt;
    const auto placeOf = [&](const Operand& operand) {
        const bool isOnHost = node.kind() == Kind::Memcpy && edges && operand.residence != Residence::Device &&
                              operand.residence != Residence::Managed;
        return BufferRef{BufferName(isOnHost ? "host" : "device"),
                         addresses && !blanksAddresses ? operand.address.value_or(0) : 0};
    };
    if (const auto* copy = node.as<Memcpy>(); copy != nullptr && areBothObserved) {
        return Memcpy{placeOf(details.source), placeOf(details.target), size, addresses ? copy->rows : 1};
    }
    if (const auto* set = node.as<Memset>(); set != nullptr && areBothObserved) {
        return Memset{placeOf(details.target), edges ? set->value : Number(), size, addresses ? set->rows : 1};
    }
    const bool isKnown = areSourcesAlike && node.kind() != Kind::Alloc && node.kind() != Kind::Free;
    return isKnown ? node.operation : defaultOperation(node.kind());
}

} // namespace heddle

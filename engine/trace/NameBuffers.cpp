#include "engine/trace/NameBuffers.h"

#include "engine/trace/Pointers.h"

#include <fmt/format.h>

#include <ranges>

namespace heddle {
namespace {

struct OwnAllocation : LastingMemory::Allocation {
    BufferName buffer;
    bool isMade = false;
    bool isFreed = false;
};

/// Allocations that follow each other share addresses, so each address belongs to the one that claimed it last.
class AddressOwners {
public:
    OwnAllocation* at(std::uint64_t address) const { return std::prev(m_starts.upper_bound(address))->second; }

    void claim(OwnAllocation& owner) {
        const std::uint64_t end = saturatingSum(owner.address, std::max<std::uint64_t>(owner.size.value, 1));
        OwnAllocation* following = at(end);
        m_starts.erase(m_starts.lower_bound(owner.address), m_starts.lower_bound(end));
        m_starts[owner.address] = &owner;
        m_starts[end] = following;
    }

private:
    std::map<std::uint64_t, OwnAllocation*> m_starts{{0, nullptr}};
};

void pointTo(Operation& operation, const Pointer& pointer, const BufferRef& place) {
    if (auto* kernel = std::get_if<Kernel>(&operation)) {
        std::get<RawArgument>(kernel->arguments[*pointer.argument])
            .pointers.push_back({place, pointer.offset.value_or(0), pointer.certainty, pointer.isReadOnly});
    } else if (auto* copy = std::get_if<Memcpy>(&operation)) {
        (pointer.isReadOnly ? copy->from : copy->to) = place;
    } else if (auto* set = std::get_if<Memset>(&operation)) {
        set->target = place;
    } else if (auto* free = std::get_if<Free>(&operation)) {
        free->buffer = place.buffer;
    }
}

void resolvePointers(const Trace& trace, Shared<Node>& node, const NodeDetails& details, const AddressOwners& owners,
                     const PlaceFinder& outside) {
    Node* edited = nullptr;
    for (Pointer pointer : pointersOf(details)) {
        const OwnAllocation* own = owners.at(pointer.address);
        const OwnAllocation* below = owners.at(pointer.address - 1);
        if (below != nullptr && below->address + below->size.value == pointer.address &&
            mayEndRange(trace, details, pointer, below->address)) {
            pointer.certainty = Certainty::Possible;
        }
        const auto place = own != nullptr ? std::optional(BufferRef{own->buffer, pointer.address - own->address})
                           : outside      ? outside(pointer.address)
                                          : std::nullopt;
        if (place) {
            edited = edited != nullptr ? edited : &node.edit();
            pointTo(edited->operation, pointer, *place);
        }
    }
}

} // namespace

BufferName addObservedBuffer(std::vector<Buffer>& buffers, Bytes size, MemoryKind memory) {
    buffers.push_back({BufferName(fmt::format("buffer{}", buffers.size() + 1)), ElementType::U8, size.value, memory});
    return buffers.back().name;
}

// A use that the edges order between an alloc node and its free node comes between them in the graph's order too, so
// one walk finds its allocation. Any other use gets the last allocation at its address, or else the first to come.
LastingMemory nameBuffers(const Trace& trace, ObservedGraph& observed, std::vector<Buffer>& buffers,
                          const PlaceFinder& outside) {
    const Topology& topology = observed.topology;
    std::vector<OwnAllocation> allocations;
    for (const NodeIndex node : topology.order()) {
        if (const NodeDetails& details = observed.nodes[node];
            topology.node(node).kind() == Kind::Alloc && details.target.address) {
            const Bytes size = details.size.value_or(Bytes{});
            allocations.push_back(
                {{node, *details.target.address, size}, addObservedBuffer(buffers, size, MemoryKind::Graph)});
        }
    }
    if (allocations.empty() && !topology.contains(Kind::Free) && !outside) {
        return {};
    }
    AddressOwners owners;
    for (OwnAllocation& allocation : std::views::reverse(allocations)) {
        owners.claim(allocation);
    }
    LastingMemory lasting;
    const std::vector<NodeIndex> order(topology.order().begin(), topology.order().end());
    // Without the old topology, each node that is edited frees its old version at once.
    Graph graph = std::exchange(observed.topology, Topology()).graph();
    auto next = allocations.begin();
    for (const NodeIndex node : order) {
        if (next != allocations.end() && next->node == node) {
            graph.nodes[node].edit().operation = Alloc{next->buffer};
            next->isMade = true;
            owners.claim(*next++);
            continue;
        }
        const NodeDetails& details = observed.nodes[node];
        if (graph.nodes[node]->kind() == Kind::Free && details.target.address) {
            const std::uint64_t freed = *details.target.address;
            OwnAllocation* own = owners.at(freed);
            if (own == nullptr || own->address != freed || !own->isMade) {
                lasting.foreignFrees.push_back(freed);
                resolvePointers(trace, graph.nodes[node], details, {}, outside);
                continue;
            }
            own->isFreed = true;
        }
        resolvePointers(trace, graph.nodes[node], details, owners, outside);
    }
    std::ranges::copy_if(allocations, std::back_inserter(lasting.unfreed), std::not_fn(&OwnAllocation::isFreed));
    observed.topology = Topology(std::move(graph));
    return lasting;
}

} // namespace heddle

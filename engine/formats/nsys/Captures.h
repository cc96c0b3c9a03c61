#pragma once

#include "engine/formats/nsys/Export.h"

#include <map>
#include <utility>
#include <vector>

namespace heddle::importing {

/// Where a program made its graphs and nodes, as the NVTX ranges that were open on the thread then.
class Captures {
public:
    Captures() = default;
    /// The trace must have its ranges already. Adds to its Sources.
    explicit Captures(Export& source);

    /// Both take the id of a copy too, as in an executable graph. None if no range was open, or if it was made before
    /// profiling began.
    Ref<Stack> ofNode(Ref<ObservedProcess> process, std::uint64_t id) const { return find(m_nodes, {process, id}); }
    Ref<Stack> ofGraph(Ref<ObservedProcess> process, std::uint64_t id) const { return find(m_graphs, {process, id}); }

private:
    struct Creation {
        /// What it is a copy of, or zero.
        std::uint64_t original = 0;
        Ref<ObservedThread> thread;
        Nanoseconds time{};
        Ref<Stack> stack;
    };
    using Key = std::pair<Ref<ObservedProcess>, std::uint64_t>;
    using Creations = std::map<Key, Creation>;

    static void read(Export& source, Rows rows, Creations& creations);
    static Ref<Stack> find(const Creations& creations, Key key);
    void findRanges(Trace& trace);

    Creations m_nodes;
    Creations m_graphs;
};

} // namespace heddle::importing

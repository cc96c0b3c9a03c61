#pragma once

#include "engine/gpu/recorder/Api.h"
#include "engine/gpu/recorder/Stacks.h"

namespace heddle::recorder {

/// Remembers where and when each live node of the program's graphs was given its parameters.
class NodeOrigins {
public:
    NodeOrigins(Spool& spool, Stacks& stacks) : m_spool(spool), m_stacks(stacks) {}

    /// On the thread that adds or captures the node, or sets its parameters.
    void set(CUgraphNode node);
    void copy(CUgraphNode from, CUgraphNode to);
    void forget(CUgraphNode node);

    raw::Origin of(CUgraphNode node);

private:
    Spool& m_spool;
    Stacks& m_stacks;
    std::mutex m_mutex;
    std::unordered_map<CUgraphNode, raw::Origin> m_origins;
};

} // namespace heddle::recorder

#include "engine/gpu/recorder/NodeOrigins.h"

namespace heddle::recorder {

void NodeOrigins::set(CUgraphNode node) {
    const raw::Origin origin{m_spool.now(), m_stacks.whole()};
    const std::scoped_lock lock(m_mutex);
    m_origins[node] = origin;
}

void NodeOrigins::copy(CUgraphNode from, CUgraphNode to) {
    const raw::Origin origin = of(from);
    const std::scoped_lock lock(m_mutex);
    m_origins[to] = origin;
}

void NodeOrigins::forget(CUgraphNode node) {
    const std::scoped_lock lock(m_mutex);
    m_origins.erase(node);
}

raw::Origin NodeOrigins::of(CUgraphNode node) {
    const std::scoped_lock lock(m_mutex);
    const auto known = m_origins.find(node);
    return known != m_origins.end() ? known->second : raw::Origin{};
}

} // namespace heddle::recorder

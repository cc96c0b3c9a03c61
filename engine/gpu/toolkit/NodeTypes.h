#pragma once

#include "engine/model/Operation.h"

#include <cuda.h>

#include <algorithm>

namespace heddle::toolkit {

/// The driver's type for each Kind but Other.
inline constexpr std::array nodeTypes{
    CU_GRAPH_NODE_TYPE_KERNEL,     CU_GRAPH_NODE_TYPE_MEMCPY,     CU_GRAPH_NODE_TYPE_MEMSET,
    CU_GRAPH_NODE_TYPE_HOST,       CU_GRAPH_NODE_TYPE_EMPTY,      CU_GRAPH_NODE_TYPE_EVENT_RECORD,
    CU_GRAPH_NODE_TYPE_WAIT_EVENT, CU_GRAPH_NODE_TYPE_MEM_ALLOC,  CU_GRAPH_NODE_TYPE_MEM_FREE,
    CU_GRAPH_NODE_TYPE_GRAPH,      CU_GRAPH_NODE_TYPE_CONDITIONAL};
static_assert(static_cast<Kind>(nodeTypes.size()) == Kind::Other);

constexpr Kind kindOfType(CUgraphNodeType type) {
    return static_cast<Kind>(std::ranges::find(nodeTypes, type) - nodeTypes.begin());
}

} // namespace heddle::toolkit

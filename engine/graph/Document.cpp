#include "engine/graph/Document.h"

#include "engine/base/Hash.h"

#include <algorithm>

namespace heddle {

const Buffer* Document::find(const BufferName& name) const {
    const auto found = std::ranges::find(buffers, name, &Buffer::name);
    return found == buffers.end() ? nullptr : &*found;
}

const Graph* Document::find(const GraphName& name) const {
    const auto found = std::ranges::find(definitions, name, &Graph::name);
    return found == definitions.end() ? nullptr : &*found;
}

const SourceFacts* Document::currentFacts() const {
    return facts && (*facts)->sourceHash == stableHash(*source) ? &**facts : nullptr;
}

} // namespace heddle

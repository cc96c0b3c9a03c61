#include "engine/model/Document.h"

#include <algorithm>

namespace heddle {

const Buffer* Document::find(const BufferName& name) const {
    const auto found = std::ranges::find(buffers, name, &Buffer::name);
    return found == buffers.end() ? nullptr : &*found;
}

const Graph* Document::find(const GraphName& name) const {
    const auto found = std::ranges::find(graphs, name, &Graph::name);
    return found == graphs.end() ? nullptr : &*found;
}

Code Document::code() const {
    Code result{*source, build, {}, {instances.begin(), instances.end()}};
    std::ranges::copy_if(linked.files, std::back_inserter(result.files),
                         [](const LinkedFile& file) { return file.role != FileRole::Data; });
    return result;
}

const SourceFacts* Document::currentFacts() const {
    if (!facts || (*facts)->sourceHash != codeHash()) {
        return nullptr;
    }
    // An instance that no node needs any more does no harm, unless it may be what broke the compile.
    const auto& compiled = (*facts)->instances;
    const bool suffices =
        (*facts)->compiled() ? std::ranges::includes(compiled, instances) : std::ranges::equal(compiled, instances);
    return suffices ? &**facts : nullptr;
}

bool Document::needsCompiling() const {
    const SourceFacts* current = currentFacts();
    return current == nullptr || current->lacksUses;
}

bool sameCode(const Document& a, const Document& b) {
    const auto codeFiles = [](const Document& document) {
        return hashOfCode({}, document.build, document.linked.files);
    };
    return a.source == b.source && codeFiles(a) == codeFiles(b) &&
           (!a.facts || !b.facts || (*a.facts)->instances == (*b.facts)->instances);
}

bool sameBuffers(const Document& a, const Document& b) {
    return a.buffers == b.buffers && std::ranges::all_of(a.linked.files, [&](const LinkedFile& file) {
               return file.role != FileRole::Data || std::ranges::count(b.linked.files, file) > 0;
           });
}

} // namespace heddle

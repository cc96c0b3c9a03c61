#pragma once

#include "engine/model/Document.h"

#include <unordered_map>

namespace heddle {

/// Finds a document's buffers in constant time, for code that asks once for each node. Document::find searches them one
/// by one. The document must outlive it, with its buffers unchanged.
class BufferIndex {
public:
    BufferIndex(const Document& document) {
        for (const Buffer& buffer : document.buffers) {
            m_buffers.emplace(buffer.name.text, &buffer);
            if (!buffer.variable.empty()) {
                m_variables.emplace(buffer.variable, &buffer);
            }
        }
    }

    const Buffer* find(const BufferName& name) const {
        const auto found = m_buffers.find(name.text);
        return found == m_buffers.end() ? nullptr : found->second;
    }
    /// The first buffer that is this variable of the code. Null if there is none.
    const Buffer* findVariable(std::string_view name) const {
        const auto found = m_variables.find(name);
        return found == m_variables.end() ? nullptr : found->second;
    }
    /// Zero if there is no such buffer.
    Bytes sizeOf(const BufferName& name) const { return find(name) != nullptr ? find(name)->size() : Bytes{}; }

private:
    std::unordered_map<std::string_view, const Buffer*> m_buffers;
    std::unordered_map<std::string_view, const Buffer*> m_variables;
};

} // namespace heddle

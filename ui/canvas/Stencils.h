#pragma once

#include "engine/model/Document.h"

#include <QString>

#include <span>

namespace heddle::ui {

/// Something that the palette offers.
struct Stencil {
    /// The new node's name, unless a kernel's function gives a better one.
    std::string name;
    QString label;
    QString help;
    Operation operation;

    Kind kind() const { return kindOf(operation); }
};

std::span<const Stencil> stencils();
/// A kernel or a call of this very function.
Stencil stencilFor(const KernelFacts& function);

/// A node that runs as it is, where that can be arranged: it uses the document's buffers, events and kernels, and adds
/// a buffer if none is suitable. `facts` may be null.
Node nodeFrom(const Stencil& stencil, Document& document, const Graph& graph, const SourceFacts* facts);

/// Adds a buffer like the document's last one, or a first one.
BufferName addDefaultBuffer(Document& document, MemoryKind memory = MemoryKind::Device);

} // namespace heddle::ui

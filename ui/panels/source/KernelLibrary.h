#pragma once

#include "engine/model/Document.h"

namespace heddle::ui {

/// Passes the element count of the kernel's smallest buffer.
struct ElementCount {};

/// Passes a new buffer, which no other node shares, and then its size in bytes.
struct ScratchBuffer {
    Bytes size;
};

/// A ready kernel or host function from resources/kernels, with a launch or a call that works as it is.
struct LibraryKernel {
    FunctionName name;
    std::string summary;
    Dim3 grid;
    Dim3 block;
    /// A buffer is shared with other nodes that ask for the same name, which makes the kernels chain.
    std::vector<std::variant<Buffer, Number, ElementCount, ScratchBuffer>> arguments;
    /// The place among them of the buffer that it writes.
    std::size_t output = 0;
    bool needsTimer = false;
    /// A call's text goes into the host code, which may then have to link a library.
    Kind kind = Kind::Kernel;
    std::string library;
};

/// The kind is Kernel or Call.
std::span<const LibraryKernel> kernelLibrary(Kind kind = Kind::Kernel);
const LibraryKernel* findLibraryKernel(const FunctionName& name, Kind kind = Kind::Kernel);
/// Whether the document holds the entry's text, unchanged.
bool holdsLibraryKernel(const Document& document, const LibraryKernel& entry);

/// The text in which the document defines the functions of this kind of node: its source, or its host code.
std::string ownCode(const Document& document, Kind kind);
void setOwnCode(Document& document, Kind kind, std::string text);

/// Appends the kernel's text unless the source holds it. Returns its name there, which is numbered if another kernel
/// has the plain one.
FunctionName addLibrarySource(const LibraryKernel& entry, Document& document);
/// Also makes `kernel` launch it, and adds the buffers that it needs. To pass one that the document has is a guess.
void useLibraryKernel(const LibraryKernel& entry, Kernel& kernel, Document& document);

struct DeclaredKernel {
    FunctionName name;
    /// From 1.
    int line = 0;
};
/// Found by their look, for when the compiler has not spoken.
std::vector<DeclaredKernel> declaredKernels(const std::string& source, Kind kind = Kind::Kernel);

} // namespace heddle::ui

#pragma once

#include "engine/formats/codegen/Export.h"
#include "engine/formats/codegen/Lines.h"
#include "engine/formats/codegen/Listable.h"
#include "engine/formats/codegen/Spelling.h"
#include "engine/formats/codegen/Term.h"
#include "engine/model/Formulas.h"
#include "engine/model/Topology.h"

namespace heddle::exporting {

/// A kernel has to opt in to clusters of more blocks.
inline constexpr std::uint64_t maxPortableCluster = 8;
/// And to more shared memory.
inline constexpr Bytes maxSharedWithoutOptIn{48 * 1024};

struct NamedConstant {
    std::string identifier;
    /// With a value, the caller may set it. Without, it follows from the others.
    Term term;
    /// The count of a repeated group depends on it, so the caller may not set it after all.
    bool isFixed = false;

    bool isSettable() const { return term.value && !isFixed; }
};

struct NamedBuffer {
    const Buffer* buffer = nullptr;
    std::string identifier;
    /// Graph memory that no free node ends.
    bool escapes = false;
    /// It is a variable of a listing, and no member of a struct.
    bool isListed = false;
    /// See Listable::placeholders.
    bool isPlaceholder = false;

    bool isAllocated() const { return buffer->memory == MemoryKind::Graph; }
    bool isVariable() const { return !buffer->variable.empty(); }
    bool isCallers() const { return !isAllocated() && !isVariable(); }
    /// With the struct that holds it: "buffers.x".
    std::string pointer() const {
        return (isListed        ? ""
                : isCallers()   ? "buffers."
                : isAllocated() ? "allocations."
                                : "variables().") +
               identifier;
    }
    /// Its name as the name of a file inside one folder, in quotes.
    std::string fileLiteral() const;
};

/// What programs and listings in both languages have in common: what the graph uses, under which identifiers, and its
/// numbers as terms. It refers to the document, which must outlive it.
class Outline {
public:
    /// Throws Error for a graph that Heddle would not run.
    Outline(Language language, const Document& document, const Graph& graph, ExportPaths paths);
    /// For a listing, which has no constants and no paths.
    Outline(Language language, const Listable& listable);

    Language language() const { return m_language; }
    bool isListing() const { return m_listable != nullptr; }
    bool isOfProgram() const { return isListing() && m_listable->isOfProgram; }
    Texts notesOn(const Node& node) const;
    const Document& document() const { return m_document; }
    const Topology& topology() const { return m_topology; }
    const ExportPaths& paths() const { return m_paths; }
    /// "The CUDA graph of layer-norm.heddle", fit for a comment.
    std::string origin() const;

    const std::vector<NamedConstant>& constants() const { return m_constants; }
    /// Those that the graph uses, in the document's order.
    const std::vector<NamedBuffer>& buffers() const { return m_buffers; }
    const NamedBuffer& buffer(const BufferName& name) const { return m_buffers[m_bufferIndexes.at(name)]; }
    bool hasAllocations() const { return m_topology.contains(Kind::Alloc); }
    /// The pointers to graph memory that outlives a launch, each after `owner`.
    Texts escaping(std::string_view owner) const;
    const std::map<EventName, std::string>& events() const { return m_events; }
    /// The compiled files that hold a kernel of the graph, by path.
    const std::map<std::string, std::string>& libraries() const { return m_libraries; }
    /// The kernels that the graph launches, and the host functions that it calls.
    const std::map<FunctionName, const KernelFacts*>& kernels() const { return m_kernels; }

    /// A Python identifier for it.
    const std::string& identifier(const FunctionName& kernel) const { return m_kernelIdentifiers.at(kernel); }

    /// The variables of the code that adds the nodes, and a scope for more that must not outlive the outline.
    const std::string& handle(NodeIndex node) const { return m_handles[node]; }
    const std::string& condition(const NodeName& conditional) const { return m_conditions.at(conditional); }
    const std::string& graph(Scope scope) const { return m_graphs.at(scope); }
    Identifiers locals() const { return m_names.inner(); }

    /// "ROWS * COLUMNS elements on the device".
    std::string describe(const NamedBuffer& named) const;

    /// A scope whose identifiers avoid the macros of the user's code, and the names in its template arguments.
    Identifiers scope(Words taken) const;

    /// These take the very field of a node of topology() or of a buffer, since its address finds its formula.
    Term term(const Number& field) const;
    Term term(const std::uint64_t& field) const;
    Term term(const int& field) const;
    Term term(const std::optional<std::uint64_t>& field) const { return field ? term(*field) : literal(0); }
    /// The elements in one row of a memcpy or a memset, as Extent.h has them.
    Term rowLength(const BufferRef& start, const std::optional<std::uint64_t>& count, const std::uint64_t& rows,
                   const std::optional<std::uint64_t>& pitch) const;
    /// Without the trailing ones.
    std::vector<Term> terms(const Dim3& size) const;
    Term literal(std::uint64_t value) const { return literalTerm(m_language, Number::natural(value)); }

    /// The size of that many elements of the buffer.
    Term inBytes(const Term& elements, const BufferName& name) const;
    std::string pointer(const BufferRef& place) const;

    /// A path of the document's, from the folder of the output.
    std::string pathFromOutput(const std::string& path) const;
    /// An #include of a path of the document's, with its line break.
    std::string includeOf(const std::string& path) const;
    /// Text of the document's own, whose includes of linked files then work from the folder of the output.
    std::string relocated(std::string text) const;
    /// An #include for each linked source, and then the document's own source.
    std::string kernelSource() const;

private:
    void nameConstants(const Graph& graph);
    void nameAll();
    void nameBuffers(Identifiers& names);
    void nameResources(Identifiers& names);
    void nameHandles();
    void noteFormulas(const std::vector<NumberSlot>& slots, const Formulas& formulas);
    Term termOf(const std::string& formula, std::string_view owner) const;
    Term termAt(const void* field, const Number& value) const;

    Language m_language;
    const Document& m_document;
    const Listable* m_listable = nullptr;
    Topology m_topology;
    ExportPaths m_paths;
    Words m_usersWords;
    std::vector<NamedConstant> m_constants;
    /// How a formula names each constant, but for the struct that holds it.
    std::map<std::string, Term> m_constantUses;
    std::vector<NamedBuffer> m_buffers;
    std::map<BufferName, std::size_t> m_bufferIndexes;
    std::map<EventName, std::string> m_events;
    std::map<std::string, std::string> m_libraries;
    std::map<FunctionName, const KernelFacts*> m_kernels;
    std::map<FunctionName, std::string> m_kernelIdentifiers;
    Identifiers m_names{m_language};
    Texts m_handles;
    std::map<NodeName, std::string> m_conditions;
    std::map<Scope, std::string> m_graphs{{Scope{}, "graph"}};
    /// By the address of their fields. In a listing they are the names of the numbers that are not known.
    std::unordered_map<const void*, std::string> m_formulas;
};

} // namespace heddle::exporting

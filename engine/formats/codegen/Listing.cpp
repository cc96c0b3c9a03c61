#include "engine/formats/codegen/Listing.h"

#include "engine/formats/codegen/CppNodes.h"
#include "engine/formats/codegen/GraphCalls.h"
#include "engine/formats/codegen/PythonNodes.h"
#include "engine/formats/codegen/StreamCalls.h"
#include "engine/predict/Capture.h"
#include "engine/predict/Executable.h"

#include <algorithm>

namespace heddle {
namespace exporting {
namespace {

std::string cppAllocation(const Outline& outline, const NamedBuffer& named) {
    if (named.isVariable()) {
        return fmt::format("cudaGetSymbolAddress((void**)&{}, ::{});", named.identifier,
                           commentText(spelledInSource(named.buffer->variable)));
    }
    const MemoryKind memory = named.buffer->memory;
    return fmt::format("cudaMalloc{}(&{}, {}{});",
                       memory == MemoryKind::Pinned ? "Host"
                       : memory == MemoryKind::Pool ? "Async"
                                                    : "",
                       named.identifier, outline.inBytes(outline.term(named.buffer->count), named.buffer->name).text,
                       memory == MemoryKind::Pool ? ", stream" : "");
}

void listCppBuffers(const Outline& outline, Lines& lines) {
    std::map<ElementType, Texts> declared;
    Texts allocations;
    for (const NamedBuffer& named : outline.buffers()) {
        if (!named.isPlaceholder) {
            declared[named.buffer->type].push_back(named.identifier);
        }
        if (!named.isPlaceholder && !named.isAllocated()) {
            allocations.push_back(cppAllocation(outline, named));
        }
    }
    for (const auto& [type, names] : declared) {
        lines.addStatement(fmt::format("{} *{};", cppType(type), fmt::join(names, ", *")));
    }
    lines.addStatements(allocations);
    for (const auto& [name, facts] : outline.kernels()) {
        if (facts->isPrecompiled) {
            lines.addComment(fmt::format("From {}, by cudaLibraryGetKernel.", facts->file));
            lines.add(fmt::format("cudaKernel_t {}{{}};", name.text));
        }
    }
}

void listPythonBuffers(const Outline& outline, Lines& lines) {
    Texts names;
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isVariable()) {
            lines.addComment(
                fmt::format("cuda.core cannot find the address of the variable {}.", named.buffer->variable));
        } else if (!named.isPlaceholder && !named.isAllocated()) {
            names.push_back(named.identifier);
        }
    }
    if (!names.empty()) {
        lines.addComment(fmt::format("Addresses, such as a tensor's data_ptr(): {}.", fmt::join(names, ", ")));
    }
}

/// The stream, and what the nodes use.
void listOpening(const Outline& outline, const Listable& listable, Lines& lines) {
    GraphCalls calls(lines);
    if (listable.isOfProgram) {
        lines.addComment("These calls would build the program's graph. Its kernels go by short names, and its memory "
                         "by Heddle's names or by address.");
    }
    std::ranges::for_each(listable.remarks, [&](const std::string& remark) { lines.addComment(remark); });
    calls.createStream("stream");
    if (!listable.isOfProgram) {
        (outline.language() == Language::Cpp ? listCppBuffers : listPythonBuffers)(outline, lines);
        for (const auto& [event, name] : outline.events()) {
            calls.createEvent(name);
        }
    }
}

void listClosing(const Outline& outline, bool isCaptured, Lines& lines, std::vector<ListedRange>& ranges) {
    GraphCalls calls(lines);
    const Topology& topology = outline.topology();
    lines.addGap();
    calls.add("cudaGraphExec_t exec;", {});
    calls.instantiate(topology.graph().flags, isCaptured);
    for (const NodeName& name : disabledIn(topology.graph())) {
        const std::size_t first = lines.count();
        calls.setEnabled(outline.handle(*topology.indexOf(name)), false);
        ranges.push_back({name, std::nullopt, first, lines.count()});
    }
    calls.launch();
    for (const std::string& pointer : outline.escaping({})) {
        calls.free(pointer);
    }
    calls.synchronize();
    lines.addGap();
    calls.destroyExecutable();
    if (outline.language() == Language::Cpp) {
        calls.destroyGraph();
    }
}

} // namespace
} // namespace exporting

std::string Listing::text() const {
    return fmt::format("{}{}", fmt::join(lines, "\n"), lines.empty() ? "" : "\n");
}

Listing listGraph(const GraphToList& subject, const ListingStyle& style) {
    using namespace exporting;
    return listingOrCause(style, [&](Lines& lines) {
        const Listable listable = listableOf(subject);
        const Outline outline(style.language, listable);
        listOpening(outline, listable, lines);
        lines.addGap();
        GraphCalls(lines).createGraph();
        auto ranges = style.language == Language::Cpp ? listCppNodes(outline, lines) : listPythonNodes(outline, lines);
        listClosing(outline, false, lines, ranges);
        return listingOf(lines, std::move(ranges));
    });
}

Listing listCapture(const Document& document, const StreamProgram& program, const ListingStyle& style) {
    using namespace exporting;
    return listingOrCause(style, [&](Lines& lines) {
        const auto predicted = predictCapture(program);
        const Listable listable = listableOf({withOnly(document, predicted.graph)});
        const Outline outline(style.language, listable);
        listOpening(outline, listable, lines);
        auto ranges = listStreamCalls(outline, program, predicted.problems, lines);
        listClosing(outline, true, lines, ranges);
        return listingOf(lines, std::move(ranges));
    });
}

} // namespace heddle

#include "engine/analysis/EditableCopy.h"

#include "engine/model/Edits.h"

#include <cctype>
#include <fmt/ranges.h>

namespace heddle {

namespace {

constexpr std::uint64_t unknownSize = 1024;

class Copier {
public:
    Copier(const Trace& trace, const ObservedGraph& graph) : m_trace(trace), m_observed(graph) {}

    Document copy() && {
        Graph graph = m_observed.topology.graph();
        const std::set<BufferName> used = buffersUsedIn(graph);
        std::ranges::copy_if(m_trace.document.buffers, std::back_inserter(m_document.buffers),
                             [&](const Buffer& buffer) { return used.contains(buffer.name); });
        for (NodeIndex index = 0; index < graph.nodes.size(); ++index) {
            Operation& operation = graph.nodes[index].edit().operation;
            std::visit([&](auto& fields) { complete(fields, m_observed.nodes[index]); }, operation);
            if (std::holds_alternative<Other>(operation) ||
                std::ranges::count(buffersUsed(operation), BufferName()) > 0) {
                operation = Empty{};
            }
        }
        m_document.graphs = {std::move(graph)};
        m_document.source = m_source;
        return std::move(m_document);
    }

private:
    void complete(Kernel& kernel, const NodeDetails& details) {
        std::vector<Argument> pointers;
        for (const Argument& argument : kernel.arguments) {
            for (const RawArgument::Word& word : std::holds_alternative<RawArgument>(argument)
                                                     ? std::get<RawArgument>(argument).pointers
                                                     : std::vector<RawArgument::Word>()) {
                if (word.certainty != Certainty::Possible) {
                    pointers.emplace_back(BufferArgument{word.target, 1});
                }
            }
        }
        kernel.function = placeholderFor(details.name ? m_trace[details.name].brief : "kernel", pointers.size());
        kernel.arguments = std::move(pointers);
    }

    void complete(Memcpy& copy, const NodeDetails& details) {
        provide(copy.from, details.size, details.source.residence);
        provide(copy.to, details.size, details.target.residence);
    }

    void complete(Memset& set, const NodeDetails& details) {
        provide(set.target, details.size, details.target.residence);
        // The copy's buffers are of bytes.
        set.value = Number::natural(encodeElement(set.value, ElementType::U32).value_or(0) & 0xffU);
    }

    static void complete(auto& /*operation*/, const NodeDetails& /*details*/) {}

    void provide(BufferRef& place, std::optional<Bytes> size, Residence residence) {
        if (place.buffer.text.empty()) {
            const bool isOnHost = residence == Residence::Pinned || residence == Residence::Pageable;
            place = {
                addBuffer(m_document, {BufferName("memory"), ElementType::U8, size.value_or(Bytes{unknownSize}).value,
                                       isOnHost ? MemoryKind::Pinned : MemoryKind::Device})};
        }
    }

    /// It waits, so that a programmatic edge into it is as safe as a default one.
    FunctionName placeholderFor(const std::string& work, std::size_t pointers) {
        std::string& name = m_placeholders[{work, pointers}];
        if (name.empty()) {
            std::string wanted = "my_";
            std::ranges::replace_copy_if(
                work, std::back_inserter(wanted),
                [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '_');
            name = uniqueName(wanted, [&](const std::string& text) { return m_names.contains(text); });
            m_names.insert(name);
            std::vector<std::string> parameters;
            for (std::size_t index = 1; index <= pointers; ++index) {
                parameters.push_back(fmt::format("const void* pointer{}", index));
            }
            m_source += fmt::format("\n__global__ void {}({}) {{ cudaGridDependencySynchronize(); }}\n", name,
                                    fmt::join(parameters, ", "));
        }
        return FunctionName(name);
    }

    const Trace& m_trace;
    const ObservedGraph& m_observed;
    Document m_document;
    std::string m_source = "// Placeholders for the program's kernels. Write them here, or link their file and choose "
                           "them in the inspector.\n";
    std::map<std::pair<std::string, std::size_t>, std::string> m_placeholders;
    std::set<std::string> m_names;
};

} // namespace

Document editableCopyOf(const Trace& trace, Ref<ObservedGraph> graph) {
    return Copier(trace, trace[graph]).copy();
}

} // namespace heddle

#include "engine/formats/codegen/PythonNodes.h"

#include "engine/base/Error.h"

#include <algorithm>

namespace heddle::exporting {
namespace {

bool passesStruct(const Node& node) {
    const auto* kernel = node.as<Kernel>();
    return kernel != nullptr && std::ranges::any_of(kernel->arguments, [](const Argument& argument) {
               return std::holds_alternative<StructArgument>(argument);
           });
}

std::string numpyScalar(const Term& term, ElementType type) {
    return type == ElementType::BF16
               ? numpyConversion(term.text, type)
               : fmt::format("{}({})", numpyType(type), (isFloating(type) ? term : wholeTerm(term)).text);
}

std::string memberFormat(const Parameter& member) {
    const ParameterShape shape = shapeOf(member);
    const auto* scalar = std::get_if<ScalarParameter>(&shape);
    return scalar != nullptr ? numpyType(scalar->type) : fmt::format("np.uint{}", 8 * member.size.value);
}

class PythonNodeWriter {
public:
    explicit PythonNodeWriter(const Outline& outline)
        : m_outline(outline), m_topology(outline.topology()), m_names(outline.scope(takenNames())) {
        for (NodeIndex index = 0; index < m_topology.size(); ++index) {
            m_variables.push_back(m_names.claim(m_topology.node(index).name.text));
        }
        Identifiers members = outline.scope({});
        for (const auto& [name, facts] : outline.kernels()) {
            m_result.kernels[name] = members.claim(name.text);
        }
    }

    PythonNodes write() {
        for (const NodeIndex index : m_topology.order()) {
            const Node& node = m_topology.node(index);
            if (const auto* conditional = node.as<Conditional>()) {
                m_conditions[node.name] = m_names.claim(node.name.text + "_condition");
                m_lines.add(
                    fmt::format("{} = graph.create_condition({})", m_conditions[node.name],
                                conditional->initial ? fmt::format("default_value={}", *conditional->initial) : ""));
            }
        }
        m_lines.add();
        writeScope({}, "graph");
        m_result.statements = m_lines.text();
        return m_result;
    }

private:
    struct Call {
        std::string method;
        Texts arguments;
    };

    static Words takenNames() {
        Words taken = supportFor(Language::Python).graph.names();
        taken.merge(wordsIn("buffers constants kernels events allocations graph np math time driver LaunchConfig "
                            "GraphDefinition Allocations Buffers Constants Events Graph Kernels Memory HERE SOURCE "
                            "Any NDArray Path Device Stream Buffer Kernel Event Program argparse ctypes os statistics "
                            "build main report"));
        return taken;
    }

    /// Whether cuda.core itself can make the edge.
    bool isPlain(const Topology::Neighbour& from) const {
        return from.type == EdgeType::Default && !passesStruct(m_topology.node(from.node));
    }

    void writeScope(Scope scope, const std::string& graph) {
        for (const NodeIndex index : m_topology.members(scope)) {
            writeNode(index, graph);
            const Node& node = m_topology.node(index);
            if (const auto* alloc = node.as<Alloc>()) {
                m_lines.add(
                    fmt::format("{} = int({}.dptr)", m_outline.buffer(alloc->buffer).pointer(), m_variables[index]));
            } else if (const auto* conditional = node.as<Conditional>()) {
                writeBodies(node, *conditional, m_variables[index]);
            }
        }
    }

    void writeBodies(const Node& node, const Conditional& conditional, const std::string& variable) {
        for (std::uint32_t body = 0; body < bodyCount(conditional); ++body) {
            const std::string member = conditional.type == ConditionType::Switch  ? fmt::format("branches[{}]", body)
                                       : conditional.type == ConditionType::While ? "body"
                                       : body == 0                                ? "then"
                                                                                  : "else_";
            writeScope({node.id, body}, fmt::format("{}.{}", variable, member));
        }
    }

    void writeNode(NodeIndex index, const std::string& graph) {
        const Node& node = m_topology.node(index);
        const std::string& variable = m_variables[index];
        std::span<const Topology::Neighbour> edges = m_topology.predecessors(index);
        Call call = std::visit([&](const auto& operation) { return this->callFor(node, operation); }, node.operation);
        const bool allPlain =
            !passesStruct(node) && std::ranges::all_of(edges, [&](auto from) { return isPlain(from); });
        std::string parent = graph;
        // On a host node, `callback` is its own function, not the method that adds another.
        const bool followsHost = !edges.empty() && m_topology.node(edges.front().node).kind() == Kind::Host;
        if (allPlain && !edges.empty() && (node.kind() != Kind::Host || !followsHost) &&
            (edges.size() == 1 || (node.kind() != Kind::Alloc && node.kind() != Kind::Free))) {
            parent = m_variables[edges.front().node];
            edges = edges.subspan(1);
        } else if (!edges.empty() && (node.kind() == Kind::Alloc || node.kind() == Kind::Free)) {
            // The driver reuses addresses by what a node comes after at the moment when it is added.
            parent = m_names.claim("before_" + variable);
            m_lines.add(fmt::format("{} = {}.empty()", parent, graph));
            writeEdges(std::exchange(edges, {}), allPlain, graph, parent);
        }
        if (passesStruct(node)) {
            call.arguments.insert(call.arguments.begin(), graph);
        }
        const std::string function = passesStruct(node) ? "launch_with_structs" : parent + '.' + call.method;
        const bool isNamed = !m_topology.successors(index).empty() || !edges.empty() || node.kind() == Kind::Alloc ||
                             node.kind() == Kind::Conditional;
        m_lines.addCall(isNamed ? variable + " = " + function : function, call.arguments,
                        isNamed ? "" : "  # " + commentText(node.name.text));
        writeEdges(edges, allPlain, graph, variable);
    }

    /// `pred` reads the node's edges with no edge data, which the driver refuses once one of them has any.
    void writeEdges(std::span<const Topology::Neighbour> edges, bool allPlain, const std::string& graph,
                    const std::string& target) {
        for (const auto& [from, type] : edges) {
            if (allPlain) {
                m_lines.add(fmt::format("{}.pred.add({})", target, m_variables[from]));
                continue;
            }
            Texts arguments{graph, m_variables[from], target};
            if (type != EdgeType::Default) {
                arguments.push_back(fmt::format("driver.CU_GRAPH_KERNEL_NODE_PORT_{}",
                                                type == EdgeType::Programmatic ? "PROGRAMMATIC" : "LAUNCH_ORDER"));
            }
            if (isProgrammatic(type)) {
                arguments.emplace_back("programmatic=True");
            }
            m_lines.addCall("add_edge", arguments);
        }
    }

    Term inBytes(const Term& elements, const BufferName& buffer) const {
        return combine(Operator::Multiply, elements,
                       m_outline.literal(sizeOf(m_outline.buffer(buffer).buffer->type).value));
    }

    std::string address(const BufferRef& place) const {
        const Term offset = inBytes(m_outline.term(place.offset), place.buffer);
        return m_outline.buffer(place.buffer).pointer() + (offset.is(0) ? "" : " + " + addend(offset));
    }

    std::string dimensions(const Dim3& size) const {
        Texts sides;
        std::ranges::transform(m_outline.terms(size), std::back_inserter(sides), &Term::text);
        return sides.size() == 1 ? sides.front() : fmt::format("({})", fmt::join(sides, ", "));
    }

    std::string value(const Node& node, const Argument& argument, const Parameter& parameter) {
        return std::visit(
            Overloaded{[&](const Number& number) {
                           return numpyScalar(m_outline.term(number), requireCarrier(number, parameter));
                       },
                       [&](const BufferArgument& pointer) { return address(pointer.start); },
                       [](const RawArgument&) -> std::string { throw Error("a recorded argument has no type"); },
                       [](NullArgument) { return std::string("0"); },
                       [&](const ConditionArgument& handle) {
                           const std::string& condition = m_conditions.at(handle.conditional);
                           return passesStruct(node) ? fmt::format("int({}.handle)", condition) : condition;
                       },
                       [&](const StructArgument& fields) { return declareStruct(node, fields, parameter); }},
            argument);
    }

    const std::string& layoutOf(const Parameter& parameter) {
        std::string& name = m_layouts[parameter.type];
        if (name.empty()) {
            name = m_names.claim(parameter.type + "_layout");
            m_result.layouts += fmt::format("# {}, as the compiler laid it out.\n{} = struct_type(\n    {},\n",
                                            commentText(parameter.type), name, parameter.size.value);
            for (const Parameter& member : parameter.members) {
                m_result.layouts += fmt::format("    ({}, {}, {}),\n", stringLiteral(member.name), memberFormat(member),
                                                member.offset.value);
            }
            m_result.layouts += ")\n\n\n";
        }
        return name;
    }

    std::string declareStruct(const Node& node, const StructArgument& fields, const Parameter& parameter) {
        std::string variable = m_names.claim(node.name.text + "_params");
        m_lines.add(fmt::format("{} = np.zeros((), {})", variable, layoutOf(parameter)));
        for (const Parameter& member : parameter.members) {
            if (const Argument* argument = findMember(fields, member.name)) {
                m_lines.add(
                    fmt::format("{}[{}] = {}", variable, stringLiteral(member.name), value(node, *argument, member)));
            }
        }
        return variable;
    }

    Call callFor(const Node& node, const Kernel& kernel) {
        const Term shared = m_outline.term(kernel.sharedMemory.value);
        Call call{"launch",
                  {fmt::format("LaunchConfig(grid={}, block={}{})", dimensions(kernel.grid), dimensions(kernel.block),
                               shared.is(0) ? "" : ", shmem_size=" + shared.text),
                   "kernels." + m_result.kernels.at(kernel.function)}};
        const KernelFacts& facts = *m_outline.kernels().at(kernel.function);
        for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
            call.arguments.push_back(value(node, kernel.arguments[index], facts.parameters.at(index)));
        }
        return call;
    }

    Call callFor(const Node& /*node*/, const Memcpy& copy) const {
        const Term length = m_outline.rowLength(copy.from, copy.count, copy.rows, copy.fromPitch);
        return {"memcpy", {address(copy.to), address(copy.from), inBytes(length, copy.from.buffer).text}};
    }

    Call callFor(const Node& /*node*/, const Memset& set) const {
        const ElementType type = m_outline.buffer(set.target.buffer).buffer->type;
        const bool isWide = sizeOf(type) == Bytes{8};
        const std::string element = numpyScalar(m_outline.term(set.value), type);
        const Term length = m_outline.rowLength(set.target, set.count, set.rows, set.pitch);
        Call call{"memset",
                  {address(set.target), isWide ? fmt::format("repeated_half({})", element) : element,
                   combine(Operator::Multiply, length, m_outline.literal(isWide ? 2 : 1)).text}};
        if (const Term rows = m_outline.term(set.rows); !rows.is(1)) {
            call.arguments.push_back("height=" + rows.text);
            call.arguments.push_back("pitch=" +
                                     inBytes(set.pitch ? m_outline.term(set.pitch) : length, set.target.buffer).text);
        }
        return call;
    }

    Call callFor(const Node& /*node*/, const Host& host) const {
        const Term amount = m_outline.term(host.value);
        if (host.action == HostAction::Nothing || host.action == HostAction::Sleep) {
            return {"callback",
                    {host.action == HostAction::Sleep ? fmt::format("lambda: time.sleep({} / 1e6)", addend(amount))
                                                      : "lambda: None"}};
        }
        const NamedBuffer& named = m_outline.buffer(*host.buffer);
        const bool isBits = named.buffer->type == ElementType::BF16;
        const std::string array = fmt::format("host_array({}, {}, {})", named.pointer(),
                                              m_outline.term(named.buffer->count).text, numpyType(named.buffer->type));
        if (host.action == HostAction::Add) {
            return {
                "callback",
                {fmt::format("lambda: {}({}, {})", isBits ? "add_to_bfloat16" : "add_to_each", array, amount.text)}};
        }
        return {"callback",
                {fmt::format("lambda: print_first({}, {})", stringLiteral(host.buffer->text),
                             isBits ? fmt::format("from_bfloat16({})", array) : array)}};
    }

    Call callFor(const Node& /*node*/, const EventRecord& record) const {
        return {"record", {"events." + m_outline.events().at(record.event)}};
    }
    Call callFor(const Node& /*node*/, const EventWait& wait) const {
        return {"wait", {"events." + m_outline.events().at(wait.event)}};
    }
    Call callFor(const Node& /*node*/, const Alloc& alloc) const {
        return {"allocate", {inBytes(m_outline.term(m_outline.buffer(alloc.buffer).buffer->count), alloc.buffer).text}};
    }
    Call callFor(const Node& /*node*/, const Free& free) const {
        return {"deallocate", {m_outline.buffer(free.buffer).pointer()}};
    }
    Call callFor(const Node& node, const Child& /*child*/) {
        const std::string body = m_names.claim(node.name.text + "_body");
        m_lines.add(body + " = GraphDefinition()");
        writeScope({node.id, 0}, body);
        return {"embed", {body}};
    }
    Call callFor(const Node& node, const Conditional& conditional) const {
        constexpr std::array methods{"if_then", "if_else", "while_loop", "switch"};
        Call call{methods.at(static_cast<std::size_t>(conditional.type)), {m_conditions.at(node.name)}};
        if (conditional.type == ConditionType::Switch) {
            call.arguments.push_back(std::to_string(bodyCount(conditional)));
        }
        return call;
    }
    static Call callFor(const Node& /*node*/, const Empty& /*empty*/) { return {"join"}; }
    static Call callFor(const Node& /*node*/, const Other& /*other*/) {
        throw std::logic_error("Outline refuses this kind");
    }

    const Outline& m_outline;
    const Topology& m_topology;
    Identifiers m_names;
    Texts m_variables;
    std::map<NodeName, std::string> m_conditions;
    std::map<std::string, std::string> m_layouts;
    Lines m_lines{Language::Python, 1};
    PythonNodes m_result;
};

} // namespace

std::string numpyType(ElementType type) {
    const char family = type == ElementType::BF16 ? 'u' : spell(type).front();
    return fmt::format("np.{}{}", family == 'f' ? "float" : family == 'u' ? "uint" : "int", 8 * sizeOf(type).value);
}

std::string numpyConversion(const std::string& values, ElementType type) {
    return type == ElementType::BF16 ? fmt::format("to_bfloat16({})", values)
           : isFloating(type)        ? fmt::format("np.asarray({}, {})", values, numpyType(type))
                                     : fmt::format("to_integers({}, {})", values, numpyType(type));
}

PythonNodes pythonNodes(const Outline& outline) {
    return PythonNodeWriter(outline).write();
}

} // namespace heddle::exporting

#include "engine/formats/codegen/CppNodes.h"

#include "engine/formats/codegen/CppArguments.h"

#include <algorithm>

namespace heddle::exporting {

namespace {

/// What adds a node: addKIND(graph, after, arguments), or with `params` addKIND(graph, after, params(arguments)).
struct NodeCall {
    std::string kind;
    Texts arguments;
    std::string params;
    /// What `params` returns.
    std::string type;
    Texts setup;
    /// Those of the arguments that a node update cannot change.
    Texts rest;
    bool hasNodeUpdate = false;
};

class CppNodeWriter {
public:
    CppNodeWriter(const Outline& outline, CppForm form)
        : m_outline(outline),
          m_topology(outline.topology()),
          m_isPair(form == CppForm::Pair),
          m_names(outline.scope(takenNames())) {
        for (NodeIndex index = 0; index < m_topology.size(); ++index) {
            m_result.nodes.push_back({m_names.claim(m_topology.node(index).name.text)});
        }
    }

    CppNodes write() {
        for (const NodeIndex index : m_topology.order()) {
            const Node& node = m_topology.node(index);
            if (const auto* conditional = node.as<Conditional>()) {
                m_conditions[node.name] = m_names.claim(node.name.text + "Condition");
                m_lines.add(fmt::format("const auto {} = makeCondition(graph{});", m_conditions[node.name],
                                        conditional->initial ? fmt::format(", {}", *conditional->initial) : ""));
            }
        }
        m_lines.add();
        writeScope({}, "graph");
        m_result.statements = m_lines.text();
        return m_result;
    }

private:
    static Words takenNames() {
        Words taken = supportFor(Language::Cpp).graph.names();
        taken.merge(
            wordsIn("buffers constants resources allocations variables nodes definition graph build fixedValues "
                    "Buffers Constants Resources Allocations Variables Events Nodes Graph"));
        return taken;
    }

    std::string handleOf(NodeIndex index) const {
        const std::string& identifier = m_result.nodes[index].identifier;
        return m_isPair ? "nodes." + identifier
                        : identifier + (bodyCount(m_topology.node(index).operation) > 0 ? ".node" : "");
    }

    void writeScope(Scope scope, const std::string& graph) {
        for (const NodeIndex index : m_topology.members(scope)) {
            writeNode(index, graph);
            writeBodies(m_topology.node(index), m_result.nodes[index].identifier);
        }
    }

    void writeNode(NodeIndex index, const std::string& graph) {
        const Node& node = m_topology.node(index);
        CppNode& written = m_result.nodes[index];
        m_current = &node;
        NodeCall call = std::visit([this](const auto& operation) { return this->callFor(operation); }, node.operation);
        const Texts attributes = attributeCalls(node, handleOf(index));
        const std::string code = fmt::format("{} {}", fmt::join(call.setup, " "), fmt::join(call.arguments, " "));
        written.rest = fmt::format("{} {}", fmt::join(attributes, " "), fmt::join(call.rest, " "));
        if (m_isPair && call.hasNodeUpdate && (usesMember(code, "buffers") || usesMember(code, "constants"))) {
            written.updatable = code;
            call.arguments = {writeFunction(written.identifier, call, code)};
            written.update =
                fmt::format("update{}(nodes.{}, {})", call.kind, written.identifier, call.arguments.front());
        } else {
            written.rest += code;
            std::ranges::for_each(call.setup, [this](const std::string& line) { m_lines.add(line); });
            if (!call.params.empty()) {
                call.arguments.front().insert(0, call.params + '(');
                call.arguments.back() += ')';
            }
        }
        call.arguments.insert(call.arguments.begin(), {graph, dependencies(index)});
        const bool isNested = bodyCount(node.operation) > 0;
        if (m_isPair && !isNested) {
            m_lines.addCall(fmt::format("{} = add{}", handleOf(index), call.kind), call.arguments, ";");
        } else if (m_topology.successors(index).empty() && !isNested && attributes.empty()) {
            m_lines.addCall("add" + call.kind, call.arguments, "; // " + commentText(node.name.text));
        } else {
            m_lines.addCall(fmt::format("const auto {} = add{}", written.identifier, call.kind), call.arguments, ";");
        }
        if (m_isPair && isNested) {
            m_lines.add(fmt::format("{} = {}.node;", handleOf(index), written.identifier));
        }
        std::ranges::for_each(attributes, [this](const std::string& line) { m_lines.add(line); });
    }

    /// Returns a call of it.
    std::string writeFunction(const std::string& identifier, const NodeCall& call, std::string_view code) {
        Texts parameters;
        Texts arguments;
        for (const auto& [type, name] : {std::pair("Buffers", "buffers"),
                                         {"Constants", "constants"},
                                         {"Resources", "resources"},
                                         {"Allocations", "allocations"}}) {
            if (usesMember(code, name)) {
                parameters.push_back(fmt::format("const {}& {}", type, name));
                arguments.emplace_back(name);
            }
        }
        const std::string function = m_names.claim(identifier + "Node");
        Lines lines(Language::Cpp);
        lines.addCall(call.type + ' ' + function, parameters, " {");
        lines.indent();
        std::ranges::for_each(call.setup, [&](const std::string& line) { lines.add(line); });
        lines.addCall("return " + call.params, call.arguments, ";");
        m_result.functions += lines.text() + "}\n\n";
        return fmt::format("{}({})", function, fmt::join(arguments, ", "));
    }

    void writeBodies(const Node& node, const std::string& variable) {
        for (std::uint32_t body = 0; body < bodyCount(node.operation); ++body) {
            if (!m_topology.members({node.id, body}).empty()) {
                m_lines.add("{");
                m_lines.indent();
                writeScope({node.id, body}, fmt::format("{}.bodies[{}]", variable, body));
                m_lines.outdent();
                m_lines.add("}");
            }
        }
    }

    std::string dependencies(NodeIndex index) const {
        constexpr std::array forms{"", "programmatic", "programmaticAtLaunch", "launchOrder"};
        Texts list;
        for (const auto& [from, type] : m_topology.predecessors(index)) {
            const std::string node = handleOf(from);
            list.push_back(type == EdgeType::Default ? node
                                                     : fmt::format("{}({})", forms.at(static_cast<int>(type)), node));
        }
        return fmt::format("{{{}}}", fmt::join(list, ", "));
    }

    Texts attributeCalls(const Node& node, const std::string& variable) const {
        const auto* kernel = node.as<Kernel>();
        if (kernel == nullptr) {
            return {};
        }
        const std::string cluster = kernel->cluster ? cppDim3(m_outline, *kernel->cluster) : "";
        const Term priority = m_outline.term(kernel->priority);
        return textsWhere(
            {{!cluster.empty(), fmt::format("setCluster({}, {});", variable, cluster)},
             {kernel->cooperative, fmt::format("setCooperative({});", variable)},
             {!priority.is(0), fmt::format("setPriority({}, {});", variable, cppInteger(priority, "int"))}});
    }

    /// Returns its text.
    std::string fix(const Term& term) {
        if (!term.value) {
            m_result.fixed.insert(term.text);
        }
        return term.text;
    }

    bool isAllocated(const BufferRef& place) const { return m_outline.buffer(place.buffer).isAllocated(); }

    NodeCall invocation(const Kernel& kernel, NodeCall call) {
        CppArguments arguments(m_outline, *m_current, m_conditions, m_names);
        call.arguments = arguments.write(kernel);
        call.setup = arguments.setup();
        // A condition's handle belongs to one graph, and only a graph update carries it over to another.
        call.hasNodeUpdate = std::ranges::none_of(leafArguments(kernel), [](const Argument* argument) {
            return std::holds_alternative<ConditionArgument>(*argument);
        });
        return call;
    }

    NodeCall callFor(const Kernel& kernel) {
        const KernelFacts& facts = *m_outline.kernels().at(kernel.function);
        bool mayBeLarge = kernel.cluster.value_or(facts.requiredCluster.value_or(Dim3{})).volume() > maxPortableCluster;
        for (const Term& side : kernel.cluster ? m_outline.terms(*kernel.cluster) : std::vector<Term>()) {
            mayBeLarge = mayBeLarge || !side.value;
            fix(side);
        }
        if (mayBeLarge) {
            m_lines.add(fmt::format("allowLargeClusters({});", cppFunction(m_outline, facts)));
        }
        if (m_topology.graph().flags.nodePriority) {
            fix(m_outline.term(kernel.priority));
        }
        return invocation(kernel, {.kind = "Kernel",
                                   .params = facts.isPrecompiled ? "loadedKernelParams" : "kernelParams",
                                   .type = "KernelParams"});
    }

    NodeCall callFor(const Call& hostCall) {
        NodeCall call = invocation(hostCall, {.kind = "Call", .params = "captureCall", .type = "Definition"});
        // For another size a library may pick a kernel with other clusters, which an update accepts and does not apply.
        const KernelFacts& facts = *m_outline.kernels().at(hostCall.function);
        for (const BoundArgument& bound : bindArguments(hostCall, facts)) {
            if (const auto* number = std::get_if<Number>(bound.value);
                number != nullptr && !isFloating(requireCarrier(*number, *bound.parameter))) {
                call.rest.push_back(fix(m_outline.term(*number)));
            }
        }
        return call;
    }

    NodeCall callFor(const Memcpy& copy) {
        const Term length = m_outline.rowLength(copy.from, copy.count, copy.rows, copy.fromPitch);
        const Term rows = m_outline.term(copy.rows);
        NodeCall call{"Memcpy",
                      {cppPointer(m_outline, copy.to), cppPointer(m_outline, copy.from), length.text},
                      "memcpyParams",
                      "cudaMemcpy3DParms"};
        call.hasNodeUpdate = rows.is(1) && !isAllocated(copy.to) && !isAllocated(copy.from);
        if (!rows.is(1)) {
            // The driver reliably updates only a 1-D memcpy.
            call.arguments.insert(call.arguments.end(),
                                  {fix(rows), fix(m_outline.term(copy.toPitch)), fix(m_outline.term(copy.fromPitch))});
            fix(length);
            for (const BufferRef* place : {&copy.to, &copy.from}) {
                fix(m_outline.term(place->offset));
                if (const NamedBuffer& named = m_outline.buffer(place->buffer); named.isCallers()) {
                    m_result.fixed.insert(named.pointer());
                }
            }
        }
        return call;
    }

    NodeCall callFor(const Memset& set) {
        const Term length = m_outline.rowLength(set.target, set.count, set.rows, set.pitch);
        NodeCall call{"Memset",
                      {cppPointer(m_outline, set.target),
                       cppElement(m_outline.term(set.value), m_outline.buffer(set.target.buffer).buffer->type)},
                      "memsetParams",
                      "cudaMemsetParams"};
        call.hasNodeUpdate = !isAllocated(set.target);
        // A node update cannot reliably change a memset's size, and no update that of a 2-D one.
        const Term rows = m_outline.term(set.rows);
        call.rest = rows.is(1) ? Texts{length.text} : Texts{fix(length), fix(rows), fix(m_outline.term(set.pitch))};
        call.arguments.insert(call.arguments.end(), call.rest.begin(), call.rest.end());
        return call;
    }

    NodeCall callFor(const Host& host) const {
        const auto elements = [&] {
            const NamedBuffer& named = m_outline.buffer(*host.buffer);
            return fmt::format("{}, {}", named.pointer(), m_outline.term(named.buffer->count).text);
        };
        const std::string amount = m_outline.term(host.value).text;
        std::string work = "[] {}";
        if (host.action == HostAction::Sleep) {
            work = fmt::format("[=] {{ sleepMicroseconds({}); }}", amount);
        } else if (host.action == HostAction::Add) {
            work = fmt::format("[=] {{ addToEach({}, {}); }}", elements(), amount);
        } else if (host.action == HostAction::Print) {
            work = fmt::format("[=] {{ printFirst({}, {}); }}", stringLiteral(host.buffer->text), elements());
        }
        return {"Host", {"definition", work}};
    }

    NodeCall callFor(const EventRecord& record) const {
        return {"EventRecord", {"resources." + m_outline.events().at(record.event)}};
    }
    NodeCall callFor(const EventWait& wait) const {
        return {"EventWait", {"resources." + m_outline.events().at(wait.event)}};
    }
    NodeCall callFor(const Alloc& alloc) const {
        const NamedBuffer& named = m_outline.buffer(alloc.buffer);
        return {"Alloc", {named.pointer(), m_outline.term(named.buffer->count).text}};
    }
    NodeCall callFor(const Free& free) const { return {"Free", {m_outline.buffer(free.buffer).pointer()}}; }
    NodeCall callFor(const Conditional& conditional) const {
        constexpr std::array types{"If", "If", "While", "Switch"};
        return {"Conditional",
                {m_conditions.at(m_current->name),
                 fmt::format("cudaGraphCondType{}", types.at(static_cast<int>(conditional.type))),
                 std::to_string(bodyCount(conditional))}};
    }
    static NodeCall callFor(const Empty& /*empty*/) { return {"Empty"}; }
    static NodeCall callFor(const Child& /*child*/) { return {"Child"}; }
    static NodeCall callFor(const Other& /*other*/) { throw std::logic_error("Outline refuses this kind"); }

    const Outline& m_outline;
    const Topology& m_topology;
    bool m_isPair;
    Identifiers m_names;
    CppArguments::Conditions m_conditions;
    const Node* m_current = nullptr;
    Lines m_lines{Language::Cpp, 1};
    CppNodes m_result;
};

} // namespace

CppNodes cppNodes(const Outline& outline, CppForm form) {
    return CppNodeWriter(outline, form).write();
}

bool usesMember(std::string_view code, std::string_view owner, std::string_view member) {
    const std::string access = fmt::format("{}.{}", owner, member);
    for (std::size_t at = 0; (at = code.find(access, at)) != std::string_view::npos; at += access.size()) {
        const std::size_t end = at + access.size();
        if ((at == 0 || !isWordCharacter(code[at - 1])) &&
            (member.empty() || end == code.size() || !isWordCharacter(code[end]))) {
            return true;
        }
    }
    return false;
}

std::string cppParameter(std::string_view type, const std::string& name, std::string_view body) {
    return fmt::format("{}& {}", type, usesMember(body, name) ? name : "/*" + name + "*/");
}

} // namespace heddle::exporting

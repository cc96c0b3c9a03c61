#include "engine/formats/codegen/CppNodes.h"

#include "engine/base/Error.h"

#include <algorithm>

namespace heddle::exporting {
namespace {

std::string cppInteger(const Term& term, std::string_view type) {
    return term.value ? wholeTerm(term).text
                      : fmt::format("exactly<{}>({})", type, term.unchecked.empty() ? term.text : term.unchecked);
}

/// Converts to the type with no loss and no warning.
std::string cppElement(const Term& term, ElementType type) {
    if (!isFloating(type)) {
        return cppInteger(term, cppType(type));
    }
    if (type == ElementType::F32 && term.value) {
        const std::string text = fmt::format("{}", static_cast<float>(toDouble(*term.value)));
        return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
    }
    return type == ElementType::F64 && (term.value || term.isReal)
               ? term.text
               : fmt::format("toElement<{}>({})", cppType(type), term.text);
}

/// std::int64_t is long, which no pointer to long long takes.
bool takesPointerTo(const Parameter& parameter, ElementType type) {
    const ParameterShape shape = shapeOf(parameter);
    const auto* pointer = std::get_if<PointerParameter>(&shape);
    return parameter.type == "void*" || parameter.type == "const void*" ||
           (pointer != nullptr && pointer->element == type && sizeOf(type) > Bytes{1} &&
            parameter.type.find("long long") == std::string::npos);
}

std::string cppFunction(const KernelFacts& kernel) {
    const std::string name = spelledInSource(kernel.name.text);
    if (!name.ends_with(')')) {
        return name.starts_with("::") ? name : "::" + name;
    }
    const std::size_t overload = name.find('(');
    return fmt::format("static_cast<void (*){}>(::{})", name.substr(overload), name.substr(0, overload));
}

/// "{4, exactly<unsigned>(constants.N)}".
std::string cppDim3(const Outline& outline, const Dim3& size) {
    Texts sides;
    for (const Term& side : outline.terms(size)) {
        sides.push_back(cppInteger(side, "unsigned"));
    }
    return sides.size() == 1 ? sides.front() : fmt::format("{{{}}}", fmt::join(sides, ", "));
}

class CppNodeWriter {
public:
    explicit CppNodeWriter(const Outline& outline)
        : m_outline(outline), m_topology(outline.topology()), m_names(outline.scope(takenNames())) {
        for (NodeIndex index = 0; index < m_topology.size(); ++index) {
            m_variables.push_back(m_names.claim(m_topology.node(index).name.text));
        }
    }

    std::string write() {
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
        return m_lines.text();
    }

private:
    struct Call {
        std::string function;
        Texts arguments;
    };

    static Words takenNames() {
        Words taken = supportFor(Language::Cpp).graph.names();
        taken.merge(wordsIn("buffers constants resources allocations definition graph"));
        return taken;
    }

    void writeScope(Scope scope, const std::string& graph) {
        for (const NodeIndex index : m_topology.members(scope)) {
            const Node& node = m_topology.node(index);
            m_current = &node;
            Call call = std::visit([this](const auto& operation) { return this->callFor(operation); }, node.operation);
            call.arguments.insert(call.arguments.begin(), {graph, dependencies(index)});
            const std::string& variable = m_variables[index];
            const Texts attributes = attributeCalls(node, variable);
            if (m_topology.successors(index).empty() && bodyCount(node.operation) == 0 && attributes.empty()) {
                m_lines.addCall(call.function, call.arguments, "; // " + commentText(node.name.text));
            } else {
                m_lines.addCall(fmt::format("const auto {} = {}", variable, call.function), call.arguments, ";");
            }
            std::ranges::for_each(attributes, [this](const std::string& line) { m_lines.add(line); });
            writeBodies(node, variable);
        }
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
            const std::string node =
                m_variables[from] + (bodyCount(m_topology.node(from).operation) > 0 ? ".node" : "");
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

    std::string pointer(const BufferRef& place) const {
        const Term offset = m_outline.term(place.offset);
        return m_outline.buffer(place.buffer).pointer() + (offset.is(0) ? "" : " + " + addend(offset));
    }

    std::string scalar(const Number& number, const Parameter& parameter, bool spellsType) const {
        const ElementType type = requireCarrier(number, parameter);
        const Term term = m_outline.term(number);
        const std::string value = cppElement(term, type);
        if (spellsType) {
            const bool isTyped = !term.value || (isFloating(type) && type != ElementType::F64);
            return isTyped ? value : fmt::format("{}({})", cppType(type), value);
        }
        if (parameter.type == "bool" && term.value) {
            return toDouble(number) != 0 ? "true" : "false";
        }
        return std::holds_alternative<OpaqueParameter>(shapeOf(parameter))
                   ? fmt::format("static_cast<{}>({})", spelledInSource(parameter.type), value)
                   : value;
    }

    /// With `converts`, whatever takes the value converts a pointer of any type.
    std::string value(const Argument& argument, const Parameter& parameter, bool spellsType, bool converts) {
        const auto address = [&](const BufferArgument& to) {
            const bool fits = converts || takesPointerTo(parameter, m_outline.buffer(to.start.buffer).buffer->type);
            return fits ? pointer(to.start) : fmt::format("AnyPointer{{{}}}", pointer(to.start));
        };
        return std::visit(
            Overloaded{address, [&](const Number& number) { return scalar(number, parameter, spellsType); },
                       [](const RawArgument&) -> std::string { throw Error("a recorded argument has no type"); },
                       [](NullArgument) { return std::string("nullptr"); },
                       [&](const ConditionArgument& handle) { return m_conditions.at(handle.conditional); },
                       [&](const StructArgument& fields) { return declareStruct(fields, parameter); }},
            argument);
    }

    std::string declareStruct(const StructArgument& fields, const Parameter& parameter) {
        std::string variable = m_names.claim(m_current->name.text + "Params");
        m_lines.add(fmt::format("::{} {}{{}};", spelledInSource(parameter.type), variable));
        for (const Parameter& member : parameter.members) {
            if (const Argument* argument = findMember(fields, member.name)) {
                m_lines.add(
                    fmt::format("setMember({}.{}, {});", variable, member.name, value(*argument, member, false, true)));
            }
        }
        return variable;
    }

    /// One that would make the call hard to read gets a statement of its own.
    std::string launchOf(const Kernel& kernel) {
        constexpr std::size_t longestInCall = 70;
        Texts fields{".grid = " + cppDim3(m_outline, kernel.grid), ".block = " + cppDim3(m_outline, kernel.block)};
        if (const Term shared = m_outline.term(kernel.sharedMemory.value); !shared.is(0)) {
            fields.push_back(".sharedBytes = " + cppInteger(shared, "unsigned"));
        }
        if (std::string text = fmt::format("{{{}}}", fmt::join(fields, ", ")); text.size() <= longestInCall) {
            return text;
        }
        std::string variable = m_names.claim(m_current->name.text + "Launch");
        m_lines.add(fmt::format("const Launch {}{{\n    {},\n}};", variable, fmt::join(fields, ",\n    ")));
        return variable;
    }

    Call callFor(const Kernel& kernel) {
        const KernelFacts& facts = *m_outline.kernels().at(kernel.function);
        const bool isLoaded = facts.isPrecompiled;
        Call call{isLoaded ? "addLoadedKernel" : "addKernel",
                  {isLoaded ? fmt::format("kernelIn(resources.{}, {})", m_outline.libraries().at(facts.file),
                                          stringLiteral(facts.symbol))
                            : cppFunction(facts),
                   launchOf(kernel)}};
        for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
            call.arguments.push_back(value(kernel.arguments[index], facts.parameters.at(index), isLoaded, isLoaded));
        }
        return call;
    }

    Call callFor(const Memcpy& copy) const {
        Call call{"addCopy",
                  {pointer(copy.to), pointer(copy.from),
                   m_outline.rowLength(copy.from, copy.count, copy.rows, copy.fromPitch).text}};
        if (const Term rows = m_outline.term(copy.rows); !rows.is(1)) {
            call.arguments.insert(call.arguments.end(),
                                  {rows.text, m_outline.term(copy.toPitch).text, m_outline.term(copy.fromPitch).text});
        }
        return call;
    }

    Call callFor(const Memset& set) const {
        Call call{"addSet",
                  {pointer(set.target),
                   cppElement(m_outline.term(set.value), m_outline.buffer(set.target.buffer).buffer->type),
                   m_outline.rowLength(set.target, set.count, set.rows, set.pitch).text}};
        if (const Term rows = m_outline.term(set.rows); !rows.is(1)) {
            call.arguments.insert(call.arguments.end(), {rows.text, m_outline.term(set.pitch).text});
        }
        return call;
    }

    Call callFor(const Host& host) const {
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
        return {"addHost", {"definition", work}};
    }

    Call callFor(const EventRecord& record) const {
        return {"addEventRecord", {"resources." + m_outline.events().at(record.event)}};
    }
    Call callFor(const EventWait& wait) const {
        return {"addEventWait", {"resources." + m_outline.events().at(wait.event)}};
    }
    Call callFor(const Alloc& alloc) const {
        const NamedBuffer& named = m_outline.buffer(alloc.buffer);
        return {"addAlloc", {named.pointer(), m_outline.term(named.buffer->count).text}};
    }
    Call callFor(const Free& free) const { return {"addFree", {m_outline.buffer(free.buffer).pointer()}}; }
    Call callFor(const Conditional& conditional) const {
        constexpr std::array types{"If", "If", "While", "Switch"};
        return {"addConditional",
                {m_conditions.at(m_current->name),
                 fmt::format("cudaGraphCondType{}", types.at(static_cast<int>(conditional.type))),
                 std::to_string(bodyCount(conditional))}};
    }
    static Call callFor(const Empty& /*empty*/) { return {"addEmpty"}; }
    static Call callFor(const Child& /*child*/) { return {"addChild"}; }
    static Call callFor(const Other& /*other*/) { throw std::logic_error("Outline refuses this kind"); }

    const Outline& m_outline;
    const Topology& m_topology;
    Identifiers m_names;
    Texts m_variables;
    std::map<NodeName, std::string> m_conditions;
    const Node* m_current = nullptr;
    Lines m_lines{Language::Cpp, 1};
};

} // namespace

std::string_view cppType(ElementType type) {
    constexpr std::array names{"std::int8_t",  "std::uint8_t",  "std::int16_t", "std::uint16_t",
                               "std::int32_t", "std::uint32_t", "std::int64_t", "std::uint64_t",
                               "__half",       "__nv_bfloat16", "float",        "double"};
    return names.at(static_cast<std::size_t>(type));
}

std::string cppNodes(const Outline& outline) {
    return CppNodeWriter(outline).write();
}

} // namespace heddle::exporting

#include "engine/formats/codegen/PythonOperations.h"

#include "engine/base/Error.h"
#include "engine/formats/codegen/WorkParts.h"
#include "engine/model/TensorMap.h"

#include <algorithm>
#include <utility>

namespace heddle::exporting {
namespace {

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

std::string pythonDimensions(const Outline& outline, const Dim3& size) {
    Texts sides;
    std::ranges::transform(outline.terms(size), std::back_inserter(sides), &Term::text);
    return sides.size() == 1 ? sides.front() : fmt::format("({})", fmt::join(sides, ", "));
}

/// `update` takes the same values as the method, but by these names.
PythonOperation withKeywords(std::string method, const Texts& arguments, const Texts& keywords) {
    PythonOperation operation{std::move(method), arguments, arguments};
    for (std::size_t index = 0; index < keywords.size(); ++index) {
        operation.updateArguments[index].insert(0, keywords[index] + '=');
    }
    return operation;
}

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

Texts featuresBeyondCudaCore(const Outline& outline, const Node& node) {
    if (const auto* kernel = node.as<Kernel>()) {
        const KernelFacts& facts = *outline.kernels().at(kernel->function);
        const Bytes shared = kernel->sharedMemory + facts.staticSharedMemory;
        return textsWhere(
            {{kernel->cluster.has_value(), "a cluster size"},
             {facts.requiredCluster.value_or(Dim3{}).volume() > maxPortableCluster, "clusters of over 8 blocks"},
             {std::ranges::any_of(facts.parameters, isTensorMap), "a tensor map"},
             {kernel->cooperative, "a cooperative launch"},
             {!outline.term(kernel->priority).is(0), "a priority"},
             {shared > maxSharedWithoutOptIn, "more than 48 KiB of shared memory"}});
    }
    const auto* copy = node.as<Memcpy>();
    return textsWhere({{copy != nullptr && !outline.term(copy->rows).is(1), "a 2-D memcpy"},
                       {node.kind() == Kind::Call, "a call of C++ host code"},
                       {node.kind() == Kind::Other, "this kind of node"}});
}

bool passesStruct(const Node& node) {
    const auto* kernel = node.as<Kernel>();
    return kernel != nullptr && std::ranges::any_of(kernel->arguments, [](const Argument& argument) {
               return std::holds_alternative<StructArgument>(argument);
           });
}

PythonOperation PythonOperations::of(const Node& node) {
    m_node = &node;
    const auto event = [&](const char* method, const EventName& name) {
        return withKeywords(method, {(m_outline.isListing() ? "" : "events.") + m_outline.events().at(name)}, {});
    };
    PythonOperation operation = std::visit(
        Overloaded{
            [&](const auto& work) { return this->write(work); },
            [&](const EventRecord& record) { return event("record", record.event); },
            [&](const EventWait& wait) { return event("wait", wait.event); },
            [&](const Alloc& alloc) {
                const Term count = m_outline.term(m_outline.buffer(alloc.buffer).buffer->count);
                return PythonOperation{"allocate", {m_outline.inBytes(count, alloc.buffer).text}};
            },
            [&](const Free& free) { return PythonOperation{"deallocate", {m_outline.buffer(free.buffer).pointer()}}; },
            [&](const Child&) { return PythonOperation{"embed", {m_outline.graph({node.id, 0})}}; },
            [](const Empty&) { return PythonOperation{"join"}; }, [](const Call&) { return PythonOperation{"join"}; },
            [](const Other&) { return PythonOperation{"join"}; }},
        node.operation);
    operation.setup = std::exchange(m_setup, {});
    return operation;
}

std::string PythonOperations::value(const Argument& argument, const Parameter& parameter) {
    return std::visit(
        Overloaded{[&](const Number& number) {
                       const ElementType type = carrierFor(number, parameter);
                       const bool isSingle = type == ElementType::F32 && m_outline.isListing();
                       // A float that a program passed would otherwise show all the digits of a double.
                       return isSingle ? fmt::format("np.float32({})", static_cast<float>(toDouble(number)))
                                       : numpyScalar(m_outline.term(number), type);
                   },
                   [&](const BufferArgument& pointer) { return m_outline.pointer(pointer.start); },
                   [](const RawArgument&) -> std::string { throw Error("a recorded argument has no type"); },
                   [](NullArgument) { return std::string("0"); },
                   [&](const ConditionArgument& handle) {
                       const std::string& condition = m_outline.condition(handle.conditional);
                       return passesStruct(*m_node) ? fmt::format("int({}.handle)", condition) : condition;
                   },
                   [&](const StructArgument& fields) { return declareStruct(fields, parameter); }},
        argument);
}

const std::string& PythonOperations::layoutOf(const Parameter& parameter) {
    std::string& name = m_layoutNames[parameter.type];
    if (name.empty()) {
        name = m_locals.claim(parameter.type + "_layout");
        m_layouts += fmt::format("# {}, as the compiler laid it out.\n{} = struct_type(\n    {},\n",
                                 commentText(parameter.type), name, parameter.size.value);
        for (const Parameter& member : parameter.members) {
            m_layouts += fmt::format("    ({}, {}, {}),\n", stringLiteral(member.name), memberFormat(member),
                                     member.offset.value);
        }
        m_layouts += ")\n\n\n";
    }
    return name;
}

std::string PythonOperations::declareStruct(const StructArgument& fields, const Parameter& parameter) {
    std::string variable = m_locals.claim(m_node->name.text + "_params");
    m_setup.push_back(fmt::format("{} = np.zeros((), {})", variable, layoutOf(parameter)));
    for (const Parameter& member : parameter.members) {
        if (const Argument* argument = findMember(fields, member.name)) {
            m_setup.push_back(
                fmt::format("{}[{}] = {}", variable, stringLiteral(member.name), value(*argument, member)));
        }
    }
    return variable;
}

PythonOperation PythonOperations::write(const Kernel& kernel) {
    const Term shared = m_outline.term(kernel.sharedMemory.value);
    PythonOperation operation = withKeywords(
        "launch",
        {fmt::format("LaunchConfig(grid={}, block={}{})", pythonDimensions(m_outline, kernel.grid),
                     pythonDimensions(m_outline, kernel.block), shared.is(0) ? "" : ", shmem_size=" + shared.text),
         (m_outline.isListing() ? "" : "kernels.") + m_outline.identifier(kernel.function)},
        {"config", "kernel"});
    Texts values;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        values.push_back(value(kernel.arguments[index], parameterAt(*m_outline.kernels().at(kernel.function), index)));
    }
    std::ranges::copy(values, std::back_inserter(operation.arguments));
    operation.updateArguments.push_back(
        fmt::format("args=({}{})", fmt::join(values, ", "), values.size() == 1 ? "," : ""));
    return operation;
}

PythonOperation PythonOperations::write(const Memcpy& copy) const {
    const CopyTerms terms = termsOf(m_outline, copy);
    return terms.rows.is(1)
               ? withKeywords("memcpy", {m_outline.pointer(copy.to), m_outline.pointer(copy.from), terms.width.text},
                              {"dst", "src", "size"})
               : PythonOperation{"join"};
}

PythonOperation PythonOperations::write(const Memset& set) const {
    const ElementType type = m_outline.buffer(set.target.buffer).buffer->type;
    const SetTerms terms = termsOf(m_outline, set);
    std::string element = numpyScalar(m_outline.term(set.value), type);
    if (terms.elementSize != sizeOf(type)) {
        element = m_outline.term(set.value).value ? fmt::format("np.uint32({})", memsetValue(m_outline, set))
                                                  : fmt::format("repeated_half({})", element);
    }
    return withKeywords("memset",
                        textsWhere({{true, m_outline.pointer(set.target)},
                                    {true, element},
                                    {true, terms.width.text},
                                    {!terms.rows.is(1), "height=" + terms.rows.text},
                                    {!terms.rows.is(1), "pitch=" + terms.pitch.text}}),
                        {"dst", "value", "width"});
}

PythonOperation PythonOperations::write(const Host& host) {
    const auto callback = [](const std::string& function) { return withKeywords("callback", {function}, {}); };
    if (m_outline.isListing()) {
        const std::string function = m_locals.claim(m_node->name.text);
        m_setup = {fmt::format("def {}(): ...  # {}", function, describeHostWork(m_outline, host))};
        return callback(function);
    }
    const Term amount = m_outline.term(host.value);
    if (host.action == HostAction::Nothing || host.action == HostAction::Sleep) {
        return callback(host.action == HostAction::Sleep ? fmt::format("lambda: time.sleep({} / 1e6)", addend(amount))
                                                         : "lambda: None");
    }
    const NamedBuffer& named = m_outline.buffer(*host.buffer);
    const bool isBits = named.buffer->type == ElementType::BF16;
    const std::string array = fmt::format("host_array({}, {}, {})", named.pointer(),
                                          m_outline.term(named.buffer->count).text, numpyType(named.buffer->type));
    if (host.action == HostAction::Add) {
        return callback(
            fmt::format("lambda: {}({}, {})", isBits ? "add_to_bfloat16" : "add_to_each", array, amount.text));
    }
    return callback(fmt::format("lambda: print_first({}, {})", stringLiteral(host.buffer->text),
                                isBits ? fmt::format("from_bfloat16({})", array) : array));
}

PythonOperation PythonOperations::write(const Conditional& conditional) const {
    constexpr std::array methods{"if_then", "if_else", "while_loop", "switch"};
    return {methods.at(static_cast<std::size_t>(conditional.type)),
            textsWhere({{true, m_outline.condition(m_node->name)},
                        {conditional.type == ConditionType::Switch, std::to_string(bodyCount(conditional))}})};
}

} // namespace heddle::exporting

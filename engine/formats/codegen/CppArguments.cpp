#include "engine/formats/codegen/CppArguments.h"

#include "engine/base/Error.h"
#include "engine/formats/codegen/CppUsersCode.h"
#include "engine/model/TensorMap.h"

#include <utility>

namespace heddle::exporting {

namespace {

/// std::int64_t is long, which no pointer to long long takes.
bool takesPointerTo(const Parameter& parameter, ElementType type) {
    const ParameterShape shape = shapeOf(parameter);
    const auto* pointer = std::get_if<PointerParameter>(&shape);
    return parameter.type == "void*" || parameter.type == "const void*" ||
           (pointer != nullptr && pointer->element == type && sizeOf(type) > Bytes{1} &&
            parameter.type.find("long long") == std::string::npos);
}

std::string tensorMapType(ElementType type) {
    constexpr std::array names{"UINT8", "UINT8",  "UINT16",  "UINT16",   "INT32",   "UINT32",
                               "INT64", "UINT64", "FLOAT16", "BFLOAT16", "FLOAT32", "FLOAT64"};
    return fmt::format("CU_TENSOR_MAP_DATA_TYPE_{}", names.at(static_cast<std::size_t>(type)));
}

} // namespace

std::string cppInteger(const Term& term, std::string_view type) {
    if (!usesMember(term.text, "constants")) {
        return wholeTerm(term).text;
    }
    return fmt::format("exactly<{}>({})", type, term.unchecked.empty() ? term.text : term.unchecked);
}

std::string cppElement(const Term& term, ElementType type) {
    if (!isFloating(type)) {
        return cppInteger(term, cppType(type));
    }
    if (type == ElementType::F32 && term.value) {
        const std::string text = fmt::format("{}", static_cast<float>(toDouble(*term.value)));
        return text + (text.find_first_of(".e") == std::string::npos ? ".0f" : "f");
    }
    if (type == ElementType::F64 && (term.value || term.isReal)) {
        return term.text;
    }
    return term.value ? fmt::format("{}({})", cppType(type),
                                    literalTerm(Language::Cpp, Number::real(toDouble(*term.value))).text)
                      : fmt::format("toElement<{}>({})", cppType(type), term.text);
}

std::string cppSides(const Outline& outline, const Dim3& size) {
    Texts sides;
    for (const Term& side : outline.terms(size)) {
        sides.push_back(cppInteger(side, "unsigned"));
    }
    return fmt::format("{}", fmt::join(sides, ", "));
}

std::string cppFunction(const Outline& outline, const KernelFacts& facts) {
    if (facts.isPrecompiled && !outline.isListing()) {
        return fmt::format("kernelIn(resources.{}, {})", outline.libraries().at(facts.file),
                           stringLiteral(facts.symbol));
    }
    std::string name = spelledInSource(facts.name.text);
    if (facts.isCall && !outline.isListing()) {
        return hostCodeScope(outline) + name;
    }
    static const Words hidden = wordsIn("graph exec stream params args deps");
    name.insert(0, name.starts_with("::") || (outline.isListing() && !hidden.contains(name)) ? "" : "::");
    const std::size_t overload = name.find('(');
    return name.ends_with(')') && overload != std::string::npos
               ? fmt::format("static_cast<void (*){}>({})", name.substr(overload), name.substr(0, overload))
               : name;
}

Texts CppArguments::values() {
    Texts texts;
    for (std::size_t index = 0; index < m_kernel.arguments.size(); ++index) {
        const Argument& argument = m_kernel.arguments[index];
        const Parameter& parameter = parameterAt(m_facts, index);
        texts.push_back(converted(value(argument, parameter, parameterName(m_facts, index)).text, argument, parameter));
    }
    return texts;
}

Texts CppArguments::addresses() {
    Texts texts;
    Texts checked{cppFunction(m_outline, m_facts)};
    for (std::size_t index = 0; index < m_kernel.arguments.size(); ++index) {
        const Argument& argument = m_kernel.arguments[index];
        const Parameter& parameter = parameterAt(m_facts, index);
        auto [text, type] = value(argument, parameter, parameterName(m_facts, index));
        if (!type.empty()) {
            const std::string variable = m_locals.claim(parameterName(m_facts, index));
            m_setup.push_back(fmt::format("{} {} = {};", type, variable, std::exchange(text, variable)));
        }
        texts.push_back('&' + text);
        const bool fitsAnyPointer =
            std::holds_alternative<NullArgument>(argument) || converted(text, argument, parameter) != text;
        checked.push_back(fitsAnyPointer ? "nullptr" : text);
    }
    if (!m_outline.isListing() && !m_facts.isPrecompiled) {
        m_setup.push_back(fmt::format("checkArguments({});", fmt::join(checked, ", ")));
    }
    return texts;
}

CppArguments::Value CppArguments::scalar(const Number& number, const Parameter& parameter) const {
    const ElementType type = carrierFor(number, parameter);
    const Term term = m_outline.term(number);
    if (parameter.type == "bool" && term.value) {
        return {toDouble(number) != 0 ? "true" : "false", "bool"};
    }
    const std::string text = cppElement(term, type);
    const ParameterShape shape = shapeOf(parameter);
    if (std::holds_alternative<ScalarParameter>(shape)) {
        return {text, parameter.type};
    }
    if (std::holds_alternative<PointerParameter>(shape) || parameter.type.empty() || m_facts.isPrecompiled) {
        return {text, std::string(cppType(type))};
    }
    return {fmt::format("static_cast<{}>({})", commentText(spelledInSource(parameter.type)), text), "auto"};
}

CppArguments::Value CppArguments::value(const Argument& argument, const Parameter& parameter, const std::string& name) {
    const auto pointer = [&](const BufferArgument& to) {
        const NamedBuffer& named = m_outline.buffer(to.start.buffer);
        const std::string text = m_outline.pointer(to.start);
        return Value{text, text == named.pointer() && (named.isListed || !named.isVariable()) ? "" : "auto*"};
    };
    return std::visit(
        Overloaded{pointer, [&](const Number& number) { return scalar(number, parameter); },
                   [](const RawArgument&) -> Value { throw Error("a recorded argument has no type"); },
                   [](NullArgument) { return Value{"nullptr", "void*"}; },
                   [&](const ConditionArgument& handle) { return Value{m_outline.condition(handle.conditional)}; },
                   [&](const StructArgument& fields) {
                       return Value{isTensorMap(parameter) ? declareTensorMap(fields, name)
                                                           : declareStruct(fields, parameter, name)};
                   }},
        argument);
}

/// Casts a pointer into a buffer whose type is not the parameter's.
std::string CppArguments::converted(const std::string& text, const Argument& argument,
                                    const Parameter& parameter) const {
    const auto* to = std::get_if<BufferArgument>(&argument);
    if (to == nullptr || !parameter.type.ends_with('*') || m_outline.buffer(to->start.buffer).isPlaceholder ||
        takesPointerTo(parameter, m_outline.buffer(to->start.buffer).buffer->type)) {
        return text;
    }
    return m_outline.isListing() ? cppCast(commentText(spelledInSource(parameter.type)), text)
                                 : fmt::format("AnyPointer{{{}}}", text);
}

std::string CppArguments::declareStruct(const StructArgument& fields, const Parameter& parameter,
                                        const std::string& name) {
    std::string variable = m_locals.claim(name);
    m_setup.push_back(
        fmt::format("{}{} {}{{}};", m_outline.isListing() ? "" : "::", spelledInSource(parameter.type), variable));
    for (const Parameter& member : parameter.members) {
        if (const Argument* argument = findMember(fields, member.name)) {
            const std::string text = value(*argument, member, member.name).text;
            const std::string target = variable + '.' + member.name;
            if (!m_outline.isListing()) {
                m_setup.push_back(fmt::format("setMember({}, {});", target, text));
            } else if (member.type.starts_with("enum ")) {
                m_setup.push_back(fmt::format("{0} = (std::decay_t<decltype({0})>){1};", target, text));
            } else {
                m_setup.push_back(fmt::format("{} = {};", target, converted(text, *argument, member)));
            }
        }
    }
    return variable;
}

std::string CppArguments::declareTensorMap(const StructArgument& fields, const std::string& name) {
    std::string variable = m_locals.claim(name);
    if (m_outline.isListing()) {
        m_setup.push_back(fmt::format("// The driver's cuTensorMapEncodeTiled fills in {}.", variable));
        m_setup.push_back(fmt::format("CUtensorMap {}{{}};", variable));
        return variable;
    }
    const auto* data = std::get_if<BufferArgument>(findMember(fields, "data"));
    if (data == nullptr) {
        throw Error(fmt::format("The tensor map {} has no buffer.", name));
    }
    const auto numbers = [&](std::initializer_list<const char*> members, std::string_view type) {
        Texts texts;
        for (const char* member : members) {
            const auto* number = std::get_if<Number>(findMember(fields, member));
            texts.push_back(number != nullptr ? cppInteger(m_outline.term(*number), type) : "0");
        }
        return texts.size() == 1 ? texts.front() : fmt::format("{{{}}}", fmt::join(texts, ", "));
    };
    const Texts arguments{tensorMapType(m_outline.buffer(data->start.buffer).buffer->type),
                          m_outline.pointer(data->start),
                          numbers({"columns", "rows", "planes"}, "cuuint64_t"),
                          numbers({"row_pitch", "plane_pitch"}, "cuuint64_t"),
                          numbers({"box_columns", "box_rows", "box_planes"}, "cuuint32_t"),
                          numbers({"swizzle"}, "unsigned")};
    m_setup.push_back(fmt::format("CUtensorMap {} = encodeTensorMap({});", variable, fmt::join(arguments, ", ")));
    return variable;
}

} // namespace heddle::exporting

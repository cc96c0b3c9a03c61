#include "engine/formats/codegen/CppArguments.h"

#include "engine/base/Error.h"
#include "engine/formats/codegen/CppUsersCode.h"
#include "engine/model/TensorMap.h"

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

std::string_view cppType(ElementType type) {
    constexpr std::array names{"std::int8_t",  "std::uint8_t",  "std::int16_t", "std::uint16_t",
                               "std::int32_t", "std::uint32_t", "std::int64_t", "std::uint64_t",
                               "__half",       "__nv_bfloat16", "float",        "double"};
    return names.at(static_cast<std::size_t>(type));
}

std::string cppInteger(const Term& term, std::string_view type) {
    return term.value ? wholeTerm(term).text
                      : fmt::format("exactly<{}>({})", type, term.unchecked.empty() ? term.text : term.unchecked);
}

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

std::string cppDim3(const Outline& outline, const Dim3& size) {
    Texts sides;
    for (const Term& side : outline.terms(size)) {
        sides.push_back(cppInteger(side, "unsigned"));
    }
    return sides.size() == 1 ? sides.front() : fmt::format("{{{}}}", fmt::join(sides, ", "));
}

std::string cppPointer(const Outline& outline, const BufferRef& place) {
    const Term offset = outline.term(place.offset);
    return outline.buffer(place.buffer).pointer() + (offset.is(0) ? "" : " + " + addend(offset));
}

std::string cppFunction(const Outline& outline, const KernelFacts& facts) {
    if (facts.isPrecompiled) {
        return fmt::format("kernelIn(resources.{}, {})", outline.libraries().at(facts.file),
                           stringLiteral(facts.symbol));
    }
    const std::string name = spelledInSource(facts.name.text);
    if (facts.isCall) {
        return hostCodeScope(outline) + name;
    }
    if (!name.ends_with(')')) {
        return name.starts_with("::") ? name : "::" + name;
    }
    const std::size_t overload = name.find('(');
    return fmt::format("static_cast<void (*){}>(::{})", name.substr(overload), name.substr(0, overload));
}

Texts CppArguments::write(const Kernel& kernel) {
    const KernelFacts& facts = *m_outline.kernels().at(kernel.function);
    Texts texts{cppFunction(m_outline, facts)};
    if (!facts.isCall) {
        texts.push_back(launchOf(kernel));
    }
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        texts.push_back(
            value(kernel.arguments[index], facts.parameters.at(index), facts.isPrecompiled, facts.isPrecompiled));
    }
    return texts;
}

std::string CppArguments::scalar(const Number& number, const Parameter& parameter, bool spellsType) const {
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
std::string CppArguments::value(const Argument& argument, const Parameter& parameter, bool spellsType, bool converts) {
    const auto address = [&](const BufferArgument& to) {
        const bool fits = converts || takesPointerTo(parameter, m_outline.buffer(to.start.buffer).buffer->type);
        return fits ? cppPointer(m_outline, to.start)
                    : fmt::format("AnyPointer{{{}}}", cppPointer(m_outline, to.start));
    };
    return std::visit(
        Overloaded{address, [&](const Number& number) { return scalar(number, parameter, spellsType); },
                   [](const RawArgument&) -> std::string { throw Error("a recorded argument has no type"); },
                   [&](NullArgument) { return std::string(spellsType ? "static_cast<void*>(nullptr)" : "nullptr"); },
                   [&](const ConditionArgument& handle) { return m_conditions.at(handle.conditional); },
                   [&](const StructArgument& fields) {
                       return isTensorMap(parameter) ? declareTensorMap(fields) : declareStruct(fields, parameter);
                   }},
        argument);
}

std::string CppArguments::declareStruct(const StructArgument& fields, const Parameter& parameter) {
    std::string variable = m_names.claim(m_node.name.text + "Params");
    m_setup.push_back(fmt::format("::{} {}{{}};", spelledInSource(parameter.type), variable));
    for (const Parameter& member : parameter.members) {
        if (const Argument* argument = findMember(fields, member.name)) {
            m_setup.push_back(
                fmt::format("setMember({}.{}, {});", variable, member.name, value(*argument, member, false, true)));
        }
    }
    return variable;
}

std::string CppArguments::declareTensorMap(const StructArgument& fields) {
    const auto* data = std::get_if<BufferArgument>(findMember(fields, "data"));
    if (data == nullptr) {
        throw Error(fmt::format("The tensor map of {} has no buffer.", m_node.name.text));
    }
    const auto numbers = [&](std::initializer_list<const char*> members, std::string_view type) {
        Texts texts;
        for (const char* member : members) {
            const auto* number = std::get_if<Number>(findMember(fields, member));
            texts.push_back(number != nullptr ? cppInteger(m_outline.term(*number), type) : "0");
        }
        return texts.size() == 1 ? texts.front() : fmt::format("{{{}}}", fmt::join(texts, ", "));
    };
    std::string variable = m_names.claim(m_node.name.text + "Map");
    const Texts arguments{tensorMapType(m_outline.buffer(data->start.buffer).buffer->type),
                          cppPointer(m_outline, data->start),
                          numbers({"columns", "rows", "planes"}, "cuuint64_t"),
                          numbers({"row_pitch", "plane_pitch"}, "cuuint64_t"),
                          numbers({"box_columns", "box_rows", "box_planes"}, "cuuint32_t"),
                          numbers({"swizzle"}, "unsigned")};
    m_setup.push_back(
        fmt::format("const CUtensorMap {} = encodeTensorMap(\n    {});", variable, fmt::join(arguments, ",\n    ")));
    return variable;
}

/// One that would make the call hard to read gets a statement of its own.
std::string CppArguments::launchOf(const Kernel& kernel) {
    constexpr std::size_t longestInCall = 70;
    Texts fields{"/*grid=*/" + cppDim3(m_outline, kernel.grid), "/*block=*/" + cppDim3(m_outline, kernel.block)};
    if (const Term shared = m_outline.term(kernel.sharedMemory.value); !shared.is(0)) {
        fields.push_back("/*sharedBytes=*/" + cppInteger(shared, "unsigned"));
    }
    if (std::string text = fmt::format("{{{}}}", fmt::join(fields, ", ")); text.size() <= longestInCall) {
        return text;
    }
    std::string variable = m_names.claim(m_node.name.text + "Launch");
    m_setup.push_back(fmt::format("const Launch {}{{\n    {},\n}};", variable, fmt::join(fields, ",\n    ")));
    return variable;
}

} // namespace heddle::exporting

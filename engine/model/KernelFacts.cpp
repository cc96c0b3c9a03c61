#include "engine/model/KernelFacts.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace heddle {
namespace {

std::optional<ElementType> elementNamed(std::string_view type) {
    using enum ElementType;
    static const std::map<std::string_view, ElementType> known{
        {"bool", U8},           {"char", I8},       {"signed char", I8},
        {"unsigned char", U8},  {"short", I16},     {"unsigned short", U16},
        {"int", I32},           {"long", I64},      {"unsigned int", U32},
        {"unsigned long", U64}, {"long long", I64}, {"unsigned long long", U64},
        {"__half", F16},        {"float", F32},     {"__nv_bfloat16", BF16},
        {"double", F64}};
    const auto found = known.find(type);
    return found == known.end() ? std::nullopt : std::optional(found->second);
}

bool dropPrefix(std::string_view& text, std::string_view prefix) {
    const bool present = text.starts_with(prefix);
    text.remove_prefix(present ? prefix.size() : 0);
    return present;
}

} // namespace

ParameterShape shapeOf(const Parameter& parameter) {
    std::string_view type = parameter.type;
    if (type.ends_with('*')) {
        type.remove_suffix(1);
        const bool isIndirect = type.ends_with('*') || type.ends_with("* const");
        const bool isConst = isIndirect ? type.ends_with("const") : dropPrefix(type, "const ");
        dropPrefix(type, "volatile ");
        return PointerParameter{elementNamed(type), isConst, isIndirect};
    }
    dropPrefix(type, "enum ");
    if (const auto element = elementNamed(type)) {
        return ScalarParameter{*element, type == "bool"};
    }
    return OpaqueParameter{};
}

bool sameSignature(std::span<const Parameter> a, std::span<const Parameter> b) {
    return std::ranges::equal(a, b, [](const Parameter& one, const Parameter& other) {
        return std::tie(one.name, one.type, one.size, one.offset) ==
                   std::tie(other.name, other.type, other.size, other.offset) &&
               sameSignature(one.members, other.members);
    });
}

std::vector<BoundArgument> bindArguments(const Kernel& kernel, const KernelFacts& facts) {
    std::vector<BoundArgument> bound;
    bound.reserve(facts.parameters.size());
    for (std::size_t index = 0; index < std::min(kernel.arguments.size(), facts.parameters.size()); ++index) {
        const Parameter& parameter = facts.parameters[index];
        const auto* fields = std::get_if<StructArgument>(&kernel.arguments[index]);
        if (fields == nullptr || parameter.members.empty()) {
            bound.push_back({index, &parameter, &kernel.arguments[index]});
            continue;
        }
        for (const Parameter& member : parameter.members) {
            bound.push_back({index, &member, findMember(*fields, member.name), true});
        }
    }
    return bound;
}

std::optional<ElementType> carrierOf(const Number& number, const Parameter& parameter) {
    const ParameterShape shape = shapeOf(parameter);
    if (const auto* scalar = std::get_if<ScalarParameter>(&shape)) {
        return scalar->type;
    }
    const bool asFloat = parameter.type.empty() && std::holds_alternative<double>(number.value);
    for (const std::string_view name : spellings(ElementType{})) {
        const ElementType type = *parseEnum<ElementType>(name);
        if (sizeOf(type) == parameter.size && isFloating(type) == asFloat && encodeElement(number, type) &&
            std::holds_alternative<OpaqueParameter>(shape)) {
            return type;
        }
    }
    return std::nullopt;
}

std::optional<std::uint64_t> encodeArgument(const Number& number, const Parameter& parameter) {
    const auto type = carrierOf(number, parameter);
    return type ? encodeElement(number, *type) : std::nullopt;
}

const KernelFacts* SourceFacts::find(const FunctionName& name) const {
    const auto found = std::ranges::find(kernels, name, &KernelFacts::name);
    return found == kernels.end() ? nullptr : &*found;
}

bool SourceFacts::compiled() const {
    return std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity) == diagnostics.end();
}

} // namespace heddle

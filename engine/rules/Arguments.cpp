#include "engine/rules/Arguments.h"

#include "engine/base/Error.h"
#include "engine/model/Signatures.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

std::optional<std::string> whyNotNumber(const Number& number, const Parameter& parameter) {
    const ParameterShape shape = shapeOf(parameter);
    const auto* scalar = std::get_if<ScalarParameter>(&shape);
    const auto bits = encodeArgument(number, parameter);
    if (scalar != nullptr && scalar->isBool && bits.value_or(2) > 1) {
        return fmt::format("takes 0 or 1, not {}", toText(number));
    }
    return bits ? std::nullopt : std::optional(fmt::format("cannot hold {}", toText(number)));
}

/// An enumeration, or a union as small as one, is passed as the integer with the same bytes.
std::optional<std::string> whyNotOpaque(const Argument& argument, const Parameter& parameter) {
    if (parameter.size > pointerSize) {
        return fmt::format("has {} bytes in a layout that Heddle does not know, so it cannot be passed",
                           parameter.size.value);
    }
    if (const auto* number = std::get_if<Number>(&argument)) {
        return whyNotNumber(*number, parameter);
    }
    if (std::holds_alternative<StructArgument>(argument)) {
        return "has no members that Heddle knows, so it takes a number with the same bytes";
    }
    if (mayBeAnything(parameter)) {
        return std::nullopt;
    }
    return parameter.type.empty() ? fmt::format("has {}, and a pointer has 8", counted(parameter.size.value, "byte"))
                                  : "takes a whole number, not a pointer";
}

} // namespace

std::string ArgumentPlace::key() const {
    return argumentKey(index, member);
}

const Argument* ArgumentPlace::in(const Kernel& kernel) const {
    const Argument* whole = index < kernel.arguments.size() ? &kernel.arguments[index] : nullptr;
    const auto* fields = std::get_if<StructArgument>(whole);
    return member.empty() ? whole : fields != nullptr ? findMember(*fields, member) : nullptr;
}

void ArgumentPlace::set(Kernel& kernel, Argument value) const {
    if (index >= kernel.arguments.size()) {
        throw Error("The kernel no longer has that argument.");
    }
    Argument& whole = kernel.arguments[index];
    if (member.empty()) {
        whole = std::move(value);
    } else {
        auto* fields = std::get_if<StructArgument>(&whole);
        setMember(fields != nullptr ? *fields : whole.emplace<StructArgument>(), member, std::move(value));
    }
}

std::vector<ArgumentPlace> placesIn(const Kernel& kernel) {
    std::vector<ArgumentPlace> places;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        if (const auto* fields = std::get_if<StructArgument>(&kernel.arguments[index]);
            fields != nullptr && !fields->members.empty()) {
            for (const Member& member : fields->members) {
                places.push_back({index, member.name});
            }
        } else {
            places.push_back({index});
        }
    }
    return places;
}

ArgumentPlace placeOf(const BoundArgument& bound) {
    return {bound.index, bound.isMember ? bound.parameter->name : std::string()};
}

bool mayBeAnything(const Parameter& parameter) {
    return parameter.type.empty() && parameter.size == pointerSize;
}

std::string declarationOf(const Parameter& parameter) {
    if (parameter.type.empty()) {
        return "a parameter of " + counted(parameter.size.value, "byte");
    }
    return parameter.name.empty() ? parameter.type : fmt::format("{} {}", parameter.type, parameter.name);
}

bool takesCondition(const Parameter& parameter) {
    const ParameterShape shape = shapeOf(parameter);
    const auto* scalar = std::get_if<ScalarParameter>(&shape);
    return scalar != nullptr ? scalar->type == ElementType::U64 : mayBeAnything(parameter);
}

std::optional<std::string> whyNotArgument(const Argument& argument, const Parameter& parameter) {
    if (const auto* raw = std::get_if<RawArgument>(&argument)) {
        return Bytes{raw->bytes.size()} == parameter.size
                   ? std::nullopt
                   : std::optional(fmt::format("takes {}, not {}", formatBytes(parameter.size),
                                               formatBytes({raw->bytes.size()})));
    }
    const ParameterShape shape = shapeOf(parameter);
    const bool isStruct = std::holds_alternative<StructArgument>(argument);
    if (!parameter.members.empty()) {
        return isStruct ? std::nullopt : std::optional<std::string>("is a struct, and takes a value for each member");
    }
    if (isStruct && !std::holds_alternative<OpaqueParameter>(shape)) {
        return "is not a struct";
    }
    if (std::holds_alternative<ConditionArgument>(argument)) {
        return takesCondition(parameter) ? std::nullopt
                                         : std::optional<std::string>("is not a cudaGraphConditionalHandle");
    }
    const auto* number = std::get_if<Number>(&argument);
    if (std::holds_alternative<PointerParameter>(shape)) {
        return number == nullptr ? std::nullopt : std::optional<std::string>("takes a buffer or null, not a number");
    }
    if (std::holds_alternative<ScalarParameter>(shape)) {
        return number != nullptr ? whyNotNumber(*number, parameter) : "takes a number, not a pointer";
    }
    return whyNotOpaque(argument, parameter);
}

bool pointsAt(const PointerParameter& pointer, ElementType type) {
    return !pointer.element || *pointer.element == type || sizeOf(*pointer.element) == Bytes{1};
}

std::string plainName(const Parameter& parameter) {
    const std::string last = parameter.name.substr(parameter.name.rfind('.') + 1);
    return last.substr(0, last.find('['));
}

std::string bufferNameFor(const Parameter& parameter, const Document& document) {
    const std::string name = plainName(parameter);
    return name.empty() || std::ranges::count(document.constants, name, &Constant::name) > 0 ? "data" : name;
}

std::optional<Bytes> vectorAlignment(const Parameter& parameter) {
    static const std::map<std::string_view, std::uint64_t> laneSizes{
        {"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"__half", 2},   {"__nv_bfloat16", 2}, {"int", 4},
        {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"longlong", 8}, {"ulonglong", 8},     {"double", 8}};
    const std::string_view type = std::string_view(parameter.type).substr(parameter.type.find_last_of(' ') + 1);
    const auto lane =
        type.size() > 2 && type.ends_with('*') ? laneSizes.find(type.substr(0, type.size() - 2)) : laneSizes.end();
    const int lanes = lane != laneSizes.end() ? type[type.size() - 2] - '0' : 0;
    if (lanes < 1 || lanes > 4) {
        return std::nullopt;
    }
    return Bytes{std::min<std::uint64_t>(lane->second * (lanes == 3 ? 1 : lanes), 16)};
}

} // namespace heddle

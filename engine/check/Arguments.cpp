#include "engine/check/Arguments.h"

#include "engine/graph/Edits.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

std::optional<std::string> whyNotScalar(const Number& number, const ScalarParameter& scalar) {
    const auto bits = encodeElement(number, scalar.type);
    if (scalar.isBool && bits.value_or(2) > 1) {
        return fmt::format("takes 0 or 1, not {}", toText(number));
    }
    return bits ? std::nullopt : std::optional(fmt::format("cannot hold {}", toText(number)));
}

/// An enumeration, or a struct as small as one, is passed as the integer with the same bytes.
std::optional<std::string> whyNotOpaque(const Argument& argument, Bytes size) {
    using enum ElementType;
    const auto* number = std::get_if<Number>(&argument);
    for (const ElementType type : {I8, U8, I16, U16, I32, U32, I64}) {
        if (number != nullptr && sizeOf(type) == size && encodeElement(*number, type)) {
            return std::nullopt;
        }
    }
    return "is a struct or an enumeration, which takes only a whole number of its own size";
}

bool suits(const Argument& argument, const Parameter& parameter, const Document& document) {
    if (whyNotArgument(argument, parameter)) {
        return false;
    }
    const auto* pointer = std::get_if<BufferArgument>(&argument);
    const Buffer* buffer = pointer == nullptr ? nullptr : document.find(pointer->start.buffer);
    return pointer == nullptr ||
           (buffer != nullptr && pointsAt(std::get<PointerParameter>(shapeOf(parameter)), buffer->type));
}

BufferName spareBuffer(const Kernel& kernel, const Parameter& parameter, const PointerParameter& pointer,
                       Document& document) {
    const auto used = buffersUsed(kernel);
    const auto isSpare = [&](const Buffer& buffer) {
        return buffer.memory != MemoryKind::Graph && pointsAt(pointer, buffer.type) &&
               std::ranges::find(used, buffer.name) == used.end();
    };
    if (const Buffer* namesake = document.find(BufferName(parameter.name)); namesake != nullptr && isSpare(*namesake)) {
        return namesake->name;
    }
    if (const auto found = std::ranges::find_if(document.buffers, isSpare); found != document.buffers.end()) {
        return found->name;
    }
    const std::uint64_t threads = saturatingProduct(kernel.grid.volume(), kernel.block.volume());
    return addBuffer(document, {.name = BufferName(parameter.name.empty() ? "data" : parameter.name),
                                .type = pointer.element.value_or(ElementType::F32),
                                .count = std::clamp(threads, defaultBufferCount, std::uint64_t{1} << 26U)});
}

/// A count is most often that of the buffers beside it, and a factor of 1 shows more than one of 0.
Number likelyNumber(const Kernel& kernel, const Parameter& parameter, const Document& document) {
    constexpr std::array<std::string_view, 6> countNames{"n", "N", "count", "size", "len", "length"};
    const ParameterShape shape = shapeOf(parameter);
    const auto* scalar = std::get_if<ScalarParameter>(&shape);
    if (scalar != nullptr && isFloating(scalar->type)) {
        return Number::integer(1);
    }
    std::optional<std::uint64_t> smallest;
    for (const BufferName& name : buffersUsed(kernel)) {
        const std::uint64_t count = document.find(name)->count;
        smallest = std::min(count, smallest.value_or(count));
    }
    const Number count = Number::natural(smallest.value_or(0));
    return std::ranges::count(countNames, parameter.name) > 0 && !whyNotArgument(count, parameter) ? count : Number{};
}

} // namespace

std::string declarationOf(const Parameter& parameter) {
    return parameter.name.empty() ? parameter.type : fmt::format("{} {}", parameter.type, parameter.name);
}

bool takesCondition(const Parameter& parameter) {
    const ParameterShape shape = shapeOf(parameter);
    const auto* scalar = std::get_if<ScalarParameter>(&shape);
    return scalar != nullptr && scalar->type == ElementType::U64;
}

std::optional<std::string> whyNotArgument(const Argument& argument, const Parameter& parameter) {
    const ParameterShape shape = shapeOf(parameter);
    if (std::holds_alternative<ConditionArgument>(argument)) {
        return takesCondition(parameter) ? std::nullopt
                                         : std::optional<std::string>("is not a cudaGraphConditionalHandle");
    }
    const auto* number = std::get_if<Number>(&argument);
    if (std::holds_alternative<PointerParameter>(shape)) {
        return number == nullptr ? std::nullopt : std::optional<std::string>("takes a buffer or null, not a number");
    }
    if (const auto* scalar = std::get_if<ScalarParameter>(&shape)) {
        return number != nullptr ? whyNotScalar(*number, *scalar) : "takes a number, not a pointer";
    }
    return whyNotOpaque(argument, parameter.size);
}

bool pointsAt(const PointerParameter& pointer, ElementType type) {
    return !pointer.element || *pointer.element == type || sizeOf(*pointer.element) == Bytes{1};
}

void fitArguments(Kernel& kernel, std::span<const Parameter> parameters, Document& document) {
    const std::size_t given = kernel.arguments.size();
    kernel.arguments.resize(parameters.size(), NullArgument{});
    std::vector<std::size_t> open;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (index >= given || !suits(kernel.arguments[index], parameters[index], document)) {
            kernel.arguments[index] = NullArgument{};
            open.push_back(index);
        }
    }
    for (const std::size_t index : open) {
        const ParameterShape shape = shapeOf(parameters[index]);
        if (const auto* pointer = std::get_if<PointerParameter>(&shape)) {
            kernel.arguments[index] = BufferArgument{{spareBuffer(kernel, parameters[index], *pointer, document)}};
        }
    }
    for (const std::size_t index : open) {
        if (std::holds_alternative<NullArgument>(kernel.arguments[index])) {
            kernel.arguments[index] = likelyNumber(kernel, parameters[index], document);
        }
    }
}

} // namespace heddle

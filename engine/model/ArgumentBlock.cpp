#include "engine/model/ArgumentBlock.h"

#include "engine/base/Error.h"
#include "engine/model/TensorMap.h"

#include <fmt/format.h>

#include <cstring>

namespace heddle {
namespace {

constexpr Bytes argumentWord{sizeof(std::uint64_t)};

std::uint64_t bitsOfArgument(const Argument& argument, const Parameter& parameter, std::optional<ElementType> scalar,
                             const ArgumentBlock::Resolver& resolver) {
    if (parameter.size > argumentWord) {
        throw Error(fmt::format("Heddle cannot pass a {} by value", parameter.type));
    }
    return std::visit(
        Overloaded{[&](const Number& number) -> std::uint64_t {
                       const auto bits = scalar ? encodeElement(number, *scalar) : encodeArgument(number, parameter);
                       if (!bits) {
                           throw Error(
                               fmt::format("{} {} cannot hold {}", parameter.type, parameter.name, toText(number)));
                       }
                       return *bits;
                   },
                   [&](const BufferArgument& pointer) { return resolver.addressOf(pointer.start); },
                   [](const auto& /*bytes*/) -> std::uint64_t { throw Error("a struct does not fit here"); },
                   [](NullArgument) -> std::uint64_t { return 0; },
                   [&](const ConditionArgument& handle) { return resolver.conditionOf(handle.conditional); }},
        argument);
}

void writeRaw(char* to, const RawArgument& raw, const Parameter& parameter, const ArgumentBlock::Resolver& resolver) {
    if (Bytes{raw.bytes.size()} != parameter.size) {
        throw Error(fmt::format("an argument of {} cannot take {}", formatBytes(parameter.size),
                                formatBytes({raw.bytes.size()})));
    }
    std::ranges::copy(raw.bytes, to);
    for (const RawArgument::Word& word : raw.pointers) {
        std::uint64_t address = 0;
        std::memcpy(&address, to + word.byte, sizeof address);
        address += resolver.movedBy(word.target.buffer);
        std::memcpy(to + word.byte, &address, sizeof address);
    }
}

} // namespace

ArgumentLayout::ArgumentLayout(const KernelFacts& facts) : m_facts(facts) {
    for (const Parameter& parameter : facts.parameters) {
        const ParameterShape shape = shapeOf(parameter);
        const auto* scalar = std::get_if<ScalarParameter>(&shape);
        m_slots.push_back({m_words, scalar != nullptr ? std::optional(scalar->type) : std::nullopt});
        m_words += (parameter.size.value + argumentWord.value - 1) / argumentWord.value;
    }
}

ArgumentBlock::ArgumentBlock(const Kernel& kernel, const ArgumentLayout& layout, const Resolver& resolver)
    : m_words(layout.m_words, &m_memory), m_pointers(layout.m_slots.size(), &m_memory) {
    if (kernel.arguments.size() != m_pointers.size()) {
        throw Error(fmt::format("{} takes {}", kernel.function.text, counted(m_pointers.size(), "argument")));
    }
    for (std::size_t index = 0; index < m_pointers.size(); ++index) {
        const Parameter& whole = layout.m_facts.parameters[index];
        m_pointers[index] = m_words.data() + layout.m_slots[index].firstWord;
        if (const auto* raw = std::get_if<RawArgument>(&kernel.arguments[index])) {
            writeRaw(static_cast<char*>(m_pointers[index]), *raw, whole, resolver);
            continue;
        }
        const auto write = [&](const Parameter& part, const Argument* value, std::optional<ElementType> scalar) {
            if (value == nullptr || part.offset + part.size > whole.size) {
                throw Error(fmt::format("argument {} has no value for {}", index + 1, part.name));
            }
            const std::uint64_t bits = bitsOfArgument(*value, part, scalar, resolver);
            std::memcpy(static_cast<char*>(m_pointers[index]) + part.offset.value, &bits, part.size.value);
        };
        const auto* fields = std::get_if<StructArgument>(&kernel.arguments[index]);
        if (fields == nullptr || whole.members.empty()) {
            write(whole, &kernel.arguments[index], layout.m_slots[index].scalar);
            continue;
        }
        if (isTensorMap(whole) && whole.size == Bytes{128}) {
            resolver.encodeTensorMap(*fields, m_pointers[index]);
            continue;
        }
        for (const Parameter& member : whole.members) {
            write(member, findMember(*fields, member.name), std::nullopt);
        }
    }
}

} // namespace heddle

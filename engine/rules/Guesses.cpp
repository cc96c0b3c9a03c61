#include "engine/rules/Guesses.h"

#include "engine/model/Edits.h"
#include "engine/model/Signatures.h"
#include "engine/rules/Arguments.h"

#include <algorithm>

namespace heddle {
namespace {

/// What a buffer for the parameter would be to the kernel, if it can take one.
std::optional<PointerParameter> asPointer(const Parameter& parameter) {
    const ParameterShape shape = shapeOf(parameter);
    if (const auto* pointer = std::get_if<PointerParameter>(&shape)) {
        return *pointer;
    }
    return mayBeAnything(parameter) ? std::optional(PointerParameter{}) : std::nullopt;
}

bool suits(const Argument* argument, const Parameter& parameter, const Document& document) {
    if (argument == nullptr || whyNotArgument(*argument, parameter)) {
        return false;
    }
    const auto* pointer = std::get_if<BufferArgument>(argument);
    const Buffer* buffer = pointer == nullptr ? nullptr : document.find(pointer->start.buffer);
    return pointer == nullptr || (buffer != nullptr && pointsAt(*asPointer(parameter), buffer->type));
}

bool mayBeWritten(const Parameter& parameter) {
    const auto pointer = asPointer(parameter);
    return pointer && !pointer->isConst;
}

bool hasStartingContents(const Buffer& buffer) {
    return !buffer.file.empty() || buffer.pattern != Pattern::Zeros;
}

/// Null unless the argument points into one.
const Buffer* bufferBehind(const Argument& argument, const Document& document) {
    const auto* pointer = std::get_if<BufferArgument>(&argument);
    return pointer != nullptr ? document.find(pointer->start.buffer) : nullptr;
}

/// What the nodes of a document do with its buffers.
class BufferRoles {
public:
    explicit BufferRoles(const Document& document) {
        forEachOperation(document, [&](const Operation& operation) {
            if (const auto* copy = std::get_if<Memcpy>(&operation)) {
                m_inUse.insert(copy->to.buffer);
                return;
            }
            forEachBufferUsed(operation, [&](const BufferName& name) { m_inUse.insert(name); });
            const Kernel* kernel = invocationOf(operation);
            const auto* parameters = kernel != nullptr ? signatureOf(document, kernel->function) : nullptr;
            if (parameters == nullptr || parameters->size() != kernel->arguments.size()) {
                return;
            }
            for (std::size_t index = 0; index < parameters->size(); ++index) {
                const auto* pointer = std::get_if<BufferArgument>(&kernel->arguments[index]);
                if (pointer != nullptr && !(*parameters)[index].type.empty() && mayBeWritten((*parameters)[index])) {
                    m_written.insert(pointer->start.buffer);
                }
            }
        });
    }

    bool admitsOutput(const Buffer& buffer, std::string_view outputName) const {
        return m_inUse.contains(buffer.name) ? buffer.name.text == outputName && m_written.contains(buffer.name)
                                             : !hasStartingContents(buffer);
    }

private:
    std::set<BufferName> m_inUse;
    std::set<BufferName> m_written;
};

BufferName spareBuffer(const Kernel& kernel, const Parameter& parameter, const BufferRoles& roles, Document& document) {
    const PointerParameter pointer = asPointer(parameter).value();
    const std::string name = plainName(parameter);
    const auto used = buffersUsed(Kernel{.arguments = kernel.arguments});
    const auto isSpare = [&](const Buffer& buffer) {
        return buffer.memory != MemoryKind::Graph && pointsAt(pointer, buffer.type) &&
               std::ranges::find(used, buffer.name) == used.end() &&
               (pointer.isConst || roles.admitsOutput(buffer, name));
    };
    if (const Buffer* namesake = document.find(BufferName(name)); namesake != nullptr && isSpare(*namesake)) {
        return namesake->name;
    }
    if (const auto found = std::ranges::find_if(document.buffers, isSpare); found != document.buffers.end()) {
        return found->name;
    }
    // No smaller than the buffers beside it, which the kernel is likely to walk in step with.
    std::uint64_t count = std::clamp(saturatingProduct(kernel.grid.volume(), kernel.block.volume()), defaultBufferCount,
                                     std::uint64_t{1} << 26U);
    for (const BufferName& sibling : used) {
        count = std::max(count, document.find(sibling)->count);
    }
    return addBuffer(document, {.name = BufferName(bufferNameFor(parameter, document)),
                                .type = pointer.element.value_or(ElementType::F32),
                                .count = count});
}

/// A count is most often that of the buffers beside it, and a factor of 1 shows more than one of 0.
Number likelyNumber(const Kernel& kernel, const Parameter& parameter, const Document& document) {
    constexpr std::array<std::string_view, 6> countNames{"n", "N", "count", "size", "len", "length"};
    const ParameterShape shape = shapeOf(parameter);
    const auto* scalar = std::get_if<ScalarParameter>(&shape);
    if (scalar != nullptr && isFloating(scalar->type)) {
        return Number::integer(1);
    }
    if (parameter.offset > Bytes{} && (parameter.name.starts_with("box_") || parameter.name == "columns")) {
        // As in a tensor map, where a row of this many is a multiple of 16 bytes in every type.
        return Number::integer(16);
    }
    std::optional<std::uint64_t> smallest;
    for (const BufferName& name : buffersUsed(kernel)) {
        if (const Buffer* buffer = document.find(name)) {
            smallest = std::min(buffer->count, smallest.value_or(buffer->count));
        }
    }
    const Number count = Number::natural(smallest.value_or(0));
    return std::ranges::count(countNames, plainName(parameter)) > 0 && !whyNotArgument(count, parameter) ? count
                                                                                                         : Number{};
}

bool isNamesake(const Argument& argument, const Parameter& parameter) {
    const auto* pointer = std::get_if<BufferArgument>(&argument);
    return pointer != nullptr && pointer->start.buffer.text == parameter.name;
}

/// 0 if the argument cannot have been meant for the parameter.
int likelihood(const Argument& argument, const Parameter& parameter, const Document& document) {
    if (isMissing(argument) || !suits(&argument, parameter, document)) {
        return 0;
    }
    if (isNamesake(argument, parameter)) {
        return 30;
    }
    const Buffer* buffer = bufferBehind(argument, document);
    return buffer != nullptr && mayBeWritten(parameter) && hasStartingContents(*buffer) ? 5 : 10;
}

/// With no older signature to go by: the likeliest pairing that keeps the arguments in their order.
std::vector<ArgumentOrigin> alignArguments(std::span<const Argument> arguments, std::span<const Parameter> parameters,
                                           const Document& document) {
    std::vector best(arguments.size() + 1, std::vector<int>(parameters.size() + 1));
    const auto ifPaired = [&](std::size_t from, std::size_t to) {
        const int own = likelihood(arguments[from], parameters[to], document);
        return own == 0 ? -1 : own + best[from + 1][to + 1];
    };
    for (std::size_t from = arguments.size(); from-- > 0;) {
        for (std::size_t to = parameters.size(); to-- > 0;) {
            best[from][to] = std::max({ifPaired(from, to), best[from + 1][to], best[from][to + 1]});
        }
    }
    std::vector<ArgumentOrigin> origins(parameters.size());
    for (std::size_t from = 0, to = 0; from < arguments.size() && to < parameters.size();) {
        if (best[from][to] == ifPaired(from, to)) {
            origins[to] = {from, from != to && !isNamesake(arguments[from], parameters[to])};
            ++from;
            ++to;
        } else {
            ++(best[from][to] == best[from][to + 1] ? to : from);
        }
    }
    return origins;
}

} // namespace

bool mayGuessAsOutput(const Buffer& buffer, std::string_view outputName, const Document& document) {
    return BufferRoles(document).admitsOutput(buffer, outputName);
}

void fitArguments(Kernel& kernel, std::span<const Parameter> parameters, Document& document) {
    const BufferRoles roles(document);
    if (kernel.arguments.size() != parameters.size()) {
        rearrangeArguments(kernel, alignArguments(kernel.arguments, parameters, document));
    }
    const Kernel given = kernel;
    kernel.arguments.assign(parameters.size(), NullArgument{});
    kernel.guessed.clear();
    std::vector<std::pair<ArgumentPlace, const Parameter*>> open;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const bool isStruct = !parameters[index].members.empty();
        for (const Parameter& leaf : isStruct ? std::span(parameters[index].members) : parameters.subspan(index, 1)) {
            const ArgumentPlace place{index, isStruct ? leaf.name : std::string()};
            const bool isKept = suits(place.in(given), leaf, document);
            if (isKept) {
                place.set(kernel, *place.in(given));
            } else {
                open.emplace_back(place, &leaf);
            }
            if (!isKept || given.guessed.contains(place.key())) {
                kernel.guessed.insert(place.key());
            }
        }
    }
    for (const auto& [place, parameter] : open) {
        if (asPointer(*parameter)) {
            place.set(kernel, BufferArgument{{spareBuffer(kernel, *parameter, roles, document)}});
        }
    }
    for (const auto& [place, parameter] : open) {
        if (!asPointer(*parameter)) {
            place.set(kernel, likelyNumber(kernel, *parameter, document));
        }
    }
}

void carryArguments(Kernel& kernel, std::span<const Parameter> from, std::span<const Parameter> to,
                    const Document& document) {
    std::vector<ArgumentOrigin> origins = matchParameters(from, to);
    for (std::size_t index = 0; index < to.size(); ++index) {
        ArgumentOrigin& origin = origins[index];
        origin.isGuess = true;
        const Buffer* buffer = origin.index ? bufferBehind(kernel.arguments.at(*origin.index), document) : nullptr;
        if (buffer != nullptr && mayBeWritten(to[index])) {
            const Parameter& old = from[*origin.index];
            if (!mayBeWritten(old) ||
                (hasStartingContents(*buffer) && (old.name.empty() || old.name != to[index].name))) {
                origin.index.reset();
            }
        }
    }
    rearrangeArguments(kernel, origins);
}

} // namespace heddle

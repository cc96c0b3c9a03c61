#include "engine/graph/Operation.h"

#include <algorithm>

namespace heddle {
namespace {

template <std::size_t... Index>
Operation alternative(std::size_t wanted, std::index_sequence<Index...> /*all*/) {
    return std::array{Operation(std::in_place_index<Index>)...}.at(wanted);
}

} // namespace

Operation defaultOperation(Kind kind) {
    return alternative(static_cast<std::size_t>(kind), std::make_index_sequence<std::variant_size_v<Operation>>());
}

std::uint32_t bodyCount(const Operation& operation) {
    const auto* conditional = std::get_if<Conditional>(&operation);
    if (conditional == nullptr) {
        return std::holds_alternative<Child>(operation) ? 1 : 0;
    }
    if (conditional->type == ConditionType::Switch) {
        return std::min<std::uint64_t>(conditional->cases, mostCases);
    }
    return conditional->type == ConditionType::IfElse ? 2 : 1;
}

std::vector<BufferName*> bufferNames(Operation& operation) {
    using Names = std::vector<BufferName*>;
    const auto ofKernel = [](Kernel& kernel) {
        Names names;
        for (Argument& argument : kernel.arguments) {
            if (auto* pointer = std::get_if<BufferArgument>(&argument)) {
                names.push_back(&pointer->start.buffer);
            }
        }
        return names;
    };
    return std::visit(Overloaded{ofKernel, [](Memcpy& copy) { return Names{&copy.from.buffer, &copy.to.buffer}; },
                                 [](Memset& set) { return Names{&set.target.buffer}; },
                                 [](Host& host) { return host.buffer ? Names{&*host.buffer} : Names{}; },
                                 [](Alloc& alloc) { return Names{&alloc.buffer}; },
                                 [](Free& free) { return Names{&free.buffer}; }, [](auto&) { return Names{}; }},
                      operation);
}

std::vector<BufferName> buffersUsed(Operation operation) {
    std::vector<BufferName> names;
    for (BufferName* name : bufferNames(operation)) {
        names.push_back(std::move(*name));
    }
    return names;
}

} // namespace heddle

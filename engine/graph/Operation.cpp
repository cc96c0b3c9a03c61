#include "engine/graph/Operation.h"

#include <algorithm>

namespace heddle {
namespace {

template <std::size_t... Index>
Operation alternative(std::size_t wanted, std::index_sequence<Index...> /*all*/) {
    return std::array{Operation(std::in_place_index<Index>)...}.at(wanted);
}

template <class Leaf, class Arguments>
std::vector<Leaf*> leavesOf(Arguments& arguments) {
    std::vector<Leaf*> leaves;
    for (Leaf& argument : arguments) {
        if (auto* fields = std::get_if<StructArgument>(&argument)) {
            for (auto& member : fields->members) {
                leaves.push_back(&member.value);
            }
        } else {
            leaves.push_back(&argument);
        }
    }
    return leaves;
}

} // namespace

bool StructArgument::operator==(const StructArgument& other) const {
    return members == other.members;
}

const Argument* findMember(const StructArgument& fields, std::string_view name) {
    const auto found = std::ranges::find(fields.members, name, &Member::name);
    return found == fields.members.end() ? nullptr : &found->value;
}

void setMember(StructArgument& fields, const std::string& name, Argument value) {
    auto place = std::ranges::lower_bound(fields.members, name, {}, &Member::name);
    if (place == fields.members.end() || place->name != name) {
        place = fields.members.insert(place, {name});
    }
    place->value = std::move(value);
}

std::vector<Argument*> leafArguments(Kernel& kernel) {
    return leavesOf<Argument>(kernel.arguments);
}

std::vector<const Argument*> leafArguments(const Kernel& kernel) {
    return leavesOf<const Argument>(kernel.arguments);
}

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
        for (Argument* argument : leafArguments(kernel)) {
            if (auto* pointer = std::get_if<BufferArgument>(argument)) {
                names.push_back(&pointer->start.buffer);
            }
        }
        for (auto* declared : {&kernel.reads, &kernel.writes}) {
            for (std::size_t index = 0; *declared && index < (*declared)->size(); ++index) {
                names.push_back(&(**declared)[index].start.buffer);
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

std::vector<BufferName> buffersUsed(const Operation& operation) {
    std::vector<BufferName> names;
    for (const BufferName* name : bufferNames(const_cast<Operation&>(operation))) {
        names.push_back(*name);
    }
    return names;
}

} // namespace heddle

#include "engine/model/Operation.h"

#include <algorithm>
#include <utility>

namespace heddle {
namespace {

template <std::size_t... Index>
Operation alternative(std::size_t wanted, std::index_sequence<Index...> /*all*/) {
    return std::array{Operation(std::in_place_index<Index>)...}.at(wanted);
}

template <class Arguments, class Use>
void forEachLeaf(Arguments& arguments, const Use& use) {
    for (auto& argument : arguments) {
        if (auto* fields = std::get_if<StructArgument>(&argument)) {
            for (auto& member : fields->members) {
                use(member.value);
            }
        } else {
            use(argument);
        }
    }
}

template <class Leaf, class Arguments>
std::vector<Leaf*> leavesOf(Arguments& arguments) {
    std::vector<Leaf*> leaves;
    forEachLeaf(arguments, [&](Leaf& leaf) { leaves.push_back(&leaf); });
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

const Kernel* invocationOf(const Operation& operation) {
    const auto* call = std::get_if<Call>(&operation);
    return call != nullptr ? call : std::get_if<Kernel>(&operation);
}

Kernel* invocationOf(Operation& operation) {
    return const_cast<Kernel*>(invocationOf(std::as_const(operation)));
}

std::uint32_t bodyCount(const Operation& operation) {
    const auto* conditional = std::get_if<Conditional>(&operation);
    if (conditional == nullptr) {
        return std::holds_alternative<Child>(operation) ? 1 : 0;
    }
    if (conditional->type == ConditionType::Switch) {
        return std::min<std::uint64_t>(conditional->cases, maxCases);
    }
    return conditional->type == ConditionType::IfElse ? 2 : 1;
}

void forEachBufferUsed(const Operation& operation, const std::function<void(const BufferName&)>& use) {
    const auto ofKernel = [&](const Kernel& kernel) {
        forEachLeaf(kernel.arguments, [&](const Argument& argument) {
            if (const auto* pointer = std::get_if<BufferArgument>(&argument)) {
                use(pointer->start.buffer);
            } else if (const auto* raw = std::get_if<RawArgument>(&argument)) {
                std::ranges::for_each(raw->pointers, [&](const RawArgument::Word& word) { use(word.target.buffer); });
            }
        });
        for (const auto* declared : {&kernel.reads, &kernel.writes}) {
            for (std::size_t index = 0; *declared && index < (*declared)->size(); ++index) {
                use((**declared)[index].start.buffer);
            }
        }
    };
    const auto ofCopy = [&](const Memcpy& copy) {
        use(copy.from.buffer);
        use(copy.to.buffer);
    };
    const auto ofHost = [&](const Host& host) {
        if (host.buffer) {
            use(*host.buffer);
        }
    };
    std::visit(Overloaded{ofKernel, [&](const Call& call) { ofKernel(call); }, ofCopy, ofHost,
                          [&](const Memset& set) { use(set.target.buffer); },
                          [&](const Alloc& alloc) { use(alloc.buffer); }, [&](const Free& free) { use(free.buffer); },
                          [](const auto&) {}},
               operation);
}

std::vector<BufferName*> bufferNames(Operation& operation) {
    std::vector<BufferName*> names;
    forEachBufferUsed(operation, [&](const BufferName& name) { names.push_back(&const_cast<BufferName&>(name)); });
    return names;
}

std::vector<BufferName> buffersUsed(const Operation& operation) {
    std::vector<BufferName> names;
    forEachBufferUsed(operation, [&](const BufferName& name) { names.push_back(name); });
    return names;
}

} // namespace heddle

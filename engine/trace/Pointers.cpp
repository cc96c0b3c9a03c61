#include "engine/trace/Pointers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <tuple>

namespace heddle {
namespace {

constexpr std::size_t wordSize = sizeof(std::uint64_t);

bool couldBeAddress(std::uint64_t word) {
    return word >= (std::uint64_t{1} << 16U) && word < (std::uint64_t{1} << 57U);
}

bool isPointerType(std::string_view type) {
    const auto last = type.find_last_of("*>");
    return last != std::string_view::npos && type[last] == '*';
}

/// PyTorch's elementwise kernels take their operands in one array, with the result first.
bool isOperandArray(std::string_view function, std::string_view type) {
    return type.starts_with("std::array<char*, ") && function.starts_with("void at::native::") &&
           function.substr(0, function.find('<')).ends_with("_elementwise_kernel");
}

} // namespace

std::vector<std::string_view> parameterTypes(std::string_view name) {
    std::vector<std::string_view> types;
    if (!name.ends_with(')')) {
        return types;
    }
    std::size_t end = name.size() - 1;
    int depth = 0;
    for (std::size_t at = end; at-- > 0;) {
        const char letter = name[at];
        if (depth == 0 && (letter == ',' || letter == '(')) {
            const std::size_t start = name.find_first_not_of(' ', at + 1);
            types.push_back(name.substr(start, end - start));
            end = at;
            if (letter == '(') {
                return {types.rbegin(), types.rend()};
            }
        } else if (std::string_view(")>]}").find(letter) != std::string_view::npos) {
            ++depth;
        } else if (std::string_view("(<[{").find(letter) != std::string_view::npos) {
            --depth;
        }
    }
    return {};
}

std::vector<Pointer> pointersIn(std::span<const std::string> arguments, std::string_view function) {
    std::vector<Pointer> pointers;
    const auto types = parameterTypes(function);
    for (std::uint32_t argument = 0; argument < arguments.size(); ++argument) {
        const std::string& bytes = arguments[argument];
        const std::string_view type = types.size() == arguments.size() ? types[argument] : "";
        for (std::uint32_t offset = 0; offset + wordSize <= bytes.size(); offset += wordSize) {
            Pointer pointer{.argument = argument, .certainty = Certainty::Possible};
            std::memcpy(&pointer.address, bytes.data() + offset, wordSize);
            pointer.offset = bytes.size() > wordSize ? std::optional(offset) : std::nullopt;
            if (isOperandArray(function, type)) {
                pointer.certainty = Certainty::Declared;
                pointer.isReadOnly = offset > 0;
            } else if (pointer.offset) {
                pointer.certainty = Certainty::Possible;
            } else if (type.empty()) {
                pointer.certainty = Certainty::Likely;
            } else if (isPointerType(type)) {
                pointer.certainty = Certainty::Declared;
                pointer.isReadOnly = type.substr(0, type.rfind('*')).ends_with(" const");
            }
            if (couldBeAddress(pointer.address)) {
                pointers.push_back(pointer);
            }
        }
    }
    return pointers;
}

std::vector<Pointer> pointersOf(const NodeDetails& details) {
    std::vector<Pointer> pointers = details.argumentPointers.value_or(std::vector<Pointer>());
    if (details.source.address) {
        pointers.push_back({.address = *details.source.address, .isReadOnly = true});
    }
    if (details.target.address) {
        pointers.push_back({.address = *details.target.address});
    }
    return pointers;
}

bool mayEndRange(const Trace& trace, const NodeDetails& details, const Pointer& pointer, std::uint64_t start) {
    if (!pointer.argument) {
        return false;
    }
    const auto types = parameterTypes(details.name ? std::string_view(trace[details.name].whole) : "");
    const auto typeOf = [&](const Pointer& each) {
        return !each.offset && each.argument < types.size() ? types[*each.argument] : "";
    };
    const std::string_view own = typeOf(pointer);
    // A range's end pointer is often const where its start is not. A const pointer followed by a mutable one is an
    // input and an output instead.
    const auto fits = [&](std::string_view type) {
        return own == type ||
               (type.ends_with('*') && pointer.isReadOnly && own.starts_with(type.substr(0, type.size() - 1)));
    };
    return std::ranges::any_of(pointersOf(details), [&](const Pointer& other) {
        const bool comesFirst = std::tie(other.argument, other.offset) < std::tie(pointer.argument, pointer.offset);
        return comesFirst && start <= other.address && other.address < pointer.address && fits(typeOf(other));
    });
}

std::string describe(const Pointer& pointer) {
    if (!pointer.argument) {
        return pointer.isReadOnly ? "its source" : "its target";
    }
    return fmt::format("argument {}{}", *pointer.argument + 1,
                       pointer.offset ? fmt::format(" at byte {}", *pointer.offset) : "");
}

const Observations& observationsOf(const Trace& trace) {
    static const Observations none;
    return trace.observations ? *trace.observations : none;
}

AllocationIndex::AllocationIndex(const std::vector<ObservedAllocation>& allocations) {
    std::map<std::tuple<Ref<ObservedProcess>, std::uint64_t, std::uint64_t>, std::vector<const ObservedAllocation*>>
        all;
    for (const ObservedAllocation& each : allocations) {
        if (each.kind == AllocationKind::Physical) {
            m_physical[each.backing] = &each;
        } else {
            all[{each.process, each.address, saturatingSum(each.address, each.size.value)}].push_back(&each);
        }
    }
    for (auto& [key, same] : all) {
        const auto [process, address, end] = key;
        auto& extents = m_extents[process];
        const std::uint64_t reach = extents.empty() ? end : std::max(end, extents.back().reach);
        extents.push_back({address, end, reach, std::move(same)});
    }
}

const ObservedAllocation* AllocationIndex::latest(Ref<ObservedProcess> process, std::uint64_t address,
                                                  Nanoseconds time) const {
    const auto found = m_extents.find(process);
    if (found == m_extents.end()) {
        return nullptr;
    }
    const ObservedAllocation* best = nullptr;
    auto extent = std::ranges::upper_bound(found->second, address, {}, &Extent::address);
    while (extent != found->second.begin() && std::prev(extent)->reach > address) {
        --extent;
        const auto next = std::ranges::upper_bound(extent->allocations, time, {}, &ObservedAllocation::made);
        if (extent->end > address && next != extent->allocations.begin() && (!best || next[-1]->made > best->made)) {
            best = next[-1];
        }
    }
    return best;
}

bool AllocationIndex::mayEndAllocation(const Trace& trace, Ref<ObservedProcess> process, const NodeDetails& details,
                                       const Pointer& pointer, Nanoseconds time) const {
    const ObservedAllocation* below = latest(process, pointer.address - 1, time);
    return below != nullptr && below->isLiveAt(time) && below->address + below->size.value == pointer.address &&
           mayEndRange(trace, details, pointer, below->address);
}

const ObservedAllocation* AllocationIndex::memoryOf(const ObservedAllocation& allocation) const {
    return allocation.backing != 0 ? m_physical.at(allocation.backing) : &allocation;
}

std::vector<const ObservedAllocation*> AllocationIndex::reachedBy(Ref<ObservedProcess> process,
                                                                  const NodeDetails& details, Nanoseconds time) const {
    std::vector<const ObservedAllocation*> reached;
    for (const Pointer& pointer : pointersOf(details)) {
        if (const auto* allocation = latest(process, pointer.address, time); allocation && allocation->isLiveAt(time)) {
            reached.push_back(allocation);
        }
    }
    std::ranges::sort(reached);
    reached.erase(std::ranges::unique(reached).begin(), reached.end());
    return reached;
}

} // namespace heddle

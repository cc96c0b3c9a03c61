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

/// Of a demangled name, from the last back to the first. Empty for an extern "C" kernel.
std::vector<std::string_view> parameterTypesBackwards(std::string_view name) {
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
                return types;
            }
        } else if (std::string_view(")>]}").find(letter) != std::string_view::npos) {
            ++depth;
        } else if (std::string_view("(<[{").find(letter) != std::string_view::npos) {
            --depth;
        }
    }
    return {};
}

Certainty certaintyOf(std::string_view type) {
    const auto last = type.find_last_of("*>");
    return last != std::string_view::npos && type[last] == '*' ? Certainty::Declared : Certainty::Possible;
}

} // namespace

std::span<const Argument> argumentsOf(const Node& node) {
    const auto* kernel = node.as<Kernel>();
    return kernel != nullptr ? std::span<const Argument>(kernel->arguments) : std::span<const Argument>();
}

std::vector<Pointer> pointersOf(const Trace& trace, const NodeDetails& details, std::span<const Argument> arguments) {
    std::vector<Pointer> pointers;
    if (details.source.address) {
        pointers.push_back({.address = *details.source.address, .isSource = true});
    }
    if (details.target.address) {
        pointers.push_back({.address = *details.target.address});
    }
    if (!details.knowsArguments) {
        return pointers;
    }
    const auto types = parameterTypesBackwards(details.name ? std::string_view(trace[details.name].whole) : "");
    const std::size_t count = arguments.size();
    for (std::uint32_t argument = 0; argument < count; ++argument) {
        const std::string& bytes = std::get<RawArgument>(arguments[argument]).bytes;
        for (std::uint32_t offset = 0; offset + wordSize <= bytes.size(); offset += wordSize) {
            Pointer pointer{.certainty = Certainty::Possible, .argument = argument, .offset = offset};
            std::memcpy(&pointer.address, bytes.data() + offset, wordSize);
            if (bytes.size() == wordSize) {
                pointer.offset.reset();
                pointer.type = types.size() == count ? types[count - 1 - argument] : "";
                pointer.certainty = pointer.type.empty() ? Certainty::Likely : certaintyOf(pointer.type);
            }
            if (couldBeAddress(pointer.address)) {
                pointers.push_back(pointer);
            }
        }
    }
    return pointers;
}

bool mayEndRange(const Pointer& pointer, const std::vector<Pointer>& all, std::uint64_t start) {
    // A range's end pointer is often const where its start is not. A const pointer followed by a mutable one is an
    // input and an output instead.
    const auto fits = [&](std::string_view type) {
        return pointer.type == type || (type.ends_with('*') && pointer.type.ends_with(" const*") &&
                                        pointer.type.starts_with(type.substr(0, type.size() - 1)));
    };
    return pointer.argument && std::ranges::any_of(all, [&](const Pointer& other) {
               return start <= other.address && other.address < pointer.address && fits(other.type);
           });
}

std::string describe(const Pointer& pointer) {
    if (!pointer.argument) {
        return pointer.isSource ? "its source" : "its target";
    }
    return fmt::format("argument {}{}", *pointer.argument + 1,
                       pointer.offset ? fmt::format(" at byte {}", *pointer.offset) : "");
}

AllocationIndex::AllocationIndex(const Observations& seen) {
    std::map<std::tuple<Ref<ObservedProcess>, std::uint64_t, std::uint64_t>, std::vector<const ObservedAllocation*>>
        all;
    for (const ObservedAllocation& each : seen.allocations) {
        if (each.kind == AllocationKind::Physical) {
            m_physical[each.backing] = &each;
        } else {
            all[{each.process, each.address, saturatingSum(each.address, each.size.value)}].push_back(&each);
        }
    }
    for (auto& [key, allocations] : all) {
        const auto [process, address, end] = key;
        auto& extents = m_extents[process];
        const std::uint64_t reach = extents.empty() ? end : std::max(end, extents.back().reach);
        extents.push_back({address, end, reach, std::move(allocations)});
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

const ObservedAllocation* AllocationIndex::memoryOf(const ObservedAllocation& allocation) const {
    return allocation.backing != 0 ? m_physical.at(allocation.backing) : &allocation;
}

std::vector<const ObservedAllocation*> AllocationIndex::reachedBy(const Trace& trace, Ref<ObservedProcess> process,
                                                                  const NodeDetails& details,
                                                                  std::span<const Argument> arguments,
                                                                  Nanoseconds time) const {
    std::vector<const ObservedAllocation*> reached;
    for (const Pointer& pointer : pointersOf(trace, details, arguments)) {
        if (const auto* allocation = latest(process, pointer.address, time); allocation && allocation->isLiveAt(time)) {
            reached.push_back(allocation);
        }
    }
    std::ranges::sort(reached);
    reached.erase(std::ranges::unique(reached).begin(), reached.end());
    return reached;
}

} // namespace heddle

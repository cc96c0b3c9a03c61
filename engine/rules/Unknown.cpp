#include "engine/rules/Unknown.h"

#include "engine/rules/Access.h"
#include "engine/rules/Arguments.h"

#include <fmt/format.h>

#include <algorithm>

namespace heddle {
namespace {

bool mayHidePointers(const Parameter& parameter) {
    if (!parameter.members.empty()) {
        return std::ranges::any_of(parameter.members, mayHidePointers);
    }
    const ParameterShape shape = shapeOf(parameter);
    const auto* pointer = std::get_if<PointerParameter>(&shape);
    // What a struct in memory holds is not known, unless it is one of CUDA's vectors.
    const bool toStruct =
        pointer != nullptr && !pointer->element && !parameter.type.ends_with("void*") && !vectorAlignment(parameter);
    return pointer != nullptr ? pointer->isIndirect || toStruct
                              : std::holds_alternative<OpaqueParameter>(shape) && parameter.size >= pointerSize;
}

} // namespace

std::optional<std::string> whyHidden(const KernelFacts& facts) {
    if (facts.isPrecompiled) {
        return fmt::format("comes compiled from {}", facts.file.empty() ? "a linked file" : facts.file);
    }
    if (const auto hidden = std::ranges::find_if(facts.parameters, mayHidePointers); hidden != facts.parameters.end()) {
        return fmt::format("may reach other memory through {}", declarationOf(*hidden));
    }
    return facts.usesGlobals ? std::optional<std::string>("uses a __device__ variable") : std::nullopt;
}

bool isUnknown(const Kernel& kernel, const KernelFacts* facts) {
    return facts != nullptr && !declaresAccesses(kernel) && whyHidden(*facts);
}

std::optional<bool> knownWait(const Kernel& kernel, const KernelFacts* facts) {
    if (facts == nullptr || (facts->isMachineCode && !kernel.waits)) {
        return std::nullopt;
    }
    return facts->isMachineCode || facts->waits;
}

void declareFromArguments(Kernel& kernel, const KernelFacts& facts) {
    kernel.reads.emplace();
    kernel.writes.emplace();
    for (const BoundArgument& bound : bindArguments(kernel, facts)) {
        const auto* range = std::get_if<BufferArgument>(bound.value);
        if (range == nullptr) {
            continue;
        }
        const ParameterShape shape = shapeOf(*bound.parameter);
        const auto* pointer = std::get_if<PointerParameter>(&shape);
        const bool isRead = pointer != nullptr && modeOf(bound.parameter->uses, pointer->isConst) == AccessMode::Read;
        BufferRanges& declared = isRead ? *kernel.reads : *kernel.writes;
        if (std::ranges::count(declared, *range) > 0) {
            continue;
        }
        // The declaration follows the same constants as the argument.
        for (const char* part : {"/offset", "/count"}) {
            if (const auto formula = kernel.formulas.find(placeOf(bound).key() + part);
                formula != kernel.formulas.end()) {
                kernel.formulas[fmt::format("{}/{}{}", isRead ? "reads" : "writes", declared.size(), part)] =
                    formula->second;
            }
        }
        declared.push_back(*range);
    }
}

} // namespace heddle

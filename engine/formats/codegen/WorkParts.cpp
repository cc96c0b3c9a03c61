#include "engine/formats/codegen/WorkParts.h"

#include "engine/formats/codegen/CppArguments.h"
#include "engine/model/Extent.h"

#include <algorithm>

namespace heddle::exporting {

std::vector<CppAttribute> cppAttributes(const Outline& outline, const Kernel& kernel) {
    std::vector<CppAttribute> attributes;
    if (const std::optional<Dim3>& size = kernel.cluster) {
        const auto side = [&](const std::uint64_t& field) { return cppInteger(outline.term(field), "unsigned"); };
        attributes.push_back({"ClusterDimension",
                              fmt::format("clusterDim = {{{}, {}, {}}}", side(size->x), side(size->y), side(size->z))});
    }
    if (kernel.cooperative) {
        attributes.push_back({"Cooperative", "cooperative = 1"});
    }
    if (const Term priority = outline.term(kernel.priority); !priority.is(0)) {
        attributes.push_back({"Priority", "priority = " + cppInteger(priority, "int")});
    }
    return attributes;
}

Texts cppOptIns(const Outline& outline, const Kernel& kernel, const std::string& function) {
    const KernelFacts& facts = *outline.kernels().at(kernel.function);
    const Term shared = outline.term(kernel.sharedMemory.value);
    const bool mayBeLarge =
        kernel.cluster.value_or(facts.requiredCluster.value_or(Dim3{})).volume() > maxPortableCluster ||
        (kernel.cluster &&
         !std::ranges::all_of(outline.terms(*kernel.cluster), [](const Term& side) { return side.value.has_value(); }));
    return textsWhere(
        {{!outline.isListing() && !shared.is(0),
          fmt::format("allowSharedMemory({}, {});", function, cppInteger(shared, "int"))},
         {outline.isListing() && kernel.sharedMemory + facts.staticSharedMemory > maxSharedWithoutOptIn,
          fmt::format("cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {});", function,
                      shared.text)},
         {mayBeLarge,
          fmt::format("cudaFuncSetAttribute({}, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);", function)}});
}

std::string describeHostWork(const Outline& outline, const Host& host) {
    const std::string amount = outline.term(host.value).text;
    switch (host.action) {
    case HostAction::Sleep:
        return fmt::format("sleep for {} us", amount);
    case HostAction::Add:
        return fmt::format("add {} to {}", amount, outline.buffer(*host.buffer).identifier);
    case HostAction::Print:
        return "print " + outline.buffer(*host.buffer).identifier;
    default:
        return outline.isOfProgram() ? "the program's code" : "nothing";
    }
}

std::string cppHostFunction(const Outline& outline, const Host& host) {
    return fmt::format("[](void*) {{ /* {} */ }}", describeHostWork(outline, host));
}

CopyTerms termsOf(const Outline& outline, const Memcpy& copy) {
    const Term width =
        outline.inBytes(outline.rowLength(copy.from, copy.count, copy.rows, copy.fromPitch), copy.from.buffer);
    const auto pitch = [&](const std::optional<std::uint64_t>& field, const BufferRef& place) {
        return outline.term(field).is(0) ? width : outline.inBytes(outline.term(field), place.buffer);
    };
    return {width, outline.term(copy.rows), pitch(copy.toPitch, copy.to), pitch(copy.fromPitch, copy.from)};
}

SetTerms termsOf(const Outline& outline, const Memset& set) {
    const Bytes size = sizeOf(outline.buffer(set.target.buffer).buffer->type);
    const Bytes repeated = std::min(size, Bytes{sizeof(std::uint32_t)});
    const Term length = outline.rowLength(set.target, set.count, set.rows, set.pitch);
    const Term pitch = outline.term(set.pitch);
    return {repeated, combine(Operator::Multiply, length, outline.literal(size.value / repeated.value)),
            outline.term(set.rows), outline.inBytes(pitch.is(0) ? length : pitch, set.target.buffer)};
}

std::string memsetValue(const Outline& outline, const Memset& set) {
    const ElementType type = outline.buffer(set.target.buffer).buffer->type;
    const Term value = outline.term(set.value);
    if (!value.value && !outline.isListing()) {
        return fmt::format("memsetBits<{}>({})", cppType(type), cppElement(value, type));
    }
    const auto pattern = value.value ? memsetPatternOf(*value.value, type) : std::nullopt;
    return !pattern || Number::integer(pattern->bits) == value.value || pattern->bits == 0
               ? (pattern ? std::to_string(pattern->bits) : value.text)
               : fmt::format("{:#x}", pattern->bits);
}

} // namespace heddle::exporting

#include "engine/gpu/compile/StructLayout.h"

#include "engine/gpu/compile/Elf.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace heddle::cuda {
namespace {

constexpr std::size_t maxMembers = 256;

std::vector<Dwarf_Die> childrenOf(Dwarf_Die parent, int tag = 0) {
    std::vector<Dwarf_Die> children;
    Dwarf_Die child{};
    for (int status = dwarf_child(&parent, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
        if (tag == 0 || dwarf_tag(&child) == tag) {
            children.push_back(child);
        }
    }
    return children;
}

std::string textAttribute(Dwarf_Die entry, unsigned name) {
    Dwarf_Attribute attribute{};
    const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
    return text != nullptr ? text : "";
}

std::optional<Dwarf_Word> numberAttribute(Dwarf_Die entry, unsigned name) {
    Dwarf_Attribute attribute{};
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value) == 0 ? std::optional(value) : std::nullopt;
}

/// The type of an entry, without its typedefs and qualifiers.
struct PlainType {
    Dwarf_Die entry{};
    /// 0 for void.
    int tag = 0;
    bool isConst = false;

    explicit PlainType(Dwarf_Die typed) : entry(typed) {
        for (Dwarf_Attribute attribute{};
             dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &entry) != nullptr;) {
            const int found = dwarf_tag(&entry);
            isConst |= found == DW_TAG_const_type;
            if (found != DW_TAG_typedef && found != DW_TAG_const_type && found != DW_TAG_volatile_type &&
                found != DW_TAG_restrict_type) {
                tag = found;
                break;
            }
        }
    }

    std::string name() const {
        if (tag == DW_TAG_pointer_type) {
            const PlainType target(entry);
            if (target.tag == DW_TAG_pointer_type) {
                return target.name() + (target.isConst ? " const*" : "*");
            }
            return (target.isConst ? "const " : "") + target.name() + '*';
        }
        if (tag == DW_TAG_enumeration_type) {
            constexpr std::array bySize{"signed char", "short", "int", "long long"};
            const PlainType underlying(entry);
            return underlying.tag != 0 ? underlying.name() : bySize.at(std::countr_zero(size().value | 8U));
        }
        return tag == 0 ? "void" : textAttribute(entry, DW_AT_name);
    }

    Bytes size() const {
        return {tag == DW_TAG_pointer_type ? 8 : numberAttribute(entry, DW_AT_byte_size).value_or(0)};
    }
    bool isRecord() const { return tag == DW_TAG_structure_type || tag == DW_TAG_class_type; }
};

std::optional<Dwarf_Word> offsetOf(Dwarf_Die member) {
    Dwarf_Attribute attribute{};
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    const bool known =
        dwarf_getlocation(dwarf_attr(&member, DW_AT_data_member_location, &attribute), &operations, &count) == 0;
    return known && count == 1 ? std::optional(operations->number) : std::nullopt;
}

/// Each function returns false at something that cannot be given a value by name.
class Flattener {
public:
    std::vector<Parameter> leaves;

    bool addRecord(const PlainType& record, const std::string& path, Bytes offset) {
        return std::ranges::all_of(childrenOf(record.entry), [&](Dwarf_Die member) {
            const auto place = offsetOf(member);
            if (!place || (dwarf_tag(&member) != DW_TAG_member && dwarf_tag(&member) != DW_TAG_inheritance)) {
                return true;
            }
            // NVRTC writes a base class as a member called __b_ and its name.
            const std::string name = textAttribute(member, DW_AT_name);
            const bool isBase = name.empty() || name.starts_with("__b_");
            return dwarf_hasattr(&member, DW_AT_bit_size) == 0 &&
                   add(PlainType(member), isBase ? path : path + (path.empty() ? "" : ".") + name,
                       offset + Bytes{*place});
        });
    }

private:
    bool add(const PlainType& type, const std::string& path, Bytes offset) {
        if (type.tag == DW_TAG_array_type) {
            return addArray(type, path, offset);
        }
        Parameter leaf{path, type.name(), type.size(), offset};
        if (std::holds_alternative<OpaqueParameter>(shapeOf(leaf))) {
            return type.isRecord() && addRecord(type, path, offset);
        }
        leaf.type.insert(0, type.tag == DW_TAG_enumeration_type ? "enum " : "");
        leaves.push_back(std::move(leaf));
        return leaves.size() <= maxMembers;
    }

    bool addArray(PlainType array, const std::string& path, Bytes offset) {
        std::vector<std::string> paths{path};
        for (; array.tag == DW_TAG_array_type; array = PlainType(array.entry)) {
            for (const Dwarf_Die range : childrenOf(array.entry, DW_TAG_subrange_type)) {
                const Dwarf_Word count =
                    numberAttribute(range, DW_AT_count)
                        .value_or(numberAttribute(range, DW_AT_upper_bound).value_or(maxMembers) + 1);
                if (saturatingProduct(count, paths.size()) > maxMembers) {
                    return false;
                }
                for (const std::string& outer : std::exchange(paths, {})) {
                    for (Dwarf_Word index = 0; index < count; ++index) {
                        paths.push_back(fmt::format("{}[{}]", outer, index));
                    }
                }
            }
        }
        std::uint64_t index = 0;
        return std::ranges::all_of(
            paths, [&](const std::string& item) { return add(array, item, offset + array.size() * index++); });
    }
};

void applyToKernel(KernelFacts& kernel, Dwarf_Die function) {
    const std::vector<Dwarf_Die> parameters = childrenOf(function, DW_TAG_formal_parameter);
    for (std::size_t index = 0; parameters.size() == kernel.parameters.size() && index < parameters.size(); ++index) {
        Parameter& parameter = kernel.parameters[index];
        const PlainType type(parameters[index]);
        Flattener flattener;
        if (std::holds_alternative<OpaqueParameter>(shapeOf(parameter)) && type.isRecord() &&
            type.size() == parameter.size && flattener.addRecord(type, {}, {})) {
            parameter.members = std::move(flattener.leaves);
        }
    }
}

} // namespace

void applyStructLayouts(std::vector<KernelFacts>& kernels, std::string_view debugCubin) {
    const ElfImage image(debugCubin);
    const std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf(dwarf_begin_elf(image.handle(), DWARF_C_READ, nullptr),
                                                             dwarf_end);
    std::vector<Dwarf_Die> pending;
    Dwarf_Die root{};
    for (Dwarf_CU* unit = nullptr;
         dwarf && dwarf_get_units(dwarf.get(), unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
        pending.push_back(root);
    }
    while (!pending.empty()) {
        const Dwarf_Die scope = pending.back();
        pending.pop_back();
        std::ranges::copy(childrenOf(scope, DW_TAG_namespace), std::back_inserter(pending));
        for (const Dwarf_Die function : childrenOf(scope, DW_TAG_subprogram)) {
            const std::string symbol =
                textAttribute(function, DW_AT_MIPS_linkage_name) + textAttribute(function, DW_AT_linkage_name);
            if (const auto kernel = std::ranges::find(kernels, symbol, &KernelFacts::symbol); kernel != kernels.end()) {
                applyToKernel(*kernel, function);
            }
        }
    }
}

} // namespace heddle::cuda

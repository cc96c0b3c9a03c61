#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

std::string_view cppType(ElementType type);
/// These convert to the type with no loss and no warning.
std::string cppInteger(const Term& term, std::string_view type);
std::string cppElement(const Term& term, ElementType type);
/// "{4, exactly<unsigned>(constants.N)}".
std::string cppDim3(const Outline& outline, const Dim3& size);
std::string cppPointer(const Outline& outline, const BufferRef& place);
/// An expression for the kernel or the host function.
std::string cppFunction(const Outline& outline, const KernelFacts& facts);

/// Writes the arguments of one kernel or call node.
class CppArguments {
public:
    using Conditions = std::map<NodeName, std::string>;

    CppArguments(const Outline& outline, const Node& node, const Conditions& conditions, Identifiers& names)
        : m_outline(outline), m_node(node), m_conditions(conditions), m_names(names) {}

    /// The function, a kernel's launch, and a value for each parameter.
    Texts write(const Kernel& kernel);
    /// The statements that must come before them.
    const Texts& setup() const { return m_setup; }

private:
    std::string scalar(const Number& number, const Parameter& parameter, bool spellsType) const;
    std::string value(const Argument& argument, const Parameter& parameter, bool spellsType, bool converts);
    std::string declareStruct(const StructArgument& fields, const Parameter& parameter);
    std::string declareTensorMap(const StructArgument& fields);
    std::string launchOf(const Kernel& kernel);

    const Outline& m_outline;
    const Node& m_node;
    const Conditions& m_conditions;
    Identifiers& m_names;
    Texts m_setup;
};

} // namespace heddle::exporting

#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// These convert to the type with no loss and no warning.
std::string cppInteger(const Term& term, std::string_view type);
std::string cppElement(const Term& term, ElementType type);
/// "4, exactly<unsigned>(constants.N)".
std::string cppSides(const Outline& outline, const Dim3& size);
/// An expression for the kernel or the host function.
std::string cppFunction(const Outline& outline, const KernelFacts& facts);

/// Writes the arguments of one kernel or call node, and adds to `setup` the statements that must come before them.
class CppArguments {
public:
    CppArguments(const Outline& outline, const Kernel& kernel, Identifiers& locals, Texts& setup)
        : m_outline(outline),
          m_kernel(kernel),
          m_facts(*outline.kernels().at(kernel.function)),
          m_locals(locals),
          m_setup(setup) {}

    /// As a function call takes them.
    Texts values();
    /// As cudaKernelNodeParams does. A program also has the compiler check them against the kernel's parameters.
    Texts addresses();

private:
    struct Value {
        std::string text;
        /// That of a variable to hold it. Empty if it is one.
        std::string type;
    };

    Value value(const Argument& argument, const Parameter& parameter, const std::string& name);
    Value scalar(const Number& number, const Parameter& parameter) const;
    std::string converted(const std::string& text, const Argument& argument, const Parameter& parameter) const;
    std::string declareStruct(const StructArgument& fields, const Parameter& parameter, const std::string& name);
    std::string declareTensorMap(const StructArgument& fields, const std::string& name);

    const Outline& m_outline;
    const Kernel& m_kernel;
    const KernelFacts& m_facts;
    Identifiers& m_locals;
    Texts& m_setup;
};

} // namespace heddle::exporting

#pragma once

#include "engine/graph/Operation.h"

namespace heddle {

struct Parameter {
    /// Empty where the source gives none.
    std::string name;
    /// As C++ spells it once typedefs are resolved: "const float*", "unsigned int".
    std::string type;
    Bytes size;

    bool operator==(const Parameter&) const = default;
};

struct PointerParameter {
    /// Nothing for void, a struct or another pointer.
    std::optional<ElementType> element;
    bool isConst = false;
    /// It points to pointers, so the kernel may touch memory that no argument names.
    bool isIndirect = false;
};
struct ScalarParameter {
    ElementType type = ElementType::I32;
    bool isBool = false;
};
/// A struct or an enumeration.
struct OpaqueParameter {};
using ParameterShape = std::variant<PointerParameter, ScalarParameter, OpaqueParameter>;

ParameterShape shapeOf(const Parameter& parameter);

/// What the compiler says about one kernel.
struct KernelFacts {
    FunctionName name;
    std::string symbol;
    /// Of its definition, from 1; 0 if unknown.
    int line = 0;
    std::vector<Parameter> parameters;
    /// Whether its code holds cudaGridDependencySynchronize, and cudaTriggerProgrammaticLaunchCompletion.
    bool waits = false;
    bool triggers = false;
    Bytes staticSharedMemory;
    /// From __launch_bounds__.
    std::optional<std::uint64_t> mostThreads;
    /// From __cluster_dims__.
    std::optional<Dim3> requiredCluster;

    bool operator==(const KernelFacts&) const = default;
};

enum class Severity : std::uint8_t { Error, Warning, Note };
constexpr auto spellings(Severity /*tag*/) {
    return std::to_array<std::string_view>({"error", "warning", "note"});
}

struct Diagnostic {
    Severity severity = Severity::Error;
    /// From 1; 0 if the message has no place in the source.
    int line = 0;
    std::string message;

    bool operator==(const Diagnostic&) const = default;
};

/// The outcome of compiling one source text. A failed compile has diagnostics and no kernels.
struct SourceFacts {
    /// stableHash of the source.
    std::uint64_t sourceHash = 0;
    std::vector<KernelFacts> kernels;
    std::vector<Diagnostic> diagnostics;

    const KernelFacts* find(const FunctionName& name) const;
    bool compiled() const;
    bool operator==(const SourceFacts&) const = default;
};

} // namespace heddle

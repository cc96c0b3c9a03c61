#pragma once

#include "engine/model/Operation.h"

namespace heddle {

struct Parameter {
    /// Empty where the source gives none.
    std::string name;
    /// As C++ spells it once typedefs are resolved: "const float*", "unsigned int". Empty if a compiled file does not
    /// tell.
    std::string type;
    Bytes size;
    /// Of a member, from the start of its struct.
    Bytes offset;
    /// A struct's numbers and pointers at every depth, in the compiler's layout, named as Member::name is. An
    /// enumeration among them has an integer type. Empty for a union or a struct with bit fields or over 256 members.
    std::vector<Parameter> members;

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
/// A struct, an enumeration, or a type that is not known.
struct OpaqueParameter {};
using ParameterShape = std::variant<PointerParameter, ScalarParameter, OpaqueParameter>;

ParameterShape shapeOf(const Parameter& parameter);

/// What the compiler says about one kernel.
struct KernelFacts {
    FunctionName name;
    std::string symbol;
    /// Where it is defined, from 1; 0 if unknown.
    int line = 0;
    std::vector<Parameter> parameters;
    /// Whether its code holds cudaGridDependencySynchronize, and cudaTriggerProgrammaticLaunchCompletion.
    bool waits = false;
    bool triggers = false;
    Bytes staticSharedMemory;
    /// From __launch_bounds__.
    std::optional<std::uint64_t> maxThreads;
    /// From __cluster_dims__.
    std::optional<Dim3> requiredCluster;
    /// The linked file that defines it. Empty for the document's own source.
    std::string file;
    /// For each thread. Nothing for PTX, which the driver compiles.
    std::optional<std::uint64_t> registers;
    /// It uses a __device__ variable, which no argument names.
    bool usesGlobals = false;
    /// From a linked PTX, cubin or fatbin file, so Heddle has not seen what it does with its arguments.
    bool isPrecompiled = false;
    /// From machine code, where `waits` and `triggers` cannot be told.
    bool isMachineCode = false;

    bool operator==(const KernelFacts&) const = default;
};

/// One number or pointer that a launch passes: a whole argument, or a member of one.
struct BoundArgument {
    std::size_t index = 0;
    const Parameter* parameter = nullptr;
    /// Null for a member that the struct argument lacks.
    const Argument* value = nullptr;
    bool isMember = false;
};

/// Pairs arguments with parameters, as far as both go. A struct argument for a struct parameter gives its members.
std::vector<BoundArgument> bindArguments(const Kernel& kernel, const KernelFacts& facts);

/// The element type that carries the number to the parameter. Where the parameter's type is not known, 2 is an integer
/// and 2.0 a float, of the parameter's size.
std::optional<ElementType> carrierOf(const Number& number, const Parameter& parameter);
/// The bits to pass, or nothing if the parameter cannot hold the number.
std::optional<std::uint64_t> encodeArgument(const Number& number, const Parameter& parameter);

enum class Severity : std::uint8_t { Error, Warning, Note };
constexpr auto spellings(Severity /*tag*/) {
    return std::to_array<std::string_view>({"error", "warning", "note"});
}

struct Diagnostic {
    Severity severity = Severity::Error;
    /// From 1; 0 if the message has no place in the source.
    int line = 0;
    std::string message;
    /// The linked file that the line is in. Empty for the document's own source.
    std::string file;

    bool operator==(const Diagnostic&) const = default;
};

/// The outcome of compiling one source text. A failed compile has diagnostics and no kernels.
struct SourceFacts {
    /// Document::codeHash.
    std::uint64_t sourceHash = 0;
    std::vector<KernelFacts> kernels;
    std::vector<Diagnostic> diagnostics;
    /// The templates that were instantiated, sorted.
    std::vector<FunctionName> instances;
    /// Each path outside the toolkit at which the compiler looked for a file, found or not, as in LinkedFile::path.
    /// Sorted.
    std::vector<std::string> requestedFiles;

    const KernelFacts* find(const FunctionName& name) const;
    bool compiled() const;
    bool operator==(const SourceFacts&) const = default;
};

} // namespace heddle

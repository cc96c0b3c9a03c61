#pragma once

#include "engine/model/Operation.h"

#include <span>

namespace heddle {

/// What a kernel's code does through a pointer or to a variable. These are bits, and none is set where that cannot be
/// followed, or where the code never uses it.
enum PointerUse : std::uint16_t {
    Reads = 1U << 0U,
    Writes = 1U << 1U,
    UpdatesAtomically = 1U << 2U,
    /// Ahead of cudaGridDependencySynchronize.
    ReadsBeforeWait = 1U << 3U,
    WritesBeforeWait = 1U << 4U,
    /// In every launch, before any branch.
    IsAlwaysUsed = 1U << 5U,
    /// It may be tested for null.
    IsCompared = 1U << 6U,
    /// It is a handle for cudaGraphSetConditional.
    SetsCondition = 1U << 7U
};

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
    /// enumeration among them has "enum " before its integer type. Empty for a union or a struct with bit fields or
    /// over 256 members.
    std::vector<Parameter> members;
    /// Of PointerUse.
    std::uint32_t uses = 0;
    bool isRestrict = false;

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

/// A __device__ or __constant__ variable.
struct Variable {
    /// With its namespaces.
    std::string name;
    std::string symbol;
    Bytes size;
    bool isConstant = false;
    /// Of PointerUse, in KernelFacts::variables.
    std::uint32_t uses = 0;

    bool operator==(const Variable&) const = default;
};

/// What the compiler says about one kernel, or the text about one function of the host code.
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
    /// A function of the host code. Its stream is not among `parameters`.
    bool isCall = false;
    /// Of PointerUse, for its extern __shared__ array.
    std::uint32_t dynamicSharedUses = 0;
    /// From __block_size__.
    std::optional<Dim3> requiredBlock;
    /// Its __block_size__ gives a cluster too, so that its grid counts clusters.
    bool gridCountsClusters = false;
    /// Those that it uses.
    std::vector<Variable> variables;

    bool operator==(const KernelFacts&) const = default;
};

/// Whether they would take the same arguments, whatever the code does with them.
bool sameSignature(std::span<const Parameter> a, std::span<const Parameter> b);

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
    std::vector<Variable> variables;
    /// The facts that release 0.1.0 saved have no Parameter::uses. They serve where there is no compiler.
    bool lacksUses = false;

    const KernelFacts* find(const FunctionName& name) const;
    bool compiled() const;
    bool operator==(const SourceFacts&) const = default;
};

} // namespace heddle

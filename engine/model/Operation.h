#pragma once

#include "engine/model/Buffer.h"

#include <functional>
#include <optional>
#include <set>
#include <variant>
#include <vector>

namespace heddle {

using NodeName = Name<struct NodeTag>;
using FunctionName = Name<struct FunctionTag>;
using EventName = Name<struct EventTag>;

struct Dim3 {
    std::uint64_t x = 1;
    std::uint64_t y = 1;
    std::uint64_t z = 1;

    std::uint64_t volume() const { return saturatingProduct(saturatingProduct(x, y), z); }
    bool operator==(const Dim3&) const = default;
};

/// A pointer into a buffer. `count` narrows what the rules take the kernel to touch; the kernel never sees it.
struct BufferArgument {
    BufferRef start;
    std::optional<std::uint64_t> count;

    bool operator==(const BufferArgument&) const = default;
};

struct NullArgument {
    bool operator==(const NullArgument&) const = default;
};

/// The handle of a conditional node, for cudaGraphSetConditional.
struct ConditionArgument {
    NodeName conditional;

    bool operator==(const ConditionArgument&) const = default;
};

struct Member;

/// A struct by value, with a value for each of Parameter::members. With none, it stands for any missing argument.
struct StructArgument {
    /// Sorted by name.
    std::vector<Member> members;

    bool operator==(const StructArgument& other) const;
};

/// How sure it is that a word is an address that the node uses. The surest comes first.
enum class Certainty : std::uint8_t {
    /// An operand of a memcpy or a memset, or an argument that the kernel declares as a pointer.
    Declared,
    /// A whole argument of unknown type.
    Likely,
    /// An integer, or a word inside a struct, whose padding and unused fields hold whatever the stack did.
    Possible
};
constexpr auto spellings(Certainty /*tag*/) {
    return std::to_array<std::string_view>({"declared", "likely", "possible"});
}

/// An argument as a recorded program passed it, with the words of it that point into a buffer.
struct RawArgument {
    struct Word {
        BufferRef target;
        /// From the start of the argument.
        std::uint32_t byte = 0;
        Certainty certainty = Certainty::Declared;
        bool isReadOnly = false;
    };
    std::string bytes;
    std::vector<Word> pointers;

    /// The pointers follow from the bytes.
    bool operator==(const RawArgument& other) const { return bytes == other.bytes; }
};

using Argument = std::variant<Number, BufferArgument, NullArgument, ConditionArgument, StructArgument, RawArgument>;

struct Member {
    /// The path from the struct: "rows", "shape.rows", "weights[2]".
    std::string name;
    /// Never a struct.
    Argument value;

    bool operator==(const Member&) const = default;
};

/// Null if there is none.
const Argument* findMember(const StructArgument& fields, std::string_view name);
/// Adds or replaces, keeping the order.
void setMember(StructArgument& fields, const std::string& name, Argument value);

using BufferRanges = std::vector<BufferArgument>;

struct Kernel {
    FunctionName function;
    Dim3 grid;
    Dim3 block;
    Bytes sharedMemory;
    std::vector<Argument> arguments;
    std::optional<Dim3> cluster;
    bool cooperative = false;
    int priority = 0;
    /// Declared by the user where Heddle cannot know. With either list present, the kernel touches what the lists name,
    /// what its typed pointer arguments reach, and nothing else that matters.
    std::optional<BufferRanges> reads;
    std::optional<BufferRanges> writes;
    /// Declares that a kernel from a cubin calls cudaGridDependencySynchronize.
    bool waits = false;
    Formulas formulas;
    /// The arguments that Heddle chose and the user has not confirmed, by NumberSlot::key: "args/2".
    std::set<std::string> guessed;

    bool operator==(const Kernel&) const = default;
};

/// `rows` runs of `count` source elements. A pitch is the distance between rows in that buffer's elements.
struct Memcpy {
    BufferRef from;
    BufferRef to;
    std::optional<std::uint64_t> count;
    std::uint64_t rows = 1;
    std::optional<std::uint64_t> fromPitch;
    std::optional<std::uint64_t> toPitch;
    Formulas formulas;

    bool operator==(const Memcpy&) const = default;
};

/// `value` is in the buffer's element type.
struct Memset {
    BufferRef target;
    Number value;
    std::optional<std::uint64_t> count;
    std::uint64_t rows = 1;
    std::optional<std::uint64_t> pitch;
    Formulas formulas;

    bool operator==(const Memset&) const = default;
};

/// A host node runs none of the user's code, and picks one of these. Add and Print use a pinned buffer.
enum class HostAction : std::uint8_t { Nothing, Sleep, Add, Print };
constexpr auto spellings(HostAction /*tag*/) {
    return std::to_array<std::string_view>({"nothing", "sleep", "add", "print"});
}

/// Sleep lasts `value` microseconds. Add adds `value` to every element. Print logs the first elements.
struct Host {
    HostAction action = HostAction::Nothing;
    std::optional<BufferName> buffer;
    Number value;
    Formulas formulas;

    bool operator==(const Host&) const = default;
};

struct Empty {
    bool operator==(const Empty&) const = default;
};

struct EventRecord {
    EventName event;

    bool operator==(const EventRecord&) const = default;
};

struct EventWait {
    EventName event;

    bool operator==(const EventWait&) const = default;
};

struct Alloc {
    BufferName buffer;

    bool operator==(const Alloc&) const = default;
};

struct Free {
    BufferName buffer;

    bool operator==(const Free&) const = default;
};

/// Its one body is the nodes whose scope names it.
struct Child {
    bool operator==(const Child&) const = default;
};

enum class ConditionType : std::uint8_t { If, IfElse, While, Switch };
constexpr auto spellings(ConditionType /*tag*/) {
    return std::to_array<std::string_view>({"if", "if_else", "while", "switch"});
}

struct Conditional {
    ConditionType type = ConditionType::If;
    /// The bodies of a switch. The other types ignore it.
    std::uint64_t cases = 2;
    /// The condition's value at the start of each launch. Without one, a kernel must set it.
    std::optional<std::uint64_t> initial;

    bool operator==(const Conditional&) const = default;
};

/// A kind that Heddle shows but cannot run.
struct Other {
    std::string description;

    bool operator==(const Other&) const = default;
};

/// A call of `void f(cudaStream_t, ...)` in the document's host code, captured as a child graph. It names its function
/// and arguments as a kernel does, and uses none of the launch's fields.
struct Call : Kernel {
    bool operator==(const Call&) const = default;
};

using Operation = std::variant<Kernel, Memcpy, Memset, Host, Empty, EventRecord, EventWait, Alloc, Free, Child,
                               Conditional, Other, Call>;

/// In the order of Operation's alternatives.
enum class Kind : std::uint8_t {
    Kernel,
    Memcpy,
    Memset,
    Host,
    Empty,
    EventRecord,
    EventWait,
    Alloc,
    Free,
    Child,
    Conditional,
    Other,
    Call
};
constexpr auto spellings(Kind /*tag*/) {
    return std::to_array<std::string_view>({"kernel", "memcpy", "memset", "host", "empty", "event_record", "event_wait",
                                            "alloc", "free", "child", "conditional", "other", "call"});
}
static_assert(spellings(Kind{}).size() == std::variant_size_v<Operation>);

inline Kind kindOf(const Operation& operation) {
    return static_cast<Kind>(operation.index());
}

Operation defaultOperation(Kind kind);

/// The function and arguments of a kernel or a call. Null for other kinds.
const Kernel* invocationOf(const Operation& operation);
Kernel* invocationOf(Operation& operation);

inline constexpr std::uint32_t maxCases = 1024;
/// How many nested graphs the node has: 0 unless it is a child or a conditional.
std::uint32_t bodyCount(const Operation& operation);

/// The kernel's arguments, with each struct's members in its place.
std::vector<Argument*> leafArguments(Kernel& kernel);
std::vector<const Argument*> leafArguments(const Kernel& kernel);

/// Every buffer name in the operation, repeats included.
void forEachBufferUsed(const Operation& operation, const std::function<void(const BufferName&)>& use);
std::vector<BufferName*> bufferNames(Operation& operation);
std::vector<BufferName> buffersUsed(const Operation& operation);

} // namespace heddle

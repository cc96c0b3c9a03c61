#pragma once

#include "engine/model/Document.h"

namespace heddle {

/// The size of a buffer that Heddle makes when nothing suggests another.
inline constexpr std::uint64_t defaultBufferCount = 1024;

inline constexpr Bytes pointerSize{8};

/// An argument of a launch, or one member of it.
struct ArgumentPlace {
    std::size_t index = 0;
    /// Empty for the whole argument.
    std::string member;

    /// As in NumberSlot::key.
    std::string key() const;
    /// Null if the kernel has nothing there.
    const Argument* in(const Kernel& kernel) const;
    /// Throws Error if the kernel has too few arguments.
    void set(Kernel& kernel, Argument value) const;
};
/// Each argument of the kernel, with a struct's members in its place.
std::vector<ArgumentPlace> placesIn(const Kernel& kernel);
ArgumentPlace placeOf(const BoundArgument& bound);

/// Whether it has a pointer's size and no known type, so that it takes a pointer or a number.
bool mayBeAnything(const Parameter& parameter);
/// "const float* in", the type alone, or "a parameter of 8 bytes".
std::string declarationOf(const Parameter& parameter);
/// Whether a condition handle can be passed for it.
bool takesCondition(const Parameter& parameter);
/// Why the argument is the wrong sort of thing, or a number that does not fit: the end of a sentence. The members of a
/// struct are left to the caller.
std::optional<std::string> whyNotArgument(const Argument& argument, const Parameter& parameter);
/// Whether a kernel that takes this pointer reads the buffer's elements as what they are, or as plain bytes.
bool pointsAt(const PointerParameter& pointer, ElementType type);

/// "rows" for "shape.rows[2]".
std::string plainName(const Parameter& parameter);
/// What to call a buffer that is made for the parameter.
std::string bufferNameFor(const Parameter& parameter, const Document& document);

/// For a pointer to one of CUDA's vector types, such as float4 or __half2, what its address must be a multiple of.
std::optional<Bytes> vectorAlignment(const Parameter& parameter);

} // namespace heddle

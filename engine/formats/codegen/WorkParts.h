#pragma once

#include "engine/formats/codegen/Outline.h"

/// The parts that the same work has as a node and as a call in a stream.
namespace heddle::exporting {

/// A launch attribute: "Priority" for cudaLaunchAttributePriority, and "priority = -1".
struct CppAttribute {
    std::string name;
    std::string assignment;
};
std::vector<CppAttribute> cppAttributes(const Outline& outline, const Kernel& kernel);
/// The calls that allow the kernel its shared memory and its clusters. `function` is a void*.
Texts cppOptIns(const Outline& outline, const Kernel& kernel, const std::string& function);
/// For a listing, whose host functions only say what they do: "print x".
std::string describeHostWork(const Outline& outline, const Host& host);
std::string cppHostFunction(const Outline& outline, const Host& host);

/// A memcpy's row and pitches are in bytes.
struct CopyTerms {
    Term width;
    Term rows;
    Term toPitch;
    Term fromPitch;
};
CopyTerms termsOf(const Outline& outline, const Memcpy& copy);

/// As in cudaMemsetParams.
struct SetTerms {
    Bytes elementSize;
    Term width;
    Term rows;
    Term pitch;
};
SetTerms termsOf(const Outline& outline, const Memset& set);
/// The bits that it repeats, which both languages write alike unless they come from a formula.
std::string memsetValue(const Outline& outline, const Memset& set);

} // namespace heddle::exporting

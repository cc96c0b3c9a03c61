#pragma once

#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// "np.float32". bf16 is held as np.uint16.
std::string numpyType(ElementType type);
/// Converts a number or an array of float64 to the type, as convertElement does.
std::string numpyConversion(const std::string& values, ElementType type);

/// What the node needs and a GraphDefinition cannot give it: "a cluster size".
Texts featuresBeyondCudaCore(const Outline& outline, const Node& node);
bool passesStruct(const Node& node);

/// The cuda.core calls for one node.
struct PythonOperation {
    /// The method that adds it.
    std::string method;
    Texts arguments;
    /// Those of `update` on its node in an executable graph. Empty if it has none.
    Texts updateArguments;
    /// The statements that come first.
    Texts setup;
};

/// Writes the operations of one function, which share its variables.
class PythonOperations {
public:
    PythonOperations(const Outline& outline, Identifiers& locals) : m_outline(outline), m_locals(locals) {}

    PythonOperation of(const Node& node);
    /// A NumPy type for each struct that they pass.
    const std::string& layouts() const { return m_layouts; }

private:
    std::string value(const Argument& argument, const Parameter& parameter);
    std::string declareStruct(const StructArgument& fields, const Parameter& parameter);
    const std::string& layoutOf(const Parameter& parameter);
    PythonOperation write(const Kernel& kernel);
    PythonOperation write(const Memcpy& copy) const;
    PythonOperation write(const Memset& set) const;
    PythonOperation write(const Host& host);
    PythonOperation write(const Conditional& conditional) const;

    const Outline& m_outline;
    Identifiers& m_locals;
    const Node* m_node = nullptr;
    Texts m_setup;
    std::map<std::string, std::string> m_layoutNames;
    std::string m_layouts;
};

} // namespace heddle::exporting

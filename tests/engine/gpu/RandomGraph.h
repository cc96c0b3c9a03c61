#pragma once

#include "engine/predict/Executable.h"

#include <random>

namespace heddle::test {

/// Edits an executable's graph at random, over every node kind. Each state passes the rules, ends, and computes
/// the same buffers at every launch. The same seed gives the same edits.
class RandomGraph {
public:
    explicit RandomGraph(std::uint32_t seed);

    /// Makes one edit, and says which.
    std::string edit();
    const Executable& state() const { return m_state; }

private:
    using Edit = void (RandomGraph::*)();

    std::uint64_t below(std::uint64_t bound) { return m_random() % bound; }
    Document& document() { return m_state.version; }
    Graph& graph() { return document().graphs.front(); }
    /// Throws Error, which abandons the edit, if no node qualifies. Scaffolding never does.
    Node anyNode(std::initializer_list<Kind> kinds = {});
    Scope anyScope();
    BufferName anyBuffer();
    Operation anyOperation(Kind kind);
    Kernel anyKernel();
    NodeId place(const std::string& name, Operation operation, Scope scope);
    Operation tweaked(const Operation& operation);

    void addWork();
    void addChild();
    void addConditional();
    void addAllocation();
    void removeNode();
    void removeAllocation();
    void addDependency();
    void removeDependency();
    void retypeEdge();
    void reorderEdges();
    void replaceOperation();
    void tweakOperation();
    void changeAttribute();
    void changeConditional();
    void changeBuffer();
    void changeFlags();
    void changeSource();
    void renameAndShuffle();
    void toggleDisabled();
    void overrideNode();

    bool repair();
    bool isDeterministic() const;

    std::mt19937_64 m_random;
    Executable m_state;
    std::uint64_t m_serial = 0;
};

} // namespace heddle::test

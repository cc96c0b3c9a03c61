#pragma once

#include "engine/layout/folding/Folding.h"

#include <memory>

namespace heddle {

struct Trace;

/// Names folds after what is in them. It views the names in the graph or the trace, which must outlive it.
class FoldNames {
public:
    explicit FoldNames(const Topology& topology) : FoldNames(topology, nullptr, nullptr) {}
    FoldNames(const Trace& trace, const ObservedGraph& graph);

    /// The innermost function that made all these nodes, if it did not make the whole graph. Otherwise the two
    /// functions or kinds of work that most set them apart from the rest: "gemm, attention …". O(nodes).
    std::string of(std::span<const NodeIndex> nodes) const;

private:
    /// Positions in m_words.
    struct Label {
        std::uint32_t family = 0;
        std::uint32_t brief = 0;
        bool isKernel = true;
    };
    class Code;
    struct Word {
        std::string_view text;
        std::uint32_t uses = 0;
    };
    FoldNames(const Topology& topology, const Trace* trace, const ObservedGraph* graph);
    /// The words of the nodes, most telling first, each with the first node that has it.
    std::vector<NodeIndex> ranked(std::span<const NodeIndex> nodes, std::uint32_t Label::* word) const;

    /// Null unless the graph is named by its code.
    std::shared_ptr<const Code> m_code;
    std::vector<Label> m_labels;
    std::vector<Word> m_words;
};

} // namespace heddle

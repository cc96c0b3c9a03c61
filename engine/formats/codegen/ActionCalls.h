#pragma once

#include "engine/formats/codegen/GraphCalls.h"
#include "engine/formats/codegen/JournalSteps.h"
#include "engine/formats/codegen/Outline.h"

namespace heddle::exporting {

/// Writes the parts of an action: its heading, and its calls on nodes and on user objects.
class ActionCalls {
public:
    ActionCalls(const Outline& outline, Lines& lines) : m_outline(outline), m_lines(lines), m_calls(lines) {}

    /// Gives its line.
    std::size_t heading(std::string_view text);
    /// Without `withValues`, the graph on show no longer tells what the node was given.
    void updateNodes(const std::vector<NodeName>& nodes, bool withValues);
    void setEnabled(const NodeName& node, bool isEnabled);

    /// Those that the step made, and that a graph retained or released, under a heading.
    void graphReferences(const JournalStep& step, const JournalNames& names);
    /// A node update retains nothing, so the program holds these references itself, until a graph update.
    void retain(const std::vector<AttachmentId>& objects, const JournalStep& step, const JournalNames& names);
    void release(const std::vector<AttachmentId>& objects, const JournalNames& names);
    void destructors(const JournalStep& step, const JournalNames& names);

    Listing finish();

private:
    template <class Item, class Write>
    void firstOf(const std::vector<Item>& items, std::string_view noun, const Write& write);
    void updateNode(NodeIndex index, bool withValues);
    void mark(const NodeName& node, std::size_t first) {
        m_ranges.push_back({node, std::nullopt, first, m_lines.count()});
    }

    const Outline& m_outline;
    Lines& m_lines;
    GraphCalls m_calls;
    std::vector<ListedRange> m_ranges;
    std::vector<std::size_t> m_headings;
};

} // namespace heddle::exporting

#include "engine/formats/codegen/ActionCalls.h"

#include "engine/formats/codegen/CppOperations.h"
#include "engine/formats/codegen/PythonOperations.h"

#include <algorithm>

namespace heddle::exporting {
namespace {

bool isMadeIn(const JournalStep& step, AttachmentId object) {
    return std::ranges::count(step.all<AttachmentMade>(), object, &AttachmentMade::id) > 0;
}

std::string creationOf(const std::string& object) {
    return fmt::format("cudaUserObjectCreate(&{}, data, destroy, 1, cudaUserObjectNoDestructorSync);", object);
}

} // namespace

template <class Item, class Write>
void ActionCalls::firstOf(const std::vector<Item>& items, std::string_view noun, const Write& write) {
    constexpr std::size_t maxWritten = 3;
    const std::size_t written = items.size() > maxWritten ? maxWritten - 1 : items.size();
    std::for_each_n(items.begin(), written, write);
    if (written < items.size()) {
        m_lines.addComment(fmt::format("The same for {} more {}s.", items.size() - written, noun));
    }
}

std::size_t ActionCalls::heading(std::string_view text) {
    m_lines.addGap();
    m_headings.push_back(m_lines.count());
    m_lines.add(fmt::format("{}{}", m_lines.commentMark(), commentText(text)));
    return m_headings.back();
}

void ActionCalls::updateNodes(const std::vector<NodeName>& nodes, bool withValues) {
    const auto updateAnyNode = [this] {
        m_calls.add("cudaGraphExecNodeSetParams(exec, node, &params);", "executable[node].update(...)");
    };
    if (nodes.empty()) {
        updateAnyNode();
    }
    firstOf(nodes, "node", [&](const NodeName& name) {
        const auto index = m_outline.topology().indexOf(name);
        index ? updateNode(*index, withValues) : updateAnyNode();
    });
}

void ActionCalls::updateNode(NodeIndex index, bool withValues) {
    const std::size_t first = m_lines.count();
    const std::string& handle = m_outline.handle(index);
    Identifiers locals = m_outline.locals();
    if (m_outline.topology().node(index).kind() == Kind::Empty) {
        m_lines.addComment(fmt::format("{} is an empty node, which has no parameters to set.", handle));
    } else if (m_outline.language() == Language::Cpp) {
        CppOperation operation = cppOperation(m_outline, index, handle, locals);
        if (operation.update.empty()) {
            operation = {.update = "cudaGraphExecNodeSetParams", .arguments = {"&params"}};
        } else if (!withValues && operation.arguments != Texts{"&params"}) {
            operation.arguments = {"..."};
        }
        m_lines.addStatements(withValues ? operation.setup : Texts());
        m_lines.addStatement(operation.updateCall(handle) + ';');
    } else if (const PythonOperation operation =
                   PythonOperations(m_outline, locals).of(m_outline.topology().node(index));
               operation.updateArguments.empty()) {
        m_lines.addComment(fmt::format("cuda.core cannot update {}: see the C++.", handle));
    } else {
        m_lines.addStatements(withValues ? operation.setup : Texts());
        m_lines.addCall(fmt::format("executable[{}].update", handle),
                        withValues ? operation.updateArguments : Texts{"..."});
    }
    mark(m_outline.topology().node(index).name, first);
}

void ActionCalls::setEnabled(const NodeName& node, bool isEnabled) {
    if (const auto index = m_outline.topology().indexOf(node)) {
        const std::size_t first = m_lines.count();
        m_calls.setEnabled(m_outline.handle(*index), isEnabled);
        mark(node, first);
    }
}

void ActionCalls::graphReferences(const JournalStep& step, const JournalNames& names) {
    const auto isByCall = [&](const auto* entry) {
        return names.kindOf(entry->owner) == OwnerKind::Graph || names.kindOf(entry->owner) == OwnerKind::ChildCopy;
    };
    std::vector<const Retained*> retained;
    std::vector<const Dropped*> dropped;
    std::ranges::copy_if(step.all<Retained>(), std::back_inserter(retained), isByCall);
    std::ranges::copy_if(step.all<Dropped>(), std::back_inserter(dropped), isByCall);
    if (retained.empty() && dropped.empty()) {
        return;
    }
    heading(retained.empty()  ? "The graph releases user objects"
            : dropped.empty() ? "The graph retains user objects"
                              : "The graph replaces user objects");
    if (m_outline.language() == Language::Python) {
        return m_lines.addComment("cuda.core does this itself, for the objects that a node is given.");
    }
    firstOf(retained, "user object", [&](const Retained* entry) {
        const std::size_t first = m_lines.count();
        const std::string object = names.of(entry->attachment);
        if (isMadeIn(step, entry->attachment)) {
            m_lines.addStatement(creationOf(object));
        }
        // A program's journal does not tell whether it moved its own reference.
        m_lines.addStatement(
            fmt::format("cudaGraphRetainUserObject({}, {}, 1, {});", names.of(entry->owner), object,
                        names.nodeOf(entry->attachment).text.empty() ? "flags" : "cudaGraphUserObjectMove"));
        mark(names.nodeOf(entry->attachment), first);
    });
    firstOf(dropped, "user object", [&](const Dropped* entry) {
        m_lines.addStatement(
            fmt::format("cudaGraphReleaseUserObject({}, {}, 1);", names.of(entry->owner), names.of(entry->attachment)));
    });
}

void ActionCalls::retain(const std::vector<AttachmentId>& objects, const JournalStep& step, const JournalNames& names) {
    if (m_outline.language() == Language::Cpp) {
        firstOf(objects, "user object", [&](AttachmentId id) {
            m_lines.addStatement(isMadeIn(step, id) ? creationOf(names.of(id))
                                                    : fmt::format("cudaUserObjectRetain({}, 1);", names.of(id)));
        });
    }
}

void ActionCalls::release(const std::vector<AttachmentId>& objects, const JournalNames& names) {
    if (m_outline.language() == Language::Cpp) {
        firstOf(objects, "user object", [&](AttachmentId id) {
            m_lines.addStatement(fmt::format("cudaUserObjectRelease({}, 1);", names.of(id)));
        });
    }
}

void ActionCalls::destructors(const JournalStep& step, const JournalNames& names) {
    firstOf(step.all<Released>(), "user object", [&](const Released* entry) {
        m_lines.addComment(
            fmt::format("{} has no owner left, so CUDA runs its destructor.", names.of(entry->attachment)));
    });
}

Listing ActionCalls::finish() {
    Listing listing = listingOf(m_lines, std::move(m_ranges));
    listing.headings = std::move(m_headings);
    return listing;
}

} // namespace heddle::exporting

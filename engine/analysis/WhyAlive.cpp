#include "engine/analysis/WhyAlive.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

namespace heddle {
namespace {

constexpr std::size_t maxReasons = 8;

/// "The graph", "Clone 2".
std::string subjectOf(const OwnerMade& owner) {
    std::string title = titleOf(owner);
    if (owner.name.empty() || owner.kind == OwnerKind::ChildCopy) {
        return "The " + title;
    }
    title[0] = static_cast<char>(std::toupper(title[0]));
    return title;
}

bool isSupersededIn(const History& history, const AttachmentMade& old, OwnerId owner) {
    const auto& attachments = history.attachments();
    return std::any_of(attachments.upper_bound(old.id), attachments.end(), [&](const auto& entry) {
        return !entry.second.released && !old.node.text.empty() && entry.second.made.node == old.node &&
               std::ranges::count(history.ownersOf(entry.first), owner) > 0;
    });
}

std::string reasonOf(const History& history, const AttachmentMade& attachment, const OwnerMade& owner) {
    const std::string subject = subjectOf(owner);
    switch (owner.kind) {
    case OwnerKind::Graph:
        return subject + " holds it until the node is changed or removed.";
    case OwnerKind::Clone:
        return subject + " holds it until that clone is destroyed.";
    case OwnerKind::ChildCopy:
        return subject + " holds it until the node, or the child node, is changed or removed.";
    case OwnerKind::Executable:
        return subject + (isSupersededIn(history, attachment, owner.id)
                              ? " no longer uses it, but a node update such as cudaGraphExecKernelNodeSetParams does "
                                "not release old attachments. It stays alive until cudaGraphExecUpdate, or until the "
                                "executable graph is destroyed."
                              : " holds it until it is updated or destroyed.");
    case OwnerKind::Launch:
        return subject + " is in flight, and holds it until it ends.";
    }
    return {};
}

Answer answerFor(const History& history, const std::string& name,
                 const std::function<bool(const AttachmentMade&)>& concerns) {
    std::vector<AttachmentId> alive;
    std::optional<std::pair<Nanoseconds, AttachmentId>> lastReleased;
    for (const auto& [id, attachment] : history.attachments()) {
        if (!concerns(attachment.made)) {
            continue;
        }
        if (attachment.released) {
            lastReleased = std::max(lastReleased, std::optional(std::pair(*attachment.released, id)));
        } else {
            alive.push_back(id);
        }
    }
    if (alive.empty() && !lastReleased) {
        return {fmt::format("No attachment has held {}.", name)};
    }
    if (alive.empty()) {
        return {fmt::format("Nothing holds {} any more.", name), {whyAlive(history, lastReleased->second).verdict}};
    }
    Answer answer{fmt::format("{} is alive in {}.", name, counted(alive.size(), "attachment"))};
    for (const AttachmentId id : std::span(alive).first(std::min(alive.size(), maxReasons))) {
        answer.reasons.push_back(fmt::format("{}: {}", titleOf(history.attachments().at(id).made),
                                             fmt::join(whyAlive(history, id).reasons, " ")));
    }
    if (alive.size() > maxReasons) {
        answer.reasons.push_back(fmt::format("And {} more.", alive.size() - maxReasons));
    }
    return answer;
}

} // namespace

std::string titleOf(const AttachmentMade& attachment) {
    return attachment.node.text.empty() ? fmt::format("user object {}", attachment.id.value)
                                        : fmt::format("{}, version {}", attachment.node.text, attachment.version);
}

std::string contentsOf(const AttachmentMade& attachment) {
    std::vector<std::string> parts(attachment.hasModule ? 1 : 0, "module");
    std::ranges::transform(attachment.buffers, std::back_inserter(parts), &BufferName::text);
    parts.insert(parts.end(), attachment.hasEvent ? 1 : 0, "event");
    parts.insert(parts.end(), attachment.hasHostPayload ? 1 : 0, "host payload");
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string titleOf(const OwnerMade& owner) {
    std::string kind(spellings(OwnerKind{}).at(static_cast<std::size_t>(owner.kind)));
    if (owner.name.empty()) {
        return kind;
    }
    const bool isSeveral = owner.kind == OwnerKind::Launch && owner.name.find(" to ") != std::string::npos;
    return fmt::format("{}{} {}", kind, owner.kind == OwnerKind::ChildCopy ? " in" : (isSeveral ? "es" : ""),
                       owner.name);
}

std::string whyReleased(const History& history, AttachmentId attachment) {
    if (!history.attachments().at(attachment).released) {
        return {};
    }
    const std::vector<History::Hold> holds = history.holdsOf(attachment);
    if (holds.empty()) {
        return "no graph ever held it";
    }
    // Of holds that end together, the one that began last counts.
    const auto last = std::max_element(holds.rbegin(), holds.rend(), [](const auto& a, const auto& b) {
        return a.end.value_or(Nanoseconds::max()) < b.end.value_or(Nanoseconds::max());
    });
    const OwnerMade& owner = history.owners().at(last->owner).made;
    const auto next =
        std::ranges::upper_bound(history.steps(), last->end.value_or(Nanoseconds::max()), {}, &History::Step::time);
    if (owner.kind == OwnerKind::Executable && next != history.steps().begin() &&
        std::prev(next)->taken.kind == StepKind::ReleaseOld) {
        return "a graph update dropped it";
    }
    return fmt::format("the {} was its last owner", spellings(OwnerKind{}).at(static_cast<std::size_t>(owner.kind)));
}

Answer whyAlive(const History& history, AttachmentId attachment) {
    const History::Attachment& known = history.attachments().at(attachment);
    const std::string title = titleOf(known.made);
    if (known.released) {
        return {fmt::format("{} was released: {}.", title, whyReleased(history, attachment))};
    }
    const std::vector<OwnerId> owners = history.ownersOf(attachment);
    if (owners.empty()) {
        return {title + " has no owner.",
                {"Nothing refers to its user object, but the driver has not yet run the destructor."}};
    }
    Answer answer{fmt::format("{} has {}.", title, counted(owners.size(), "owner"))};
    for (const OwnerId owner : std::span(owners).first(std::min(owners.size(), maxReasons))) {
        answer.reasons.push_back(reasonOf(history, known.made, history.owners().at(owner).made));
    }
    return answer;
}

Answer whyAlive(const History& history, const NodeName& node) {
    return answerFor(history, node.text, [&](const AttachmentMade& made) { return made.node == node; });
}

Answer whyAlive(const History& history, const BufferName& buffer) {
    return answerFor(history, buffer.text,
                     [&](const AttachmentMade& made) { return std::ranges::count(made.buffers, buffer) > 0; });
}

} // namespace heddle

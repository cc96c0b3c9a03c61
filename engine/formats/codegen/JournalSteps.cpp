#include "engine/formats/codegen/JournalSteps.h"

#include "engine/formats/codegen/SourceText.h"

namespace heddle::exporting {
namespace {

template <class Id, class Made>
const Made* madeAs(const std::map<Id, const Made*>& known, Id id) {
    const auto found = known.find(id);
    return found == known.end() ? nullptr : found->second;
}

} // namespace

std::vector<JournalStep> stepsOf(std::span<const JournalEntry> journal) {
    std::vector<JournalStep> steps(1);
    std::size_t first = 0;
    for (std::size_t at = 0; at < journal.size(); ++at) {
        if (const auto* taken = std::get_if<StepTaken>(&journal[at].what)) {
            steps.push_back({taken});
            first = at + 1;
        }
        steps.back().entries = journal.subspan(first, at + 1 - first);
    }
    return steps;
}

void JournalNames::add(const JournalStep& step) {
    for (const JournalEntry& entry : step.entries) {
        std::visit(Overloaded{[this](const AttachmentMade& made) { m_attachments[made.id] = &made; },
                              [this](const OwnerMade& made) { m_owners[made.id] = &made; },
                              [this](const SourceDescribed& made) { m_sources[made.id] = &made; },
                              [this](const Allocated& made) { m_allocations[made.id] = &made; },
                              [](const auto& /*other*/) {}},
                   entry.what);
    }
}

std::string JournalNames::of(AttachmentId id) const {
    const AttachmentMade* made = madeAs(m_attachments, id);
    return made == nullptr || made->node.text.empty()
               ? fmt::format("object{}", id.value)
               : fmt::format("{}_v{}", plainIdentifier(made->node.text), made->version);
}

std::string JournalNames::of(OwnerId id) const {
    const OwnerMade* made = madeAs(m_owners, id);
    if (made == nullptr) {
        return "graph";
    }
    return plainIdentifier(made->kind == OwnerKind::ChildCopy ? made->name + "Body"
                           : made->kind == OwnerKind::Clone   ? "clone" + made->name
                                                              : "graph" + made->name);
}

std::string JournalNames::of(SourceId id) const {
    return find(id) == nullptr ? "pool" : plainIdentifier(find(id)->name);
}

std::string JournalNames::of(AllocationId id) const {
    const Allocated* made = madeAs(m_allocations, id);
    return made == nullptr || made->buffer.text.empty() ? fmt::format("block{}", id.value)
                                                        : plainIdentifier(made->buffer.text);
}

NodeName JournalNames::nodeOf(AttachmentId id) const {
    const AttachmentMade* made = madeAs(m_attachments, id);
    return made == nullptr ? NodeName() : made->node;
}

OwnerKind JournalNames::kindOf(OwnerId id) const {
    const OwnerMade* made = madeAs(m_owners, id);
    return made == nullptr ? OwnerKind::Graph : made->kind;
}

const SourceDescribed* JournalNames::find(SourceId id) const {
    return madeAs(m_sources, id);
}

} // namespace heddle::exporting

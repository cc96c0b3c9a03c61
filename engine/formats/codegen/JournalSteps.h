#pragma once

#include "engine/predict/JournalEntries.h"

#include <map>
#include <span>

namespace heddle::exporting {

/// A step, with what it caused. A program's journal may start with entries that follow no step.
struct JournalStep {
    const StepTaken* taken = nullptr;
    std::span<const JournalEntry> entries;

    bool is(StepKind kind) const { return taken != nullptr && taken->kind == kind; }
    template <class What>
    std::vector<const What*> all() const {
        std::vector<const What*> found;
        for (const JournalEntry& entry : entries) {
            if (const auto* what = std::get_if<What>(&entry.what)) {
                found.push_back(what);
            }
        }
        return found;
    }
};

/// They refer to the journal.
std::vector<JournalStep> stepsOf(std::span<const JournalEntry> journal);

/// What the steps so far have made, as code names it. Unlike a History, it takes an id that the journal never gave.
class JournalNames {
public:
    void add(const JournalStep& step);

    /// "scale_v2".
    std::string of(AttachmentId id) const;
    /// "graph", "clone2".
    std::string of(OwnerId id) const;
    std::string of(SourceId id) const;
    std::string of(AllocationId id) const;

    NodeName nodeOf(AttachmentId id) const;
    OwnerKind kindOf(OwnerId id) const;
    /// Null for one that has not been described.
    const SourceDescribed* find(SourceId id) const;

private:
    std::map<AttachmentId, const AttachmentMade*> m_attachments;
    std::map<OwnerId, const OwnerMade*> m_owners;
    std::map<SourceId, const SourceDescribed*> m_sources;
    std::map<AllocationId, const Allocated*> m_allocations;
};

} // namespace heddle::exporting

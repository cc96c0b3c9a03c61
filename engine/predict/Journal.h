#pragma once

#include "engine/predict/JournalEntries.h"
#include "engine/predict/Plan.h"

#include <functional>
#include <map>

namespace heddle {

/// Assigns ids and collects journal entries, for a real workspace or a predicted one.
class Journal {
public:
    using What = decltype(JournalEntry::what);

    explicit Journal(std::function<Nanoseconds()> clock) : m_clock(std::move(clock)) {}

    /// The one function that any thread may call.
    Nanoseconds now() const { return m_clock(); }
    const std::function<Nanoseconds()>& clock() const { return m_clock; }

    void note(What what) { note(now(), std::move(what)); }
    void note(Nanoseconds time, What what) { m_pending.push_back({time, std::move(what)}); }
    void step(StepKind kind, std::string label, ExecutableId executable = {}, SourceId source = {});
    /// Zero, with nothing noted, for a node that points to nothing that could be destroyed.
    AttachmentId attachmentMade(const Document& document, const Node& node);
    /// Gives it its id.
    OwnerId ownerMade(OwnerMade owner, std::optional<Nanoseconds> time = std::nullopt);

    /// What has been noted since the last call.
    std::vector<JournalEntry> take();

private:
    std::function<Nanoseconds()> m_clock;
    std::vector<JournalEntry> m_pending;
    std::unordered_map<std::string, std::uint32_t> m_versions;
    AttachmentId m_lastAttachment;
    OwnerId m_lastOwner;
};

/// Notes an owner's making and its end.
class ScopedOwner {
public:
    ScopedOwner(Journal& journal, OwnerMade owner, std::optional<Nanoseconds> time = std::nullopt)
        : m_journal(journal), m_id(journal.ownerMade(std::move(owner), time)) {}
    ScopedOwner(const ScopedOwner&) = delete;
    ScopedOwner& operator=(const ScopedOwner&) = delete;
    ~ScopedOwner() { end(); }

    OwnerId id() const { return m_id; }
    void end();

private:
    Journal& m_journal;
    OwnerId m_id;
};

/// The child node whose copy of its graph retains this node's attachment. Nothing where the graph itself does: at
/// the top level, and at any depth inside a conditional.
std::optional<NodeIndex> holdingChild(const Topology& topology, NodeIndex index);

/// "edit scale", "update 3 nodes". The plan leads to `topology`.
std::string labelOfEdit(const Topology& topology, const Plan& plan);
std::string labelOfNodeUpdate(const Topology& topology, const Plan& plan);
/// "4" or "4 to 103", and "launch 4" or "launches 4 to 103".
std::string nameOfLaunches(std::uint32_t first, std::uint32_t count);
std::string labelOfLaunches(std::uint32_t first, std::uint32_t count);

/// Why the driver cannot clone this graph, if it cannot.
std::optional<std::string> whyNotClone(const Topology& topology);

} // namespace heddle

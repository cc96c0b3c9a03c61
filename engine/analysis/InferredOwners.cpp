#include "engine/analysis/InferredOwners.h"

#include "engine/trace/Observations.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

namespace heddle {
namespace {

class OwnerJournal {
public:
    OwnerJournal(const Trace& trace, std::vector<JournalEntry>& journalEntries)
        : m_trace(trace), m_journalEntries(journalEntries) {}

    void addEntries() {
        std::multimap<Nanoseconds, std::function<void()>> script;
        std::map<Ref<ObservedExecutable>, Nanoseconds> holding;
        for (const OwnershipEvent& event : m_trace.observations->ownership) {
            script.emplace(event.time, [this, &event] { apply(event); });
            if (event.executable) {
                holding.try_emplace(event.executable, event.time);
            }
        }
        for (std::uint32_t index = 0; index < m_trace.launches.size(); ++index) {
            const ObservedLaunch& launch = m_trace.launches[index];
            if (const auto extent = extentOf(m_trace, launch); extent && holding.contains(launch.executable)) {
                const Nanoseconds start = timeOf(m_trace, launch);
                script.emplace(start, [this, index] { beginLaunch({index}); });
                script.emplace(std::max(start, extent->end), [this, index] { end({OwnerKind::Launch, index}); });
            }
        }
        for (const auto& [executable, since] : holding) {
            if (const auto destroyed = m_trace[executable].destroyed) {
                const OwnerKey key{OwnerKind::Executable, executable.index};
                script.emplace(std::max(since, *destroyed), [this, key] { end(key); });
            }
        }
        for (const auto& [time, act] : script) {
            m_now = time;
            act();
        }
    }

private:
    using OwnerKey = std::pair<OwnerKind, std::uint32_t>;
    /// How many references to each object.
    using References = std::map<std::uint32_t, std::uint64_t>;
    struct Owner {
        OwnerId id;
        References references;
    };
    struct Object {
        std::uint64_t ofProgram = 0;
        std::uint64_t owners = 0;
        bool isReleased = false;
    };

    template <class What>
    void say(What what) {
        m_journalEntries.push_back({m_now, std::move(what)});
    }

    Owner& owner(OwnerKey key, OwnerMade made) {
        const auto [entry, isNew] = m_owners.try_emplace(key);
        if (isNew) {
            made.id = entry->second.id = OwnerId{++m_lastOwner};
            say(std::move(made));
        }
        return entry->second;
    }
    Owner& graph(std::uint32_t number, OwnerKind kind = OwnerKind::Graph) {
        return owner({OwnerKind::Graph, number}, {.kind = kind, .name = std::to_string(number)});
    }
    Owner& executable(Ref<ObservedExecutable> ref) {
        return owner(
            {OwnerKind::Executable, ref.index},
            {.kind = OwnerKind::Executable, .name = std::to_string(ref.index + 1), .executable = {ref.index + 1}});
    }

    Object& object(std::uint32_t number) {
        const auto [entry, isNew] = m_objects.try_emplace(number);
        if (isNew) {
            say(AttachmentMade{.id = {number}, .version = 1});
        }
        return entry->second;
    }

    void releaseIfUnheld(std::uint32_t number) {
        if (Object& each = object(number); each.ofProgram == 0 && each.owners == 0 && !each.isReleased) {
            each.isReleased = true;
            say(Released{{number}});
        }
    }

    void retain(Owner& by, std::uint32_t number, std::uint64_t count) {
        Object& held = object(number);
        if (!by.references.contains(number)) {
            ++held.owners;
            say(Retained{by.id, {number}});
        }
        by.references[number] += count;
    }

    void drop(Owner& by, std::uint32_t number, std::uint64_t count) {
        const auto entry = by.references.find(number);
        if (entry == by.references.end()) {
            return;
        }
        if (entry->second > count) {
            entry->second -= count;
            return;
        }
        by.references.erase(entry);
        --object(number).owners;
        say(Dropped{by.id, {number}});
        releaseIfUnheld(number);
    }

    void copy(const References& from, Owner& to, bool replaces) {
        const References old = to.references;
        for (const auto& [number, count] : from) {
            retain(to, number, count);
        }
        for (const auto& [number, count] : replaces ? old : References{}) {
            drop(to, number, count);
        }
    }

    void apply(const OwnershipEvent& event) {
        switch (event.change) {
        case OwnershipChange::ObjectMade:
        case OwnershipChange::ObjectRetained:
            object(event.object).ofProgram += event.count;
            break;
        case OwnershipChange::GraphRetained:
            retain(graph(event.graph), event.object, event.count);
            break;
        case OwnershipChange::GraphTookOver:
            retain(graph(event.graph), event.object, event.count);
            [[fallthrough]];
        case OwnershipChange::ObjectReleased:
            object(event.object).ofProgram -= std::min<std::uint64_t>(event.count, object(event.object).ofProgram);
            releaseIfUnheld(event.object);
            break;
        case OwnershipChange::GraphReleased:
            drop(graph(event.graph), event.object, event.count);
            break;
        case OwnershipChange::Cloned: {
            const References from = graph(event.original).references;
            copy(from, graph(event.graph, OwnerKind::Clone), false);
            break;
        }
        case OwnershipChange::GraphDestroyed:
            end({OwnerKind::Graph, event.graph});
            break;
        case OwnershipChange::Adopted: {
            const References from = graph(event.graph).references;
            copy(from, executable(event.executable), true);
            break;
        }
        }
    }

    /// A launch holds all that its executable does, without a journal entry for each.
    void beginLaunch(Ref<ObservedLaunch> launch) {
        const auto ref = m_trace[launch].executable;
        const Owner& parent = executable(ref);
        Owner& made = owner({OwnerKind::Launch, launch.index},
                            {{}, OwnerKind::Launch, std::to_string(++m_launchCounts[ref]), {ref.index + 1}, parent.id});
        made.references = parent.references;
        for (const auto& [number, count] : made.references) {
            ++object(number).owners;
        }
    }

    void end(OwnerKey key) {
        if (const auto entry = m_owners.extract(key)) {
            say(OwnerEnded{entry.mapped().id});
            for (const auto& [number, count] : entry.mapped().references) {
                --object(number).owners;
                releaseIfUnheld(number);
            }
        }
    }

    const Trace& m_trace;
    std::vector<JournalEntry>& m_journalEntries;
    Nanoseconds m_now{};
    std::uint32_t m_lastOwner = 0;
    std::map<OwnerKey, Owner> m_owners;
    std::map<std::uint32_t, Object> m_objects;
    std::map<Ref<ObservedExecutable>, std::uint32_t> m_launchCounts;
};

} // namespace

void addInferredOwners(const Trace& trace, std::vector<JournalEntry>& journalEntries) {
    OwnerJournal(trace, journalEntries).addEntries();
}

} // namespace heddle

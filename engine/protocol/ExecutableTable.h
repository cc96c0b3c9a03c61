#pragma once

#include "engine/base/Error.h"
#include "engine/predict/Journal.h"

namespace heddle {

/// The executable graphs and clones of a workspace, real or predicted, and the steps on them that both take alike.
template <class Executable>
class ExecutableTable {
public:
    explicit ExecutableTable(Journal& journal) : m_journal(journal) {}

    Executable& launchable(ExecutableId id) {
        if (!known(id).owner()) {
            throw Error("That executable graph has been destroyed. Run instantiates it again.");
        }
        return known(id);
    }

    /// `copy` makes the driver's clone, which is kept until that is destroyed.
    void clone(ExecutableId id, const std::function<std::shared_ptr<void>()>& copy = {}) {
        const Executable& executable = known(id);
        if (!executable.graphOwner()) {
            throw Error("That graph has been destroyed. Run builds it again.");
        }
        if (const auto obstacle = whyNotClone(executable.defined())) {
            throw Error(*obstacle);
        }
        m_journal.step(StepKind::Clone, "clone", id);
        Clone made{copy ? copy() : nullptr, std::to_string(++m_clonesMade)};
        made.owner = std::make_unique<ScopedOwner>(m_journal, OwnerMade{{}, OwnerKind::Clone, made.name, id});
        const OwnerId owner = made.owner->id();
        m_journal.note(HoldsCopied{executable.graphOwner(), owner});
        m_clones.emplace(owner, std::move(made));
    }

    /// With its graph. Ignores one that does not exist.
    void destroy(ExecutableId id) {
        if (executables.contains(id)) {
            m_journal.step(StepKind::Destroy, "destroy graph and executable graph", id);
            executables.erase(id);
        }
    }

    void destroy(OwnerId owner) {
        if (const auto clone = m_clones.extract(owner)) {
            m_journal.step(StepKind::Destroy, "destroy clone " + clone.mapped().name);
            return;
        }
        for (auto& [id, executable] : executables) {
            if (owner && executable.graphOwner() == owner) {
                m_journal.step(StepKind::Destroy, "destroy graph", id);
                return executable.destroyGraph();
            }
            if (owner && executable.owner() == owner) {
                m_journal.step(StepKind::Destroy, "destroy executable graph", id);
                return executable.destroyExecutable();
            }
        }
        throw Error("Only a graph, a clone or an executable graph that still exists can be destroyed.");
    }

    std::map<ExecutableId, Executable> executables;

private:
    struct Clone {
        std::shared_ptr<void> graph;
        std::string name;
        /// After the graph, so that its end is noted before the driver can release anything.
        std::unique_ptr<ScopedOwner> owner;
    };

    Executable& known(ExecutableId id) {
        if (!executables.contains(id)) {
            throw Error("That executable graph does not exist yet. Run the graph first.");
        }
        return executables.at(id);
    }

    Journal& m_journal;
    std::map<OwnerId, Clone> m_clones;
    std::uint32_t m_clonesMade = 0;
};

} // namespace heddle

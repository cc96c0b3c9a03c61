#include "ui/session/Runner.h"

/// The two short cuts by which Live answers an edit sooner than a whole run could.
namespace heddle::ui {

void Runner::hurryNumbers(const Graph& next) {
    const auto executable = std::ranges::find(m_executables, m_current, &Executable::id);
    if (!m_live || !isIdle() || !m_sent || next.nodes.size() < largeLiveGraph || executable == m_executables.end() ||
        !executable->followsEditor || !executable->overrides.empty() || !m_unavailable.isEmpty()) {
        return;
    }
    if (auto request = numbersRequestFor(m_current, m_sent->definitions.front(), next)) {
        start(std::move(*request));
    }
}

/// A run's first launches, one timed and one traced, come ahead of the rest, and make a run of their own until then.
void Runner::showFirstLaunch() {
    const RunPointer open = RunCollector(m_collector).takeUnfinished();
    if (m_live && !m_discard && m_launches > 1 && open && open->launches.size() == 1 &&
        open->topology.size() < largeLiveGraph) {
        const auto first = std::make_shared<Run>(*open);
        first->complete = true;
        m_session.showRun(first, true);
    }
}

} // namespace heddle::ui

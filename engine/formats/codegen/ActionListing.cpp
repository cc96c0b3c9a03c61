#include "engine/formats/codegen/ActionCalls.h"
#include "engine/formats/codegen/MemoryCalls.h"
#include "engine/predict/Disabling.h"

#include <algorithm>
#include <utility>

namespace heddle {
namespace exporting {
namespace {

/// The node of each call of cudaGraphNodeSetEnabled, and whether the call enables it.
std::vector<std::pair<NodeName, bool>> switchesIn(const std::vector<Reason>& reasons) {
    std::vector<std::pair<NodeName, bool>> switches;
    for (const Reason& reason : reasons) {
        for (const bool isEnabled : {false, true}) {
            if (!reason.nodes.empty() && reason == reasonForEnabling(reason.nodes.front(), isEnabled)) {
                switches.emplace_back(reason.nodes.front(), isEnabled);
            }
        }
    }
    return switches;
}

class ActionLister {
public:
    ActionLister(const GraphToList& subject, const ActionsToList& actions, const Outline& outline, Lines& lines)
        : m_subject(subject),
          m_actions(actions),
          m_graph(subject.document.graphs.at(subject.graph)),
          m_steps(stepsOf(actions.journal)),
          m_lines(lines),
          m_calls(lines),
          m_parts(outline, lines) {
        if (actions.applied) {
            const Topology before(actions.applied->graphs.front());
            const Topology after(m_graph);
            m_plan = planUpdate({*actions.applied, before}, {subject.document, after});
            m_isEdited = m_plan.method != UpdateMethod::None;
            planDisabling(m_plan, {before, disabledIn(before.graph())}, {after, disabledIn(m_graph)});
        }
    }

    Listing list() {
        constexpr std::size_t maxSteps = 40;
        for (m_at = 0; m_at < m_steps.size(); ++m_at) {
            const JournalStep& step = m_steps[m_at];
            const SourceDescribed* source = step.taken != nullptr ? m_names.find(step.taken->source) : nullptr;
            m_names.add(step);
            const std::vector<AttachmentId> released = followReferences(step);
            if (m_at + maxSteps < m_steps.size()) {
                continue;
            }
            if (step.taken != nullptr) {
                listStep(step, source);
            }
            m_parts.release(released, m_names);
            m_parts.graphReferences(step, m_names);
            m_parts.destructors(step, m_names);
        }
        listPending();
        if (m_lines.count() == 0) {
            m_lines.addComment(m_subject.observed ? "This file tells of no actions."
                                                  : "Each run or update shows its call here.");
        }
        Listing listing = m_parts.finish();
        listing.focus = m_focus;
        return listing;
    }

private:
    bool isFollowedBy(std::initializer_list<StepKind> kinds) const {
        return std::ranges::any_of(std::span(m_steps).subspan(m_at + 1), [&](const JournalStep& later) {
            return std::ranges::count(kinds, later.taken->kind) > 0;
        });
    }
    void begin(std::string_view heading) {
        m_focus = m_parts.heading(heading);
        m_awaitsLaunch = false;
    }
    /// The launch that a Run makes next leaves the focus on this.
    void beginUpdate(std::string_view heading) {
        begin(heading);
        m_awaitsLaunch = true;
    }

    /// Those that node updates gave the executable graph. A program's journal does not tell.
    std::vector<AttachmentId> updatedIn(const JournalStep& step) const {
        std::vector<AttachmentId> objects;
        for (const Retained* retained : step.all<Retained>()) {
            if (!m_subject.observed && m_names.kindOf(retained->owner) == OwnerKind::Executable) {
                objects.push_back(retained->attachment);
            }
        }
        return objects;
    }
    bool ends(const JournalStep& step, OwnerKind kind) const {
        return std::ranges::any_of(step.all<OwnerEnded>(),
                                   [&](const OwnerEnded* ended) { return m_names.kindOf(ended->owner) == kind; });
    }
    /// Gives the references from node updates that the step released.
    std::vector<AttachmentId> followReferences(const JournalStep& step) {
        if (step.taken == nullptr) {
            return {};
        }
        std::vector<AttachmentId>& held = m_held[step.taken->executable];
        const bool releases =
            !step.all<HoldsCopied>().empty() ? !step.is(StepKind::Clone) : ends(step, OwnerKind::Executable);
        std::vector<AttachmentId> released = releases ? std::exchange(held, {}) : std::vector<AttachmentId>();
        std::ranges::copy(updatedIn(step), std::back_inserter(held));
        return released;
    }

    void listStep(const JournalStep& step, const SourceDescribed* source) {
        const std::string label = capitalised(step.taken->label);
        switch (step.taken->kind) {
        case StepKind::Build:
        case StepKind::Edit:
        case StepKind::LetGo:
            break;
        case StepKind::LaunchEnd:
            if (!step.all<Released>().empty()) {
                begin(label);
            }
            break;
        case StepKind::Instantiate:
            beginUpdate(label);
            listInstantiation(ends(step, OwnerKind::Executable), flagsOf(step.taken->executable));
            break;
        case StepKind::NodeUpdate:
            listNodeUpdate(step);
            break;
        case StepKind::GraphUpdate:
            beginUpdate(label);
            m_calls.updateGraph();
            break;
        case StepKind::ReleaseOld:
            m_parts.heading("Graph update, to release user objects");
            m_calls.updateGraph();
            break;
        case StepKind::Launch:
            listLaunch(step);
            break;
        case StepKind::Clone:
            begin("Clone the graph");
            for (const OwnerMade* made : step.all<OwnerMade>()) {
                m_calls.add(fmt::format("cudaGraphClone(&{}, graph);", m_names.of(made->id)),
                            fmt::format("_, {} = driver.cuGraphClone(graph.handle)", m_names.of(made->id)));
            }
            break;
        case StepKind::Synchronize:
            begin(label);
            m_calls.synchronize();
            break;
        case StepKind::Refused:
            begin("Refused");
            m_lines.addComment(label);
            break;
        default:
            begin(step.is(StepKind::Trim) && source != nullptr ? "Trim " + source->name : label);
            step.taken->source ? addMemoryCalls(m_calls, step, m_names, source) : listDestruction(step);
        }
    }

    InstantiateFlags flagsOf(ExecutableId id) const {
        const bool isObserved = m_subject.observed && id && id.value <= m_subject.observed->executables.size();
        return isObserved ? m_subject.observed->executables[id.value - 1].flags
                          : (m_actions.applied ? m_actions.applied->graphs.front() : m_graph).flags;
    }

    void listInstantiation(bool replaces, const InstantiateFlags& flags) {
        if (replaces) {
            m_calls.destroyExecutable();
        }
        m_calls.instantiate(flags);
    }

    void listNodeUpdate(const JournalStep& step) {
        const std::vector<AttachmentId> objects = updatedIn(step);
        std::vector<NodeName> nodes;
        std::ranges::transform(objects, std::back_inserter(nodes),
                               [this](AttachmentId id) { return m_names.nodeOf(id); });
        beginUpdate(m_subject.observed ? capitalised(step.taken->label) : "Node update");
        // An override follows no edit, and its values are not in the graph.
        m_parts.updateNodes(nodes, m_actions.applied && !m_isEdited && m_steps[m_at - 1].is(StepKind::Edit) &&
                                       !isFollowedBy({StepKind::Build, StepKind::Edit}));
        m_parts.retain(objects, step, m_names);
    }

    /// A Run launches in several batches, which are one action.
    void listLaunch(const JournalStep& step) {
        const auto made = step.all<OwnerMade>();
        const std::string numbers = m_subject.observed || made.empty() ? "" : made.front()->name;
        if (m_firstLaunch.empty()) {
            m_firstLaunch = numbers.substr(0, numbers.find(' '));
        }
        if (!numbers.empty() && m_at + 1 < m_steps.size() && m_steps[m_at + 1].is(StepKind::Launch) &&
            m_steps[m_at + 1].taken->executable == step.taken->executable && step.all<Released>().empty()) {
            return;
        }
        if (!isFollowedBy({StepKind::Launch})) {
            listSwitches();
        }
        const std::string first = std::exchange(m_firstLaunch, {});
        const std::string last = numbers.substr(numbers.rfind(' ') + 1);
        const std::size_t line = m_parts.heading(first == last ? capitalised(step.taken->label)
                                                               : fmt::format("Launches {} to {}", first, last));
        m_focus = std::exchange(m_awaitsLaunch, false) ? m_focus : line;
        m_calls.launch();
    }

    void listSwitches() {
        for (const auto& [node, isEnabled] : switchesIn(m_actions.reasons)) {
            beginUpdate(fmt::format("{} {}", isEnabled ? "Enable" : "Disable", node.text));
            m_parts.setEnabled(node, isEnabled);
        }
    }

    void listDestruction(const JournalStep& step) {
        if (m_subject.observed || ends(step, OwnerKind::Executable)) {
            m_calls.destroyExecutable();
        }
        for (const OwnerEnded* ended : m_subject.observed ? std::vector<const OwnerEnded*>() : step.all<OwnerEnded>()) {
            if (m_names.kindOf(ended->owner) == OwnerKind::Graph) {
                m_calls.destroyGraph();
            } else if (m_names.kindOf(ended->owner) == OwnerKind::Clone) {
                const std::string clone = m_names.of(ended->owner);
                m_calls.add(fmt::format("cudaGraphDestroy({});", clone),
                            fmt::format("driver.cuGraphDestroy({})", clone));
            }
        }
    }

    void listPending() {
        if (m_plan.method == UpdateMethod::None) {
            return;
        }
        begin(fmt::format("{}: {}", m_actions.isLive ? "Next Run" : "The edit needs", methodName(m_plan.method)));
        if (m_plan.method > UpdateMethod::Node && !m_plan.reasons.empty()) {
            m_lines.addComment(m_plan.reasons.front().message);
        }
        if (m_plan.method == UpdateMethod::Node && m_isEdited) {
            std::vector<NodeName> nodes;
            std::ranges::transform(m_plan.changed, std::back_inserter(nodes),
                                   [this](NodeIndex index) { return m_graph.nodes[index]->name; });
            m_parts.updateNodes(nodes, true);
        } else if (m_plan.method == UpdateMethod::Graph) {
            m_calls.updateGraph();
        } else if (m_plan.method == UpdateMethod::Instantiate) {
            listInstantiation(true, m_graph.flags);
        }
        for (const auto& [node, isEnabled] : switchesIn(m_plan.reasons)) {
            m_parts.setEnabled(node, isEnabled);
        }
    }

    const GraphToList& m_subject;
    const ActionsToList& m_actions;
    const Graph& m_graph;
    std::vector<JournalStep> m_steps;
    Lines& m_lines;
    GraphCalls m_calls;
    ActionCalls m_parts;
    Plan m_plan;
    /// In more than which nodes are disabled.
    bool m_isEdited = false;
    JournalNames m_names;
    std::map<ExecutableId, std::vector<AttachmentId>> m_held;
    std::size_t m_at = 0;
    std::string m_firstLaunch;
    std::size_t m_focus = 0;
    bool m_awaitsLaunch = false;
};

} // namespace
} // namespace exporting

Listing listActions(const GraphToList& subject, const ActionsToList& actions, const ListingStyle& style) {
    using namespace exporting;
    return listingOrCause(style, [&](Lines& lines) {
        const Listable listable = listableOf(subject);
        const Outline outline(style.language, listable);
        return ActionLister(subject, actions, outline, lines).list();
    });
}

} // namespace heddle

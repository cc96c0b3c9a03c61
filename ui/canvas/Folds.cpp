#include "ui/canvas/Folds.h"

#include "engine/model/Repeats.h"
#include "engine/trace/Trace.h"
#include "ui/canvas/Originals.h"
#include "ui/canvas/Wording.h"
#include "ui/model/Background.h"
#include "ui/model/Discard.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

QString titleOfFold(const FoldedGraph& graph, const Part& part) {
    const QString name = qt(graph.names.of(graph.folding.nodesOf(part.nodes)));
    return part.hasCopies() ? grouped(part.children.size()) + " × " + name : name;
}

/// The folds that hold the node, and its place. Nothing if this version does not have it.
std::optional<std::pair<std::vector<const Part*>, std::uint32_t>> wayToNode(const FoldedGraph& graph, NodeId id) {
    const auto place = graph.placeOf(id);
    if (!place) {
        return std::nullopt;
    }
    return std::pair(wayTo(graph.folding.cardsOf(graph.nodeAt(*place).scope), *place), *place);
}

/// Each open fold is found again by a node of the copy on show, and by how deep it lay.
OpenFolds carriedOver(const OpenFolds& open, const FoldedGraph& from, const FoldedGraph& to) {
    OpenFolds carried;
    for (const auto& [fold, copy] : open.all()) {
        const Stretch shown = nodesOfCopy(*fold, copy);
        for (const std::uint32_t place : {shown.first, shown.end() - 1}) {
            const NodeId id = from.nodeAt(place).id;
            if (const auto now = wayToNode(to, id)) {
                const std::vector<const Part*> before = wayToNode(from, id)->first;
                const std::size_t depth = std::ranges::find(before, fold) - before.begin() + 1;
                carried.openWay(std::span(now->first).first(std::min(depth, now->first.size())), now->second);
                break;
            }
        }
    }
    return carried;
}

bool isHidden(NodeId id, const FoldedGraph& graph, OpenFolds open) {
    const OpenFolds before = open;
    if (const auto way = wayToNode(graph, id)) {
        open.openWay(way->first, way->second);
    }
    return open != before;
}

} // namespace

std::optional<std::uint32_t> FoldedGraph::placeOf(NodeId id) const {
    const auto index = topology->indexOf(id);
    return index ? std::optional(folding.places[*index]) : std::nullopt;
}

std::set<NodeId> FoldedGraph::idsOf(Stretch nodes) const {
    std::set<NodeId> ids;
    for (const NodeIndex index : folding.nodesOf(nodes)) {
        ids.insert(ids.end(), topology->node(index).id);
    }
    return ids;
}

bool FoldedGraph::isWhole(Stretch nodes, const std::set<NodeId>& ids) const {
    return ids.size() == nodes.size && ids.contains(nodeAt(nodes.first).id) && ids.contains(nodeAt(nodes.end() - 1).id);
}

Folds::Folds(Session& session) : m_session(session) {
    connect(&session.trace, &TraceState::loaded, this, [this] {
        if (!m_session.document.isReadOnly()) {
            m_subject = {};
        }
    });
    connect(&session.document, &DocumentState::changed, this, &Folds::follow);
    connect(&session.selection, &SelectionState::scopeChanged, this, &Folds::follow);
    follow();
}

std::shared_ptr<const Topology> Folds::drawn() const {
    const std::shared_ptr<const Topology>& whole = m_session.document.sharedTopology();
    if (std::ranges::none_of(whole->graph().groups, [](const Group& group) { return group.repeat.has_value(); })) {
        return whole;
    }
    if (m_drawnFrom.lock() != whole) {
        m_drawnFrom = whole;
        m_drawn = makeDiscarded<Topology>(withoutCopies(whole->graph()));
    }
    return m_drawn;
}

bool Folds::isFolded(Scope scope) const {
    // An observed graph has no arrangement of its author's to keep.
    const std::size_t maxUnfolded = m_session.document.isReadOnly() || m_session.document.get().snapshot ? 24 : 200;
    const auto choice = m_choices.find(scope);
    return choice != m_choices.end() ? choice->second : drawn()->members(scope).size() > maxUnfolded;
}

std::shared_ptr<const FoldedScope> Folds::pictureOf(Scope scope) const {
    const auto found = m_pictures.find(scope);
    return found == m_pictures.end() ? nullptr : found->second;
}

void Folds::follow() {
    // A trace's graphs may change places as it grows.
    const bool isTrace = m_session.document.isReadOnly();
    const std::tuple subject(isTrace ? "trace " + displayName(m_session.files.path()) : "document",
                             isTrace ? 0 : m_session.document.graphIndex(), m_session.document.graph().name);
    if (std::exchange(m_subject, subject) != m_subject) {
        ++m_generation;
        m_choices.clear();
        m_graph.reset();
        m_open = {};
        m_pictures.clear();
        m_wayIsWanted = false;
    }
    if (!m_session.document.isReadOnly()) {
        m_choices[m_session.selection.scope()] = isFolded();
    }
    work();
}

void Folds::foldAll() {
    m_choices[m_session.selection.scope()] = true;
    m_open = {};
    m_pictures.erase(m_session.selection.scope());
    work();
    emit switched();
}

void Folds::unfoldAll() {
    m_choices[m_session.selection.scope()] = false;
    emit switched();
}

bool Folds::showsCurrentFolding() const {
    const auto picture = pictureOf(m_session.selection.scope());
    return picture && picture->graph == m_graph;
}

void Folds::open(const Part& fold, std::uint32_t copy) {
    if (showsCurrentFolding()) {
        m_open.open(fold, copy);
        work();
    }
}

void Folds::close(const Part& fold) {
    if (showsCurrentFolding()) {
        m_open.close(fold);
        work();
    }
}

void Folds::openWayToSelection() {
    m_wayIsWanted = isFolded();
    work();
}

void Folds::openWay() {
    const Selection& selection = m_session.selection.get();
    if (selection.edge) {
        auto way = wayToNode(*m_graph, selection.edge->from);
        const auto target = m_graph->placeOf(selection.edge->to);
        if (way && target) {
            std::erase_if(way->first, [&](const Part* fold) { return !fold->nodes.contains(*target); });
            m_open.openWay(way->first, way->second);
        }
    } else if (auto way = selection.nodes.empty() ? std::nullopt
                                                  : wayToNode(*m_graph, drawnNode(m_session.document.topology(),
                                                                                  *selection.nodes.begin()))) {
        const auto isSelected = [&](const Part* fold) { return m_graph->isWhole(fold->nodes, selection.nodes); };
        m_open.openWay({way->first.begin(), std::ranges::find_if(way->first, isSelected)}, way->second);
    }
}

/// One job at a time. Each ends by coming back here, which brings the picture up to date with all that happened
/// meanwhile.
void Folds::work() {
    if (m_working || !isFolded()) {
        return;
    }
    if (!m_graph || m_graph->topology != drawn()) {
        refold();
    } else {
        layOut();
    }
}

void Folds::refold() {
    m_working = true;
    const auto job = [topology = drawn(), described = describedGraphOf(m_session)] {
        const auto& [trace, observed] = described;
        return observed != nullptr && observed->topology.size() == topology->size()
                   ? makeDiscarded<FoldedGraph>(topology, fold(*observed), FoldNames(*trace, *observed), trace)
                   : makeDiscarded<FoldedGraph>(topology, fold(*topology), FoldNames(*topology));
    };
    inBackground(this, job, [this, generation = m_generation](std::shared_ptr<const FoldedGraph> graph) {
        m_working = false;
        if (generation == m_generation) {
            adopt(std::move(graph));
        }
        work();
    });
}

void Folds::adopt(std::shared_ptr<const FoldedGraph> graph) {
    const std::set<NodeId>& selected = m_session.selection.get().nodes;
    if (m_graph) {
        m_wayIsWanted = m_wayIsWanted || (selected.size() == 1 && !isHidden(*selected.begin(), *m_graph, m_open));
        m_open = carriedOver(m_open, *m_graph, *graph);
    }
    m_graph = std::move(graph);
}

void Folds::layOut() {
    if (std::exchange(m_wayIsWanted, false)) {
        openWay();
    }
    const Scope scope = m_session.selection.scope();
    if (showsCurrentFolding() && pictureOf(scope)->open == m_open) {
        return;
    }
    // A single card would say less than what is in it.
    if (const auto cards = m_graph->folding.cardsOf(scope); !pictureOf(scope) && cards.size() == 1 &&
                                                            cards.front().kind != PartKind::Node &&
                                                            !m_open.shownCopy(cards.front())) {
        m_open.open(cards.front());
    }
    m_working = true;
    const auto job = [graph = m_graph, open = m_open, scope] {
        auto picture =
            std::make_shared<FoldedScope>(graph, open, foldedView(*graph->topology, graph->folding, scope, open));
        for (const PlacedPart& card : picture->view.cards) {
            picture->titles.push_back(card.part->kind == PartKind::Node ? QString() : titleOfFold(*graph, *card.part));
        }
        return picture;
    };
    inBackground(this, job, [this, scope, generation = m_generation](std::shared_ptr<const FoldedScope> picture) {
        m_working = false;
        if (generation == m_generation) {
            m_pictures[scope] = std::move(picture);
        }
        work();
        emit changed();
    });
}

} // namespace heddle::ui

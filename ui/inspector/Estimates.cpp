#include "ui/inspector/Estimates.h"

#include "engine/analysis/Schedule.h"
#include "engine/analysis/report/ReportTable.h"
#include "engine/base/Error.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Text.h"

namespace heddle::ui {
namespace {

Figures estimateFigures(const Session& session, const QString& label, const WhatIf& change) {
    try {
        const Estimate result = estimate(session.trace.run()->topology, *session.trace.shownLaunch(), change);
        const Nanoseconds saved = result.measured - result.estimated;
        return {{label, saved > Nanoseconds{} ? Form::tr("saves %1").arg(qt(saved)) : Form::tr("saves nothing"),
                 qt(describe(result)) + '\n' + qt(estimateCaveat)},
                {Form::tr("    of a launch of"), qt(result.measured), qt(estimateCaveat)}};
    } catch (const Error& error) {
        return {{label, Form::tr("cannot tell"), qt(error.what())}};
    }
}

Figures twiceAsFast(const Session& session, const QString& label, const std::vector<NodeIndex>& nodes) {
    WhatIf change;
    for (const NodeIndex node : nodes) {
        change.faster.push_back({node});
    }
    return nodes.empty() ? Figures() : estimateFigures(session, label, change);
}

/// For the node, and for all that run its kernel.
Figures nodeEstimates(const Session& session, NodeIndex node) {
    Figures figures = twiceAsFast(session, Form::tr("Twice as fast"), {node});
    const std::string work = workOf(*session.trace.run(), node);
    if (const std::vector<NodeIndex> alike = nodesDoing(*session.trace.run(), work); alike.size() > 1) {
        const QString label = Form::tr("All %1 %2 twice as fast").arg(grouped(alike.size()), qt(work));
        figures.insert(figures.begin() + 1, twiceAsFast(session, label, alike).front());
    }
    return figures;
}

void addWhatIf(Form& form, const Session& session, std::function<Figures()> figures) {
    addFigures(form, "whatIf", always(Form::tr("What if · an estimate")), oncePerLaunch(session, std::move(figures)));
}

} // namespace

std::optional<NodeIndex> measuredIndex(const Session& session, NodeId id) {
    return session.trace.run() ? session.trace.indexInRun(*session.trace.run(), id) : std::nullopt;
}

std::function<Figures()> oncePerLaunch(const Session& session, std::function<Figures()> figures) {
    using Key = std::tuple<RunPointer, std::optional<std::size_t>, Selection>;
    return [&session, figures = std::move(figures), kept = std::make_shared<std::pair<Key, Figures>>()] {
        if (const Key key(session.trace.run(), session.trace.launch(), session.selection.get());
            std::exchange(kept->first, key) != key) {
            const bool canTell =
                knowsEdges(session) && session.trace.shownLaunch() && !session.trace.shownLaunch()->spans.empty();
            kept->second = canTell ? figures() : Figures();
        }
        return kept->second;
    };
}

void addNodeEstimates(Form& form, const Session& session, const ShownNode& id) {
    addWhatIf(form, session, [&session, id] {
        const auto node = measuredIndex(session, *id);
        return node && session.trace.analysis()->timesOf(*node) ? nodeEstimates(session, *node) : Figures();
    });
}

void addEdgeEstimate(Form& form, const Session& session, EdgeEnds ends) {
    addWhatIf(form, session, [&session, ends] {
        const auto from = measuredIndex(session, ends.from);
        const auto to = measuredIndex(session, ends.to);
        return from && to ? estimateFigures(session, Form::tr("This edge gone"), {.without = {{*from, *to}}})
                          : Figures();
    });
}

void addGroupEstimate(Form& form, const Session& session, const std::function<std::vector<NodeIndex>()>& nodes) {
    addWhatIf(form, session,
              [&session, nodes] { return twiceAsFast(session, Form::tr("All twice as fast"), nodes()); });
}

} // namespace heddle::ui

#include "engine/analysis/Snapshots.h"
#include "engine/analysis/Tensors.h"
#include "ui/inspector/Page.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QPushButton>

#include <ranges>

namespace heddle::ui {
namespace {

/// A link that selects some nodes, a dim remark at its end, and a line under them.
struct LinkRow {
    QString link;
    QString remark;
    QString detail;
    QString help;
    /// Called at the click.
    std::function<std::vector<NodeIndex>()> nodes;

    bool operator==(const LinkRow& other) const {
        return link == other.link && remark == other.remark && detail == other.detail && help == other.help;
    }
};
using LinkRows = std::vector<LinkRow>;

QWidget* makeLinkRow(Session& session, const LinkRow& row, TextStyle detailStyle,
                     std::function<std::vector<NodeIndex>()> nodes) {
    constexpr int longestLink = 150;
    auto* widget = new QWidget;
    widget->setToolTip(plainToolTip(row.help));
    QPushButton* link = makeButton({}, "link." + row.link, Role::Link, [&session, nodes = std::move(nodes)] {
        Selection selection;
        for (const NodeIndex node : nodes()) {
            selection.nodes.insert(session.document.topology().node(node).id);
        }
        session.selection.reveal(std::move(selection));
    });
    link->setFont(fontOf(TextStyle::SmallStrong));
    link->setText(plainCaption(link->fontMetrics().elidedText(row.link, Qt::ElideMiddle, forText(longestLink))));
    auto* remark = new ElidedLabel(TextStyle::Small, Role::Dim);
    remark->setText(row.remark);
    remark->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* detail = new ElidedLabel(detailStyle);
    detail->setObjectName("detail." + row.link);
    columnLayout(widget, {}, 0, {rowLayout(nullptr, {}, spacing::normal, {link, {remark, 1}}), detail});
    showOrHideText(detail, row.detail);
    return widget;
}

void addLinkRows(Form& form, Session& session, const QString& heading, TextStyle detailStyle,
                 std::function<LinkRows()> rows) {
    auto* owner = new QWidget;
    QVBoxLayout* column = columnLayout(owner, {}, 5);
    form.addWidget(owner, [=, &session, rows = std::move(rows), shown = std::make_shared<LinkRows>()] {
        if (std::exchange(*shown, rows()) == *shown) {
            return;
        }
        std::ranges::for_each(owner->findChildren<QWidget*>(Qt::FindDirectChildrenOnly), discardWidget);
        owner->setContentsMargins(0, shown->empty() ? 0 : 6, 0, 0);
        if (!shown->empty()) {
            column->addWidget(makeHeading(heading));
        }
        for (std::size_t index = 0; index < shown->size(); ++index) {
            column->addWidget(makeLinkRow(session, (*shown)[index], detailStyle,
                                          [shown, index] { return shown->at(index).nodes(); }));
        }
    });
}

std::vector<NodeIndex> nodesUnder(const Session& session, Ref<Frame> frame) {
    const auto [trace, graph] = describedGraphOf(session);
    std::vector<NodeIndex> nodes;
    for (NodeIndex node = 0; node < graph->nodes.size(); ++node) {
        if (std::ranges::count(trace->sources.framesOf(graph->nodes[node].stack), frame) > 0) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

enum class StackView : std::uint8_t { Innermost, Own, WithPlumbing };
constexpr std::size_t innermostFrames = 3;

/// Innermost first.
LinkRows stackRows(const Session& session, const NodeDetails& node, StackView view) {
    const Trace& trace = *describedGraphOf(session).trace;
    const std::vector<Ref<Frame>> frames =
        view == StackView::WithPlumbing
            ? trace.sources.framesOf(node.stack)
            : trace.sources.ownFramesOf(node.stack, node.name ? trace[node.name].whole : "");
    LinkRows rows;
    for (const Ref<Frame> ref : std::views::reverse(frames) |
                                    std::views::take(view == StackView::Innermost ? innermostFrames : frames.size())) {
        const Frame& frame = trace[ref];
        const QString place = frame.kind == FrameKind::Range ? Form::tr("NVTX range")
                              : frame.line != 0              ? qt(placeName(frame))
                                                             : qt(frame.file);
        QStringList help{qt(frame.function), qt(frame.file) + (frame.line != 0 ? QString(":%1").arg(frame.line) : ""),
                         qt(frame.text), Form::tr("Click to select the nodes that came from here.")};
        help.removeAll(QString());
        rows.push_back(
            {frame.function.empty() ? Form::tr("unnamed") : qt(frame.isPlumbing ? frame.function : codeName(frame)),
             place, qt(frame.text), help.join('\n'), [&session, ref] { return nodesUnder(session, ref); }});
    }
    return rows;
}

LinkRows tensorRows(const Session& session, NodeIndex node) {
    const Trace& trace = *session.trace.get();
    const GraphTensors* tensors = session.trace.tensors();
    LinkRows rows;
    for (const TensorUse& use : tensors != nullptr ? tensors->usesOf(node) : std::vector<TensorUse>()) {
        std::vector<NodeIndex> users;
        std::ranges::transform(tensors->usesOf(*use.tensor), std::back_inserter(users), &TensorUse::node);
        const Ref<Frame> made = trace.sources.lineOf(use.tensor->madeAt);
        const QString pool = use.tensor->capture ? Form::tr("private pool") : Form::tr("default pool");
        QStringList help{
            Form::tr("%1, in the %2, is %3.")
                .arg(qt(tensorName(trace, *use.tensor)), qt(poolName(trace, *use.tensor)), qt(describe(use.pointer)))};
        if (!use.isSure()) {
            help << Form::tr("The address lies in a struct, where it could be a leftover.");
        }
        if (use.tensor->capture) {
            help << qt(tensors->whyAlive(*use.tensor, node));
        }
        help << Form::tr("Click to select the %1 that use it.").arg(countOf(users.size(), "node"));
        rows.push_back({qt(tensorName(trace, *use.tensor)), qt(use.tensor->size) + " · " + pool,
                        (made ? qt(placeName(trace[made])) + " · " : "") + countOf(users.size(), "node"),
                        help.join('\n'), [users] { return users; }});
    }
    return rows;
}

LinkRows savedTensorRows(const Session& session, const Node& node) {
    const Document& document = session.document.get();
    LinkRows rows;
    for (const NodeTensor& tensor : tensorsOf(node, document.currentFacts())) {
        const Buffer* buffer = document.find(tensor.buffer);
        const SourceLine* made = buffer != nullptr ? sourceOf(document, *buffer) : nullptr;
        const auto users = [&session, name = tensor.buffer] {
            std::vector<NodeIndex> found;
            std::ranges::copy_if(session.document.topology().order(), std::back_inserter(found), [&](NodeIndex each) {
                return std::ranges::count(buffersUsed(session.document.topology().node(each).operation), name) > 0;
            });
            return found;
        };
        if (buffer != nullptr && buffer->saved) {
            rows.push_back(
                {qt(buffer->name), qt(shapeText(*buffer)),
                 qt(spell(buffer->saved->role)) + (made != nullptr ? " · " + qt(placeName(*made)) : ""),
                 Form::tr("A question mark is for a type that is inferred.\nClick to select the nodes that use it."),
                 users});
        }
    }
    return rows;
}

} // namespace

void addSourceRows(Form& form, Session& session, const ShownNode& id) {
    const auto index = [&session, id] { return *session.document.topology().indexOf(*id); };
    const auto details = [&session, index] { return &describedGraphOf(session).graph->nodes[index()]; };
    const auto view = std::make_shared<StackView>(StackView::Innermost);
    addLinkRows(form, session, Form::tr("Source"), TextStyle::Mono,
                [=, &session] { return stackRows(session, *details(), *view); });
    QPushButton* toggle = makeButton({}, "moreFrames", Role::Link, [&form, view] {
        *view = static_cast<StackView>((static_cast<int>(*view) + 1) % 3);
        form.refresh();
    });
    toggle->setFont(fontOf(TextStyle::SmallStrong));
    toggle->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto* holder = new QWidget;
    rowLayout(holder, {}, 0, {toggle, Spring{1}});
    form.addWidget(holder, [=] {
        toggle->setText(QStringList{Form::tr("Show all callers"), Form::tr("Show plumbing"), Form::tr("Show less")}.at(
            static_cast<int>(*view)));
        toggle->setVisible(bool(details()->stack));
    });
    addLinkRows(form, session, Form::tr("Tensors"), TextStyle::Small, [=, &session] {
        return session.document.isReadOnly() ? tensorRows(session, index())
                                             : savedTensorRows(session, session.document.topology().node(index()));
    });
}

} // namespace heddle::ui

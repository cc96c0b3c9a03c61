#include "ui/panels/profile/Overview.h"

#include "engine/analysis/GraphList.h"
#include "engine/analysis/KernelTotals.h"
#include "ui/canvas/Drawing.h"
#include "ui/inspector/Form.h"
#include "ui/inspector/Page.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"
#include "ui/widgets/Widgets.h"

#include <QAction>
#include <QScrollArea>
#include <QScrollBar>

#include <map>
#include <ranges>

namespace heddle::ui {
namespace {

constexpr std::size_t maxShares = 5;

struct Share {
    QString name;
    QString value;
    double size = 0;
    QColor Colours::* colour = nullptr;
    QString help;
};

class ShareBar : public QAbstractButton {
public:
    ShareBar(const QString& name, QString value, double share, QColor Colours::* colour)
        : m_value(std::move(value)), m_share(share), m_colour(colour) {
        setText(name);
        identify(this, "share." + name, name + ": " + m_value);
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setFixedHeight(forText(18) + 16);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QFont& font = fontOf(TextStyle::Body);
        const QRectF line(0, 1, width(), forText(18));
        const double valueWidth = QFontMetricsF(font).horizontalAdvance(m_value) + spacing::margin;
        drawCaption(painter, line.adjusted(0, 0, -valueWidth, 0), text(), font,
                    underMouse() || hasFocus() ? colours().accent : colours().text);
        drawCaption(painter, line, m_value, font, colours().text, Qt::AlignRight);
        drawPlate(painter, QRectF(0, line.bottom() + 4, std::max(width() * m_share, 3.0), 5), 2.5, colours().*m_colour);
    }

private:
    QString m_value;
    double m_share;
    QColor Colours::* m_colour;
};

QColor Colours::* shareColour(Kind kind) {
    return kind == Kind::Kernel   ? &Colours::kernel
           : kind == Kind::Memcpy ? &Colours::copy
           : kind == Kind::Memset ? &Colours::set
                                  : &Colours::neutral;
}

QString familyOf(const Session& session, NodeIndex node) {
    if (QString code = codeTitle(session, node); !code.isEmpty()) {
        return code;
    }
    const WorkName* name = workNameOf(session, node);
    return name != nullptr ? qt(name->family) : kindLabel(session.document.topology().node(node).kind());
}

QString basisOf(const Trace& trace, const std::optional<LaunchTimes>& times) {
    if (times) {
        const QString length = qt(extentOf(trace, trace[times->medianLaunch])->length());
        const QString basis =
            times->traced == 1
                ? Overview::tr("In its one traced launch, of %1").arg(length)
                : Overview::tr("In the median of %1 launches: %2").arg(grouped(times->spread.samples), length);
        return times->interrupted == 0
                   ? basis
                   : Overview::tr("%1\nInterrupted, and set aside: %2").arg(basis, grouped(times->interrupted));
    }
    if (!trace.graphs.empty()) {
        return hasOnlyGraphs(trace) ? Overview::tr("A dump has no times") : Overview::tr("No launch of it was traced");
    }
    return trace.spans.empty() ? Overview::tr("No graph, and no work on a GPU") : Overview::tr("All work on the GPU");
}

std::vector<Share> sharesOfTime(const KernelTotals& totals) {
    std::vector<Share> shares;
    const auto add = [&](const QString& name, Nanoseconds time, QColor Colours::* colour, const QString& help) {
        shares.push_back({name, qt(time), static_cast<double>(time.count()), colour, help});
    };
    for (const KernelTotal& row : totals.rows) {
        add(qt(row.name), row.added, shareColour(row.kind),
            Overview::tr(
                "%1\nNon-overlapped time: where two kernels overlap, the time counts once. Their durations sum to %2.")
                .arg(qt(row.name), qt(row.reported)));
    }
    if (totals.gaps > Nanoseconds{}) {
        add(Overview::tr("gaps between nodes"), totals.gaps, &Colours::neutral,
            Overview::tr("Inside a launch, while none of its nodes ran."));
    }
    return shares;
}

std::vector<Share> sharesOfNodes(const Session& session) {
    std::map<QString, std::pair<std::uint64_t, Kind>> families;
    for (NodeIndex node = 0; node < session.document.topology().size(); ++node) {
        auto& [count, kind] = families[familyOf(session, node)];
        ++count;
        kind = session.document.topology().node(node).kind();
    }
    std::vector<Share> shares;
    shares.reserve(families.size());
    for (const auto& [name, family] : families) {
        const auto [count, kind] = family;
        shares.push_back({name, countOf(count, "node"), static_cast<double>(count), shareColour(kind), name});
    }
    return shares;
}

QLabel* makeRemark(const QString& text, const QString& objectName, Role role = Role::Dim) {
    QLabel* label = makeLabel(text, TextStyle::Small, role);
    label->setObjectName(objectName);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

QPushButton* addLink(QVBoxLayout& column, const QString& text, const QString& objectName) {
    QPushButton* link = makeButton(text, objectName, Role::Link);
    link->setFont(fontOf(TextStyle::SmallStrong));
    column.addWidget(link, 0, Qt::AlignLeft);
    return link;
}

} // namespace

/// Of the median launch of the graph on show or, in a trace without graphs, of all its work.
struct Overview::Totals {
    KernelTotals kernels;
    std::optional<LaunchTimes> times;
};

Overview::Overview(Session& session, QAction& join, QWidget* parent)
    : LazyPanel(parent), m_session(session), m_join(join), m_scroll(new QScrollArea) {
    identify(this, "overview", tr("Overview"));
    m_scroll->setWidgetResizable(true);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    columnLayout(this, {}, 0, {m_scroll});
    setFocusProxy(m_scroll);
    addFocusRing(m_scroll);
    connect(&theme(), &Theme::changed, this, &LazyPanel::invalidate);
    connect(&session.trace, &TraceState::runChanged, this, &LazyPanel::invalidate);
    connect(&session.findings, &FindingsState::changed, this, &LazyPanel::invalidate);
    connect(&session.document, &DocumentState::opened, this, [this] {
        m_job.cancel();
        if (m_scroll->widget() != nullptr) {
            m_scroll->widget()->hide();
        }
    });
}

void Overview::refresh() {
    m_job.start(
        [trace = m_session.trace.get(), graph = m_session.trace.graph()] {
            const std::vector<ShapeGroup> groups = graphsByShape(*trace);
            const GraphSummary* summary = summaryOf(groups, graph);
            return summary != nullptr && summary->times
                       ? Totals{totalsByKernel(*trace, (*trace)[summary->times->medianLaunch].spans,
                                               KernelGrouping::Code),
                                summary->times}
                       : Totals{totalsByKernel(*trace, graph)};
        },
        [this](const Totals& totals) { display(totals); });
}

void Overview::display(const Totals& totals) {
    const Trace& trace = *m_session.trace.get();
    auto* page = new QWidget;
    page->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    const bool isTimed = !totals.kernels.rows.empty();
    const bool isByCode = observedGraphOf(m_session) != nullptr && observedGraphOf(m_session)->isNamedByCode;
    auto* column = columnLayout(page, {spacing::margin, 12, spacing::margin, spacing::normal}, spacing::tight,
                                {makeLabel(isTimed ? tr("Where the time goes") : tr("What it holds"), TextStyle::Title),
                                 makeRemark(basisOf(trace, totals.times), "overview.basis")});
    column->addSpacing(spacing::normal);
    std::vector<Share> shares = isTimed ? sharesOfTime(totals.kernels) : sharesOfNodes(m_session);
    std::ranges::stable_sort(shares, std::greater(), &Share::size);
    for (const Share& share : std::views::take(shares, maxShares)) {
        auto* bar =
            new ShareBar(share.name, share.value, share.size / std::max(shares.front().size, 1.0), share.colour);
        bar->setToolTip(plainToolTip(share.help));
        connect(bar, &QAbstractButton::clicked, this, [this, name = share.name] { selectFamily(name); });
        column->addWidget(bar);
    }
    if (shares.size() > maxShares) {
        double rest = 0;
        for (const Share& share : std::views::drop(shares, maxShares)) {
            rest += share.size;
        }
        const QString restTime = isTimed ? ", " + qt(Nanoseconds(static_cast<std::int64_t>(rest))) : "";
        connect(addLink(*column, tr("%1 more%2").arg(grouped(shares.size() - maxShares), restTime), "overview.more"),
                &QPushButton::clicked, this,
                [this, panel = isByCode  ? "code"
                               : isTimed ? "kernels"
                                         : "nodes"] { emit m_session.messages.panelRequested(panel); });
    }
    addTopFinding(*column);
    if (m_join.isEnabled() && !trace.graphs.empty()) {
        column->addSpacing(spacing::normal);
        column->addWidget(makeRemark(hasOnlyGraphs(trace)
                                         ? tr("A profiler's trace of the same program would give these nodes times.")
                                         : tr("A trace has no edges. A dump of the same graph would give them."),
                                     "overview.limit"));
        connect(addLink(*column, m_join.text(), "overview.join"), &QPushButton::clicked, &m_join, &QAction::trigger,
                Qt::QueuedConnection);
    }
    column->addStretch();
    const int scrolled = m_scroll->verticalScrollBar()->value();
    if (QWidget* last = m_scroll->takeWidget()) {
        discardWidget(last);
    }
    m_scroll->setWidget(page);
    m_scroll->verticalScrollBar()->setValue(scrolled);
}

void Overview::addTopFinding(QVBoxLayout& column) {
    const auto& findings = m_session.findings.all();
    if (findings.empty() || findings.front().severity == Severity::Note) {
        return;
    }
    // A fault matters more than the bars, and in a short window only one of them can be seen.
    QWidget* card = makeFindingCard(m_session, findings.front(), FindingCard::Brief);
    if (height() < 480) {
        column.insertWidget(0, card);
        column.insertSpacing(1, spacing::normal);
    } else {
        column.addSpacing(spacing::normal);
        column.addWidget(card);
    }
}

void Overview::selectFamily(const QString& family) {
    Selection selection;
    // A memcpy's direction is known from its span, where its node may not have it.
    if (const RunPointer& run = m_session.trace.run(); run && !run->launches.empty()) {
        const Trace& trace = *run->trace;
        for (const Ref<GpuSpan> ref : trace[run->launches.front()].spans) {
            const GpuSpan& span = trace[ref];
            if (span.node && codeTitle(m_session, span.node.index).isEmpty() && span.work && trace[span.work].name &&
                qt(trace[trace[span.work].name].family) == family) {
                selection.nodes.insert(m_session.trace.nodeOfRun(*run, span.node.index));
            }
        }
    }
    for (NodeIndex node = 0; node < m_session.document.topology().size(); ++node) {
        if (familyOf(m_session, node) == family) {
            selection.nodes.insert(m_session.document.topology().node(node).id);
        }
    }
    m_session.selection.select(std::move(selection));
}

} // namespace heddle::ui

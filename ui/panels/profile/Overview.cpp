#include "ui/panels/profile/Overview.h"

#include "ui/canvas/Drawing.h"
#include "ui/inspector/Page.h"
#include "ui/model/Observed.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QAction>

#include <map>

namespace heddle::ui {
namespace {

constexpr std::size_t maxShares = 5;

class ShareBar : public QAbstractButton {
public:
    ShareBar(const QString& name, QString value, double share, QColor Colours::* colour)
        : m_value(std::move(value)), m_share(share), m_colour(colour) {
        setText(name);
        identify(this, "share." + name, name + ": " + m_value);
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setFixedHeight(34);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QFont& font = fontOf(TextStyle::Body);
        const QRectF line(0, 1, width(), 18);
        const double valueWidth = QFontMetricsF(font).horizontalAdvance(m_value) + spacing::margin;
        drawCaption(painter, line.adjusted(0, 0, -valueWidth, 0), text(), font,
                    underMouse() || hasFocus() ? colours().accent : colours().text);
        drawCaption(painter, line, m_value, font, colours().text, Qt::AlignRight);
        drawPlate(painter, QRectF(0, 23, std::max(width() * m_share, 3.0), 5), 2.5, colours().*m_colour);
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
    const WorkName* name = workNameOf(session, node);
    return name != nullptr ? qt(name->family) : kindLabel(session.document.topology().node(node).kind());
}

QString basisOf(const Digest::OfGraph& digest) {
    if (!digest.launches.empty()) {
        return digest.launches.size() == 1
                   ? Overview::tr("In its one traced launch")
                   : Overview::tr("In one launch: the mean of %1").arg(grouped(digest.launches.size()));
    }
    if (digest.trace->source == TraceSource::Dump) {
        return Overview::tr("A dump has no times");
    }
    if (digest.graph) {
        return Overview::tr("No launch of it was traced");
    }
    return digest.totals.rows.empty() ? Overview::tr("No graph, and no work on a GPU")
                                      : Overview::tr("All work on the GPU");
}

QLabel* makeRemark(const QString& text, const QString& objectName, Role role = Role::Dim) {
    QLabel* label = makeLabel(text, TextStyle::Small, role);
    label->setObjectName(objectName);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

} // namespace

Overview::Overview(Session& session, const Digest& digest, QAction& join, QWidget* parent)
    : QScrollArea(parent), m_session(session), m_digest(digest), m_join(join) {
    identify(this, "overview", tr("Overview"));
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* owner = new QWidget;
    owner->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    (new QVBoxLayout(owner))->setContentsMargins({});
    setWidget(owner);
    connect(&digest, &Digest::changed, this, &Overview::refresh);
    connect(&session.findings, &FindingsState::changed, this, &Overview::refresh);
}

void Overview::refresh() {
    if (m_page != nullptr) {
        discardWidget(std::exchange(m_page, nullptr));
    }
    const Digest::OfGraph& digest = m_digest.ofGraph();
    if (!m_session.document.observed() || !digest.trace) {
        return;
    }
    m_page = new QWidget;
    auto* column = columnLayout(m_page, {spacing::margin, 12, spacing::margin, spacing::normal}, spacing::tight);
    const bool isTimed = !digest.totals.rows.empty();
    column->addWidget(makeLabel(isTimed ? tr("Where the time goes") : tr("What it holds"), TextStyle::Title));
    const bool isDump = m_session.document.observed()->source == TraceSource::Dump;
    column->addWidget(makeRemark(basisOf(digest), "overview.basis"));
    column->addSpacing(spacing::normal);
    addShares(*column, isTimed ? sharesOfTime() : sharesOfNodes());
    addTopFinding(*column);
    if (m_join.isEnabled() && digest.graph) {
        column->addSpacing(spacing::normal);
        column->addWidget(makeRemark(isDump ? tr("A profiler's trace of the same program would give these nodes times.")
                                            : tr("A trace has no edges. A dump of the same graph would give them."),
                                     "overview.limit"));
        QPushButton* join = makeButton(m_join.text(), "overview.join", Role::Link);
        join->setFont(fontOf(TextStyle::SmallStrong));
        connect(join, &QPushButton::clicked, &m_join, &QAction::trigger, Qt::QueuedConnection);
        column->addWidget(join, 0, Qt::AlignLeft);
    }
    column->addStretch();
    widget()->layout()->addWidget(m_page);
    m_page->show();
}

std::vector<Overview::Share> Overview::sharesOfTime() const {
    const Digest::OfGraph& digest = m_digest.ofGraph();
    const auto launches = std::max<std::int64_t>(std::ssize(digest.launches), 1);
    const auto share = [&](const QString& name, Nanoseconds time, QColor Colours::* colour, const QString& help) {
        return Share{name, qt(time / launches), static_cast<double>(time.count()), colour, help};
    };
    std::vector<Share> shares;
    shares.reserve(digest.totals.rows.size() + 1);
    for (const KernelTotal& row : digest.totals.rows) {
        shares.push_back(share(
            qt(row.name), row.added, shareColour(row.kind),
            tr("%1\nNon-overlapped time: where two kernels overlap, the time counts once. Their durations sum to %2.")
                .arg(qt(row.name), qt(row.reported / launches))));
    }
    if (digest.totals.gaps > Nanoseconds{}) {
        shares.push_back(share(tr("gaps between nodes"), digest.totals.gaps, &Colours::neutral,
                               tr("Inside a launch, while none of its nodes ran.")));
    }
    std::ranges::stable_sort(shares, std::greater(), &Share::size);
    return shares;
}

std::vector<Overview::Share> Overview::sharesOfNodes() const {
    std::map<QString, Share> families;
    for (NodeIndex node = 0; node < m_session.document.topology().size(); ++node) {
        Share& share = families[familyOf(m_session, node)];
        share.size += 1;
        share.colour = shareColour(m_session.document.topology().node(node).kind());
    }
    std::vector<Share> shares;
    shares.reserve(families.size());
    for (const auto& [name, share] : families) {
        shares.push_back(
            {name, countOf(static_cast<std::uint64_t>(share.size), "node"), share.size, share.colour, name});
    }
    std::ranges::stable_sort(shares, std::greater(), &Share::size);
    return shares;
}

void Overview::addShares(QVBoxLayout& column, const std::vector<Share>& shares) {
    for (const Share& share : std::span(shares).first(std::min(shares.size(), maxShares))) {
        auto* bar =
            new ShareBar(share.name, share.value, share.size / std::max(shares.front().size, 1.0), share.colour);
        bar->setToolTip(plainToolTip(share.help));
        connect(bar, &QAbstractButton::clicked, this, [this, name = share.name] { selectFamily(name); });
        column.addWidget(bar);
    }
    if (shares.size() > maxShares) {
        QPushButton* more =
            makeButton(tr("%1 more").arg(grouped(shares.size() - maxShares)), "overview.more", Role::Link);
        more->setFont(fontOf(TextStyle::SmallStrong));
        connect(more, &QPushButton::clicked, this, [this] {
            emit m_session.messages.panelRequested(m_digest.ofGraph().totals.rows.empty() ? "nodes" : "kernels");
        });
        column.addWidget(more, 0, Qt::AlignLeft);
    }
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
    if (const Digest::OfGraph& digest = m_digest.ofGraph(); !digest.launches.empty() &&
                                                            digest.trace == m_session.document.observed() &&
                                                            digest.graph == shownGraphOf(m_session)) {
        const Trace& trace = *digest.trace;
        for (const Ref<GpuSpan> ref : trace[digest.launches.front().first].spans) {
            const GpuSpan& span = trace[ref];
            if (span.node && span.work && trace[span.work].name && qt(trace[trace[span.work].name].family) == family) {
                selection.nodes.insert(m_session.document.topology().node(span.node.index).id);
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

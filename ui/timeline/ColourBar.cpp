#include "ui/timeline/ColourBar.h"

#include "ui/canvas/Drawing.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QComboBox>

namespace heddle::ui {

ColourChoice& ColourChoice::of(Session& session) {
    auto* choice = session.findChild<ColourChoice*>(QString(), Qt::FindDirectChildrenOnly);
    return choice != nullptr ? *choice : *new ColourChoice(session);
}

ColourChoice::ColourChoice(Session& session) : QObject(&session), m_trace(session.trace) {
    connect(&session.document, &DocumentState::opened, this, [this] {
        if (std::exchange(m_chosen, std::nullopt)) {
            emit changed();
        }
    });
}

bool ColourChoice::offersSource() const {
    const Trace& trace = *m_trace.get();
    return !trace.sources.stacks.empty() && std::ranges::any_of(trace.graphs, &ObservedGraph::hasSource);
}

/// A design has few nodes, and they look as they do on the canvas. In a program nearly all are kernels.
ColourBy ColourChoice::get() const {
    const Trace& trace = *m_trace.get();
    if (m_chosen && (*m_chosen < ColourBy::Function || offersSource())) {
        return *m_chosen;
    }
    if (trace.hasCode() && !trace.document.snapshot) {
        return ColourBy::Kind;
    }
    return std::ranges::any_of(trace.graphs, &ObservedGraph::isNamedByCode) ? ColourBy::Function : ColourBy::Kernel;
}

void ColourChoice::set(ColourBy by) {
    m_chosen = by;
    emit changed();
}

ColourBar::ColourBar(ColourChoice& choice, const Timeline& timeline, QWidget* parent)
    : QWidget(parent), m_choice(choice), m_timeline(timeline), m_choices(new QComboBox) {
    identify(this, "colourLegend", tr("Legend"));
    identify(m_choices, "colourBy", tr("Colour by"));
    m_choices->setFont(fontOf(TextStyle::Small));
    m_choices->setStyleSheet("QComboBox { padding: 1px 6px; min-height: 0; }");
    m_choices->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    // A choice made with the mouse leaves the keys with the timeline.
    m_choices->setFocusPolicy(Qt::TabFocus);
    rowLayout(this, {spacing::margin, 3, spacing::margin, 3}, spacing::normal,
              {makeLabel(tr("Colour by"), TextStyle::Small, Role::Dim), m_choices, Spring{1}});
    connect(m_choices, &QComboBox::currentIndexChanged, this,
            [this](int index) { m_choice.set(static_cast<ColourBy>(index)); });
    refresh();
}

void ColourBar::refresh() {
    QStringList titles{tr("Kind"), tr("Kernel")};
    if (m_choice.offersSource()) {
        titles << tr("Source function") << tr("Source line");
    }
    const QSignalBlocker quiet(m_choices);
    if (m_choices->count() != titles.size()) {
        m_choices->clear();
        m_choices->addItems(titles);
    }
    m_choices->setCurrentIndex(static_cast<int>(m_choice.get()));
    QStringList names;
    std::ranges::transform(m_timeline.colouring.legend(), std::back_inserter(names), &Colouring::Swatch::name);
    setAccessibleDescription(names.join(", "));
    setToolTip(names.empty() ? QString() : plainToolTip(tr("With the most time first: %1").arg(names.join(", "))));
    update();
}

void ColourBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours().panel);
    painter.setRenderHint(QPainter::Antialiasing);
    const QFontMetricsF metrics(fontOf(TextStyle::Small));
    const double side = std::round(metrics.height() * 0.65);
    const double longest = 24 * metrics.averageCharWidth();
    double x = m_choices->geometry().right() + spacing::margin;
    for (const auto& [name, colour] : m_timeline.colouring.legend()) {
        const QRectF text(x + side + 5, 0, std::min(metrics.horizontalAdvance(oneLine(name)) + 2, longest), height());
        if (text.right() > width() - spacing::normal) {
            break;
        }
        drawPlate(painter, {x, std::round((height() - side) / 2), side, side}, 2, colour);
        drawCaption(painter, text, name, fontOf(TextStyle::Small), colours().dim);
        x = std::round(text.right()) + 11;
    }
}

} // namespace heddle::ui

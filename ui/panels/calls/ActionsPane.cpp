#include "ui/panels/calls/ActionsPane.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QAbstractButton>
#include <QPainter>

#include <utility>

namespace heddle::ui {

/// A title, and a detail that takes a second row if it does not fit beside it.
class ActionsPane::Bar : public QAbstractButton {
public:
    Bar() {
        setAttribute(Qt::WA_Hover);
        setFocusPolicy(Qt::TabFocus);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

    void describe(bool isOpen, const QString& title, const QString& detail, bool isCode) {
        m_isOpen = isOpen;
        m_title = title;
        m_detail = detail;
        m_isCode = isCode;
        setAccessibleDescription(detail.isEmpty() ? title : title + ": " + detail);
        setToolTip(isOpen ? tr("Hide the calls of the latest actions") : tr("Show the calls of the latest actions"));
        updateGeometry();
        update();
    }

    QSize sizeHint() const override { return {0, (hasTwoRows() ? 2 : 1) * rowHeight() + 2 * spacing::tight}; }

private:
    static constexpr int indent = spacing::margin + spacing::normal;

    static int rowHeight() { return QFontMetrics(fontOf(TextStyle::Mono)).height() + 1; }
    const QFont& detailFont() const { return fontOf(m_isCode ? TextStyle::Mono : TextStyle::Small); }
    int titleWidth() const {
        return QFontMetrics(fontOf(TextStyle::SmallStrong)).horizontalAdvance(m_title) + spacing::normal;
    }
    bool hasTwoRows() const {
        return m_isCode && !m_detail.isEmpty() &&
               indent + titleWidth() + QFontMetrics(detailFont()).horizontalAdvance(m_detail) + spacing::tight >
                   width();
    }

    void resizeEvent(QResizeEvent* /*event*/) override { updateGeometry(); }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), underMouse() ? colours().card : colours().panel);
        painter.fillRect(0, 0, width(), 1, colours().line);
        const QRect row(indent, spacing::tight, width() - indent - spacing::tight, rowHeight());
        const auto write = [&](const QRect& place, const QString& text, const QFont& font, const QColor& colour) {
            painter.setFont(font);
            painter.setPen(colour);
            painter.drawText(place, Qt::AlignVCenter | Qt::TextSingleLine,
                             painter.fontMetrics().elidedText(text, Qt::ElideRight, place.width()));
        };
        write(row, m_title, fontOf(TextStyle::SmallStrong), colours().text);
        write(hasTwoRows() ? row.translated(0, rowHeight()) : row.adjusted(titleWidth(), 0, 0, 0), m_detail,
              detailFont(), m_isCode ? colours().accent : colours().dim);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(colours().dim, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.translate(indent / 2.0, QRectF(row).center().y());
        painter.rotate(m_isOpen ? 90 : 0);
        painter.drawPolyline(QPolygonF{QPointF(-1.5, -3.5), QPointF(2, 0), QPointF(-1.5, 3.5)});
    }

    QString m_title;
    QString m_detail;
    bool m_isOpen = false;
    bool m_isCode = false;
};

ActionsPane::ActionsPane(Session& session, std::function<Work()> prepare)
    : ListingPane(session, std::move(prepare)), m_bar(identify(new Bar, "calls.showActions", tr("Latest actions"))) {
    columnLayout(this, {}, 0, {m_bar, {view(), 1}});
    connect(m_bar, &QAbstractButton::clicked, this, &ActionsPane::barClicked);
    addFocusRing(m_bar);
    setOpen(false);
}

void ActionsPane::setOpen(bool isOpen) {
    view()->setVisible(isOpen);
    setSizePolicy(QSizePolicy::Preferred, isOpen ? QSizePolicy::Preferred : QSizePolicy::Fixed);
    summarise();
    // The view has its size only once the layouts around it have settled.
    QMetaObject::invokeMethod(this, [this] { view()->scrollToLine(view()->listing().focus); }, Qt::QueuedConnection);
}

void ActionsPane::present(bool isNew, bool /*isRestyled*/) {
    if (isNew) {
        view()->scrollToLine(view()->listing().focus);
        summarise();
    }
    if (const bool hasActions = !view()->listing().headings.empty();
        std::exchange(m_hasActions, hasActions) != hasActions) {
        emit filled();
    }
}

void ActionsPane::summarise() {
    const Listing& listing = view()->listing();
    const auto commentAt = [&](std::size_t line) { return qt(listing.lines[line]).section(' ', 1); };
    if (isOpen() || listing.lines.empty()) {
        m_bar->describe(isOpen(), tr("Latest actions"), {}, false);
    } else if (listing.headings.empty()) {
        m_bar->describe(false, tr("Latest actions"), tr("none"), false);
    } else {
        m_bar->describe(false, commentAt(listing.focus), view()->functionsFrom(listing.focus).join(", "), true);
    }
}

} // namespace heddle::ui

#include "ui/shell/Toast.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Widgets.h"

#include <QAccessible>
#include <QPainter>

namespace heddle::ui {

Toast::Toast(QWidget* parent)
    : QFrame(parent),
      m_text(makeLabel()),
      m_reasons(makeLabel({}, TextStyle::Small, Role::Dim)),
      m_why(makeButton(tr("Why?"), "toast.why", Role::Link)),
      m_show(makeButton(tr("Show"), "toast.show", Role::Link)),
      m_line(rowLayout(nullptr)),
      m_links(rowLayout(nullptr, {}, 10)) {
    identify(this, "toast", tr("Message"));
    setRole(this, Role::Card);
    setCursor(Qt::ArrowCursor);
    setAttribute(Qt::WA_NoMousePropagation);
    m_text->setObjectName("toast.text");
    m_reasons->setObjectName("toast.reasons");
    for (QLabel* label : {m_text, m_reasons}) {
        label->setWordWrap(true);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    QPushButton* close = makeButton({}, "toast.close", Role::Flat);
    close->setAccessibleName(tr("Close the message"));
    close->setIcon(themedIcon("close"));

    fillBox(m_links, {m_why, m_show, close});
    fillBox(m_line, {{m_text, 1}, m_links});
    columnLayout(this, {30, 7, 6, 7}, spacing::tight, {m_line, m_reasons});

    m_expiry.setInterval(std::chrono::seconds(12));
    connect(&m_expiry, &QTimer::timeout, this, [this] {
        if (!underMouse() && m_reasons->isHidden() && !m_notice.isBadNews()) {
            m_expiry.stop();
            hide();
        }
    });
    connect(close, &QPushButton::clicked, this, &QWidget::hide);
    connect(m_show, &QPushButton::clicked, this, [this] { std::function(m_notice.show)(); });
    connect(m_why, &QPushButton::clicked, this, [this] {
        m_explains = !m_explains;
        arrange();
    });
    parent->installEventFilter(this);
    hide();
}

void Toast::post(Notice notice) {
    constexpr qsizetype longestText = 900;
    m_notice = std::move(notice);
    m_explains = m_explains && isVisible();
    m_text->setText(m_notice.text.size() > longestText ? m_notice.text.left(longestText) + "…" : m_notice.text);
    m_reasons->setText(m_notice.reasons);
    m_why->setVisible(!m_notice.reasons.isEmpty());
    m_show->setText(m_notice.showCaption);
    m_show->setVisible(m_notice.show != nullptr);
    show();
    raise();
    arrange();
    update();
    m_expiry.start();
    setAccessibleDescription(m_notice.text);
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

void Toast::dismissRemark() {
    if (m_notice.tone != Notice::Tone::Good && m_notice.tone != Notice::Tone::Fault) {
        hide();
    }
}

void Toast::dismissRefusal() {
    if (m_notice.tone == Notice::Tone::Refusal) {
        hide();
    }
}

void Toast::moveOnto(QWidget* parent) {
    parentWidget()->removeEventFilter(this);
    setParent(parent);
    parent->installEventFilter(this);
    hide();
}

void Toast::arrange() {
    constexpr int roomForMinimap = 152;
    const int readable = 56 * m_text->fontMetrics().averageCharWidth();
    const int widest = 2 * readable;
    m_reasons->setVisible(m_explains && !m_notice.reasons.isEmpty());
    m_why->setText(m_explains ? tr("Hide") : tr("Why?"));
    m_links->invalidate();
    const QMargins margins = layout()->contentsMargins() + contentsMargins();
    const int trimmings = margins.left() + margins.right() + m_links->sizeHint().width() + spacing::margin;
    const int textWidth = m_text->fontMetrics().size(0, m_text->text()).width() + spacing::normal;
    const int wanted = std::max(textWidth + trimmings, m_reasons->isHidden() ? 0 : 560);
    const int room = parentWidget()->width() - 2 * spacing::margin;
    // It covers the minimap sooner than grow tall over the graph.
    const int width = std::min({wanted, widest, room, std::max(room - roomForMinimap, readable + trimmings)});
    const bool isStacked = width - trimmings < std::min(textWidth, readable * 2 / 3);
    m_line->setDirection(isStacked ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    m_line->setSpacing(isStacked ? 0 : spacing::margin);
    m_line->setAlignment(m_links, Qt::AlignTop | Qt::AlignRight);
    layout()->activate();
    const int height = std::min(layout()->totalHeightForWidth(width), parentWidget()->height() - 2 * spacing::margin);
    setGeometry(spacing::margin, parentWidget()->height() - spacing::margin - height, width, height);
}

bool Toast::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        arrange();
    }
    return false;
}

void Toast::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    const std::array tones{colours().good, colours().accent, colours().fault, colours().fault, colours().warning};
    constexpr std::array icons{"dot", "dot", "error", "error", "warning"};
    const auto tone = static_cast<std::size_t>(m_notice.tone);
    QPainter painter(this);
    paintIcon(painter, {10, 12, 14, 14}, icons.at(tone), tones.at(tone));
}

} // namespace heddle::ui

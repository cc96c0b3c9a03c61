#include "ui/widgets/Widgets.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Focus.h"
#include "ui/widgets/Text.h"

#include <QAbstractItemView>
#include <QCache>
#include <QCheckBox>
#include <QHelpEvent>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace heddle::ui {
namespace {

class OneLineCells : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QString displayText(const QVariant& value, const QLocale& locale) const override {
        return oneLine(QStyledItemDelegate::displayText(value, locale));
    }
};

} // namespace

void setRole(QWidget* widget, Role role) {
    constexpr std::array names{"",        "dim",  "fault", "warning", "good",   "pdl",
                               "primary", "link", "flat",  "card",    "divider"};
    const QString name = names.at(static_cast<std::size_t>(role));
    theme();
    if (widget->property("role").toString() == name) {
        return;
    }
    widget->setProperty("role", name);
    if (widget->testAttribute(Qt::WA_WState_Polished)) {
        widget->style()->unpolish(widget);
        widget->style()->polish(widget);
        widget->update();
    }
}

QLabel* makeLabel(const QString& text, TextStyle style, Role role) {
    auto* label = new PlainLabel(style, role);
    label->setText(text);
    return label;
}

QLabel* makeWrappedLabel(const QString& text, TextStyle style, Role role) {
    QLabel* label = makeLabel(text, style, role);
    label->setWordWrap(true);
    return label;
}

void showOrHideText(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QLabel* makeHeading(const QString& text) {
    return makeLabel(text.toUpper(), TextStyle::Heading, Role::Dim);
}

QPushButton* makeButton(const QString& text, const QString& objectName, Role role, std::function<void()> clicked,
                        const QString& toolTip) {
    auto* button = identify(new QPushButton(plainCaption(text)), objectName, text);
    button->setToolTip(toolTip);
    setRole(button, role);
    button->setFocusPolicy(Qt::TabFocus);
    if (role == Role::Link) {
        button->setCursor(Qt::PointingHandCursor);
    }
    if (clicked) {
        QObject::connect(button, &QPushButton::clicked, button, std::move(clicked));
    }
    return button;
}

QCheckBox* makeCheckBox(const QString& text, const QString& objectName, std::function<void(bool)> clicked,
                        const QString& toolTip) {
    auto* box = identify(new QCheckBox(text), objectName, text);
    box->setToolTip(toolTip);
    QObject::connect(box, &QCheckBox::clicked, box, std::move(clicked));
    return box;
}

QScrollArea* makeScroller(QWidget* page) {
    auto* area = new QScrollArea;
    area->setWidget(page);
    area->setWidgetResizable(true);
    addFocusRing(area);
    area->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return area;
}

void keepCellsOnOneLine(QAbstractItemView* view) {
    view->setItemDelegate(new OneLineCells(view));
}

QFrame* makeDivider(Qt::Orientation orientation) {
    auto* divider = new QFrame;
    setRole(divider, Role::Divider);
    if (orientation == Qt::Horizontal) {
        divider->setFixedHeight(1);
    } else {
        divider->setFixedWidth(1);
    }
    return divider;
}

PlainLabel::PlainLabel(TextStyle style, Role role, QWidget* parent) : QLabel(parent) {
    setTextFormat(Qt::PlainText);
    setFont(fontOf(style));
    setRole(this, role);
}

/// `question` is a width, or a negative number that stands for a hint.
QSize PlainLabel::measured(int question, const std::function<QSize()>& measure) const {
    using Key = std::pair<QString, QList<int>>;
    static QCache<Key, QSize> sizes(4096);
    if (textFormat() != Qt::PlainText || text().isEmpty()) {
        return measure();
    }
    ensurePolished();
    const QMargins margins = contentsMargins();
    const Key key{text(),
                  {question, static_cast<int>(qHash(font())), wordWrap() ? 1 : 0, margins.left() + margins.right(),
                   margins.top() + margins.bottom(), minimumWidth(), minimumHeight(), maximumWidth(), indent(),
                   margin(), frameWidth()}};
    if (const QSize* known = sizes.object(key)) {
        return *known;
    }
    const QSize size = measure();
    sizes.insert(key, new QSize(size));
    return size;
}

QSize PlainLabel::sizeHint() const {
    return measured(-1, [this] { return QLabel::sizeHint(); });
}

QSize PlainLabel::minimumSizeHint() const {
    return measured(-2, [this] { return QLabel::minimumSizeHint(); });
}

int PlainLabel::heightForWidth(int width) const {
    return measured(width < 0 ? -3 : width, [&] { return QSize(width, QLabel::heightForWidth(width)); }).height();
}

ElidedLabel::ElidedLabel(TextStyle style, Role role, QWidget* parent) : PlainLabel(style, role, parent) {}

QSize ElidedLabel::sizeHint() const {
    const QString line = oneLine(text());
    return line == text() ? PlainLabel::sizeHint() : fontMetrics().size(0, line).grownBy(contentsMargins());
}

QSize ElidedLabel::minimumSizeHint() const {
    return {fontMetrics().horizontalAdvance(QChar(u'…')), ElidedLabel::sizeHint().height()};
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty() && sizeHint().width() > width()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
        return true;
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRect box = contentsRect();
    const QString line = oneLine(text());
    const bool fits = ElidedLabel::sizeHint().width() < width();
    painter.drawText(box, static_cast<int>(alignment()),
                     fits ? line : fontMetrics().elidedText(line, Qt::ElideRight, box.width() + 1));
}

EmptyMessage::EmptyMessage(const QString& title, const QString& hint, QWidget* parent)
    : QWidget(parent),
      m_title(makeWrappedLabel(title, TextStyle::Strong, Role::Plain)),
      m_hint(makeWrappedLabel(hint, TextStyle::Body)) {
    m_title->setAlignment(Qt::AlignCenter);
    m_hint->setAlignment(Qt::AlignCenter);
    columnLayout(this, {2 * spacing::margin, spacing::normal, 2 * spacing::margin, spacing::normal}, defaultGap,
                 {Spring{}, m_title, m_hint, Spring{}});
}

void EmptyMessage::setMessage(const QString& title, const QString& hint) {
    m_title->setText(title);
    m_hint->setText(hint);
}

} // namespace heddle::ui

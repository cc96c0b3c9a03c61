#include "ui/inspector/ChoiceBox.h"

#include "ui/widgets/LongNames.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/TextSize.h"

#include <QAbstractItemView>
#include <QStandardItemModel>
#include <QStylePainter>
#include <QWheelEvent>

#include <algorithm>

namespace heddle::ui {

namespace {

/// The padding, the border and the arrow.
constexpr int choiceFrameWidth = 38;

} // namespace

ChoiceBox::ChoiceBox(std::function<std::vector<Choice>()> choices, QWidget* parent)
    : QComboBox(parent), m_read(std::move(choices)) {
    setFont(fontOf(TextStyle::Mono));
    setFocusPolicy(Qt::StrongFocus);
    setMaxVisibleItems(20);
    connect(this, &QComboBox::activated, this, [this](int index) {
        if (const Choice choice = m_choices.at(index); choice.pick && !choice.isCurrent) {
            choice.pick();
        }
        refresh();
    });
}

void ChoiceBox::refresh() {
    const std::vector<Choice> old = std::exchange(m_choices, m_read());
    if (!std::ranges::equal(old, m_choices, {}, &Choice::text, &Choice::text)) {
        clear();
        QStringList names;
        std::ranges::transform(m_choices, std::back_inserter(names), &Choice::text);
        for (const QString& name : tellApart(names)) {
            const Choice& choice = m_choices[count()];
            auto* item = new QStandardItem(choice.icon, name);
            item->setToolTip(
                plainToolTip(name == choice.text ? choice.help : (choice.text + '\n' + choice.help).trimmed()));
            item->setEnabled(choice.pick || choice.isCurrent);
            static_cast<QStandardItemModel*>(model())->appendRow(item);
        }
    }
    const auto current = std::ranges::find_if(m_choices, &Choice::isCurrent);
    setCurrentIndex(current == m_choices.end() ? -1 : static_cast<int>(current - m_choices.begin()));
    emit fitChanged();
}

int ChoiceBox::neededWidth() const {
    const int icon = itemIcon(currentIndex()).isNull() ? 0 : iconSize().width() + spacing::tight;
    return fontMetrics().horizontalAdvance(currentText()) + icon + choiceFrameWidth;
}

QSize ChoiceBox::sizeHint() const {
    return {choiceFrameWidth, forText(spacing::rowHeight - 1)};
}

void ChoiceBox::showPopup() {
    constexpr int widestPopup = 720;
    for (const QEvent::Type type : {QEvent::StyleChange, QEvent::FontChange, QEvent::PaletteChange}) {
        QEvent change(type);
        QComboBox::changeEvent(&change);
    }
    view()->ensurePolished();
    view()->setTextElideMode(Qt::ElideMiddle);
    view()->doItemsLayout();
    view()->setMinimumWidth(std::min(view()->sizeHintForColumn(0) + 2 * spacing::margin, forText(widestPopup)));
    QComboBox::showPopup();
}

/// QComboBox would build its popup to pass each change on, so that waits until the popup is wanted.
void ChoiceBox::changeEvent(QEvent* event) {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call)
    QWidget::changeEvent(event);
}

/// Scrolling the inspector must not change the values that pass under the pointer.
void ChoiceBox::wheelEvent(QWheelEvent* event) {
    event->ignore();
}

void ChoiceBox::resizeEvent(QResizeEvent* event) {
    QComboBox::resizeEvent(event);
    emit fitChanged();
}

/// QComboBox would cut a letter in half, with no sign that more follows.
void ChoiceBox::paintEvent(QPaintEvent* /*event*/) {
    QStylePainter painter(this);
    QStyleOptionComboBox option;
    initStyleOption(&option);
    if (const int excess = neededWidth() - width(); excess > 0) {
        option.currentText = fontMetrics().elidedText(currentText(), Qt::ElideMiddle,
                                                      fontMetrics().horizontalAdvance(currentText()) - excess);
    }
    painter.drawComplexControl(QStyle::CC_ComboBox, option);
    painter.drawControl(QStyle::CE_ComboBoxLabel, option);
}

} // namespace heddle::ui

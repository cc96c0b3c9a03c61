#include "ui/inspector/TextField.h"

#include "engine/base/Error.h"
#include "ui/widgets/Widgets.h"

#include <QAction>
#include <QApplication>
#include <QKeyEvent>
#include <QPainter>

namespace heddle::ui {

TextField::TextField(Read read, Apply apply, QWidget* parent)
    : QLineEdit(parent), m_read(std::move(read)), m_apply(std::move(apply)) {
    setFont(fontOf(TextStyle::Mono));
    connect(this, &QLineEdit::textEdited, this, [this] {
        m_isTyped = true;
        QApplication::instance()->installEventFilter(this);
    });
    connect(this, &QLineEdit::editingFinished, this, &TextField::commit);
}

void TextField::refresh() {
    if (m_isTyped) {
        return;
    }
    const bool isMixed = m_isMixed && m_isMixed();
    if (isMixed != m_ownPlaceholder.has_value()) {
        const auto own = std::exchange(m_ownPlaceholder, isMixed ? std::optional(placeholderText()) : std::nullopt);
        setPlaceholderText(own.value_or(tr("mixed")));
    }
    if (const QString value = isMixed ? QString() : m_read(); value != text()) {
        setText(value);
        setCursorPosition(hasFocus() ? static_cast<int>(value.size()) : 0);
    }
    const QString result = m_readResult && !isMixed ? m_readResult() : QString();
    if (const QString shown = result.isEmpty() ? result : "= " + result; std::exchange(m_result, shown) != shown) {
        update();
    }
    placeResult();
}

void TextField::enter(const QString& text) {
    setText(text);
    m_isTyped = true;
    commit();
}

QAction* TextField::addButton(const QIcon& icon, const QString& name) {
    setStyleSheet("QToolButton { padding: 0; min-height: 0; border: none; }");
    QAction* button = addAction(icon, QLineEdit::TrailingPosition);
    button->setText(name);
    return button;
}

QRect TextField::freeBox() const {
    constexpr int padding = 10;
    constexpr int buttonWidth = 22;
    return rect().adjusted(padding + fontMetrics().horizontalAdvance(text()), 0,
                           actions().isEmpty() ? 2 - padding : -padding - buttonWidth, 0);
}

bool TextField::resultFits() const {
    return QFontMetrics(fontOf(TextStyle::Small)).horizontalAdvance(m_result) + spacing::tight <= freeBox().width();
}

void TextField::placeResult() {
    if (m_readResult && !m_isTyped) {
        const bool isCut = freeBox().width() < 0;
        emit overflowChanged(isCut ? (text() + ' ' + m_result).trimmed() : resultFits() ? QString() : m_result);
    }
}

void TextField::resizeEvent(QResizeEvent* event) {
    QLineEdit::resizeEvent(event);
    placeResult();
}

void TextField::paintEvent(QPaintEvent* event) {
    QLineEdit::paintEvent(event);
    if (!m_isTyped && !m_result.isEmpty() && resultFits()) {
        QPainter painter(this);
        painter.setFont(fontOf(TextStyle::Small));
        painter.setPen(colours().dim);
        painter.drawText(freeBox(), Qt::AlignRight | Qt::AlignVCenter, m_result);
    }
}

void TextField::abandon() {
    m_isTyped = false;
    QApplication::instance()->removeEventFilter(this);
    setProblem({});
}

void TextField::commit() {
    if (!std::exchange(m_isTyped, false)) {
        return;
    }
    QApplication::instance()->removeEventFilter(this);
    try {
        m_apply(text().trimmed());
        setProblem({});
        refresh();
    } catch (const Error& error) {
        m_isTyped = true;
        setProblem(QString::fromUtf8(error.what()));
    }
}

void TextField::setProblem(const QString& problem) {
    if (std::exchange(m_problem, problem) != problem) {
        setRole(this, problem.isEmpty() ? Role::Plain : Role::Fault);
        emit problemChanged(problem);
    }
}

bool TextField::event(QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) {
        return QLineEdit::event(event);
    }
    const auto* key = static_cast<QKeyEvent*>(event);
    if (!m_isTyped && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo))) {
        event->ignore();
        return false;
    }
    if (m_isTyped && key->key() == Qt::Key_Escape) {
        if (event->type() == QEvent::KeyPress) {
            abandon();
            refresh();
        }
        event->accept();
        return true;
    }
    return QLineEdit::event(event);
}

bool TextField::eventFilter(QObject* watched, QEvent* event) {
    const auto* widget = qobject_cast<QWidget*>(watched);
    const bool isClickElsewhere = event->type() == QEvent::MouseButtonPress && widget != nullptr && widget != this &&
                                  widget->window() == window();
    if (isClickElsewhere || event->type() == QEvent::Shortcut) {
        commit();
    }
    return false;
}

} // namespace heddle::ui

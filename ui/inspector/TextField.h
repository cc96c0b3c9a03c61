#pragma once

#include <QLineEdit>

#include <functional>
#include <optional>

namespace heddle::ui {

/// A line edit over a value that lives elsewhere. What is typed is applied by Enter, by leaving, and before any click
/// or shortcut, so that Run and Save see it. Text that cannot be applied stays until it is corrected or Escape is hit.
class TextField : public QLineEdit {
    Q_OBJECT

public:
    /// Throws Error for text that is not a valid value.
    using Apply = std::function<void(const QString&)>;
    using Read = std::function<QString()>;

    TextField(Read read, Apply apply, QWidget* parent = nullptr);

    /// Shows the value, unless the user is in the middle of changing it.
    void refresh();
    /// Forgets typed text without applying it.
    void abandon();
    /// As if the user had typed it and hit Enter.
    void enter(const QString& text);
    /// An icon inside the field, after the text.
    QAction* addButton(const QIcon& icon, const QString& name);
    /// What the text comes to, or nothing if it is a plain value. It is shown at the far end of the field.
    void showResult(Read result) { m_readResult = std::move(result); }
    /// Text that the field cuts short is repeated below it. `showResult` implies this.
    void showWholeText() {
        showResult([] { return QString(); });
    }
    /// While this is true the field stands for several values, so it is empty and says "mixed".
    void showMixedWhile(std::function<bool()> isMixed) { m_isMixed = std::move(isMixed); }
    /// "= 4096", or empty.
    const QString& result() const { return m_result; }

signals:
    /// Empty once there is none.
    void problemChanged(const QString& problem);
    /// What the field has no room for: the result, the text with it, or nothing.
    void overflowChanged(const QString& text);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void commit();
    void placeResult();
    /// What the text leaves free. Its width is negative if the text is cut.
    QRect freeBox() const;
    bool resultFits() const;
    void setProblem(const QString& problem);

    Read m_read;
    Apply m_apply;
    Read m_readResult;
    std::function<bool()> m_isMixed;
    /// Kept while "mixed" stands in its place.
    std::optional<QString> m_ownPlaceholder;
    QString m_result;
    bool m_isTyped = false;
    QString m_problem;
};

} // namespace heddle::ui

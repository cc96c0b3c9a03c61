#pragma once

#include <QLineEdit>

#include <functional>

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

signals:
    /// Empty once there is none.
    void problemChanged(const QString& problem);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void commit();
    void setProblem(const QString& problem);

    Read m_read;
    Apply m_apply;
    bool m_isTyped = false;
    QString m_problem;
};

} // namespace heddle::ui

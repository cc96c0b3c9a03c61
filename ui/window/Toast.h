#pragma once

#include <QFrame>
#include <QTimer>

#include <functional>

class QLabel;
class QPushButton;

namespace heddle::ui {

struct Notice {
    enum class Tone : std::uint8_t { Good, Plain, Fault };

    Tone tone = Tone::Plain;
    QString text;
    /// Shown on "Why?".
    QString reasons;
    /// Offered as "Show".
    std::function<void()> show;
};

/// The newest notice, over the bottom left corner of its parent. It never takes the focus. A fault stays until it is
/// closed or replaced; the others go by themselves.
class Toast : public QFrame {
    Q_OBJECT

public:
    explicit Toast(QWidget* parent);

    void post(Notice notice);
    void moveOnto(QWidget* parent);
    const Notice& notice() const { return m_notice; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void arrange();

    Notice m_notice;
    QLabel* m_text;
    QLabel* m_reasons;
    QPushButton* m_why;
    QPushButton* m_show;
    QTimer m_expiry;
    bool m_explains = false;
};

} // namespace heddle::ui

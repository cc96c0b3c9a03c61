#pragma once

#include <QFrame>
#include <QTimer>

#include <functional>

class QBoxLayout;
class QLabel;
class QPushButton;

namespace heddle::ui {

struct Notice {
    /// A problem is with what the user just tried; a fault is a run that failed. A refusal is of something that this
    /// machine cannot do, so there is nothing to mend.
    enum class Tone : std::uint8_t { Good, Plain, Problem, Fault, Refusal };

    bool isBadNews() const { return tone == Tone::Problem || tone == Tone::Fault; }

    Tone tone = Tone::Plain;
    QString text;
    /// Shown on "Why?".
    QString reasons;
    /// Offered as a link, with that caption.
    std::function<void()> show;
    QString showCaption = QFrame::tr("Show");
};

/// The newest notice, over the bottom left corner of its parent. It never takes the focus. Bad news stays until it is
/// dismissed or replaced; the rest goes by itself.
class Toast : public QFrame {
    Q_OBJECT

public:
    explicit Toast(QWidget* parent);

    void post(Notice notice);
    void moveOnto(QWidget* parent);
    /// Hides a notice that is not about a run, since an edit makes it old news.
    void dismissRemark();
    void dismissRefusal();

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
    /// The text and the links: side by side, or one over the other where the parent is narrow.
    QBoxLayout* m_line;
    QBoxLayout* m_links;
    QTimer m_expiry;
    bool m_explains = false;
};

} // namespace heddle::ui

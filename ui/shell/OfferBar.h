#pragma once

#include <QFrame>

#include <functional>

class QHBoxLayout;
class QLabel;
class QPushButton;

namespace heddle::ui {

/// A question across the top of the window, with two answers. It blocks nothing, and stays until it is answered.
class OfferBar : public QFrame {
public:
    struct Answer {
        QString caption;
        std::function<void()> take;
    };

    /// Its parts are called NAME.text, NAME.accept and NAME.decline.
    explicit OfferBar(const QString& name);

    /// The bar hides before an answer is taken.
    void ask(const QString& question, Answer accept, Answer decline);

protected:
    /// After the two answers.
    void addBeside(QWidget* widget);

private:
    QHBoxLayout* m_row;
    QLabel* m_text;
    QPushButton* m_acceptButton;
    QPushButton* m_declineButton;
    Answer m_accept;
    Answer m_decline;
};

} // namespace heddle::ui

#include "ui/shell/OfferBar.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Widgets.h"

#include <QAccessible>
#include <QPainter>

namespace heddle::ui {
namespace {

class WarningStrip : public QWidget {
protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.fillRect(rect(), mix(colours().panel, colours().warning, 0.12));
        paintIcon(painter, QRectF(spacing::margin, (height() - 16) / 2.0, 16, 16), "warning", colours().warning);
    }
};

} // namespace

OfferBar::OfferBar(const QString& name)
    : m_text(new ElidedLabel),
      m_acceptButton(makeButton({}, name + ".accept", Role::Primary)),
      m_declineButton(makeButton({}, name + ".decline")) {
    identify(this, name, tr("Question"));
    m_text->setObjectName(name + ".text");
    auto* strip = new WarningStrip;
    m_row = rowLayout(strip, {spacing::margin + 26, 6, spacing::margin, 6}, spacing::normal, {m_text});
    m_row->addSpacing(spacing::normal);
    fillBox(m_row, {m_acceptButton, m_declineButton, Spring{1}});
    auto* column = columnLayout(this, {0, 0, 0, spacing::tight});
    column->addWidget(strip);
    for (const auto& [button, answer] : {std::pair{m_acceptButton, &m_accept}, {m_declineButton, &m_decline}}) {
        connect(button, &QPushButton::clicked, this, [this, chosen = answer] {
            hide();
            // A copy, since the answer may ask the next question.
            std::function(chosen->take)();
        });
    }
    hide();
}

void OfferBar::addBeside(QWidget* widget) {
    m_row->insertWidget(m_row->count() - 1, widget);
}

void OfferBar::ask(const QString& question, Answer accept, Answer decline) {
    m_accept = std::move(accept);
    m_decline = std::move(decline);
    m_text->setText(question);
    for (const auto& [button, caption] :
         {std::pair{m_acceptButton, m_accept.caption}, {m_declineButton, m_decline.caption}}) {
        button->setText(plainCaption(caption));
        button->setAccessibleName(caption);
    }
    show();
    setAccessibleDescription(question);
    QAccessibleEvent alert(this, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
}

} // namespace heddle::ui

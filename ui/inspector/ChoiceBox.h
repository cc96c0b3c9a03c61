#pragma once

#include <QComboBox>

#include <functional>
#include <vector>

namespace heddle::ui {

struct Choice {
    QString text;
    /// Nothing for a heading, or for an entry that only shows the present state.
    std::function<void()> pick;
    bool isCurrent = false;
    QString help;
    QIcon icon;
};

/// A list to choose from, which reads its choices at each `refresh`. Long names show only what tells them apart.
class ChoiceBox : public QComboBox {
    Q_OBJECT

public:
    ChoiceBox(std::function<std::vector<Choice>()> choices, QWidget* parent);

    void refresh();
    /// What it takes to show the current choice whole.
    int neededWidth() const;

    /// Its row decides its size, and QComboBox would measure every choice.
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }
    void showPopup() override;

signals:
    /// Its width or its current choice may have changed.
    void fitChanged();

protected:
    void changeEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    std::function<std::vector<Choice>()> m_read;
    std::vector<Choice> m_choices;
};

} // namespace heddle::ui

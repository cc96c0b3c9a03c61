#pragma once

#include "ui/widgets/Widgets.h"

#include <QAbstractButton>

class QBoxLayout;

/// The small widgets that a lesson is shown with.
namespace heddle::ui {

/// A paragraph of a lesson, with its **controls**, `names` and figures set off. All else in it stays plain text.
QLabel* makeLessonText(std::string_view text, TextStyle style = TextStyle::Body, Role role = Role::Plain);

/// Code, or with no colours what a program printed. It is as tall as its text, and wraps a line that is too long.
QWidget* makeCodeBlock(const QString& text, bool isCuda);
/// The font of code, at the size of that style.
QFont lessonCodeFont(TextStyle size);
/// A page's layout.
QBoxLayout* lessonColumn(QWidget* page);
QLabel* named(QLabel* label, const char* objectName);

enum class Progress : std::uint8_t { Ahead, Current, Done, Missed };
/// A disc with a number or a letter; or with a tick or a cross.
QWidget* makeDisc(const QString& caption, Progress progress);
QLayout* discRow(QWidget* disc, QLabel* text);
/// One segment for each step.
QWidget* makeProgressBar(std::size_t steps, std::size_t done);

/// A disc and a caption, which wraps; or, with a detail, two lines that do not.
class DiscButton : public QAbstractButton {
public:
    DiscButton(QString disc, const QString& caption, QString detail = {});

    void setProgress(Progress progress);
    QSize sizeHint() const override;
    int heightForWidth(int width) const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_disc;
    QString m_detail;
    Progress m_progress = Progress::Ahead;
};

} // namespace heddle::ui

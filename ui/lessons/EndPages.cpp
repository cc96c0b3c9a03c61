#include "engine/base/OutputFile.h"
#include "ui/lessons/LessonPages.h"
#include "ui/lessons/LessonParts.h"
#include "ui/panels/source/CudaHighlighter.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QPointer>
#include <QScrollArea>
#include <QStackedWidget>
#include <QTabBar>

#include <algorithm>

namespace heddle::ui {
namespace {

void addNextLesson(QBoxLayout& column, Lessons& lessons) {
    if (const LessonCover* next = lessons.following()) {
        auto* following = new DiscButton("→", QObject::tr("Next lesson"), qt(next->title));
        following->setProgress(Progress::Current);
        identify(following, "lesson.following", QObject::tr("Next lesson: %1").arg(qt(next->title)));
        QObject::connect(following, &QAbstractButton::clicked, &lessons,
                         [&lessons, next] { lessons.open(next->folder); });
        column.addWidget(following);
    }
}

QPlainTextEdit* makeProgramView(const LessonProgram& program) {
    auto* view = identify(new QPlainTextEdit(qt(program.text)), "lesson.program", qt(program.name));
    view->setReadOnly(true);
    view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    view->setLineWrapMode(QPlainTextEdit::NoWrap);
    view->setFont(lessonCodeFont(TextStyle::Mono));
    view->document()->setDocumentMargin(spacing::normal);
    if (program.name.ends_with(".cu")) {
        highlightAsCuda(view->document());
    }
    return view;
}

class ProgramPage : public QWidget {
public:
    explicit ProgramPage(Lessons& lessons) : m_programs(lessons.player().lesson().programs) {
        auto* views = new QStackedWidget;
        for (const LessonProgram& program : m_programs) {
            m_tabs->addTab(plainCaption(qt(program.name)));
            views->addWidget(makeProgramView(program));
        }
        m_tabs->setExpanding(false);
        connect(m_tabs, &QTabBar::currentChanged, views, &QStackedWidget::setCurrentIndex);
        connect(m_tabs, &QTabBar::currentChanged, m_note, &QLabel::clear);
        QBoxLayout* column = lessonColumn(this);
        fillBox(column, {named(makeLabel(tr("The whole program"), TextStyle::Title), "lesson.title"),
                         rowLayout(nullptr, {}, spacing::normal,
                                   {m_tabs,
                                    {m_note, 1},
                                    makeButton(tr("Copy"), "lesson.copy", Role::Plain, [this] { copy(); }),
                                    makeButton(tr("Save…"), "lesson.save", Role::Plain,
                                               [this, &lessons] { save(lessons.session().messages); })}),
                         {views, 1}});
        addNextLesson(*column, lessons);
    }

private:
    const LessonProgram& shown() const { return m_programs.at(m_tabs->currentIndex()); }

    void copy() {
        QApplication::clipboard()->setText(qt(shown().text));
        m_note->setText(tr("Copied."));
    }

    void save(Messages& messages) {
        // The page can be made anew while the dialog is open.
        const LessonProgram program = shown();
        const QPointer<QLabel> note = m_note;
        const FilePath path = QFileDialog::getSaveFileName(window(), tr("Save the program"), qt(program.name));
        if (path.empty()) {
            return;
        }
        try {
            writeOutput(path, program.text);
            if (note != nullptr) {
                note->setText(tr("Saved %1.").arg(displayName(path)));
            }
        } catch (const OutputError& error) {
            emit messages.problem(tr("%1 was not saved: %2.").arg(displayName(path), error.cause()));
        }
    }

    std::vector<LessonProgram> m_programs;
    QTabBar* m_tabs = identify(new QTabBar, "lesson.programs", tr("Programs"));
    QLabel* m_note = named(new ElidedLabel(TextStyle::Small, Role::Dim), "lesson.note");
};

} // namespace

QWidget* makeTakeawaysPage(Lessons& lessons) {
    const LessonPlayer& player = lessons.player();
    auto* page = new QWidget;
    QBoxLayout* column = lessonColumn(page);
    column->addWidget(named(makeLabel(QObject::tr("What to remember"), TextStyle::Title), "lesson.title"));
    for (const std::string& takeaway : player.lesson().takeaways) {
        column->addLayout(discRow(makeDisc({}, Progress::Done), makeLessonText(takeaway)));
    }
    QStringList remarks;
    if (player.predictionsMade() > 0) {
        remarks << QObject::tr("You predicted %1 of %2.").arg(player.predictionsRight()).arg(player.predictionsMade());
    }
    if (!player.lesson().recording) {
        remarks << QObject::tr("The graph is yours to change, and to save.");
    }
    fillBox(column,
            {Gap{spacing::tight}, named(makeWrappedLabel(remarks.join(' ')), "lesson.score"), Gap{spacing::tight}});
    if (!player.canGoOn()) {
        addNextLesson(*column, lessons);
    }
    column->addStretch();
    QScrollArea* scroller = makeScroller(page);
    scroller->setFocusPolicy(Qt::NoFocus);
    return scroller;
}

QWidget* makeProgramPage(Lessons& lessons) {
    return new ProgramPage(lessons);
}

int widthOfProgramPage(const Lesson& lesson) {
    constexpr int roomAroundText = 2 * spacing::margin + 2 * spacing::normal + 20;
    const QFontMetrics metrics(lessonCodeFont(TextStyle::Mono));
    int widest = 0;
    for (const LessonProgram& program : lesson.programs) {
        for (const QString& line : qt(program.text).split('\n')) {
            widest = std::max(widest, metrics.horizontalAdvance(line));
        }
    }
    return widest + roomAroundText;
}

} // namespace heddle::ui

#include "ui/lessons/LessonPages.h"
#include "ui/lessons/LessonParts.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"

#include <QScrollArea>
#include <QScrollBar>

namespace heddle::ui {
namespace {

using Phase = LessonPlayer::Phase;

QString letterOfChoice(std::size_t index) {
    return {QChar('A' + static_cast<int>(index))};
}

class StepPage : public QWidget {
public:
    explicit StepPage(LessonPlayer& player) : m_player(player), m_column(lessonColumn(this)) {
        const LessonStep& step = player.step();
        const bool isPast = player.phase() != Phase::Predicting && step.question;
        fillBox(m_column,
                {named(makeWrappedLabel(qt(step.title), TextStyle::Title, Role::Plain), "lesson.title"),
                 named(makeLessonText(step.text, TextStyle::Body, isPast ? Role::Dim : Role::Plain), "lesson.text")});
        addCode(step.code, "lesson.code");
        if (step.question) {
            addQuestion(*step.question);
        }
        if (player.phase() == Phase::Working) {
            addTasks();
        } else if (player.phase() == Phase::Explained) {
            addResult();
        }
        m_column->addStretch();
    }

    /// Where the part that is new to the learner begins.
    int topOfNews() const { return m_news != nullptr ? m_news->y() - spacing::normal : 0; }

private:
    void addCode(const std::string& code, const char* objectName) {
        if (!code.empty()) {
            m_column->addWidget(identify(makeCodeBlock(qt(code), true), objectName, tr("CUDA code")));
        }
    }

    void addQuestion(const LessonQuestion& question) {
        const auto chosen = m_player.prediction();
        auto* list = columnLayout(nullptr, {}, spacing::tight);
        QLabel* text = makeLessonText(question.text, chosen ? TextStyle::Body : TextStyle::Strong);
        fillBox(m_column, {Gap{spacing::tight}, text, list});
        if (chosen) {
            m_news = text;
            addPrediction(*list, question, *chosen);
            return;
        }
        for (std::size_t index = 0; index < question.choices.size(); ++index) {
            auto* choice = new DiscButton(letterOfChoice(index), qt(question.choices[index]));
            identify(choice, QString("lesson.choice.%1").arg(index + 1), choice->text());
            connect(choice, &QAbstractButton::clicked, this, [this, index] { m_player.predict(index); });
            list->addWidget(choice);
        }
    }

    void addPrediction(QBoxLayout& list, const LessonQuestion& question, std::size_t chosen) {
        const bool isRevealed = m_player.phase() == Phase::Explained;
        const bool isRight = chosen == question.answer;
        const Progress verdict = !isRevealed ? Progress::Ahead : isRight ? Progress::Done : Progress::Missed;
        list.addLayout(discRow(makeDisc(letterOfChoice(chosen), verdict),
                               named(makeLessonText(utf8(tr("You said: ")) + question.choices[chosen], TextStyle::Body,
                                                    verdict == Progress::Done ? Role::Good : Role::Dim),
                                     "lesson.prediction")));
        if (isRevealed && !isRight) {
            list.addLayout(discRow(makeDisc({}, Progress::Done),
                                   named(makeLessonText(question.choices[question.answer], TextStyle::Body, Role::Good),
                                         "lesson.answer")));
        }
    }

    void addTasks() {
        const auto& tasks = m_player.step().tasks;
        fillBox(m_column, {Gap{spacing::normal}, makeHeading(m_player.prediction() ? tr("Find out") : tr("Try it"))});
        for (std::size_t index = 0; index < tasks.size(); ++index) {
            const bool isCurrent = index == m_player.tasksDone();
            const Progress progress = isCurrent                      ? Progress::Current
                                      : index < m_player.tasksDone() ? Progress::Done
                                                                     : Progress::Ahead;
            const bool playsItself = m_player.replays() && tasks[index].action == LessonAction::Run && index > 0 &&
                                     tasks[index - 1].kind == TaskKind::Edit;
            QLabel* text =
                makeLessonText(playsItself ? utf8(tr("The recording of that graph then appears.")) : tasks[index].text,
                               TextStyle::Body, isCurrent ? Role::Plain : Role::Dim);
            m_news = isCurrent ? text : m_news;
            m_column->addLayout(
                discRow(makeDisc(QString::number(index + 1), progress), named(text, isCurrent ? "lesson.task" : "")));
        }
    }

    void addResult() {
        const LessonStep& step = m_player.step();
        auto* card = new QFrame;
        setRole(card, Role::Card);
        auto* inside = columnLayout(card, {12, 10, 12, 8});
        inside->addWidget(named(makeLessonText(fillFigures(step.result, m_player.evidence()).text), "lesson.result"));
        if (!m_player.trouble().empty()) {
            inside->addWidget(
                named(makeWrappedLabel(tr("There is no recording to show. %1.").arg(qt(m_player.trouble())),
                                       TextStyle::Small, Role::Warning),
                      "lesson.trouble"));
        }
        m_column->addSpacing(spacing::tight);
        if (!step.output.empty()) {
            m_column->addWidget(
                identify(makeCodeBlock(qt(step.output).trimmed(), false), "lesson.output", tr("What it printed")));
        }
        m_column->addWidget(card);
        m_news = m_news != nullptr ? m_news : card;
        addCode(step.resultCode, "lesson.resultCode");
    }

    LessonPlayer& m_player;
    QBoxLayout* m_column;
    const QWidget* m_news = nullptr;
};

} // namespace

QWidget* makeStepPage(LessonPlayer& player) {
    auto* page = new StepPage(player);
    QScrollArea* scroller = makeScroller(page);
    scroller->setFocusPolicy(Qt::NoFocus);
    QScrollBar* bar = scroller->verticalScrollBar();
    // Queued, so that the page has been laid out at its new height.
    QObject::connect(
        bar, &QScrollBar::rangeChanged, page, [bar, page] { bar->setValue(page->topOfNews()); }, Qt::QueuedConnection);
    return scroller;
}

} // namespace heddle::ui

#include "ui/lessons/LessonPanel.h"

#include "ui/lessons/LessonParts.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

#include <QApplication>
#include <QScrollArea>
#include <QScrollBar>

#include <fmt/format.h>

namespace heddle::ui {
namespace {

using Phase = LessonPlayer::Phase;

QLayout* discRow(QWidget* disc, QLabel* text) {
    text->setContentsMargins(0, 2, 0, 0);
    return rowLayout(nullptr, {}, 10, {{disc, 0, Qt::AlignTop}, {text, 1}});
}

QLabel* named(QLabel* label, const char* objectName) {
    label->setObjectName(objectName);
    return label;
}

template <class Item, class Spell>
QString firstFew(const std::vector<Item>& items, const Spell& spell) {
    constexpr std::size_t maximum = 2;
    QStringList shown;
    for (std::size_t index = 0; index < std::min(items.size(), maximum); ++index) {
        shown << spell(items[index]);
    }
    return shown.join(", ") + (items.size() > maximum ? QObject::tr(" and %1 more").arg(items.size() - maximum) : "");
}

QString departuresText(const LessonPlayer::Detour& detour) {
    return QObject::tr("You %1.").arg(firstFew(detour.departures, [](const std::string& each) { return qt(each); }));
}

QString basisOf(const OffScriptEstimate& estimate) {
    const auto names = [](const std::vector<NodeName>& nodes) {
        return firstFew(nodes, [](const NodeName& name) { return qt(name); });
    };
    QString text = QObject::tr("From node times recorded on %1.").arg(qt(estimate.device));
    if (!estimate.changed.empty()) {
        text += QObject::tr(" It cannot tell what your change does to the time of %1.").arg(names(estimate.changed));
    }
    if (!estimate.unknown.empty()) {
        text += QObject::tr(" It leaves out %1, for which there is no time.").arg(names(estimate.unknown));
    }
    return text;
}

class LessonPanel : public QWidget {
public:
    explicit LessonPanel(Lessons& lessons) : m_lessons(lessons) {
        identify(this, "lessonPanel", tr("Lesson"));
        setMinimumWidth(330);
        setMaximumWidth(520);
        columnLayout(this);
        connect(&m_player, &LessonPlayer::changed, this, &LessonPanel::rebuild);
        connect(&theme(), &Theme::changed, this, [this] {
            m_key.clear();
            rebuild();
        });
        hide();
    }

private:
    /// All that the page depends on, so that a check which changes nothing leaves the scrolling and the focus alone.
    QStringList contentsKey() const {
        const auto& detour = m_player.detour();
        return {qt(fmt::format("{} {} {} {} {} {}", m_player.lesson().cover.folder.string(), m_player.stepIndex(),
                               m_player.tasksDone(), static_cast<int>(m_player.phase()), m_player.replays(),
                               m_player.device())),
                detour ? departuresText(*detour) : QString(),
                detour && detour->estimate ? qt(detour->estimate->length) + basisOf(*detour->estimate) : QString()};
    }

    void rebuild() {
        setVisible(m_player.phase() != Phase::Closed);
        if (std::exchange(m_key, contentsKey()) == contentsKey()) {
            return;
        }
        const bool hadFocus = isAncestorOf(QApplication::focusWidget());
        if (QWidget* old = std::exchange(m_page, nullptr)) {
            // One of its buttons may be the caller.
            old->hide();
            old->deleteLater();
        }
        if (m_player.phase() == Phase::Closed) {
            return;
        }
        auto* body = new QWidget;
        auto* text =
            columnLayout(body, {spacing::margin, spacing::tight, spacing::margin, spacing::normal}, spacing::normal);
        m_player.phase() == Phase::Finished ? addTakeaways(*text) : addStep(*text);
        text->addStretch();
        QScrollArea* scroller = makeScroller(body);
        scroller->setFocusPolicy(Qt::NoFocus);
        if (m_player.phase() == Phase::Working || m_player.phase() == Phase::Explained) {
            // What is new is at the end.
            QScrollBar* bar = scroller->verticalScrollBar();
            connect(bar, &QScrollBar::rangeChanged, bar, [bar](int /*least*/, int maximum) { bar->setValue(maximum); });
        }

        m_page = new QWidget;
        auto* column = columnLayout(m_page, {}, 0);
        addHeader(*column);
        column->addWidget(scroller, 1);
        addDetour(*column);
        addFooter(*column);
        layout()->addWidget(m_page);
        m_page->show();
        for (const char* name : {"lesson.choice.1", "lesson.doIt", "lesson.next", "lesson.following"}) {
            if (auto* first = m_page->findChild<QWidget*>(name); first != nullptr && hadFocus) {
                first->setFocus();
            }
        }
    }

    void addHeader(QBoxLayout& column) {
        const Lesson& lesson = m_player.lesson();
        auto* title = new ElidedLabel(TextStyle::Heading, Role::Dim);
        title->setText(qt(lesson.cover.title).toUpper());
        QPushButton* close = makeButton(
            {}, "lesson.close", Role::Flat, [this] { m_player.close(); }, tr("Close the lesson, and keep its graph"));
        close->setIcon(themedIcon("close"));
        close->setAccessibleName(close->toolTip());
        column.addLayout(rowLayout(nullptr, {spacing::margin, 10, 10, 3}, spacing::normal, {{title, 1}, close}));
        const std::size_t done = m_player.stepIndex() + (m_player.phase() >= Phase::Explained ? 1 : 0);
        QWidget* bar = makeProgressBar(lesson.steps.size(), done);
        identify(bar, "lesson.progress", tr("Step %1 of %2").arg(m_player.stepIndex() + 1).arg(lesson.steps.size()));
        column.addLayout(rowLayout(nullptr, {spacing::margin, 0, spacing::margin, spacing::normal}, 0, {bar}));
    }

    void addStep(QBoxLayout& column) {
        const LessonStep& step = m_player.step();
        column.addWidget(named(makeWrappedLabel(qt(step.title), TextStyle::Title, Role::Plain), "lesson.title"));
        column.addWidget(
            makeLessonText(step.text, TextStyle::Body,
                           m_player.phase() == Phase::Predicting || !step.question ? Role::Plain : Role::Dim));
        if (step.question) {
            addQuestion(column);
        }
        if (m_player.phase() == Phase::Working) {
            addTasks(column);
        } else if (m_player.phase() == Phase::Explained) {
            addResult(column);
        }
    }

    void addQuestion(QBoxLayout& column) {
        const LessonQuestion& question = *m_player.step().question;
        const auto letter = [](std::size_t index) { return QString(QChar('A' + static_cast<int>(index))); };
        const auto chosen = m_player.prediction();
        auto* list = columnLayout(nullptr, {}, spacing::tight);
        fillBox(&column, {Gap{spacing::tight},
                          makeLessonText(question.text, chosen ? TextStyle::Body : TextStyle::Strong), list});
        if (!chosen) {
            for (std::size_t index = 0; index < question.choices.size(); ++index) {
                auto* choice = new DiscButton(letter(index), qt(question.choices[index]));
                identify(choice, QString("lesson.choice.%1").arg(index + 1), choice->text());
                connect(choice, &QAbstractButton::clicked, &m_player, [this, index] { m_player.predict(index); });
                list->addWidget(choice);
            }
            return;
        }
        const bool isRevealed = m_player.phase() == Phase::Explained;
        const bool isRight = *chosen == question.answer;
        const Progress verdict = !isRevealed ? Progress::Ahead : isRight ? Progress::Done : Progress::Missed;
        list->addLayout(
            discRow(makeDisc(letter(*chosen), verdict),
                    named(makeLessonText(utf8(tr("You said: ")) + question.choices[*chosen], TextStyle::Body,
                                         verdict == Progress::Done ? Role::Good : Role::Dim),
                          "lesson.prediction")));
        if (isRevealed && !isRight) {
            list->addLayout(
                discRow(makeDisc({}, Progress::Done),
                        named(makeLessonText(question.choices[question.answer], TextStyle::Body, Role::Good),
                              "lesson.answer")));
        }
    }

    void addTasks(QBoxLayout& column) {
        const auto& tasks = m_player.step().tasks;
        fillBox(&column, {Gap{spacing::normal}, makeHeading(m_player.prediction() ? tr("Find out") : tr("Try it"))});
        for (std::size_t index = 0; index < tasks.size(); ++index) {
            const bool isCurrent = index == m_player.tasksDone();
            const Progress progress = isCurrent                      ? Progress::Current
                                      : index < m_player.tasksDone() ? Progress::Done
                                                                     : Progress::Ahead;
            const bool playsItself =
                m_player.replays() && tasks[index].action == LessonAction::Run && index > 0 && !tasks[index - 1].action;
            QLabel* text =
                makeLessonText(playsItself ? utf8(tr("The recording of that graph then appears.")) : tasks[index].text,
                               TextStyle::Body, isCurrent ? Role::Plain : Role::Dim);
            column.addLayout(
                discRow(makeDisc(QString::number(index + 1), progress), named(text, isCurrent ? "lesson.task" : "")));
        }
    }

    void addResult(QBoxLayout& column) {
        auto* card = new QFrame;
        setRole(card, Role::Card);
        auto* inside = columnLayout(card, {12, 10, 12, 8});
        inside->addWidget(
            named(makeLessonText(fillFigures(m_player.step().result, m_player.evidence()).text), "lesson.result"));
        if (!m_player.trouble().empty()) {
            inside->addWidget(
                named(makeWrappedLabel(tr("There is no recording to show. %1.").arg(qt(m_player.trouble())),
                                       TextStyle::Small, Role::Warning),
                      "lesson.trouble"));
        }
        fillBox(&column, {Gap{spacing::tight}, card});
    }

    void addTakeaways(QBoxLayout& column) {
        column.addWidget(named(makeLabel(tr("What to remember"), TextStyle::Title), "lesson.title"));
        for (const std::string& takeaway : m_player.lesson().takeaways) {
            column.addLayout(discRow(makeDisc({}, Progress::Done), makeLessonText(takeaway)));
        }
        column.addSpacing(spacing::tight);
        const QString score =
            m_player.predictionsMade() == 0
                ? QString()
                : tr("You predicted %1 of %2. ").arg(m_player.predictionsRight()).arg(m_player.predictionsMade());
        column.addWidget(
            named(makeWrappedLabel(score + tr("The graph is yours to change, and to save.")), "lesson.score"));
        if (const LessonCover* next = m_lessons.following()) {
            auto* following = new DiscButton("→", tr("Next lesson"), qt(next->title));
            following->setProgress(Progress::Current);
            identify(following, "lesson.following", tr("Next lesson: %1").arg(qt(next->title)));
            connect(following, &QAbstractButton::clicked, this, [this, next] { m_lessons.open(next->folder); });
            fillBox(&column, {Gap{spacing::tight}, following});
        }
    }

    void addDetour(QBoxLayout& column) {
        const auto& detour = m_player.detour();
        if (!detour) {
            return;
        }
        auto* back = makeButton(
            tr("Go back"), "lesson.return", Role::Link, [this] { m_player.returnToScript(); },
            tr("Restore the lesson's graph. Undo brings yours back."));
        auto* row = rowLayout(nullptr, {}, spacing::normal, {{makeHeading(tr("Off the script")), 1}, back});
        auto* what = named(makeWrappedLabel(departuresText(*detour), TextStyle::Small, Role::Plain), "lesson.detour");
        auto* box = columnLayout(nullptr, {spacing::margin, 6, spacing::margin, 8}, 2, {row, what});
        fillBox(&column, {makeDivider(), box});
        if (detour->estimate) {
            box->addWidget(named(makeLabel(tr("Estimated, not measured: about %1").arg(qt(detour->estimate->length)),
                                           TextStyle::SmallStrong, Role::Warning),
                                 "lesson.estimate"));
            box->addWidget(named(makeWrappedLabel(basisOf(*detour->estimate)), "lesson.basis"));
        }
    }

    void addFooter(QBoxLayout& column) {
        const bool showsResult = m_player.phase() == Phase::Explained && m_player.evidence().run;
        const bool isLive = showsResult ? m_player.evidenceIsLive() : !m_player.replays();
        const QString device = qt(showsResult ? m_player.evidence().run->device.name : m_player.device());
        QLabel* source = named(new ElidedLabel(TextStyle::Small, Role::Dim), "lesson.source");
        source->setText(device.isEmpty() ? tr("No GPU, and no recordings")
                                         : (isLive ? tr("Live on %1") : tr("Recorded on %1")).arg(device));
        QPushButton* button = nullptr;
        if (m_player.phase() == Phase::Working) {
            button = makeButton(tr("Do it for me"), "lesson.doIt", Role::Link, [this] { m_player.doTask(); });
        } else if (m_player.phase() == Phase::Explained) {
            const bool isLast = m_player.stepIndex() + 1 == m_player.lesson().steps.size();
            button = makeButton(isLast ? tr("Finish") : tr("Next"), "lesson.next", Role::Primary,
                                [this] { m_player.next(); });
        } else if (m_player.phase() == Phase::Finished) {
            button = makeButton(tr("Start again"), "lesson.restart", Role::Link,
                                [this, folder = m_player.lesson().cover.folder] { m_lessons.open(folder); });
        }
        auto* row = rowLayout(nullptr, {spacing::margin, 6, spacing::margin, 6}, spacing::normal, {{source, 1}});
        row->addStrut(28);
        fillBox(&column, {makeDivider(), row});
        if (button != nullptr) {
            row->addWidget(button);
        }
    }

    Lessons& m_lessons;
    LessonPlayer& m_player = m_lessons.player();
    QWidget* m_page = nullptr;
    QStringList m_key;
};

} // namespace

QWidget* makeLessonPanel(Lessons& lessons) {
    return new LessonPanel(lessons);
}

} // namespace heddle::ui

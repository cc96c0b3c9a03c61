#include "ui/lessons/LessonPanel.h"

#include "ui/lessons/LessonPages.h"
#include "ui/lessons/LessonParts.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Icons.h"
#include "ui/widgets/Text.h"

#include <QApplication>

#include <fmt/format.h>

namespace heddle::ui {
namespace {

using Phase = LessonPlayer::Phase;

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
        columnLayout(this);
        connect(&m_player, &LessonPlayer::changed, this, &LessonPanel::rebuild);
        connect(&theme(), &Theme::changed, this, [this] {
            m_key.clear();
            rebuild();
        });
    }

private:
    /// All that the page depends on, so that a check which changes nothing leaves the scrolling and the focus alone.
    QStringList contentsKey() const {
        const auto& detour = m_player.detour();
        return {qt(fmt::format("{} {} {} {} {} {}", m_player.lesson().cover.folder.string(), m_player.stepIndex(),
                               m_player.tasksDone(), static_cast<int>(m_player.phase()), m_player.replays(),
                               m_player.device())),
                m_player.phase() == Phase::Explained ? qt(fillFigures(m_player.step().result, m_player.evidence()).text)
                                                     : QString(),
                detour ? departuresText(*detour) : QString(),
                detour && detour->estimate ? qt(detour->estimate->length) + basisOf(*detour->estimate) : QString()};
    }

    void rebuild() {
        if (const QStringList key = contentsKey(); std::exchange(m_key, key) == key) {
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
        m_page = new QWidget;
        auto* column = columnLayout(m_page, {}, 0);
        addHeader(*column);
        column->addWidget(m_player.phase() == Phase::Program    ? makeProgramPage(m_lessons)
                          : m_player.phase() == Phase::Finished ? makeTakeawaysPage(m_lessons)
                                                                : makeStepPage(m_player),
                          1);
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

    void addDetour(QBoxLayout& column) {
        const auto& detour = m_player.detour();
        if (!detour) {
            return;
        }
        auto* back = makeButton(
            tr("Restore"), "lesson.return", Role::Link, [this] { m_player.returnToScript(); },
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
        QLabel* source = named(makeWrappedLabel(), "lesson.source");
        source->setAlignment(Qt::AlignCenter);
        source->setText(device.isEmpty() ? tr("No GPU, and no recordings")
                                         : (isLive ? tr("Live on %1") : tr("Recorded on %1")).arg(device));
        QPushButton* back = makeButton(
            tr("Back"), "lesson.back", Role::Plain, [this] { m_player.back(); },
            tr("Return to the page before, with its graph. Undo brings yours back."));
        back->setEnabled(m_player.canGoBack());
        auto* row = rowLayout(nullptr, {spacing::margin, 6, spacing::margin, 6}, spacing::normal, {back, {source, 1}});
        fillBox(&column, {makeDivider(), row});
        if (QPushButton* button = makeOnwardButton()) {
            row->addWidget(button);
        }
    }

    /// Null while the question is open.
    QPushButton* makeOnwardButton() {
        const auto doTask = [this] { m_player.doTask(); };
        if (const LessonTask* task = m_player.task()) {
            return task->kind == TaskKind::Look ? makeButton(tr("Continue"), "lesson.doIt", Role::Primary, doTask)
                                                : makeButton(tr("Do it for me"), "lesson.doIt", Role::Link, doTask);
        }
        if (m_player.canGoOn()) {
            return makeButton(m_player.phase() == Phase::Finished ? tr("The program") : tr("Next"), "lesson.next",
                              Role::Primary, [this] { m_player.next(); });
        }
        if (m_player.phase() == Phase::Predicting) {
            return nullptr;
        }
        return makeButton(tr("Start again"), "lesson.restart", Role::Link,
                          [this, folder = m_player.lesson().cover.folder] { m_lessons.open(folder); });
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

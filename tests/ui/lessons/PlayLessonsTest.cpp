#include "engine/base/Files.h"
#include "engine/lessons/Match.h"
#include "tests/support/Suite.h"
#include "tests/ui/lessons/Learner.h"
#include "ui/model/Workbench.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTemporaryDir>

namespace heddle::test {
namespace {

using ui::qt;

/// What each step's right answer comes to: a figure, and then its text or the range of its first number.
const std::multimap<QString, QString> lessonClaims{{"01 launch", "{value x}=6"},
                                                   {"01 copy", "{value result}=6"},
                                                   {"01 splice", "{value result}=8"},
                                                   {"02 streams", "{total}=10..200"},
                                                   {"02 graph", "{difference}=faster"},
                                                   {"02 longer", "{total}=2..2.1"},
                                                   {"02 longer", "{baseline}=2..2.15"},
                                                   {"03 chain", "{total}=110..130"},
                                                   {"03 fork", "{total}=80..98"},
                                                   {"03 fork", "{critical_path}=load → blur → merge"},
                                                   {"03 slack", "{total}=80..98"},
                                                   {"03 path", "{difference}=35..45"},
                                                   {"03 path", "{critical_path}=load → sharpen → merge"},
                                                   {"04 race", "{value result}=0"},
                                                   {"04 luck", "{value result}=7"},
                                                   {"04 edge", "{value result}=7"},
                                                   {"05 one-stream", "{critical_path}=upload → checksum → scale"},
                                                   {"05 two-streams", "{difference}=faster"},
                                                   {"05 late-fork", "{critical_path}=upload → scale → checksum"},
                                                   {"06 instantiate", "{route}=instantiated"},
                                                   {"06 node", "{route}=one node"},
                                                   {"06 whole", "{route}=graph update"},
                                                   {"06 topology", "{route}=instantiated"},
                                                   {"07 full", "{total}=180..195"},
                                                   {"07 trigger", "{value y}=0"},
                                                   {"07 trigger", "{total}=120..135"},
                                                   {"07 programmatic", "{value y}=7"},
                                                   {"07 programmatic", "{total}=150..162"},
                                                   {"07 programmatic", "{overlap consume}=95..105"},
                                                   {"07 earlier", "{difference}=17..23"},
                                                   {"07 launch-order", "{value y}=0"},
                                                   {"08 branches", "{graph_used}=128 MiB"},
                                                   {"08 share", "{graph_used}=64 MiB"},
                                                   {"08 pool", "{pool_used}=0..0"},
                                                   {"08 pool", "{pool_reserved}=48..128"},
                                                   {"08 threshold", "{pool_reserved}=0..0"},
                                                   {"08 keep", "{pool_used}=0..0"},
                                                   {"08 keep", "{pool_reserved}=48..128"},
                                                   {"09 holders", "{holders x}=the graph and the executable graph"},
                                                   {"09 in-flight", "{holders x}=nothing"},
                                                   {"09 in-flight", "{value out}=20"},
                                                   {"09 sweep", "{value out}=30"},
                                                   {"10 while", "{iterations grow}=7..7"},
                                                   {"10 limit", "{iterations grow}=10..10"},
                                                   {"10 limit", "{route}=one node"},
                                                   {"10 child", "{route}=one node"},
                                                   {"10 child", "{value result}=1029"},
                                                   {"10 default", "{iterations grow}=0..0"},
                                                   {"10 default", "{value result}=6"},
                                                   {"11 time", "{time n3}=25..50"},
                                                   {"11 time", "{time n7}=10..20"},
                                                   {"12 replay", "{value buffer6}=nan"},
                                                   {"12 first-nan", "{found}=n2"},
                                                   {"12 cause", "{lowest buffer3}=-4..-0.1"}};

bool bearsOut(const QString& figure, const QString& expected) {
    if (!expected.contains("..")) {
        return figure.contains(expected);
    }
    const double number = figure.section(' ', 0, 0).toDouble();
    return number >= expected.section("..", 0, 0).toDouble() && number <= expected.section("..", 1).toDouble();
}

} // namespace

class PlayLessonsTest : public QObject {
    Q_OBJECT

private slots:
    void eachIsPlayedToItsEnd_data() {
        QTest::addColumn<QString>("name");
        const std::vector<LessonCover> covers = ui::installedLessons();
        QVERIFY(covers.size() >= 10);
        for (const LessonCover& cover : covers) {
            QTest::newRow(cover.folder.filename().c_str()) << qt(cover.folder.filename().string());
        }
    }
    void eachIsPlayedToItsEnd() {
        QFETCH(QString, name);
        Learner learner(name, {1366, 768});
        const ui::LessonPlayer& player = learner.player();
        const bool isRecording = player.lesson().recording != nullptr;
        QCOMPARE(learner.session().document.isReadOnly(), isRecording);
        QCOMPARE(learner.session().trace.run() != nullptr, isRecording);
        bool hasRun = false;
        while (player.phase() != LessonPhase::Finished) {
            learner.doStep();
            hasRun = hasRun || std::ranges::any_of(player.step().tasks, [](const LessonTask& task) {
                         return task.action && makesRun(*task.action);
                     });
            if (const RunPointer run = learner.session().trace.run(); hasRun) {
                QVERIFY(run && !learner.session().trace.runIsStale());
                QVERIFY(isRunOf(*run, learner.session().document.get(), learner.session().document.graph()));
                QVERIFY(learner.session().document.get().currentFacts() != nullptr);
                QCOMPARE(learner.session().trace.runIsLive(), !player.replays());
                QVERIFY(!player.replays() || !qEnvironmentVariableIsSet("HEDDLE_REQUIRE_GPU"));
                QCOMPARE(learner.said("lesson.source"),
                         (player.replays() ? "Recorded on " : "Live on ") + qt(run->device.name));
            }
            QVERIFY2(!learner.said("lesson.result").contains("not measured"),
                     qPrintable(learner.said("lesson.result")));
            const auto [first, last] = lessonClaims.equal_range(name.left(2) + ' ' + qt(player.step().id));
            QVERIFY(first != last || player.step().result.find('{') == std::string::npos);
            for (auto claim = first; claim != last; ++claim) {
                const QString asked = claim->second.section('=', 0, 0);
                QString figure;
                const auto holds = [&] {
                    figure = qt(fillFigures(ui::utf8(asked), player.evidence()).text).remove(figureMark);
                    // A live GPU may be shared, or of another kind.
                    const bool isTime = figure.contains(" µs") || figure.contains(" ms");
                    return bearsOut(figure, claim->second.section('=', 1)) || (isTime && !player.replays());
                };
                // A live result follows the release of old attachments, which comes a moment after a run.
                QTRY_VERIFY2(holds(), qPrintable(claim->first + ' ' + claim->second + ", but it is " + figure));
            }
            learner.press("lesson.next");
        }
        learner.photograph("end");
        const auto questions = std::ranges::count_if(player.lesson().steps,
                                                     [](const LessonStep& step) { return step.question.has_value(); });
        QVERIFY(learner.said("lesson.score").contains(QString("%1 of %1").arg(questions)));
        learner.press("lesson.next");
        learner.pointer();
        learner.photograph("program");
        const auto& program = dynamic_cast<QPlainTextEdit&>(learner.widget("lesson.program"));
        QVERIFY(program.accessibleName().startsWith("program."));
        QCOMPARE(ui::utf8(program.toPlainText()),
                 readFile(player.lesson().cover.folder / ui::utf8(program.accessibleName())));
        QCOMPARE(program.horizontalScrollBar()->maximum(), 0);
        QVERIFY(!learner.window().isWindowModified());
    }

    void anEditOffTheScriptGetsAnEstimateAndNoRecording() {
        Learner learner("03-fork-and-join");
        if (!learner.player().replays()) {
            QSKIP("With a GPU, such an edit is measured.");
        }
        learner.doStep();
        const RunPointer chain = learner.session().trace.run();
        learner.press("lesson.next");
        learner.predict(0);
        learner.selectEdge("sharpen", "merge");
        learner.key(Qt::Key_Delete);
        learner.settle();
        QCOMPARE(learner.said("lesson.detour"), "You removed edge sharpen → merge.");
        QVERIFY(!learner.session().trace.run());
        QVERIFY(learner.said("lesson.estimate").startsWith("Estimated, not measured: about 10"));
        QCOMPARE(learner.said("lesson.basis"), "From node times recorded on " + qt(chain->device.name) + '.');
        QCOMPARE(learner.player().tasksDone(), 0);
        learner.photograph("detour");

        learner.press("lesson.return");
        QVERIFY(!learner.player().detour());
        QCOMPARE(learner.session().trace.run(), chain);
        learner.press("undo");
        learner.settle();
        QVERIFY(!learner.session().trace.run());
        learner.press("redo");

        // The step's three edits, in the opposite order.
        learner.connectNodes("blur", "merge");
        learner.connectNodes("load", "sharpen");
        learner.settle();
        QVERIFY(!learner.player().detour() && !learner.session().trace.run());
        learner.selectEdge("blur", "sharpen");
        learner.key(Qt::Key_Delete);
        learner.settle();
        QCOMPARE(learner.player().phase(), LessonPhase::Explained);
        QCOMPARE(learner.said("lesson.answer"), "80 µs");
        QCOMPARE(learner.session().trace.baseline(), chain);
        learner.photograph("missed");
        ui::theme().setMode(ui::ThemeMode::Light);
        learner.photograph("light");
        ui::theme().setMode(ui::ThemeMode::Dark);
    }

    void doItForMeLeadsOnToTheNextLesson() {
        Learner learner("08-graph-memory");
        while (learner.player().phase() != LessonPhase::Finished) {
            const LessonPhase phase = learner.player().phase();
            learner.press(phase == LessonPhase::Predicting ? "lesson.choice.1"
                          : phase == LessonPhase::Working  ? "lesson.doIt"
                                                           : "lesson.next");
            learner.pointer();
        }
        QVERIFY(learner.said("lesson.score").contains("2 of 4"));
        QCOMPARE(learner.window().runner().workbench().origin(),
                 learner.player().replays() ? ui::Workbench::Origin::Recorded : ui::Workbench::Origin::Live);
        learner.press("lesson.next");
        learner.pointer();
        learner.press("lesson.following");
        QCOMPARE(learner.said("lesson.title"), "Free a graph’s buffer");
        QVERIFY(learner.window().runner().workbench().history().steps().empty());

        learner.window().open(resourcePath("examples/bisection.heddle"));
        learner.settle();
        QVERIFY(learner.panel("lesson").isHidden());
        QVERIFY(learner.pointer().isHidden());
    }

    void aTeachersLessonWorksBeforeItIsRecorded() {
        const QTemporaryDir folder;
        for (const char* file : {"/lesson.json", "/start.heddle"}) {
            QVERIFY(QFile::copy(resourcePath("lessons/04-races") + file, folder.path() + file));
        }
        Learner learner("01-first-graph");
        learner.window().open(folder.filePath("missing/lesson.json"));
        learner.settle();
        QVERIFY(learner.toast().contains("missing/lesson.json"));
        learner.window().open(folder.path());
        QCOMPARE(learner.said("lesson.title"), "Two nodes, one buffer");
        learner.doStep();
        if (learner.player().replays()) {
            QVERIFY(!learner.session().trace.run());
            QVERIFY(learner.said("lesson.trouble").contains("race.hrec"));
            QVERIFY(learner.said("lesson.result").contains("not measured"));
        }
        QCOMPARE(learner.player().phase(), LessonPhase::Explained);
    }
};

HEDDLE_TEST(PlayLessonsTest)

} // namespace heddle::test

#include "PlayLessonsTest.moc"

#include "tests/support/Suite.h"
#include "tests/ui/lessons/Learner.h"

namespace heddle::test {

/// What a lesson makes of a learner who does a task in another way, or wrongly.
class LessonTasksTest : public QObject {
    Q_OBJECT

private slots:
    void theTriggerCountsInAnySpacingAndATypoIsPointedOut() {
        Learner learner("07-pdl");
        learner.goTo("trigger");
        learner.predict(0);
        learner.typeLine("  cudaTrigger");
        QVERIFY(!learner.player().detour());
        learner.type("x");
        learner.settle();
        QVERIFY(learner.said("lesson.detour").contains("kernel source"));
        learner.key(Qt::Key_Backspace);
        learner.type("ProgrammaticLaunchCompletion ( )");
        learner.settle();
        QVERIFY(!learner.player().detour());
        QCOMPARE(learner.player().tasksDone(), 0);
        learner.type(";");
        learner.settle();
        QCOMPARE(learner.player().tasksDone(), 1);
    }

    void aWaitAfterTheReadDoesNotCount() {
        Learner learner("07-pdl");
        learner.goTo("programmatic");
        learner.predict(0);
        learner.widget("sourceEditor").setFocus();
        learner.key(Qt::Key_Down);
        learner.typeLine("cudaGridDependencySynchronize();");
        QCOMPARE(learner.player().tasksDone(), 0);
        QVERIFY(learner.said("lesson.detour").contains("kernel source"));
        learner.press("lesson.return");
        QVERIFY(!learner.player().detour());
    }

    void anEventInTheWrongPlaceIsNamed() {
        Learner learner("05-stream-capture");
        learner.goTo("two-streams");
        learner.predict(0);
        learner.doTask();
        learner.clickStreamStep("scale");
        learner.press("recordEvent");
        learner.settle();
        QCOMPARE(learner.said("lesson.detour"), "You added a record after scale on stream 0.");
        QCOMPARE(learner.player().tasksDone(), 1);
    }

    void runBeforeTheAnswerLeavesNothingOverTheGraph() {
        Learner learner("01-first-graph", {1366, 768});
        if (!learner.player().replays()) {
            QSKIP("With a GPU, the graph runs.");
        }
        learner.press("run");
        learner.settle();
        QVERIFY2(learner.toast().startsWith("Answer the question first."), qPrintable(learner.toast()));
        learner.photograph("early-run");
        learner.predict(0);
        QCOMPARE(learner.toast(), "");
    }

    void aNodeThatTheLessonAddsLiesClearOfTheLearners() {
        Learner learner("01-first-graph", {1366, 768});
        learner.goTo("splice");
        learner.predict(0);
        learner.press("lesson.doIt");
        learner.pointer();
        for (const char* other : {"fill", "twice", "copy"}) {
            QVERIFY2(!learner.cardOf("increment").intersects(learner.cardOf(other)), other);
        }
        learner.photograph("done-for-me");
    }

    void anotherGainIsEstimatedAtTheTimeJustMeasured() {
        Learner learner("06-updating", {1366, 768});
        if (!learner.player().replays()) {
            QSKIP("With a GPU, such an edit is measured.");
        }
        learner.goTo("node");
        const Nanoseconds measured = learner.session().trace.analysis()->total->median;
        learner.predict(0);
        learner.selectNode("scale");
        learner.setField("float gain", "7");
        learner.settle();
        learner.photograph("estimate");
        QCOMPARE(learner.player().detour()->estimate->length, measured);
    }
};

HEDDLE_TEST(LessonTasksTest)

} // namespace heddle::test

#include "LessonTasksTest.moc"

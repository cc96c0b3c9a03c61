#include "engine/base/Files.h"
#include "tests/support/Suite.h"
#include "tests/ui/lessons/Learner.h"
#include "ui/lessons/NamedPanels.h"
#include "ui/widgets/Text.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QTabBar>
#include <QTemporaryDir>
#include <QTextEdit>

namespace heddle::test {

class LessonPagesTest : public QObject {
    Q_OBJECT

private slots:
    void backReturnsToAResultWithItsGraphAndRun() {
        Learner learner("03-fork-and-join");
        QVERIFY(!learner.widget("lesson.back").isEnabled());
        learner.predict(0);
        learner.doStep();
        const RunPointer chain = learner.session().trace.run();
        const QString ofChain = learner.said("lesson.result");
        learner.goTo("slack");
        const RunPointer forked = learner.session().trace.run();
        learner.predict(2);

        for (int presses = 0; presses < 2; ++presses) {
            learner.press("lesson.back");
            learner.pointer();
        }
        QCOMPARE(learner.said("lesson.result"), ofChain);
        QCOMPARE(learner.said("lesson.prediction"), "You said: 60 µs");
        QCOMPARE(learner.session().document.graph().edges.size(), 3);
        QCOMPARE(learner.session().trace.run(), chain);
        QVERIFY(!learner.session().trace.baseline() && !learner.player().detour());

        learner.press("lesson.next");
        learner.pointer();
        QCOMPARE(learner.session().document.graph().edges.size(), 4);
        QCOMPARE(learner.session().trace.run(), forked);
        QCOMPARE(learner.session().trace.baseline(), chain);

        learner.press("lesson.next");
        QCOMPARE(learner.said("lesson.prediction"), "You said: 10 µs");
        learner.doStep();
        QCOMPARE(learner.session().trace.baseline(), forked);
        QCOMPARE(learner.player().predictionsMade(), 3);
        QCOMPARE(learner.player().predictionsRight(), 1);
    }

    void aStepThatWasLeftWithALaunchHeldCanBeDoneAgain() {
        Learner learner("09-lifetimes");
        learner.goTo("in-flight");
        learner.predict(0);
        learner.doTask();
        learner.doTask();
        learner.press("lesson.back");
        learner.pointer();
        QVERIFY(learner.said("lesson.result").contains("held by the graph and the executable graph"));
        learner.press("lesson.next");
        learner.doStep();
        QTRY_VERIFY(learner.said("lesson.result").contains("held by nothing"));
    }

    void theCapturedGraphIsCoveredUntilItHasBeenPredicted() {
        Learner learner("05-stream-capture");
        const auto isCovered = [&](const QString& name) {
            const QWidget& widget = learner.widget(name);
            const QWidget* top = widget.childAt(widget.rect().center());
            return top != nullptr && top->objectName() == "lesson.veil" && top->size() == widget.size();
        };
        QVERIFY(isCovered("canvas") && isCovered("capturePreview"));
        learner.predict(1);
        QVERIFY(learner.window().findChild<QWidget*>("lesson.veil") == nullptr);
    }

    void allThatAQuestionHidesIsInTheWindow() {
        Learner learner("01-first-graph");
        for (const LessonCover& cover : ui::installedLessons()) {
            for (const LessonStep& step : readLesson(cover.folder).steps) {
                for (const std::string& name : step.question.value_or(LessonQuestion{}).hides) {
                    QVERIFY2(ui::findNamedPanel(learner.window(), name) != nullptr ||
                                 learner.window().findChild<QWidget*>(ui::qt(name)) != nullptr,
                             name.c_str());
                }
            }
        }
    }

    void theLifetimesLessonBeginsWithTheBugOfPlainCuda() {
        Learner learner("09-lifetimes");
        QVERIFY(learner.window().findChild<QWidget*>("lesson.output") == nullptr);
        learner.predict(1);
        QCOMPARE(learner.said("lesson.answer"), "It reads whatever is at that address now");
        QVERIFY(dynamic_cast<QTextEdit&>(learner.widget("lesson.output")).toPlainText().contains("out = 20"));
    }

    void eachProgramCanBeCopiedAndSaved() {
        Learner learner("09-lifetimes", {1366, 768});
        const int usualWidth = learner.panel("lesson").width();
        learner.goTo("sweep");
        learner.doStep();
        for (int presses = 0; presses < 2; ++presses) {
            learner.press("lesson.next");
            learner.pointer();
        }
        const std::filesystem::path folder = learner.player().lesson().cover.folder;
        learner.press("lesson.copy");
        QCOMPARE(ui::utf8(QApplication::clipboard()->text()), readFile(folder / "program.cu"));

        auto& tabs = dynamic_cast<QTabBar&>(learner.widget("lesson.programs"));
        learner.click(tabs, tabs.tabRect(1).center());
        const QTemporaryDir target;
        learner.answerDialog([&] { learner.press("lesson.save"); },
                             [&](QWidget& dialog) {
                                 auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
                                 name->setText(target.filePath("mine.cu"));
                                 QTest::keyClick(name, Qt::Key_Return);
                             });
        QCOMPARE(readFile(ui::utf8(target.filePath("mine.cu"))), readFile(folder / "bug.cu"));

        QVERIFY(learner.panel("lesson").width() > usualWidth);
        learner.press("lesson.back");
        learner.pointer();
        QCOMPARE(learner.said("lesson.title"), "What to remember");
        QCOMPARE(learner.panel("lesson").width(), usualWidth);
    }
};

HEDDLE_TEST(LessonPagesTest)

} // namespace heddle::test

#include "LessonPagesTest.moc"

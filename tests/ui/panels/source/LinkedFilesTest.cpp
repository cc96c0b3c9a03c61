#include "tests/engine/analysis/MadeUp.h"
#include "tests/ui/panels/source/Project.h"
#include "ui/panels/findings/ApplyFix.h"
#include "ui/panels/source/SourceEditor.h"
#include "ui/shell/Notices.h"

#include <QListWidget>
#include <QTextBlock>

namespace heddle::test {

class LinkedFilesTest : public QObject {
    Q_OBJECT

    static QString listed(ProjectWindow& window) {
        QStringList texts;
        const auto& list = window.find<QListWidget>("sourceFiles");
        for (int row = 0; row < list.count(); ++row) {
            texts << list.item(row)->text().simplified();
        }
        return texts.join('|');
    }

    static const SourceFacts* factsOf(ProjectWindow& window) { return window.session().document.get().currentFacts(); }

    static void awaitFacts(ProjectWindow& window, const std::function<bool(const SourceFacts&)>& wanted) {
        WindowDriver::waitUntil([&] { return factsOf(window) != nullptr && wanted(*factsOf(window)); }, "a compile",
                                std::chrono::seconds(90));
        window.settle();
    }

private slots:
    void savingAHeaderRecompilesWithNoClick() {
        const LinkedProject project;
        ProjectWindow window(project, "source");
        if (factsOf(window) == nullptr) {
            QSKIP("There is no CUDA toolkit.");
        }
        QCOMPARE(listed(window), "This document|scale.cu|include/gain.cuh|Host code|Build settings");
        QVERIFY(!factsOf(window)->kernels.at(0).triggers);
        window.chooseSource("include/gain.cuh");
        project.replace("include/gain.cuh", "ANNOUNCE(i)", "ANNOUNCE(i) cudaTriggerProgrammaticLaunchCompletion()");
        awaitFacts(window, [](const SourceFacts& facts) { return facts.compiled() && facts.kernels.at(0).triggers; });
        QVERIFY(window.find<ui::SourceEditor>("linkedFileText").toPlainText().contains("cudaTrigger"));
        QVERIFY(window.session().document.undoStack().isClean());

        window.selectNode("scale");
        QCOMPARE(window.label("linkedFileName"), "scale.cu");
        auto& text = window.find<ui::SourceEditor>("linkedFileText");
        QCOMPARE(text.textCursor().blockNumber() + 1, 5);
        QCOMPARE(text.toPlainText(), QString(project.read("scale.cu")));
        window.picture("source");
    }

    void aBrokenHeaderIsMarkedOnItsLineAndTheRunIsCalledStale() {
        const LinkedProject project;
        ProjectWindow window(project, "findings");
        if (factsOf(window) == nullptr) {
            QSKIP("There is no CUDA toolkit.");
        }
        const RunPointer run = shared(madeUpRun(window.session().document.get(), {}, {10}));
        window.session().trace.showRun(run, true);
        QVERIFY(!window.label("status.source").contains("stale"));
        project.replace("include/gain.cuh", "= 2;", "= two;");
        awaitFacts(window, [](const SourceFacts& facts) { return !facts.compiled(); });
        ui::revealFinding(window.session(), window.session().findings.get().at(0));
        QCOMPARE(window.label("linkedFileName"), "include/gain.cuh");
        QVERIFY(window.find<ui::SourceEditor>("linkedFileText").messageAt(2).contains("two"));
        window.picture("source-error");
        window.chooseSource("scale.cu");
        QCOMPARE(window.find<ui::SourceEditor>("linkedFileText").messageAt(2), "");
        QVERIFY(window.label("status.source").contains("stale"));
        QVERIFY(ui::noticeOf(*run, window.session()).text.startsWith("Stale: the code does not compile"));
    }

    void filesAreLinkedByRelativePathAndUnlinked() {
        const LinkedProject project;
        project.write("include/more.cu", "__global__ void more() {}\n");
        ProjectWindow window(project, "source");
        window.chooseFile("linkFile", project.path("include/more.cu"));
        QCOMPARE(window.session().document.get().build.files,
                 (std::vector<std::string>{"scale.cu", "include/more.cu"}));
        QCOMPARE(window.label("linkedFileName"), "include/more.cu");
        QVERIFY(QFile::remove(project.path("include/more.cu")));
        QTRY_VERIFY(listed(window).contains("include/more.cu · missing"));
        window.picture("source-missing");
        window.press("unlinkFile");
        QCOMPARE(window.session().document.get().build.files, std::vector<std::string>{"scale.cu"});
        QVERIFY(window.widget("sourceEditor").isVisible());
    }

    void aBinaryListsItsKernels() {
        const LinkedProject project;
        project.write("idle.ptx", ".version 8.0\n.target sm_80\n.address_size 64\n"
                                  ".visible .entry idle(.param .u64 idle_param_0)\n{\n ret;\n}\n");
        project.replace("scale.heddle", "[\"scale.cu\"]", "[\"scale.cu\", \"idle.ptx\"]");
        ProjectWindow window(project, "source");
        if (factsOf(window) == nullptr) {
            QSKIP("There is no CUDA toolkit.");
        }
        window.chooseSource("idle.ptx");
        const QString text = window.find<ui::SourceEditor>("linkedFileText").toPlainText();
        QVERIFY2(text.contains("void idle(") && !text.contains("scale"), qPrintable(text));
    }

    void aFileOutsideTheFolderIsReadOnlyOnceTheUserAgrees() {
        const LinkedProject project;
        project.write("../far.cu", "// far away\n");
        project.replace("scale.heddle", "[\"scale.cu\"]", "[\"scale.cu\", \"../far.cu\"]");
        ProjectWindow window(project, "source");
        QVERIFY(window.toast().contains("outside its folder"));
        QVERIFY(window.label("consentQuestion").contains("../far.cu"));
        QVERIFY(window.session().document.get().linked.find("../far.cu") == nullptr);
        window.picture("source-consent");
        const QWidget& allow = window.widget("allowOutside");
        window.press("allowOutside");
        QCOMPARE(*window.session().document.get().linked.find("../far.cu")->contents, "// far away\n");
        QVERIFY(!allow.isVisible());
    }

    void aHeaderThatAMacroNamesIsAskedForWhenTheCompilerReachesIt() {
        const LinkedProject project;
        project.write("../far.h", "__global__ void far() {}\n");
        ProjectWindow window(project, "source");
        if (factsOf(window) == nullptr) {
            QSKIP("There is no CUDA toolkit.");
        }
        window.session().document.edit("Type", [](Document& document, Graph& /*graph*/) {
            document.source = std::string("#define FAR \"../far.h\"\n#include FAR");
        });
        awaitFacts(window, [](const SourceFacts& facts) { return !facts.compiled(); });
        QVERIFY(window.label("consentQuestion").contains("../far.h"));
        window.press("allowOutside");
        awaitFacts(window, [](const SourceFacts& facts) { return facts.find(FunctionName("far")) != nullptr; });
        QVERIFY(window.session().document.get().linked.problems.empty());
    }

    void buildSettingsApplyAsTheyAreTyped() {
        const LinkedProject project;
        ProjectWindow window(project, "source");
        window.chooseSource("Build settings");
        const BuildSettings& build = window.session().document.get().build;
        QCOMPARE(window.find<QLineEdit>("buildDefines").text(), "BIAS=1");
        window.setField("buildDefines", "BIAS=3; FAST");
        QCOMPARE(build.defines, (std::vector<std::string>{"BIAS=3", "FAST"}));
        window.setField("buildArchitecture", "hopper");
        QVERIFY(window.label("buildProblem").contains("sm_90a") && build.architecture.empty());
        window.picture("source-settings");
        window.setField("buildFlags", "--use_fast_math; -ccbin=sh");
        QVERIFY(window.label("buildProblem").contains("-ccbin=sh is not among"));
        QVERIFY(std::ranges::count(build.flags, "-ccbin=sh") == 0);
        window.picture("source-flags");
        window.setField("buildFlags", "--use_fast_math");
        window.setField("buildLibraries", "cublas; cufft");
        QCOMPARE(build.flags, std::vector<std::string>{"--use_fast_math"});
        QCOMPARE(build.libraries, (std::vector<std::string>{"cublas", "cufft"}));
        window.setField("buildArchitecture", "sm_90a");
        QCOMPARE(build.architecture, "sm_90a");
        window.session().document.undoStack().setIndex(0);
        QCOMPARE(window.find<QLineEdit>("buildDefines").text(), "BIAS=1");
        QCOMPARE(window.find<QLineEdit>("buildArchitecture").text(), "");
    }
};

HEDDLE_TEST(LinkedFilesTest)

} // namespace heddle::test

#include "LinkedFilesTest.moc"

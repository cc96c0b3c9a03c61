#include "tests/ui/panels/source/Project.h"
#include "ui/panels/source/SourceEditor.h"

#include <QAbstractButton>
#include <QMessageBox>

namespace heddle::test {

class SourceEditingTest : public QObject {
    Q_OBJECT

    static void typeAtTop(ProjectWindow& window, const QString& file, const QString& text) {
        window.chooseSource(file);
        window.click(*window.find<ui::SourceEditor>("linkedFileText").viewport(), {20, 20});
        window.key(Qt::Key_Home, Qt::ControlModifier);
        window.type(text);
    }

private slots:
    void findWrapsAndReplaceAllIsOneUndoStep() {
        const LinkedProject project;
        ProjectWindow window(project, "source");
        window.chooseSource("This document");
        ui::DocumentState& document = window.session().document;
        document.edit("Type",
                      [](Document& edited, Graph& /*graph*/) { edited.source = std::string("// a\n// A a\n"); });
        auto& editor = window.find<ui::SourceEditor>("sourceEditor");
        window.click(*editor.viewport(), {20, 20});
        window.key(Qt::Key_Home, Qt::ControlModifier);
        window.key(Qt::Key_H, Qt::ControlModifier);
        window.type("a");
        QCOMPARE(window.label("findCount"), "1 of 3");
        window.key(Qt::Key_F3, Qt::ShiftModifier);
        QCOMPARE(window.label("findCount"), "3 of 3");
        window.key(Qt::Key_F3);
        QCOMPARE(editor.textCursor().selectionStart(), 3);
        window.press("findMatchCase");
        window.setField("replaceText", "aa");
        QCOMPARE(*document.get().source, "// aa\n// A a\n");
        window.picture("source-find");
        window.press("replaceAll");
        QCOMPARE(*document.get().source, "// aaaa\n// A aa\n");
        document.undoStack().undo();
        QCOMPARE(*document.get().source, "// aa\n// A a\n");
    }

    void aLinkedFileKeepsItsEditsAndItsLineEndings() {
        const LinkedProject project;
        const QByteArray original = project.read("scale.cu").replace("\n", "\r\n");
        project.write("scale.cu", original);
        ProjectWindow window(project, "source");
        typeAtTop(window, "scale.cu", "// mine\n");
        window.picture("source-edited");
        window.chooseSource("include/gain.cuh");
        window.chooseSource("scale.cu");
        QVERIFY(window.find<ui::SourceEditor>("linkedFileText").toPlainText().startsWith("// mine\n"));
        QVERIFY(window.window().isWindowModified());
        QCOMPARE(project.read("scale.cu"), original);
        window.key(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(project.read("scale.cu"), "// mine\r\n" + original);
        QVERIFY(window.session().document.get().linked.find("scale.cu")->contents->starts_with("// mine"));
        QVERIFY(!window.window().isWindowModified());
    }

    void aFileThatChangedOnDiskIsNotOverwrittenAndQuittingAsks() {
        const LinkedProject project;
        ProjectWindow window(project, "source");
        typeAtTop(window, "scale.cu", "// mine\n");
        project.write("scale.cu", "// theirs\n");
        window.press("saveLinkedFile");
        QVERIFY(window.toast().contains("another program has changed it"));
        QString question;
        window.answerDialog([&] { window.window().close(); },
                            [&](QWidget& dialog) {
                                auto& box = dynamic_cast<QMessageBox&>(dialog);
                                question = box.text();
                                box.button(QMessageBox::Save)->click();
                            });
        QCOMPARE(question, "Save the changes to scale.cu?");
        QVERIFY(window.window().isVisible());
        QCOMPARE(project.read("scale.cu"), "// theirs\n");
        const auto& text = window.find<ui::SourceEditor>("linkedFileText");
        QVERIFY(text.toPlainText().startsWith("// mine"));
        window.press("revertLinkedFile");
        QTRY_COMPARE(text.toPlainText(), "// theirs\n");
    }

    void aFileThatSavingWouldDamageIsReadOnly() {
        const LinkedProject project;
        project.write("scale.cu", "// caf\xE9\n");
        ProjectWindow window(project, "source");
        typeAtTop(window, "scale.cu", "x");
        QVERIFY(window.find<ui::SourceEditor>("linkedFileText").isReadOnly());
        QVERIFY(!window.window().isWindowModified());
    }
};

HEDDLE_TEST(SourceEditingTest)

} // namespace heddle::test

#include "SourceEditingTest.moc"

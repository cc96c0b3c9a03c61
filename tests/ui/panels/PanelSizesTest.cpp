#include "tests/ui/panels/Workplace.h"
#include "ui/inspector/Inspector.h"
#include "ui/model/Background.h"
#include "ui/panels/buffers/BuffersPanel.h"
#include "ui/panels/buffers/LogPanel.h"
#include "ui/panels/compare/ComparePanel.h"
#include "ui/panels/constants/ConstantsPanel.h"
#include "ui/panels/executables/ExecutablesPanel.h"
#include "ui/panels/findings/FindingsPanel.h"
#include "ui/panels/findings/NodeTable.h"
#include "ui/panels/memory/LifetimesPanel.h"
#include "ui/panels/memory/MemoryPanel.h"
#include "ui/panels/profile/AnalysisPanel.h"
#include "ui/panels/profile/CodePanel.h"
#include "ui/panels/record/OutputPanel.h"
#include "ui/panels/snapshot/SnapshotPanel.h"
#include "ui/panels/source/SourcePanel.h"
#include "ui/panels/streams/StreamsPanel.h"
#include "ui/widgets/Theme.h"

#include <QPushButton>
#include <QScrollArea>

namespace heddle::test {
namespace {

struct AnyPanel : Workplace {
    ui::StepAxis steps{runner.workbench(), nullptr};
    ui::ProgramRecorder recorder{session};
    std::unique_ptr<QWidget> panel;

    AnyPanel(const QString& name, const QString& example) {
        const std::map<QString, std::function<QWidget*()>> makers{
            {"analysis", [this] { return new ui::AnalysisPanel(session); }},
            {"buffers", [this] { return ui::makeBuffersPanel(session, runner); }},
            {"code", [this] { return ui::makeCodePanel(session); }},
            {"compare", [this] { return new ui::ComparePanel(session, runner); }},
            {"constants", [this] { return ui::makeConstantsPanel(session.document, runner); }},
            {"executables", [this] { return ui::makeExecutablesPanel(session, runner); }},
            {"findings", [this] { return new ui::FindingsPanel(session); }},
            {"inspector", [this] { return new ui::Inspector(session); }},
            {"lifetimes", [this] { return ui::makeLifetimesPanel(session, runner, steps); }},
            {"log", [this] { return ui::makeLogPanel(session.trace); }},
            {"memory", [this] { return ui::makeMemoryPanel(session, runner, steps); }},
            {"nodes", [this] { return ui::makeNodePanel(session); }},
            {"output", [this] { return ui::makeOutputPanel(recorder); }},
            {"snapshot", [this] { return ui::makeSnapshotPanel(session, runner); }},
            {"source", [this] { return ui::makeSourcePanel(session, compiler); }},
            {"streams", [this] { return ui::makeStreamsPanel(session, runner); }}};
        panel.reset(makers.at(name)());
        if (!example.isEmpty()) {
            open(example);
            session.selection.select({.nodes = {session.document.graph().nodes.back()->id}});
        }
        if (name == "executables") {
            runner.executables().add();
        } else if (name == "findings") {
            session.document.edit("Break", [](Document& /*document*/, Graph& graph) { graph.edges.clear(); });
        }
    }

    void showAt(QSize size) const {
        present(*panel, size);
        // A panel asks for its contents once it is shown, and lays them out once they have come.
        for (int round = 0; round < 4; ++round) {
            ui::backgroundPool()->waitForDone();
            QTest::qWait(10);
        }
    }

    /// Buttons that are narrower than their words, or that lie past the right edge of what holds them.
    QStringList cutButtons() const {
        QStringList cut;
        for (const QPushButton* button : panel->findChildren<QPushButton*>()) {
            bool isCut = button->width() < button->fontMetrics().horizontalAdvance(button->text());
            for (const QWidget* holder = button->parentWidget(); holder != nullptr; holder = holder->parentWidget()) {
                isCut = isCut || button->mapTo(holder, button->rect().topRight()).x() >= holder->width();
            }
            if (isCut && button->isVisible()) {
                cut << button->objectName();
            }
        }
        return cut;
    }
};

} // namespace

class PanelSizesTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() {
        ui::theme().setTextSize(100);
        ui::theme().setMode(ui::ThemeMode::Dark);
    }

    void aPanelFitsAnyDock_data() {
        QTest::addColumn<QString>("example");
        for (const auto& [panel, example] : {std::pair{"analysis", "llama-decode.hrec"},
                                             {"buffers", "heat-diffusion.heddle"},
                                             {"code", "llama-decode.hrec"},
                                             {"compare", "pipeline.heddle"},
                                             {"constants", "heat-diffusion.heddle"},
                                             {"executables", "pdl-overlap.heddle"},
                                             {"findings", "pipeline.heddle"},
                                             {"inspector", "llama-decode.hrec"},
                                             {"lifetimes", "attachment-lifetimes.heddle"},
                                             {"log", ""},
                                             {"memory", "memory-pools.heddle"},
                                             {"nodes", "llama-decode.hrec"},
                                             {"output", ""},
                                             {"snapshot", "snapshot.heddle"},
                                             {"source", "pdl-overlap.heddle"},
                                             {"streams", "stream-capture.heddle"}}) {
            QTest::newRow(panel) << example;
        }
    }

    void aPanelFitsAnyDock() {
        QFETCH(const QString, example);
        const QString name = QTest::currentDataTag();
        const AnyPanel shown(name, example);
        for (const auto& [size, textSize] : {std::pair{QSize(330, 620), 100}, {{1000, 200}, 100}, {{1000, 360}, 150}}) {
            ui::theme().setTextSize(textSize);
            ui::theme().setMode(size.width() > 330 && textSize == 100 ? ui::ThemeMode::Dark : ui::ThemeMode::Light);
            shown.showAt(size);
            keepPicture(*shown.panel, QString("%1-%2").arg(name).arg(size.height()));
            QCOMPARE(shown.panel->size(), size);
            QCOMPARE(shown.cutButtons().join(", "), "");
        }
    }

    void aPanelPassesTheFocusToItsMainControl_data() {
        QTest::addColumn<QString>("example");
        QTest::addColumn<QString>("control");
        QTest::addColumn<bool>("paintsItself");
        QTest::newRow("buffers") << "pipeline.heddle" << "bufferList" << false;
        QTest::newRow("code") << "llama-decode.hrec" << "flameGraph" << true;
        QTest::newRow("findings") << "pipeline.heddle" << "findingsList" << false;
        QTest::newRow("lifetimes") << "attachment-lifetimes.heddle" << "holderChart" << true;
        QTest::newRow("memory") << "memory-pools.heddle" << "counterChart" << true;
        QTest::newRow("streams") << "stream-capture.heddle" << "streamLanes" << true;
    }

    void aPanelPassesTheFocusToItsMainControl() {
        QFETCH(const QString, example);
        QFETCH(const QString, control);
        QFETCH(const bool, paintsItself);
        const AnyPanel shown(QTest::currentDataTag(), example);
        shown.showAt({1000, 300});
        if (QWidget* focused = shown.panel->focusWidget()) {
            focused->clearFocus();
        }
        shown.panel->setFocus(Qt::ShortcutFocusReason);
        QCOMPARE(QApplication::focusWidget()->objectName(), control);
        QCOMPARE(findShown<QWidget>(*shown.panel, "focusRing") != nullptr, paintsItself);
        QApplication::focusWidget()->clearFocus();
        QVERIFY(findShown<QWidget>(*shown.panel, "focusRing") == nullptr);
    }

    void theArrowKeysWalkTheFlameGraph() {
        const AnyPanel shown("code", "llama-decode.hrec");
        shown.showAt({1000, 300});
        auto& flame = test::shown<QWidget>(*shown.panel, "flameGraph");
        const auto selectedAfter = [&](Qt::Key key, int times) {
            for (; times > 0; --times) {
                QTest::keyClick(&flame, key);
            }
            return shown.session.selection.get().nodes;
        };
        const std::set<NodeId> outermost = selectedAfter(Qt::Key_Down, 1);
        const std::set<NodeId> innermost = selectedAfter(Qt::Key_Down, 50);
        QVERIFY(innermost.size() < outermost.size() && std::ranges::includes(outermost, innermost));
        QCOMPARE(selectedAfter(Qt::Key_Up, 50), outermost);
    }

    void aPanelWithNothingToShowSaysHowToGetSomething() {
        for (const char* name : {"buffers", "code", "compare", "constants", "lifetimes", "log", "memory", "nodes",
                                 "snapshot", "streams"}) {
            const AnyPanel shown(name, {});
            shown.showAt({1000, 300});
            const auto labels = shown.panel->findChildren<QLabel*>();
            const auto* details = shown.panel->findChild<QAbstractItemView*>("compareDetails");
            QVERIFY2(
                (details != nullptr && details->model()->rowCount() > 0) ||
                    std::ranges::any_of(
                        labels, [](const QLabel* label) { return label->isVisible() && label->text().endsWith('.'); }),
                name);
        }
    }
};

HEDDLE_TEST(PanelSizesTest)

} // namespace heddle::test

#include "PanelSizesTest.moc"

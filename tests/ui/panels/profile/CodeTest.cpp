#include "tests/support/Suite.h"
#include "tests/ui/panels/profile/ProfileDriver.h"
#include "ui/panels/profile/FlameView.h"

using namespace heddle;
using namespace heddle::test;

namespace {

struct LlamaStage : ProfileDriver {
    LlamaStage() { open(resourcePath("examples/llama-decode.hrec")); }

    std::size_t selected() { return session().selection.get().nodes.size(); }
    void selectNumber(NodeIndex node) {
        session().selection.select({.nodes = {session().document.topology().node(node).id}});
        settle();
    }
};

} // namespace

class CodeTest : public QObject {
    Q_OBJECT

private slots:
    void theExampleNamesNoMachinesFolders() {
        LlamaStage stage;
        const std::vector<Frame>& frames = stage.session().trace.get()->sources.frames;
        QVERIFY(frames.size() > 100);
        for (const Frame& frame : frames) {
            QVERIFY2(!frame.file.starts_with('/'), frame.file.c_str());
        }
    }

    void aFunctionOrALineSelectsItsNodes() {
        LlamaStage stage;
        stage.showPanel("code");
        auto& flame = stage.find<ui::FlameView>("flameGraph");
        QTRY_VERIFY(!flame.boxOf("apply_rotary_pos_emb").isEmpty());
        stage.click(flame, flame.boxOf("apply_rotary_pos_emb").center());
        QCOMPARE(stage.selected(), 160U);
        stage.doubleClick(flame, flame.boxOf("LlamaMLP.forward").center());
        QCOMPARE(flame.boxOf("LlamaMLP.forward").width(), flame.width());
        QVERIFY(flame.boxOf("Linear.forward").isEmpty());
        stage.setField("code.plumbing", "true");
        QTRY_VERIFY(!flame.boxOf("Linear.forward").isEmpty());

        stage.clickRow("code.table", "LlamaRMSNorm.forward");
        QCOMPARE(stage.selected(), 264U);
        stage.setField("code.grouping", "By line");
        QTRY_VERIFY(stage.row("code.table", 0).front().contains(".py:"));
        stage.clickRow("code.table", "modeling_llama.py:65");
        QCOMPARE(stage.selected(), 66U);
    }

    void aNodeShowsItsLineAndItsTensors() {
        LlamaStage stage;
        stage.selectNumber(12);
        QCOMPARE(stage.text("name"), "LlamaRMSNorm");
        QCOMPARE(stage.text("figure.Operator"), "aten::pow");
        QVERIFY(stage.text("detail.LlamaRMSNorm").startsWith("variance = hidden_states.pow(2)"));
        stage.showPanel("memory");
        stage.clickRow("aliveTensors", "sdpa_attention.py:24");
        QVERIFY2(stage.text("whyAlive").contains("It is needed until"), qPrintable(stage.text("whyAlive")));
        QCOMPARE(stage.selected(), 2U);

        stage.selectNumber(12);
        const auto uses = stage.session().trace.tensors()->usesOf(12);
        QCOMPARE(uses.size(), 2U);
        stage.press(QString::fromStdString("link." + tensorName(*stage.session().trace.get(), *uses[0].tensor)));
        QCOMPARE(stage.selected(), 2U);
        stage.selectNumber(12);
        stage.press("link.LlamaRMSNorm");
        QCOMPARE(stage.selected(), 66U);
    }

    void aRecordingWithoutSourceHasNoCodeTab() {
        ProfileDriver driver;
        driver.open(resourcePath("../tests/data/numbers/nccl.hrec"));
        QVERIFY(!driver.tabs().contains("code"));
    }
};

HEDDLE_TEST(CodeTest)
#include "CodeTest.moc"

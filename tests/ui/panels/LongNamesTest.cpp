#include "ui/widgets/LongNames.h"
#include "engine/analysis/Compare.h"
#include "tests/ui/inspector/Bench.h"
#include "tests/ui/panels/profile/Server.h"
#include "ui/inspector/ChoiceBox.h"
#include "ui/inspector/Inspector.h"
#include "ui/inspector/Page.h"

namespace heddle::test {

class LongNamesTest : public QObject {
    Q_OBJECT

private slots:
    void instancesOfOneTemplateShowTheArgumentsThatDiffer() {
        const QString reduce =
            "cub::CUB_300001_SM_900::detail::reduce::DeviceReduceKernel<cub::detail::policy_hub<float, "
            "unsigned int>::Policy900, float*, unsigned int, %1, float, cuda::std::identity>";
        QCOMPARE(ui::tellApart({reduce.arg("cuda::std::plus<void>"), reduce.arg("cuda::maximum<void>"), "ns::scale<4>",
                                "void cub::CUB_300001_SM_900::detail::EmptyKernel<void>()"}),
                 (QStringList{"DeviceReduceKernel<…, plus<…>, …>", "DeviceReduceKernel<…, maximum<…>, …>",
                              "ns::scale<4>", "EmptyKernel<void>()"}));
    }

    void aDifferenceDeepInsideOrInANamespaceSurvives() {
        const QString nested = "vectorized_elementwise_kernel<4, Functor<float, float, Op<%1, 7>>, Array<char*, 3>>";
        QCOMPARE(ui::tellApart({nested.arg("Add"), nested.arg("Mul")}),
                 (QStringList{"vectorized_elementwise_kernel<…, Functor<…, Op<Add, …>>, …>",
                              "vectorized_elementwise_kernel<…, Functor<…, Op<Mul, …>>, …>"}));
        const QStringList twins{"first_namespace::a_rather_long_kernel_name",
                                "other_namespace::a_rather_long_kernel_name"};
        QCOMPARE(ui::tellApart(twins), twins);
        const QStringList broken{QString(5000, '<'), QString(5000, '<') + QString(5000, '>')};
        QCOMPARE(ui::tellApart(broken).removeDuplicates(), 0);
    }

    void aChoiceThatIsTooLongForItsRowGetsALineOfItsOwn() {
        ui::Session session;
        ui::Inspector panel(session);
        showOverlappedPair(session);
        const EdgeEnds ends = session.document.graph().edges.front().ends();
        session.selection.select({.edge = ends});
        present(panel, {300, 700});
        for (const char* type : {"Programmatic, from launch", "Default"}) {
            pick(panel, "edgeType", type);
            const auto& box = shown<ui::ChoiceBox>(panel, "edgeType");
            QTRY_VERIFY(box.width() >= box.fontMetrics().horizontalAdvance(type) + 30);
            QTRY_COMPARE(box.x() > 0, type == QString("Default"));
            keepPicture(panel, QString("edge-") + type[0]);
        }
    }

    void aLongNameInAFindingWraps() {
        ui::Session session;
        const Finding finding{.message = "Set cudaGraphInstantiateFlagAutoFreeOnLaunch."};
        const std::unique_ptr<QWidget> card(ui::makeFindingCard(session, finding, ui::FindingCard::Whole));
        const QLabel& label = *card->findChild<QLabel*>();
        const int room = label.fontMetrics().horizontalAdvance("cudaGraphInstantiate");
        QVERIFY(label.fontMetrics().boundingRect({0, 0, room, 1000}, Qt::TextWordWrap, label.text()).width() <= room);
        QCOMPARE(label.text().remove(QChar(0x200b)).toStdString(), finding.message);
    }

    void theEndOfARecordedStructIsOnShow() {
        Trace trace = madeUpServer();
        for (ObservedGraph& observed : trace.graphs) {
            Graph graph = observed.topology.graph();
            std::string bytes(200, '\0');
            bytes[0] = 1;
            bytes[193] = 0x7f;
            std::get<Kernel>(graph.nodes.front().edit().operation).arguments = {RawArgument{bytes}};
            observed.topology = Topology(std::move(graph));
        }
        ui::Session session;
        ui::Inspector panel(session);
        session.reset(sealed(std::move(trace)));
        session.selection.select({.nodes = {session.document.graph().nodes.front()->id}});
        present(panel, {300, 1100});
        const auto& value = shown<QLabel>(panel, "figure.1 · 200 B");
        keepPicture(panel, "struct");
        QCOMPARE(value.text(), "+0  0x0000000000000001\n+192  0x0000000000007f00");
        QVERIFY(value.width() >= value.sizeHint().width());
    }

    void aSentenceNeverHoldsAFilesKey() {
        QCOMPARE(describe(std::vector<FieldChange>{{"type", "programmatic", "programmatic_at_launch"},
                                                   {"kind", "event_record", "event_wait"},
                                                   {"to_pitch", "1", "2"},
                                                   {"argument my_n", "old_x", "new_x"}}),
                 "type programmatic → programmatic from launch, kind event record → event wait, to pitch 1 → 2, "
                 "argument my_n old_x → new_x");
        Sketch sketch;
        sketch.add("mark", EventRecord{EventName("e")}, {sketch.add("branch", Conditional{}), 0});
        QCOMPARE(sketch.findings(Rule::IllegalInBody).at(0).message,
                 "The event record node mark cannot be inside the conditional node branch.");
    }
};

HEDDLE_TEST(LongNamesTest)

} // namespace heddle::test

#include "LongNamesTest.moc"

#include "engine/analysis/Compare.h"
#include "engine/base/Hash.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"

#include <fmt/format.h>

using namespace heddle;
using namespace heddle::test;

namespace {

Comparison compared(const Document& before, const Document& after) {
    return compareGraphs({before, Topology(before.graphs.front())}, {after, Topology(after.graphs.front())});
}

QStringList differenceLines(const Document& before, const Document& after) {
    QStringList lines;
    for (const Difference& each : compared(before, after).differences) {
        lines << QString::fromStdString(fmt::format("{} {} {}", signOf(each.mark), each.title, describe(each.fields)))
                     .trimmed();
    }
    return lines;
}

Kernel& firstKernel(Document& document) {
    return std::get<Kernel>(document.graphs.front().nodes.front().edit().operation);
}

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

private slots:
    void nodesAreMatchedByNameWhereverTheyStand() {
        Document moved = sketch("b a", "a>b");
        moved.graphs.front().nodes.front().edit().position = Position{40, 80};
        QCOMPARE(summarise(compared(sketch("a b", "a>b"), moved)), "No differences");
    }

    void additionsRemovalsAndChangesAreListed() {
        const Document before = sketch("a b gone:empty k c:child m", "a>b b>gone");
        const Document after = sketch("a b new:host k:empty c:child c/m", "a~b b>new");
        QCOMPARE(differenceLines(before, after),
                 (QStringList{"− empty gone", "+ host new", "~ empty k kind kernel → empty",
                              "~ kernel m place top level → body 0 of c", "− edge b → gone",
                              "~ edge a → b type default → programmatic", "+ edge b → new"}));
        QCOMPARE(summarise(compared(before, after)), "2 added, 2 removed, 3 changed");
    }

    void aDisabledNodeIsADifference() {
        const Document before = sketch("a clear:memset", "a>clear");
        Document after = before;
        after.graphs.front().nodes.front().edit().isDisabled = true;
        QCOMPARE(differenceLines(before, after), QStringList{"~ kernel a disabled off → on"});
        QCOMPARE(compared(before, after).plan.method, UpdateMethod::Node);
        QCOMPARE(compared(after, after).plan.method, UpdateMethod::None);
        after.graphs.front().nodes.back().edit().isDisabled = true;
        QCOMPARE(compared(after, before).plan.method, UpdateMethod::Instantiate);
    }

    void changedFieldsShowBothValues() {
        Document before = sketch("a");
        firstKernel(before).arguments = {BufferArgument{{BufferName("x")}}, Number::integer(2)};
        Document after = before;
        firstKernel(after).grid = {8, 2};
        firstKernel(after).cluster = Dim3{2};
        firstKernel(after).arguments = {BufferArgument{{BufferName("x"), 16}}, Number::real(0.5)};
        after.source = std::string("\n");
        after.facts = SourceFacts{stableHash("\n"), {{.name = FunctionName("work"), .parameters = {{}, {"gain"}}}}};
        after.buffers.front().count = 512;
        after.graphs.front().flags.upload = true;
        QCOMPARE(
            differenceLines(before, after),
            (QStringList{"~ kernel a grid 1 → 8 × 2, cluster unset → 2, argument 1 x → x + 16, argument gain 2 → 0.5",
                         "~ buffer x count 256 → 512", "~ instantiate flags upload off → on",
                         "~ kernel source, from line 1"}));
    }

    void membersFormulasAndTheFormOfANumberAreCompared() {
        Document before = sketch("a");
        firstKernel(before).arguments = {StructArgument{{{"gain", Number::integer(2)}, {"rows", Number{}}}}};
        Document after = before;
        setMember(std::get<StructArgument>(firstKernel(after).arguments[0]), "gain", Number::real(2));
        firstKernel(after).formulas["grid/0"] = {"N", Number::integer(1)};
        QCOMPARE(differenceLines(before, after),
                 QStringList{"~ kernel a formula of grid/0 none → N, argument 1.gain 2 → 2.0"});
    }

    void constantsBuildSettingsAndLinkedFilesAreCompared() {
        Document before = sketch("a");
        before.constants = {{"N", "8"}, {"B", "N * 2"}, {"old", "1"}};
        before.linked.files = {{"k.h", FileRole::Header, 1, std::string("a\nb")}, {"x.npy", FileRole::Data, 1}};
        Document after = before;
        after.constants = {{"N", "16"}, {"B", "N * 2"}};
        after.build = {.defines = {"A=1"}, .architecture = "sm_90a"};
        after.linked.files = {{"k.h", FileRole::Header, 2, std::string("a\nc")}, {"y.npy", FileRole::Data, 1}};
        QCOMPARE(differenceLines(before, after),
                 (QStringList{"~ constant B value N * 2 = 16 → N * 2 = 32", "~ constant N value 8 → 16",
                              "− constant old", "~ build settings defines () → (A=1), arch the GPU's → sm_90a",
                              "− file x.npy", "~ file k.h, from line 2", "+ file y.npy"}));
    }

    void sameShapeInAnotherDependencyOrderIsToldApart() {
        const Document before = sketch("a b join", "a>join b>join");
        const Document swapped = sketch("a b join", "b>join a>join");
        QCOMPARE(differenceLines(before, swapped), QStringList{"~ dependencies of join order (a, b) → (b, a)"});
        QVERIFY(compared(before, swapped).sameShapeInAnotherOrder());
        QVERIFY(!compared(before, before).sameShapeInAnotherOrder());
        QVERIFY(!compared(before, sketch("a b join extra", "b>join a>join")).sameShapeInAnotherOrder());
    }
};

HEDDLE_TEST(CompareTest)
#include "CompareTest.moc"

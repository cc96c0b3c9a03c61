#include "engine/analysis/report/ComparisonTable.h"
#include "engine/analysis/report/GraphTables.h"
#include "engine/analysis/report/TraceTables.h"
#include "tests/engine/analysis/MadeUp.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class ReportTest : public QObject {
    Q_OBJECT

    /// As people read it, with the cells parted by "|".
    static QString shownRow(const ReportTable& table, std::size_t row) {
        QStringList cells;
        for (const std::size_t column : table.shownColumns()) {
            cells << QString::fromStdString(table.rows.at(row).cells[column].text());
        }
        return cells.join('|');
    }

    static Report reportOnRun(MadeUpRun run) { return reportOn(recordingOf(shared(std::move(run))), {0}); }

private slots:
    void peopleSeeTheColumnsThatHaveATitleAndAKnownCell() {
        ReportTable table;
        for (const std::optional<Bytes> size : {std::optional<Bytes>(), std::optional(Bytes{2048})}) {
            table.add({{"Name", "name", std::string("a")},
                       {"", "id", Identifier{7}},
                       {"Time", "time_us", Cell()},
                       {"Size", "bytes", size}});
        }
        QCOMPARE(shownRow(table, 0), "a|–");
        QCOMPARE(shownRow(table, 1), "a|2 KiB");
        QVERIFY(!table.isNumeric(0) && table.isNumeric(3));
    }

    void rowsSortByValueAndNotByText() {
        ReportTable table;
        table.add({{"Name", "", std::string("B")}, {"Time", "", us(900)}});
        table.add({{"Name", "", std::string("c")}, {"Time", "", Cell()}});
        table.add({{"Name", "", std::string("a")}, {"Time", "", us(2000)}});
        table.sortBy(1, true);
        QCOMPARE(shownRow(table, 0) + ' ' + shownRow(table, 2), "a|2.00 ms c|–");
        table.sortBy(0, false);
        QCOMPARE(shownRow(table, 1), "B|900.0 µs");
    }

    void aDesignedRunHasKernelTotalsButNoIdleTime() {
        const MadeUpLaunch launch{{"a", 0, 60}, {"h", 60, 70}, {"b", 80, 100}};
        const Report report = reportOnRun(madeUpRun(sketch("a h:host b", "a>h h>b"), {launch, launch}));
        QCOMPARE(report.busy, us(2 * (60 + 20)));
        const ReportTable kernels = kernelTable(*report.trace, report.kernels);
        QCOMPARE(kernels.summary, "In all, 180.0 µs of work, and 20.0 µs of gaps inside launches.");
        QCOMPARE(kernels.columns.at(*kernels.mainColumn).title, "Share");
        QVERIFY(idlePeriodsOf(*report.trace).empty());
    }

    void aChosenLaunchReplacesTheMedianOne() {
        Report report = reportOnRun(madeUpRun(sketch("a"), {{{"a", 0, 90}}, {{"a", 0, 70}}, {{"a", 0, 80}}}));
        QCOMPARE(report.launch, 3U);
        narrowTo(report, report.times->slowestLaunch);
        QCOMPARE(report.launch, 1U);
        QCOMPARE(report.kernels.reported, us(90));
        QCOMPARE(report.times->spread.median, us(80));
        const ReportTable nodes = nodeTable(report);
        QCOMPARE(nodes.columns.at(*nodes.mainColumn).key, "added_us");
        QCOMPARE(nodes.rows.at(0).cells[*nodes.mainColumn].text(), "90.0 µs");
    }

    void edgesThatGotNoOverlapComeFirst() {
        const Report report = reportOnRun(
            madeUpRun(sketch("a b c d", "a~b b~c c~d"), {{{"a", 0, 10}, {"b", 8, 30}, {"c", 31, 50}, {"d", 45, 60}}}));
        const ReportTable edges = overlapTable(*report.run, rankedOverlaps(report.analysis));
        QCOMPARE(edges.summary, "2 of 3 programmatic edges got overlap.");
        QVERIFY(shownRow(edges, 0).startsWith("b|c|0 ns|"));
        QVERIFY(shownRow(edges, 1).startsWith("c|d|5.0 µs|"));
        QCOMPARE(std::get<EdgeOfRun>(edges.rows[1].subject).from, 2U);
    }

    void aComparedRowIsAboutItsNodeInTheLaterRun() {
        const MadeUpRun before = madeUpRun(sketch("a m:memset", "a>m"), {{{"a", 0, 50}, {"m", 50, 55}}});
        const MadeUpRun after = madeUpRun(sketch("a"), {{{"a", 0, 20}}});
        const ReportTable table =
            comparisonTable(before, after, compareRuns(before, analyse(before), after, analyse(after)));
        QCOMPARE(shownRow(table, 0), "a|50.0 µs|20.0 µs|−30.0 µs|faster");
        QCOMPARE(shownRow(table, 1), "m|5.0 µs|–|−5.0 µs|removed");
        QCOMPARE(table.columns.at(*table.mainColumn).key, "difference_us");
        QVERIFY(std::holds_alternative<NodeOfRun>(table.rows[0].subject));
        QVERIFY(std::holds_alternative<std::monostate>(table.rows[1].subject));
    }
};

HEDDLE_TEST(ReportTest)

} // namespace heddle::test

#include "ReportTest.moc"

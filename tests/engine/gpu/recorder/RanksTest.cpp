#include "engine/base/Error.h"
#include "engine/formats/OpenJob.h"
#include "tests/engine/gpu/recorder/RecordRun.h"
#include "tests/support/Suite.h"

#include <QDir>

using namespace heddle;
using heddle::test::RecordRun;

class RanksTest : public QObject {
    Q_OBJECT

    static QString recordScript(const RecordRun& run, const QString& name, const QString& script) {
        return run.runBeside({"-o", name, "--", "sh", "-c", script, test::mockProgram()});
    }
    static QStringList recordingsOf(const RecordRun& run) { return QDir(run.path(".")).entryList({"*.hrec*"}); }

private slots:
    void aLauncherGivesAFileForEachRank() {
        RecordRun run;
        run.environment.insert("WORLD_SIZE", "2");
        const QString said = recordScript(run, "run-%r%%.hrec", "RANK=1 \"$0\" graph; RANK=0 \"$0\" graph");
        QVERIFY2(said.startsWith("0 ") && said.contains("run-0%.hrec and 1 more"), qPrintable(said));
        QCOMPARE(recordingsOf(run), (QStringList{"run-0%.hrec", "run-1%.hrec"}));
        const TracePointer one = traceOf(openFile(run.path("run-1%.hrec").toStdString()));
        QCOMPARE(one->processes.size(), 1U);
        QCOMPARE(one->processes[0].rank.value().index, 1U);
        QVERIFY(one->clockStart > std::chrono::years(50));
        const TracePointer job = traceOf(openFiles(run.path(".").toStdString()));
        QCOMPARE(job->launches.size(), 2 * one->launches.size());
        QCOMPARE((*job)[(*job)[job->launches.front().executable].process].rank.value().index, 1U);
    }

    void eachLauncherIsKnownByItsVariables_data() {
        QTest::addColumn<QString>("variables");
        QTest::newRow("torchrun in srun") << "RANK=2 WORLD_SIZE=4 TORCHELASTIC_RUN_ID=7.0 SLURM_PROCID=1";
        QTest::newRow("Open MPI") << "OMPI_COMM_WORLD_RANK=2 OMPI_COMM_WORLD_SIZE=4 PMIX_NAMESPACE=7.0";
        QTest::newRow("MPICH") << "PMI_RANK=2 PMI_SIZE=4 PMI_JOBID=7.0";
        QTest::newRow("srun") << "SLURM_PROCID=2 SLURM_NTASKS=4 SLURM_JOB_ID=7 SLURM_STEP_ID=0";
    }
    void eachLauncherIsKnownByItsVariables() {
        QFETCH(const QString, variables);
        RecordRun run;
        for (const QString& each : variables.split(' ')) {
            run.environment.insert(each.section('=', 0, 0), each.section('=', 1));
        }
        QVERIFY(recordScript(run, "run-%r.hrec", "\"$0\" graph").startsWith("0 "));
        QCOMPARE(recordingsOf(run), QStringList{"run-2.hrec"});
        const Rank rank = traceOf(openFile(run.path("run-2.hrec").toStdString()))->processes.at(0).rank.value();
        QCOMPARE(rank.count, std::optional(4U));
        QCOMPARE(rank.job, "7.0");
    }

    void theFilesOfTwoJobsAreRefused() {
        RecordRun run;
        recordScript(run, "run-%r.hrec", "for r in 0 1; do RANK=$r TORCHELASTIC_RUN_ID=job$r \"$0\" graph; done");
        QCOMPARE(recordingsOf(run).size(), 2);
        QVERIFY_THROWS_EXCEPTION(FileError, openFiles(run.path(".").toStdString()));
    }

    void anotherFileOfARanksNameIsKept() {
        RecordRun run;
        run.writeFile("run-1.hrec", "precious");
        const QString said = recordScript(run, "run-%r.hrec", "RANK=1 \"$0\" graph; RANK=0 \"$0\" graph");
        QVERIFY2(said.startsWith("2 ") && said.contains("is not a recording"), qPrintable(said));
        QCOMPARE(QFileInfo(run.path("run-1.hrec")).size(), 8);
        QVERIFY(!traceOf(openFile(run.path("run-0.hrec").toStdString()))->launches.empty());
        QVERIFY(recordScript(run, "absent/run-%r.hrec", "touch started").startsWith("2 "));
        QVERIFY(!QFile::exists(run.path("started")));
    }

    void aProgramOutOfReachIsNotSaidToLackCuda() {
        RecordRun run;
        const QString said = run.runBeside({"-o", "run-%r.hrec", "--", "env", "-i", "/bin/true"});
        QVERIFY2(said.contains("clean environment") && !said.contains("did not use CUDA"), qPrintable(said));
        QCOMPARE(recordingsOf(run), QStringList{"run-0.hrec"});
    }
};

HEDDLE_TEST(RanksTest)

#include "RanksTest.moc"

#include "tests/app/cli/LinkedProject.h"
#include "tests/app/cli/Program.h"

namespace heddle::test {

/// Each test is a few lines of bash, since QProcess can pass neither a pipe nor a name that is not UTF-8.
class OutputTest : public QObject {
    Q_OBJECT

    /// Both streams. The folder holds a LinkedProject, run.hrec, trace.gz and graph.dot.
    QString shell(const QString& script) const {
        QProcess bash;
        bash.setWorkingDirectory(m_project->path({}));
        bash.setProcessChannelMode(QProcess::MergedChannels);
        bash.start("bash", {"-c", R"(PATH=${0%/*}:$PATH; )" + script, programPath("heddle")});
        return bash.waitForFinished(120'000) ? bash.readAll().trimmed() : "It did not end.";
    }

    static bool canRecord() { return QFile::exists(programPath("heddle-gpu")); }

    std::optional<LinkedProject> m_project;

private slots:
    void init() {
        m_project.emplace();
        const QString corpus = resourcePath("../tests/data/corpus/");
        QVERIFY(QFile::copy(resourcePath("examples/pdl-overlap.hrec"), m_project->path("run.hrec")));
        QVERIFY(QFile::copy(corpus + "traces/pdl.json.gz", m_project->path("trace.gz")));
        QVERIFY(QFile::copy(corpus + "dumps/pdl.verbose.dot", m_project->path("graph.dot")));
    }

    /// QTemporaryDir cannot remove a name that is not UTF-8.
    void cleanup() { std::filesystem::remove_all(QDir::cleanPath(m_project->path("..")).toStdString()); }

    void noInputIsReplacedUnderAnyName_data() {
        QTest::addColumn<QString>("command");
        for (const char* command :
             {"heddle export scale.heddle --to dot -o include/../scale.heddle",
              "heddle export scale.heddle --to dot -o hard", "heddle export scale.heddle --to svg -o soft",
              "heddle export scale.heddle --to dot -o expected.bin",
              "heddle export scale.heddle --to dot -o ../outside.h", "heddle export run.hrec --to csv -o - >>run.hrec",
              "heddle export trace.gz --graph graph.dot --to trace -o graph.dot",
              "heddle screenshot scale.heddle -o scale.hrec",
              "heddle screenshot trace.gz --against run.hrec -o run.hrec", "heddle run scale.heddle -o hard"}) {
            QTest::newRow(command) << command;
        }
    }

    void noInputIsReplacedUnderAnyName() {
        QFETCH(QString, command);
        m_project->addReference();
        m_project->write("../outside.h", "int secret;");
        m_project->replace("scale.heddle", R"("scale.cu")", R"("scale.cu", "../outside.h")");
        shell("ln scale.cu hard; ln -s include/gain.cuh soft; cp run.hrec scale.hrec");
        const QString sums = "find .. -type f | sort | xargs cksum";
        const QString before = shell(sums);
        const QString said = shell(command + "; echo $?");
        QVERIFY2(said.endsWith("cannot be written: it is an input, and the output would replace it\n2"),
                 qPrintable(said));
        QCOMPARE(shell(sums), before);
    }

    void twoOutputsCannotShareAFile() {
        QCOMPARE(shell("heddle run scale.heddle -o out --save y=./out; echo $?"),
                 "heddle: ./out: cannot be written: it is named for both the recording and the buffer y\n2");
    }

    void everyKindOfDestinationGetsTheSameBytes_data() {
        QTest::addColumn<QString>("script");
        QTest::newRow("a dash") << "write - >got; test ! -e ./-";
        QTest::newRow("a FIFO") << "mkfifo fifo; timeout 60 cat fifo >got & write fifo; wait; test -p fifo";
        QTest::newRow("a process substitution") << "write >(cat >got); wait $!";
        QTest::newRow("a link such as /dev/stdout") << "ln -s /proc/self/fd/1 out; write out | cat >got; test -L out";
        QTest::newRow("appending") << "echo a >log; write /proc/self/fd/1 >>log; tail -c +3 log >got";
        QTest::newRow("a link to no file yet") << "ln -s ../got include/link; write include/link; test -L include/link";
        QTest::newRow("gzip") << "write got.gz; gunzip got.gz";
        QTest::newRow("the longest name") << "n=$(printf %0255d 0); write $n; mv $n got";
        QTest::newRow("not UTF-8") << R"(mkdir $'\xff'; write $'\xff/\xe9'; mv $'\xff/\xe9' got; rmdir $'\xff')";
        QTest::newRow("permissions") << "echo a >got; chmod 741 got; write got; test $(stat -c %a got) = 741";
    }

    void everyKindOfDestinationGetsTheSameBytes() {
        QFETCH(QString, script);
        QCOMPARE(shell(R"(set -e; write() { heddle export trace.gz --to trace -o "$1"; }; write plain; )" + script +
                       "; cmp plain got; grep -c traceEvents got"),
                 "1");
    }

    void picturesGoToStandardOutput() {
        QCOMPARE(shell("heddle export run.hrec --to png -o - >a; heddle screenshot run.hrec -o - >b; "
                       "for f in a b; do head -c 4 $f | tail -c 3; tail -c 8 $f | head -c 4; done"),
                 "PNGIENDPNGIEND");
    }

    void aFolderOfOutputsCannotBeStandardOutput() {
        QCOMPARE(shell("heddle lesson . -o -; echo $?"),
                 "heddle: -o names a folder for several files, which standard output cannot be\n2");
    }

    void aFailureHasTheSystemsReason_data() {
        QTest::addColumn<QString>("script");
        QTest::addColumn<QString>("message");
        const QString write = "heddle export trace.gz --to trace -o ";
        const QString closedPipe = "exec 3> >(:); wait $!; ";
        QTest::newRow("too large") << "ulimit -f 1; " + write + "old" << "old: cannot be written: File too large";
        QTest::newRow("no folder") << write + "no/new" << "no/new: cannot be written: No such file or directory";
        QTest::newRow("a folder") << write + "include" << "include: cannot be written: Is a directory";
        QTest::newRow("a loop") << write + "loop" << "loop: cannot be written: Too many levels of symbolic links";
        const QString standard = "standard output: cannot be written: ";
        QTest::newRow("a closed pipe") << closedPipe + write + "- >&3" << standard + "Broken pipe";
        QTest::newRow("a report's pipe") << closedPipe + "heddle report run.hrec >&3" << standard + "Broken pipe";
        QTest::newRow("the help's pipe") << closedPipe + "heddle --help >&3" << standard + "Broken pipe";
        QTest::newRow("no standard output") << "heddle info run.hrec >&-" << standard + "Bad file descriptor";
    }

    void aFailureHasTheSystemsReason() {
        QFETCH(QString, script);
        QFETCH(QString, message);
        const QString before = shell("echo whole >old; ln -s loop loop; ls -A; cat old");
        QCOMPARE(shell(script + "; echo $?"), "heddle: " + message + "\n2");
        QCOMPARE(shell("ls -A; cat old"), before);
    }

    void aDeviceIsWrittenThrough() {
        if (!shell("mknod null c 1 3 && mknod full c 1 7 && : >null").isEmpty()) {
            QSKIP("Device nodes cannot be made here.");
        }
        QCOMPARE(shell("for d in null full; do heddle export run.hrec --to dot -o $d; echo $?; done; stat -c %F null"),
                 "0\nheddle: full: cannot be written: No space left on device\n2\ncharacter special file");
    }

    void inputNamesAreBytes() {
        const QString enter = R"(mkdir ../$'\xff'; mv * ../$'\xff'; cd ../$'\xff'; mv scale.heddle $'\xe9'; )";
        QCOMPARE(
            shell(enter +
                  R"(heddle screenshot $'\xe9' --definition none -o $'\xe8' 2>&1 | )"
                  R"(grep -ac 'it has main$'; heddle screenshot $'\xe9' -o $'\xe8'; head -c 4 $'\xe8' | tail -c 3)"),
            "1\nPNG");
        QCOMPARE(shell(R"(cd ../$'\xff'; cp run.hrec $'\xe7'; heddle report run.hrec --compare $'\xe7' --json | )"
                       "iconv -f UTF-8 -t UTF-16 >out; echo ${PIPESTATUS[@]}"),
                 "0 0");
    }

    void aPythonProgramStaysUtf8() {
        QVERIFY(QFile::copy(resourcePath("examples/pdl-overlap.heddle"), m_project->path("example")));
        QCOMPARE(shell(R"(mv example $'\xe9'; heddle export $'\xe9' --to python -o - | iconv -f UTF-8 -t UTF-16 >out; )"
                       "echo ${PIPESTATUS[@]}"),
                 "0 0");
    }

    void recordRefusesAFileOfAnotherKind() {
        // The refusal comes before the host is asked for anything.
        for (const QString& where : QStringList{"--host gpubox", ""}.first(canRecord() ? 2 : 1)) {
            QCOMPARE(shell("printf 'touch ran' >train.sh; mkdir -p bin; ln -sf /bin/false bin/ssh; PATH=bin:$PATH; "
                           "heddle record " +
                           where + " -o train.sh -- sh train.sh; echo $?; cat train.sh; ls ran* train.sh.* 2>&-"),
                     "heddle: train.sh: cannot be written: it exists and is not a recording, so choose another name\n"
                     "2\ntouch ran");
        }
    }

    void recordWritesAnywhereAndReplacesARecording() {
        if (!canRecord()) {
            QSKIP("This build has no recorder.");
        }
        QCOMPARE(
            shell(
                R"(: >empty; for f in run.hrec empty new.gz new.gz $'\xe9'; do heddle record -o $f -- true 2>log; )"
                "echo -n $?; done; heddle record -o - -- echo spoken 2>log | cat >piped; head -1 log; gzip -t new.gz; "
                R"(for f in run.hrec empty new.gz $'\xe9' piped; do heddle report $f; done | grep -c 'of 0 graphs')"),
            "00000spoken\n5");
    }

    void aNameNeverBreaksALine() {
        m_project->write("odd", R"({"heddle": 1, "name": "g\nBROKEN", "nodes": [
            {"id": "a\nBROKEN", "kind": "empty"}, {"id": "b\r\u2028\u0085\u009b\u001b\tBROKEN", "kind": "empty"}],
            "edges": [{"from": "a\nBROKEN", "to": "b\r\u2028\u0085\u009b\u001b\tBROKEN"},
                      {"to": "a\nBROKEN", "from": "b\r\u2028\u0085\u009b\u001b\tBROKEN"}]})");
        QVERIFY(QFile::copy(resourcePath("../tests/data/odd-names.hrec"), m_project->path("odd.hrec")));
        const QString report = shell("heddle report odd.hrec");
        QCOMPARE(report.count("\n  =1+1,\"q\"' <b>"), 3);
        QVERIFY(!report.contains("\n<b>") && !report.contains('\x1b'));
        for (const char* command : {"check odd", "diff run.hrec odd"}) {
            const QString text = shell(QString("heddle ") + command);
            QVERIFY2(text.contains("a BROKEN") && text.contains("b   ?? BROKEN") && !text.contains("\nBROKEN"),
                     qPrintable(text));
        }
        const QJsonObject finding =
            runIn(m_project->path({}), "check odd --json").json().value("findings")[0].toObject();
        QVERIFY(finding["nodes"].toArray().contains("b\r\u2028\xc2\x85\xc2\x9b\x1b\tBROKEN"));
    }
};

HEDDLE_TEST(OutputTest)

} // namespace heddle::test

#include "OutputTest.moc"

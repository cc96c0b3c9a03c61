#include "engine/model/Signatures.h"
#include "engine/analysis/FieldText.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/model/Formulas.h"
#include "engine/predict/Executable.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Guesses.h"
#include "tests/engine/rules/Sketch.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class SignaturesTest : public QObject {
    Q_OBJECT

    /// From "int n, const float* in".
    static std::vector<Parameter> declared(const QString& list) {
        std::vector<Parameter> parameters;
        for (const QString& one : list.split(", ")) {
            parameters.push_back({one.section(' ', -1).toStdString(), one.section(' ', 0, -2).toStdString(),
                                  Bytes{one.contains('*') ? 8U : 4U}});
        }
        return parameters;
    }
    static SourceFacts factsFor(const QString& list) {
        return {stableHash(""), {{FunctionName("k"), "k", 1, declared(list)}}};
    }
    static Sketch solver() {
        Sketch sketch;
        sketch.document.facts = factsFor("int n, const float* s, float* r, float* p");
        sketch.add("step", launch("k", {Number::integer(7), pointer("x"), pointer("y"), pointer("z")}));
        return sketch;
    }
    /// With a question mark after each guess.
    static QString passed(const Operation& operation) {
        const auto& kernel = std::get<Kernel>(operation);
        QStringList texts;
        for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
            texts << QString::fromStdString(fieldText(kernel.arguments[index])) +
                         (kernel.guessed.contains(argumentKey(index)) ? "?" : "");
        }
        return texts.join(' ');
    }
    static QString passed(const Document& document) { return passed(document.graphs[0].nodes.back()->operation); }

private slots:
    void argumentsFollowTheirParameters_data() {
        QTest::addColumn<QString>("expected");
        QTest::addColumn<bool>("isAnnounced");
        QTest::newRow("int n, float omega, const float* s, float* r, float* p") << "7 {} x y z" << false;
        QTest::newRow("int n, float* more, const float* s, float* r, float* p") << "7 {} x y z" << false;
        QTest::newRow("int n, const float* s, float* p") << "7 x z" << true;
        QTest::newRow("int n, const float* s, float* p, float* r") << "7 x z y" << true;
        QTest::newRow("float* p, float* r, const float* s, int n") << "z y x 7" << true;
        QTest::newRow("int count, const float* s, float* residual, float* p") << "7 x y z" << false;
        QTest::newRow("int n, const float* s, float* a, float* b") << "7 x y? z?" << false;
        QTest::newRow("int n, float omega, const float* in, float* r, float* p") << "7 {} x? y z" << false;
        QTest::newRow("int n, float* out, float* r, float* p") << "7 {} y z" << true;
        QTest::newRow("unsigned int n, float* s, float* r, float* p") << "7 x y z" << false;
    }
    void argumentsFollowTheirParameters() {
        QFETCH(QString, expected);
        QFETCH(bool, isAnnounced);
        Document document = solver().document;
        QCOMPARE(!takeFacts(document, factsFor(QTest::currentDataTag())).empty(), isAnnounced);
        QCOMPARE(passed(document), expected);
    }

    void aNewParameterStopsARunAndItsFixIsAGuess() {
        Sketch sketch = solver();
        takeFacts(sketch.document, factsFor("int n, float omega, const float* s, float* r, float* p"));
        QCOMPARE(sketch.findings().at(0).message, "step: float omega has no value.");
        QVERIFY(preventsRun(sketch.findings()[0]));
        QCOMPARE(passed(readDocument(writeDocument(sketch.document), "")), "7 {} x y z");
        QCOMPARE(sketch.fixFirst(), "warning guessed-argument");
        QCOMPARE(sketch.findings()[0].message, "Heddle guessed 1 argument of step: omega = 1.");
        QCOMPARE(passed(readDocument(writeDocument(sketch.document), "")), "7 1? x y z");
        QCOMPARE(sketch.fixFirst(), "");
    }

    void withNoOldSignatureFixStillKeepsThePointers() {
        Sketch sketch = solver();
        sketch.document.facts = factsFor("int n, float omega, const float* s, float* r, float* p");
        QCOMPARE(sketch.fixFirst(), "warning guessed-argument");
        QCOMPARE(passed(sketch.document), "7 1? x? y? z?");
    }

    void everyLaunchFollowsWithItsFormulas() {
        Sketch sketch = solver();
        Document& document = sketch.document;
        setConstant(document, "N", "7");
        Operation& operation = editNode(sketch.graph(), NodeId{1}).operation;
        setFormula(operation, "args/0", "N", evaluateConstants(document.constants));
        document.streamPrograms = {{.steps = {{0, StreamWork{NodeName("work"), operation}}}}};
        Executable executable{.version = document, .overrides = {{NodeName("step"), operation}}};
        cloneGraph(document, 0);

        takeFacts(document, factsFor("float* p, float* r, const float* s, int n"));
        setConstant(document, "N", "9");
        takeGraph(executable, document, document.graphs[0]);
        QCOMPARE(passed(document), "z y x 9");
        QCOMPARE(passed(document.graphs[1].nodes[0]->operation), "z y x 9");
        QCOMPARE(passed(std::get<StreamWork>(document.streamPrograms[0].steps[0].call).operation), "z y x 9");
        QCOMPARE(passed(executable.overrides.at(NodeName("step"))), "z y x 9");
    }

    void theOldSignatureOutlastsErrorsAbsenceAndSaving() {
        Document document = solver().document;
        document.source = std::string("not compiled yet");
        document = readDocument(writeDocument(document), "");
        takeFacts(document, SourceFacts{document.codeHash(), {}, {{Severity::Error, 1, "expected a ;"}}});
        document = readDocument(writeDocument(document), "");
        takeFacts(document, SourceFacts{document.codeHash()});
        document = readDocument(writeDocument(document), "");
        takeFacts(document, factsFor("int n, const float* s, float* p, float* r"));
        QCOMPARE(passed(document), "7 x z y");
        QVERIFY(document.signatures.empty());
    }

    void argumentsThatWereUpdatedByHandStay() {
        for (const char* old : {"const float* s, float* r, float* p", "const float* s, float* r, float* p, int n"}) {
            Document document = solver().document;
            document.facts = factsFor(old);
            takeFacts(document, factsFor("int n, const float* s, float* r, float* p"));
            QCOMPARE(passed(document), "7 x y z");
        }
    }

    void anOutputIsNeverGuessedOntoAnInput() {
        Sketch sketch;
        sketch.document.buffers[0].pattern = Pattern::Ramp;
        sketch.add("first", maps("y", "z"));
        sketch.add("upload", Memcpy{at("x"), at("pinned")});
        Kernel kernel = launch("k");
        fitArguments(kernel, declared("float* x, float* y, const float* in"), sketch.document);
        QCOMPARE(passed(kernel), "x2? y2? x?");

        kernel = maps("y", "z");
        const std::vector<Parameter> swapped = declared("float* in, float* out");
        carryArguments(kernel, sketch.factsOf("map").parameters, swapped, sketch.document);
        QCOMPARE(passed(kernel), "{} z?");
    }

    void aRaceOffersBothOrdersWithTheLikelierFirst() {
        const auto offers = [](Sketch& sketch) {
            const Finding race = sketch.findings(Rule::Race).at(0);
            return QString::fromStdString(race.fix->label + (race.otherFix ? " | " + race.otherFix->label : ""))
                .remove("Add an edge from ");
        };
        Sketch late;
        late.add("use", reads("x"));
        late.add("make", writes("x"));
        QCOMPARE(offers(late), "make to use | use to make");
        late.findings().at(0).otherFix->apply(late.document, late.graph());
        QCOMPARE(late.graph().edges, (std::vector{Edge{NodeId{1}, NodeId{2}}}));

        Sketch cleared;
        cleared.add("sum", writes("x"));
        cleared.add("clear", Memset{at("x")});
        QCOMPARE(offers(cleared), "clear to sum | sum to clear");

        Sketch reused;
        const NodeId make = reused.add("make", writes("x"));
        reused.edge(make, reused.add("clear", Memset{at("x")}));
        reused.edge(make, reused.add("use", reads("x")));
        QCOMPARE(offers(reused), "use to clear | clear to use");

        Sketch joined;
        const NodeId use = joined.add("use", reads("x"));
        joined.edge(use, joined.add("make", writes("x")), EdgeType::LaunchOrder);
        QCOMPARE(offers(joined), "Make the edge from use to make a default edge");
    }

    void aLoopIsGivenOneEnd() {
        Sketch sketch;
        const NodeId loop = sketch.add("loop", Conditional{.type = ConditionType::While, .initial = 0});
        const NodeId other = sketch.add("other", Conditional{.type = ConditionType::While});
        for (const NodeId id : {loop, other, loop}) {
            makeLoopRunAndEnd(sketch.document, sketch.graph(), id);
            QCOMPARE(sketch.graph().find(id)->as<Conditional>()->initial, 1U);
        }
        QCOMPARE(sketch.graph().nodes.size(), 4U);
        QCOMPARE(passed(sketch.document), "condition of other");
        QCOMPARE(QString::fromStdString(*sketch.document.source).count("cudaGraphSetConditional(loop, 0)"), 1);
        QCOMPARE(sketch.summary(), "warning driver-fault, note not-checked");
    }
};

HEDDLE_TEST(SignaturesTest)

} // namespace heddle::test

#include "SignaturesTest.moc"

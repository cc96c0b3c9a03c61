#include "engine/model/Edits.h"
#include "engine/model/Formulas.h"
#include "tests/engine/model/Samples.h"
#include "tests/support/Suite.h"

namespace heddle::test {

class FormulaTest : public QObject {
    Q_OBJECT

    static constexpr const char* sample = R"json("constants": {"BLOCKS": "ceil(N / 256)", "N": 1000},
        "buffers": [{"id": "x", "type": "f32", "count": "N"}],
        "nodes": [{"id": "k", "kind": "kernel", "function": "f<int>", "grid": "BLOCKS", "block": [256, 1, "N / N"], "shared": "N - N",
                   "args": ["x", "N", {"buffer": "x", "offset": "N % 1000"}, {"struct": {"a.b": "1 / N", "p": "x"}}, "dangling"],
                   "writes": [{"buffer": "x", "count": "N / 2"}]}])json";

    static QString outcome(const std::function<std::string()>& work) {
        try {
            return work().c_str();
        } catch (const Error& error) {
            return error.what();
        }
    }
    static const Kernel& kernelOf(const Document& document) { return *document.graphs[0].nodes[0]->as<Kernel>(); }

private slots:
    void arithmeticFollowsTheUsualRules() {
        for (const auto& [formula, expected] : {std::pair{"2 + 3 * -4", "-10"},
                                                {"(2 + 3) * 4 % 7", "6"},
                                                {"10 - 4 - 3", "3"},
                                                {"7 / 2", "3.5"},
                                                {"ceil(N / 256)", "4"},
                                                {"max(1e-1, min(N, 0x10))", "16"},
                                                {"pow(2, floor(log2(N))) + sqrt(abs(-9))", "515"},
                                                {"9007199254740993 + 2", "9007199254740995"},
                                                {"1 / (N - N)", "divides by zero"},
                                                {"M", "no constant called M"},
                                                {"N * 9000000000000000000", "too large"},
                                                {"sqrt(-1)", "not a number"},
                                                {"2 +", "missing at the end"},
                                                {"2 N", "operator is missing"},
                                                {"sin(1)", "no function sin"},
                                                {"1x", "1x is not a number"}}) {
            const QString result = outcome(
                [formula = formula] { return toText(evaluateFormula(formula, {{"N", Number::integer(1000)}})); });
            QVERIFY2(result == expected || (result.startsWith('"') && result.contains(expected)), qPrintable(result));
        }
    }

    void everyNumberFollowsItsConstantThroughASave() {
        Document document = readDocument(writeDocument(parsed(sample)), "saved");
        QCOMPARE(kernelOf(document).grid.x, 4U);
        QVERIFY(document.instances == std::set{FunctionName("f<int>")});
        setConstant(document, "N", "4096");
        const Kernel& kernel = kernelOf(document);
        QCOMPARE(document.buffers[0].count, 4096U);
        QVERIFY((kernel.grid == Dim3{16} && kernel.block == Dim3{256}));
        QVERIFY(kernel.arguments[1] == Argument(Number::integer(4096)));
        QCOMPARE(std::get<BufferArgument>(kernel.arguments[2]).start.offset, 96U);
        QVERIFY(*findMember(std::get<StructArgument>(kernel.arguments[3]), "a.b") ==
                Argument(Number::real(1.0 / 4096)));
        QCOMPARE(kernel.writes->at(0).count, 2048U);
        QCOMPARE(kernel.formulas.size(), 7U);
    }

    void aNumberThatIsOverwrittenLosesItsFormula() {
        Document document = parsed(sample);
        std::get<Kernel>(editNode(document.graphs[0], NodeId{1}).operation).grid.x = 9;
        setConstant(document, "N", "512");
        QCOMPARE(kernelOf(document).grid.x, 9U);
    }

    void aBadValueSaysWhereAndChangesNothing() {
        Document document = parsed(sample);
        for (const auto& [value, cause] :
             {std::pair{"0", "of node k: \"1 / N\" cannot be computed: it divides by zero"},
              {"2.5", "In \"count\" of buffer x: it comes to 2.5"},
              {"BLOCKS", "depends on itself"}}) {
            const QString error = outcome([&, value = value] {
                setConstant(document, "N", value);
                return "";
            });
            QVERIFY2(error.contains(cause), qPrintable(error));
        }
        QVERIFY(document == parsed(sample));
        const QString unknown =
            outcome([] { return writeDocument(parsed(QString(sample).replace("N - N", "2 * M").toStdString())); });
        QVERIFY2(unknown.startsWith("test.heddle:3: in \"shared\"") && unknown.contains("no constant called M"),
                 qPrintable(unknown));
    }
};

HEDDLE_TEST(FormulaTest)

} // namespace heddle::test

#include "FormulaTest.moc"

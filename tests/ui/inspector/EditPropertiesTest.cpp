#include "engine/base/Error.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/model/Edits.h"
#include "engine/model/Formulas.h"
#include "tests/support/Suite.h"
#include "ui/model/Session.h"

#include <random>

namespace heddle::test {
namespace {

/// Any edit, sensible or not, with awkward names and numbers. One that cannot be made throws Error.
class WildEditor {
public:
    explicit WildEditor(std::uint64_t seed) : m_random(seed) {}

    std::size_t below(std::size_t bound) { return m_random() % bound; }

    void edit(Document& document, Graph& graph) {
        const std::vector<std::function<void()>> edits{
            [&] { addAnyNode(document, graph); },
            [&] { addAnyNode(document, graph); },
            [&] { addAnyNode(document, graph); },
            [&] { addEdge(graph, {oneOf(graph.nodes)->id, oneOf(graph.nodes)->id}); },
            [&] { addEdge(graph, {oneOf(graph.nodes)->id, oneOf(graph.nodes)->id}); },
            [&] { setEdgeType(graph, oneOf(graph.edges).ends(), anyValue<EdgeType>()); },
            [&] { removeEdge(graph, oneOf(graph.edges).ends()); },
            [&] { removeNodes(graph, {oneOf(graph.nodes)->id}); },
            [&] { renameNode(graph, oneOf(graph.nodes)->id, NodeName(anyName())); },
            [&] { setOperation(graph, oneOf(graph.nodes)->id, anyOperation(document)); },
            [&] { editNode(graph, oneOf(graph.nodes)->id).position = Position{static_cast<int>(below(99)) - 50, 7}; },
            [&] { insertNodes(graph, extractNodes(graph, {oneOf(graph.nodes)->id}), anyScope(graph), {}); },
            [&] { addAnyBuffer(document); },
            [&] { addAnyBuffer(document); },
            [&] { renameBuffer(document, BufferName(oneOf(document.buffers).name), BufferName(anyName())); },
            [&] { setConstant(document, "N", std::to_string(1 + below(99))); },
            [&] { computeAnyNumber(document, graph); },
            [&] { document.source = anyName() + "\n\t" + anyName() + std::string(below(3), '\n'); },
            [&] { graph.flags.autoFree = !graph.flags.autoFree; },
            [&] { cloneGraph(document, below(document.graphs.size())); }};
        oneOf(edits)();
    }

private:
    template <class T>
    const T& oneOf(const std::vector<T>& items) {
        if (items.empty()) {
            throw Error("There is none yet.");
        }
        return items[below(items.size())];
    }

    template <class E>
    E anyValue() {
        return static_cast<E>(below(spellings(E{}).size()));
    }

    std::string anyName() {
        return oneOf<std::string>({"a", "b", "N", "12", "µ😀", "a b", "q\"\\", "<b>", "null", "N+1"});
    }

    Number anyNumber() {
        return oneOf<Number>({Number::integer(INT64_MIN), Number::natural(UINT64_MAX), Number::integer(3),
                              Number::real(3), Number::real(0.1), Number::real(-1e300), Number::real(5e-324)});
    }

    Scope anyScope(const Graph& graph) {
        const Node* parent = graph.nodes.empty() ? nullptr : &*oneOf(graph.nodes);
        const std::uint32_t bodies = parent == nullptr ? 0 : bodyCount(parent->operation);
        return bodies == 0 ? Scope{} : Scope{parent->id, static_cast<std::uint32_t>(below(bodies))};
    }

    Operation anyOperation(const Document& document) {
        Operation operation = defaultOperation(below(2) == 0 ? Kind::Kernel : anyValue<Kind>());
        if (auto* kernel = std::get_if<Kernel>(&operation)) {
            *kernel = {.function = FunctionName("f"), .grid = {1 + below(3), 1, 1 + below(2)}};
            kernel->arguments = {anyNumber(), NullArgument{}, BufferArgument{{{}, below(2)}}};
            kernel->arguments.resize(below(4));
        } else if (auto* conditional = std::get_if<Conditional>(&operation)) {
            conditional->type = anyValue<ConditionType>();
        }
        for (BufferName* name : bufferNames(operation)) {
            *name = oneOf(document.buffers).name;
        }
        return operation;
    }

    void addAnyNode(const Document& document, Graph& graph) {
        addNode(graph, {{}, NodeName(anyName()), anyOperation(document), anyScope(graph)});
    }

    void addAnyBuffer(Document& document) {
        addBuffer(document, {BufferName(anyName()), anyValue<ElementType>(), below(999), anyValue<MemoryKind>(),
                             anyValue<Pattern>(), anyNumber()});
    }

    void computeAnyNumber(const Document& document, Graph& graph) {
        Operation& operation = editNode(graph, oneOf(graph.nodes)->id).operation;
        setFormula(operation, oneOf(numberSlots(operation)).key, "2 * N + 1", evaluateConstants(document.constants));
    }

    std::mt19937_64 m_random;
};

/// What a file does not keep is replaced: ids by names, and the order between scopes by name.
std::map<std::string, std::pair<Node, std::string>> nodesByName(const Graph& graph) {
    std::map<std::string, std::pair<Node, std::string>> nodes;
    for (const auto& node : graph.nodes) {
        std::string place = node->scope.isTop() ? "" : graph.find(node->scope.parent)->name.text;
        for (const Edge& edge : graph.edges) {
            place +=
                edge.to == node->id ? fmt::format("\n{} {}", spell(edge.type), graph.find(edge.from)->name.text) : "";
        }
        nodes[node->name.text] = {{{}, node->name, node->operation, {{}, node->scope.body}, node->position}, place};
    }
    return nodes;
}

} // namespace

class EditPropertiesTest : public QObject {
    Q_OBJECT

    static void addSeeds() {
        QTest::addColumn<int>("seed");
        const int first = qEnvironmentVariableIntValue("HEDDLE_SEED");
        for (int seed = first; seed < first + 25; ++seed) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    static bool editAtRandom(ui::Session& session, WildEditor& editor) {
        return session.document.edit("Edit", [&](Document& document, Graph& graph) { editor.edit(document, graph); });
    }

private slots:
    void whateverIsEditedOpensAsItWasSaved_data() { addSeeds(); }
    void whateverIsEditedOpensAsItWasSaved() {
        QFETCH(const int, seed);
        WildEditor editor(seed);
        ui::Session session;
        for (int step = 0; step < 120; ++step) {
            editAtRandom(session, editor);
            const Document& saved = session.document.get();
            const std::string text = writeDocument(saved);
            const Document opened = readDocument(text, "saved.heddle");
            QCOMPARE(writeDocument(opened), text);
            QVERIFY2(opened.buffers == saved.buffers && opened.constants == saved.constants, text.c_str());
            QCOMPARE(*opened.source, *saved.source);
            QVERIFY2(std::ranges::equal(opened.graphs, saved.graphs, {}, nodesByName, nodesByName), text.c_str());
        }
        QVERIFY(session.document.undoStack().count() > 40);
    }

    void undoAndRedoGiveBackEachState_data() { addSeeds(); }
    void undoAndRedoGiveBackEachState() {
        QFETCH(const int, seed);
        WildEditor editor(seed);
        ui::Session session;
        std::vector<std::string> states{writeDocument(session.document.get())};
        std::size_t at = 0;
        for (int step = 0; step < 200; ++step) {
            const std::size_t action = editor.below(6);
            if (action == 0) {
                session.document.undoStack().undo();
                at -= at > 0 ? 1 : 0;
            } else if (action == 1) {
                session.document.undoStack().redo();
                at += at + 1 < states.size() ? 1 : 0;
            } else if (const Document before = session.document.get();
                       editAtRandom(session, editor) && session.document.get() != before) {
                states.resize(++at);
                states.push_back(writeDocument(session.document.get()));
            }
            QCOMPARE(writeDocument(session.document.get()), states[at]);
            session.document.showGraph(editor.below(session.document.get().graphs.size()));
        }
        session.document.undoStack().setIndex(0);
        QCOMPARE(writeDocument(session.document.get()), states.front());
        session.document.undoStack().setIndex(session.document.undoStack().count());
        QCOMPARE(writeDocument(session.document.get()), states.back());
    }
};

HEDDLE_TEST(EditPropertiesTest)

} // namespace heddle::test

#include "EditPropertiesTest.moc"

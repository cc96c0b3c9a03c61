#include "engine/base/Limits.h"
#include "engine/formats/heddle/Annotations.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/formats/heddle/Values.h"
#include "engine/model/Signatures.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_map>

namespace heddle {
namespace {

/// Reads a name that must be non-empty and not yet in `taken`.
template <class Tag>
Name<Tag> claimName(const Cursor& at, std::set<Name<Tag>>& taken, std::string_view what) {
    auto name = readAs<Name<Tag>>(at);
    if (name.text.empty()) {
        at.fail(fmt::format("a {} needs a name that is not empty", what));
    }
    if (!taken.insert(name).second) {
        at.fail(fmt::format("another {} is already called \"{}\"", what, name.text));
    }
    return name;
}

/// What formulas may name.
struct Vocabulary {
    ConstantValues constants;
    std::set<BufferName> buffers;
};

template <class Owner>
void readWithFormulas(const Cursor& at, Owner& owner, const Vocabulary& vocabulary) {
    FormulaScope scope{vocabulary.constants, vocabulary.buffers};
    if constexpr (std::is_same_v<Owner, Operation>) {
        at.allowFormulas(formulasOf(owner) != nullptr ? &scope : nullptr);
        std::visit([&](auto& fields) { readFields(at, fields); }, owner);
    } else {
        at.allowFormulas(&scope);
        readFields(at, owner);
    }
    at.allowFormulas(nullptr);
    for (const auto& [path, formula] : scope.found) {
        const bool isBareSize = path == "grid" || path == "block" || path == "cluster";
        setFormula(owner, isBareSize ? path + "/0" : path, formula, vocabulary.constants);
    }
}

Operation readOperation(const Cursor& at, const Vocabulary& vocabulary) {
    Operation operation = defaultOperation(readRequired<Kind>(at, "kind"));
    readWithFormulas(at, operation, vocabulary);
    if (Kernel* kernel = invocationOf(operation)) {
        std::vector<std::string> guessed;
        readOptional(at, "guessed", guessed);
        kernel->guessed.insert(guessed.begin(), guessed.end());
    }
    return operation;
}

std::vector<Constant> readConstants(const Cursor& root, Vocabulary& vocabulary) {
    const auto at = root.optional("constants");
    if (!at) {
        return {};
    }
    if (!(*at)->is_object()) {
        at->expected("an object such as {\"N\": 1024}");
    }
    std::vector<Constant> constants;
    for (auto item = (*at)->begin(); item != (*at)->end(); ++item) {
        if (!item->is_number() && !item->is_string()) {
            at->required(item.key()).expected("a number or a formula");
        }
        constants.push_back({item.key(), item->is_string() ? item->get<std::string>() : item->dump()});
    }
    try {
        vocabulary.constants = evaluateConstants(constants);
    } catch (const ConstantError& error) {
        at->required(error.constant).fail(error.what());
    }
    return constants;
}

class GraphReader {
public:
    explicit GraphReader(Vocabulary& vocabulary) : m_vocabulary(vocabulary) {}

    Graph read(const Cursor& at) && {
        readOptional(at, "flags", m_graph.flags);
        readScope(at, {}, 0);
        readDismissals(at, m_graph);
        return std::move(m_graph);
    }

private:
    void readScope(const Cursor& at, Scope scope, std::size_t depth) {
        if (depth > limits::nesting) {
            at.fail(fmt::format("the nesting passes the limit of {} levels", limits::nesting));
        }
        std::vector<std::string> indexes = readIndexes(at);
        std::erase_if(indexes, [&](const std::string& index) {
            return !m_vocabulary.constants.emplace(index, Number::integer(0)).second;
        });
        NodesByName members;
        at.forEach("nodes", [&](const Cursor& item) { readNode(item, scope, depth, members); });
        std::ranges::for_each(indexes, [&](const std::string& index) { m_vocabulary.constants.erase(index); });
        readAnnotations(at, m_graph, scope, members, m_vocabulary.constants);
        std::set<EdgeEnds> joined;
        at.forEach("edges", [&](const Cursor& item) {
            const Edge edge = readEdge(item, members);
            item.rejectOtherKeys();
            if (!joined.insert(edge.ends()).second) {
                item.fail(fmt::format("the edge from {} to {} appears twice", item->at("from").dump(),
                                      item->at("to").dump()));
            }
            m_graph.edges.push_back(edge);
        });
    }

    void readNode(const Cursor& at, Scope scope, std::size_t depth, NodesByName& members) {
        const NodeId id{static_cast<std::uint32_t>(m_graph.nodes.size() + 1)};
        Node node{id, claimName(at.required("id"), m_names, "node"), readOperation(at, m_vocabulary), scope};
        readOptional(at, "at", node.position);
        readOptional(at, "disabled", node.isDisabled);
        readOptional(at, "saved", node.saved);
        members.emplace(node.name.text, id);
        const std::uint32_t bodies = bodyCount(node.operation);
        m_graph.nodes.emplace_back(std::move(node));

        std::uint32_t body = 0;
        at.forEach("bodies", [&](const Cursor& item) {
            if (body == bodies) {
                item.fail(fmt::format("this is body {}, but the node has room for {}", body + 1, bodies));
            }
            readScope(item, {id, body++}, depth + 1);
            item.rejectOtherKeys();
        });
        at.rejectOtherKeys();
    }

    Vocabulary& m_vocabulary;
    Graph m_graph;
    std::set<NodeName> m_names;
};

StreamCall readCall(const Cursor& at, std::set<NodeName>& names, const Vocabulary& vocabulary) {
    const auto call = at.optional("call");
    if (!call) {
        StreamWork work{claimName(at.required("id"), names, "step"), readOperation(at, vocabulary)};
        readOptional(at, "programmatic", work.programmatic);
        return work;
    }
    if (**call == "record") {
        return StreamRecord{readRequired<EventName>(at, "event")};
    }
    if (**call == "wait") {
        return StreamWait{readRequired<EventName>(at, "event")};
    }
    if (**call == "synchronize") {
        return StreamSynchronize{};
    }
    if (**call != "blocking_allocation") {
        call->expected("one of record, wait, synchronize, blocking_allocation");
    }
    return BlockingAllocation{};
}

StreamProgram readStreamProgram(const Cursor& at, const Vocabulary& vocabulary) {
    StreamProgram program{readRequired<GraphName>(at, "name")};
    readOptional(at, "mode", program.mode);
    std::set<NodeName> names;
    at.forEach("steps", [&](const Cursor& item) {
        const auto stream = readRequired<std::uint64_t>(item, "stream");
        if (stream >= maxStreams) {
            item.required("stream").expected(fmt::format("below {}", maxStreams));
        }
        program.steps.push_back({static_cast<std::uint32_t>(stream), readCall(item, names, vocabulary)});
        item.rejectOtherKeys();
    });
    at.rejectOtherKeys();
    return program;
}

SourceFacts readFacts(const Cursor& at) {
    SourceFacts facts;
    const auto hash = readRequired<std::string>(at, "source_hash");
    if (std::from_chars(hash.data(), hash.data() + hash.size(), facts.sourceHash, 16).ec != std::errc{}) {
        at.required("source_hash").expected("16 hexadecimal digits");
    }
    readOptional(at, "kernels", facts.kernels);
    readOptional(at, "instances", facts.instances);
    std::ranges::sort(facts.instances);
    readOptional(at, "requested_files", facts.requestedFiles);
    readOptional(at, "diagnostics", facts.diagnostics);
    readOptional(at, "variables", facts.variables);
    facts.lacksUses = !at.optional("has_uses");
    at.rejectOtherKeys();
    return facts;
}

Snapshot readSnapshot(const Cursor& at) {
    auto snapshot = readAs<Snapshot>(at);
    const auto allBelow = [](const std::vector<std::uint32_t>& positions, std::size_t size) {
        return std::ranges::all_of(positions, [size](std::uint32_t position) { return position < size; });
    };
    if (!std::ranges::all_of(snapshot.stacks,
                             [&](const auto& stack) { return allBelow(stack, snapshot.frames.size()); })) {
        at.required("stacks").fail("a stack names a frame that is not there");
    }
    for (std::size_t position = 0; position < snapshot.nodes.size(); ++position) {
        const SavedNode& node = snapshot.nodes[position];
        if (!allBelow(node.after, snapshot.nodes.size()) || node.parent >= position ||
            node.stack >= snapshot.stacks.size()) {
            at.required("nodes").fail(fmt::format("saved node {} names a node or a stack that is not there", position));
        }
    }
    if (!std::ranges::all_of(snapshot.kernels, isSaved, &KernelFacts::name)) {
        at.required("kernels").fail(fmt::format("the name of a snapshot's kernel must start with {}", savedMark));
    }
    return snapshot;
}

std::string readSource(const Cursor& root) {
    const auto source = root.optional("source");
    if (source && !(*source)->is_string()) {
        return fmt::to_string(fmt::join(readAs<std::vector<std::string>>(*source), "\n"));
    }
    return source ? readAs<std::string>(*source) : "";
}

void requireFormat(const Cursor& root) {
    if (!root->is_object() || !root->contains("heddle")) {
        root.fail("this is JSON, but not a Heddle document, which starts with {\"heddle\": 1");
    }
    const Cursor version = root.required("heddle");
    if (version->is_number() && *version > documentFormat) {
        version.fail(
            fmt::format("the document has format version {}, and this Heddle reads up to {}; use a newer Heddle",
                        version->dump(), documentFormat));
    }
    if (*version != documentFormat) {
        version.expected("the format version 1");
    }
}

Document readRoot(const Cursor& root) {
    requireFormat(root);
    Document document{.source = readSource(root)};
    readFields(root, document.build);
    Vocabulary vocabulary;
    document.constants = readConstants(root, vocabulary);
    root.forEach("buffers", [&](const Cursor& item) {
        Buffer& buffer =
            document.buffers.emplace_back(Buffer{claimName(item.required("id"), vocabulary.buffers, "buffer")});
        if (vocabulary.constants.contains(buffer.name.text)) {
            item.fail(fmt::format("a constant is already called \"{}\"", buffer.name.text));
        }
        readWithFormulas(item, buffer, vocabulary);
        readOptional(item, "saved", buffer.saved);
        item.rejectOtherKeys();
    });

    Graph& first = document.graphs.front() = GraphReader(vocabulary).read(root);
    readOptional(root, "name", first.name);
    std::set<GraphName> graphNames{first.name};
    root.forEach("definitions", [&](const Cursor& item) {
        document.graphs.push_back(GraphReader(vocabulary).read(item));
        document.graphs.back().name = claimName(item.required("name"), graphNames, "definition");
        item.rejectOtherKeys();
    });
    root.forEach("streams",
                 [&](const Cursor& item) { document.streamPrograms.push_back(readStreamProgram(item, vocabulary)); });
    if (const auto facts = root.optional("facts")) {
        document.facts = readFacts(*facts);
    }
    root.forEach("signatures", [&](const Cursor& item) {
        document.signatures[readRequired<FunctionName>(item, "name")] =
            readRequired<std::vector<Parameter>>(item, "parameters");
        item.rejectOtherKeys();
    });
    if (const auto snapshot = root.optional("snapshot")) {
        document.snapshot = readSnapshot(*snapshot);
    }
    root.rejectOtherKeys();
    try {
        resolve(document);
    } catch (const Error& error) {
        const std::string_view sentence = error.what();
        root.fail(std::string(sentence.substr(0, sentence.find_last_not_of('.') + 1)));
    }
    if (document.snapshot && (document.facts || !document.hasCode())) {
        takeFacts(document,
                  std::exchange(document.facts, std::nullopt).value_or(SourceFacts{.sourceHash = document.codeHash()}));
    }
    return document;
}

} // namespace

Document readDocument(std::string_view text, const std::string& fileName) {
    const nlohmann::json tree = parseJson(text, fileName);
    try {
        return readRoot(Cursor(tree));
    } catch (const PathError& error) {
        throw FileError(fileName, lineOf(text, error.path), error.what());
    }
}

} // namespace heddle

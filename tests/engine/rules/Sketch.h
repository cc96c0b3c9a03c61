#pragma once

#include "engine/base/Hash.h"
#include "engine/model/Edits.h"
#include "engine/rules/Check.h"

#include <fmt/format.h>

#include <QString>
#include <QStringList>

namespace heddle::test {

/// Builds a document in few words, without the editor's refusals, and with the facts that a compiler would give.
struct Sketch {
    Document document;

    Sketch() {
        const Parameter in{"in", "const float*", {8}};
        const Parameter out{"out", "float*", {8}};
        const auto described = [](const char* name, std::vector<Parameter> parameters, bool waits = false) {
            return KernelFacts{FunctionName(name), name, 1, std::move(parameters), waits};
        };
        document.facts = SourceFacts{
            stableHash(""),
            {described("idle", {}),
             described("read", {in}),
             described("write", {out}),
             described("map", {in, out}),
             described("waitMap", {in, out}, true),
             described("decide", {{"handle", "unsigned long long", {8}}}),
             described("scalars", {{"n", "int", {4}}, {"flag", "bool", {1}}}),
             described("table", {{"rows", "float**", {8}}}),
             described(
                 "packed",
                 {{"p", "Params", {24}, {}, {in, {"out", "float*", {8}, {8}}, {"shape.rows", "int", {4}, {16}}}}}),
             {.name = FunctionName("binary"),
              .parameters = {{.size = {8}}, {.size = {8}}, {.size = {4}}},
              .isPrecompiled = true,
              .isMachineCode = true}}};
        for (const char* name : {"x", "y", "z"}) {
            buffer(name);
        }
        buffer("tmp").memory = MemoryKind::Graph;
        buffer("pinned").memory = MemoryKind::Pinned;
    }

    Graph& graph() { return document.graphs.front(); }
    Buffer& buffer(const std::string& name) {
        return document.buffers.emplace_back(Buffer{BufferName(name), ElementType::F32, 256});
    }
    KernelFacts& factsOf(const char* name) {
        return *std::ranges::find(document.facts->edit().kernels, FunctionName(name), &KernelFacts::name);
    }

    NodeId add(const std::string& name, Operation operation, Scope scope = {}) {
        const NodeId id{static_cast<std::uint32_t>(graph().nodes.size() + 1)};
        graph().nodes.emplace_back(Node{id, NodeName(name), std::move(operation), scope});
        return id;
    }
    void edge(NodeId from, NodeId to, EdgeType type = EdgeType::Default) { graph().edges.push_back({from, to, type}); }
    void chain(std::initializer_list<NodeId> nodes) {
        for (const NodeId* node = nodes.begin(); node + 1 != nodes.end(); ++node) {
            edge(node[0], node[1]);
        }
    }

    std::vector<Finding> findings() { return check(document, Topology(graph())); }
    std::vector<Finding> findings(Rule rule) {
        std::vector<Finding> all = findings();
        std::erase_if(all, [rule](const Finding& finding) { return finding.rule != rule; });
        return all;
    }
    /// "error race, note redundant-edge"
    QString summary() {
        QStringList parts;
        for (const Finding& finding : findings()) {
            parts << QString::fromStdString(fmt::format("{} {}", spell(finding.severity), spell(finding.rule)));
        }
        return parts.join(", ");
    }
    /// Applies the first finding's fix, and gives the summary that follows.
    QString fixFirst() {
        findings().at(0).fix.value().apply(document, graph());
        return summary();
    }
    /// The same, after confirming what the fix guessed.
    QString fixFirstAndConfirm() {
        const QString left = fixFirst();
        return left == "warning guessed-argument" ? fixFirst() : left;
    }
};

inline BufferRef at(const std::string& buffer, std::uint64_t offset = 0) {
    return {BufferName(buffer), offset};
}
inline Argument pointer(const std::string& buffer, std::uint64_t offset = 0, std::optional<std::uint64_t> count = {}) {
    return BufferArgument{at(buffer, offset), count};
}
inline Kernel launch(const char* function, std::vector<Argument> arguments = {}) {
    return {.function = FunctionName(function), .block = {32}, .arguments = std::move(arguments)};
}
inline Kernel reads(const std::string& buffer) {
    return launch("read", {pointer(buffer)});
}
inline Kernel writes(const std::string& buffer) {
    return launch("write", {pointer(buffer)});
}
inline Kernel maps(const char* from, const char* to, const char* function = "map") {
    return launch(function, {pointer(from), pointer(to)});
}
inline Kernel packs(const char* from, const char* to) {
    return launch("packed", {StructArgument{{{"in", pointer(from)}, {"out", pointer(to)}, {"shape.rows", Number{}}}}});
}
inline Kernel launchBinary(const char* from, const char* to) {
    return launch("binary", {pointer(from), pointer(to), Number{}});
}
inline Kernel decides(const char* conditional) {
    return launch("decide", {ConditionArgument{NodeName(conditional)}});
}

} // namespace heddle::test

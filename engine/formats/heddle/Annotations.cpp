#include "engine/formats/heddle/Annotations.h"

#include <set>

namespace heddle {

namespace {

Repeat readRepeat(const Cursor& at, const NodesByName& members, const ConstantValues& constants) {
    Repeat repeat;
    const Cursor count = at.required("repeat");
    if (count->is_string()) {
        try {
            const Number result = evaluateFormula(readAs<std::string>(count), constants);
            NumberSlot{{}, &repeat.count}.set(result);
            repeat.formulas["count"] = {readAs<std::string>(count), Number::natural(repeat.count)};
        } catch (const Error& error) {
            count.fail(fmt::format("{} cannot be used here: {}", count->dump(), error.what()));
        }
    } else {
        readValue(count, repeat.count);
    }
    readOptional(at, "index", repeat.index);
    readOptional(at, "chained", repeat.isChained);
    at.forEach("edges", [&](const Cursor& item) {
        readOptional(item, "back", repeat.edges.emplace_back(RepeatEdge{readEdge(item, members)}).back);
        item.rejectOtherKeys();
    });
    return repeat;
}

OutJson namesOf(const auto& nodes, const NameOfNode& nameOf) {
    OutJson names = OutJson::array();
    for (const NodeId id : nodes) {
        names.push_back(nameOf(id));
    }
    return names;
}

} // namespace

NodeId readNodeName(const Cursor& at, const NodesByName& nodes, std::string_view owner) {
    const auto name = readAs<std::string>(at);
    const auto found = nodes.find(name);
    if (found == nodes.end()) {
        at.fail(fmt::format("the {} names \"{}\", which is not a node at this level of the graph", owner, name));
    }
    return found->second;
}

Edge readEdge(const Cursor& at, const NodesByName& nodes) {
    Edge edge{readNodeName(at.required("from"), nodes, "edge"), readNodeName(at.required("to"), nodes, "edge")};
    readOptional(at, "type", edge.type);
    return edge;
}

OutJson writeEdge(const Edge& edge, const NameOfNode& nameOf) {
    OutJson object{{"from", nameOf(edge.from)}, {"to", nameOf(edge.to)}};
    if (edge.type != EdgeType::Default) {
        object["type"] = spell(edge.type);
    }
    return object;
}

std::vector<std::string> readIndexes(const Cursor& scope) {
    std::vector<std::string> indexes;
    scope.forEach("groups", [&](const Cursor& item) {
        if (item.optional("repeat")) {
            readOptional(item, "index", indexes.emplace_back(Repeat{}.index));
        }
    });
    return indexes;
}

void readAnnotations(const Cursor& at, Graph& graph, Scope scope, const NodesByName& members,
                     const ConstantValues& constants) {
    std::set<NodeId> grouped;
    at.forEach("groups", [&](const Cursor& item) {
        Group group{readRequired<std::string>(item, "title")};
        item.forEach("nodes", [&](const Cursor& name) {
            if (!grouped.insert(group.nodes.emplace_back(readNodeName(name, members, "group"))).second) {
                name.fail(fmt::format("{} is already in a group", name->dump()));
            }
        });
        if (group.nodes.empty()) {
            item.fail("a group needs at least one node");
        }
        if (item.optional("repeat")) {
            group.repeat = readRepeat(item, members, constants);
        }
        item.rejectOtherKeys();
        graph.groups.push_back(std::move(group));
    });
    at.forEach("comments", [&](const Cursor& item) {
        graph.comments.push_back({readRequired<std::string>(item, "text"), scope, readRequired<Position>(item, "at")});
        item.rejectOtherKeys();
    });
}

void readDismissals(const Cursor& at, Graph& graph) {
    NodesByName nodes;
    for (std::size_t index = 0; at.optional("dismissed") && index < graph.nodes.size(); ++index) {
        nodes.emplace(graph.nodes[index]->name.text, graph.nodes[index]->id);
    }
    at.forEach("dismissed", [&](const Cursor& item) {
        Dismissal& dismissal = graph.dismissals.emplace_back(Dismissal{
            .rule = readRequired<std::string>(item, "rule"), .reason = readRequired<std::string>(item, "reason")});
        item.forEach("nodes",
                     [&](const Cursor& name) { dismissal.nodes.insert(readNodeName(name, nodes, "dismissal")); });
        readOptional(item, "buffer", dismissal.buffer);
        item.rejectOtherKeys();
    });
}

OutJson writeGroup(const Group& group, const NameOfNode& nameOf) {
    OutJson object{{"title", group.title}, {"nodes", namesOf(group.nodes, nameOf)}};
    if (const auto& repeat = group.repeat) {
        const auto formula = repeat->formulas.find("count");
        object["repeat"] = formula != repeat->formulas.end() ? OutJson(formula->second.text) : OutJson(repeat->count);
        object["index"] = repeat->index;
        if (repeat->isChained) {
            object["chained"] = true;
        }
        for (const auto& [edge, back] : repeat->edges) {
            object["edges"].emplace_back(writeEdge(edge, nameOf))["back"] = back;
        }
    }
    return object;
}

OutJson writeComment(const Comment& comment) {
    return {{"text", comment.text}, {"at", writeValue(comment.position)}};
}

OutJson writeDismissal(const Dismissal& dismissal, const NameOfNode& nameOf) {
    OutJson object{{"rule", dismissal.rule}, {"nodes", namesOf(dismissal.nodes, nameOf)}};
    if (dismissal.buffer) {
        object["buffer"] = dismissal.buffer->text;
    }
    object["reason"] = dismissal.reason;
    return object;
}

} // namespace heddle

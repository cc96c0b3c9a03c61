#include "engine/lessons/ScriptEdits.h"

#include "engine/formats/heddle/Values.h"

#include <algorithm>

namespace heddle {
namespace {

using Json = nlohmann::json;

/// A node, a buffer or a stream's step, by its place in a list of the object that holds it.
struct NamedItem {
    Json* owner = nullptr;
    Json* list = nullptr;
    std::size_t index = 0;
};

std::optional<NamedItem> findItem(Json& owner, const std::string& id) {
    for (const char* key : {"streams", "steps", "nodes", "bodies", "buffers"}) {
        const auto list = owner.find(key);
        for (std::size_t index = 0; list != owner.end() && index < list->size(); ++index) {
            if ((*list)[index].value("id", Json()) == id) {
                return NamedItem{&owner, &*list, index};
            }
            if (const auto inside = findItem((*list)[index], id)) {
                return inside;
            }
        }
    }
    return std::nullopt;
}

NamedItem requireItem(const Cursor& at, Json& document, const std::string& id) {
    const auto item = findItem(document, id);
    if (!item) {
        at.fail(fmt::format("at this point of the lesson nothing is called \"{}\"", id));
    }
    return *item;
}

/// The edges of the level that holds the first end, and the edge between the two, or their end.
std::pair<Json*, Json::iterator> findScriptEdge(const Cursor& ends, Json& document) {
    if (ends.listSize() != 2) {
        ends.expected("the two ends of an edge");
    }
    Json& edges =
        *requireItem(ends, document, readAs<std::string>(ends.item(0))).owner->emplace("edges", Json::array()).first;
    return {&edges, std::find_if(edges.begin(), edges.end(), [&](const Json& edge) {
                return edge.at("from") == ends->front() && edge.at("to") == ends->back();
            })};
}

void connectEnds(const Cursor& edit, const Cursor& ends, Json& document) {
    const auto [edges, found] = findScriptEdge(ends, document);
    Json& edge =
        found != edges->end() ? *found : edges->emplace_back(Json{{"from", ends->front()}, {"to", ends->back()}});
    const auto type = edit.optional("type");
    edge["type"] = type ? **type : "full";
}

void disconnectEnds(const Cursor& ends, Json& document) {
    const auto [edges, found] = findScriptEdge(ends, document);
    if (found == edges->end()) {
        ends.fail("at this point of the lesson there is no such edge");
    }
    edges->erase(found);
}

void removeItem(const Cursor& id, Json& document) {
    const NamedItem item = requireItem(id, document, readAs<std::string>(id));
    const bool isNode = (*item.list)[item.index].contains("kind");
    item.list->erase(item.index);
    if (const auto edges = item.owner->find("edges"); isNode && edges != item.owner->end()) {
        std::erase_if(edges->get_ref<Json::array_t&>(),
                      [&](const Json& edge) { return edge.at("from") == *id || edge.at("to") == *id; });
    }
}

/// "scale/args/2" starts at what is called scale; "constants/N" and "flags/upload" start at the document.
Json& placeAt(const Cursor& at, Json& document) {
    const std::string path = readAs<std::string>(at);
    const std::string head = path.substr(0, path.find('/'));
    if (const auto item = findItem(document, head)) {
        return (*item->list)[item->index][Json::json_pointer(path.substr(head.size()))];
    }
    if (!document.contains(head) && head != "flags" && head != "nodes") {
        requireItem(at, document, head);
    }
    return document[Json::json_pointer('/' + path)];
}

void addItem(const Cursor& edit, const Cursor& item, Json& document) {
    const auto into = edit.optional("into");
    Json& list = into ? placeAt(*into, document) : document["nodes"];
    list = list.is_null() ? Json::array() : list;
    std::uint64_t place = list.size();
    readOptional(edit, "place", place);
    if (!list.is_array() || place > list.size()) {
        edit.fail("there is no such place in a list to add to");
    }
    list.insert(list.begin() + static_cast<std::ptrdiff_t>(place), *item);
}

} // namespace

void applyScriptEdit(const Cursor& edit, Json& document) {
    try {
        if (const auto item = edit.optional("add")) {
            addItem(edit, *item, document);
        } else if (const auto id = edit.optional("remove")) {
            removeItem(*id, document);
        } else if (const auto joined = edit.optional("connect")) {
            connectEnds(edit, *joined, document);
        } else if (const auto parted = edit.optional("disconnect")) {
            disconnectEnds(*parted, document);
        } else if (const auto path = edit.optional("set")) {
            placeAt(*path, document) = *edit.required("to");
        } else {
            edit.fail("an edit needs one of add, remove, connect, disconnect, set");
        }
    } catch (const Json::exception& error) {
        edit.fail(fmt::format("this edit does not fit the document: {}", error.what()));
    }
    edit.rejectOtherKeys();
}

} // namespace heddle

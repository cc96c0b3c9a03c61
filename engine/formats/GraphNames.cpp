#include "engine/formats/GraphNames.h"

#include "engine/base/Hash.h"
#include "engine/base/OutputFile.h"
#include "engine/formats/FileStream.h"

#include <nlohmann/json.hpp>

#include <map>

namespace heddle {
namespace {

/// By a graph's original name and a hash of its kernels, so that a name outlasts a new recording of the same program,
/// and does not pass to another program's graph.
using GivenNames = std::map<std::pair<std::string, std::string>, std::string>;

GivenNames::key_type keyOf(const Trace& trace, const ObservedGraph& graph) {
    std::uint64_t kernels = 0;
    for (const NodeDetails& node : graph.nodes) {
        kernels += stableHash(node.name ? trace[node.name].family : "");
    }
    return {graph.originalName.value_or(graph.topology.graph().name).text, fmt::format("{:016x}", kernels)};
}

GivenNames readGivenNames(const std::filesystem::path& path) try {
    GivenNames names;
    if (std::error_code absent; is_regular_file(path, absent)) {
        FileStream stream(path);
        stream.readRest();
        const auto file = nlohmann::json::parse(stream.buffer());
        for (const auto& entry : file.at("names").get_ref<const nlohmann::json::array_t&>()) {
            names[{entry.at("graph").get<std::string>(), entry.at("kernels").get<std::string>()}] =
                entry.at("name").get<std::string>();
        }
    }
    return names;
} catch (const nlohmann::json::exception&) {
    throw FileError(path.string(), "this is not a list of graph names, or it is damaged; mend it or delete it");
}

} // namespace

std::filesystem::path namesFileOf(const std::filesystem::path& file) {
    // A shell completes the name of a job's folder with a slash.
    return (file.has_filename() ? file : file.parent_path()).native() + ".names.json";
}

TracePointer withGivenNames(const TracePointer& trace, const Paths& files) {
    GivenNames names;
    std::vector<std::string> warnings;
    for (const std::filesystem::path& file : files) {
        try {
            names.merge(readGivenNames(namesFileOf(file)));
        } catch (const Error& error) {
            warnings.push_back(fmt::format("The names that were given to its graphs are missing: {}.", error.what()));
        }
    }
    if (trace->hasCode() || (names.empty() && warnings.empty())) {
        return trace;
    }
    Trace named = *trace;
    std::ranges::move(warnings, std::back_inserter(named.warnings));
    for (ObservedGraph& observed : named.graphs) {
        if (const auto given = names.find(keyOf(named, observed)); given != names.end()) {
            Graph graph = observed.topology.graph();
            observed.originalName = std::exchange(graph.name, GraphName(given->second));
            observed.topology = Topology(std::move(graph));
        }
    }
    nameGraphs(named);
    return share(std::move(named));
}

void giveName(const Trace& trace, Ref<ObservedGraph> graph, const GraphName& name, const std::filesystem::path& file) {
    for (const ObservedGraph& other : trace.graphs) {
        if (&other != &trace[graph] && (other.topology.graph().name == name || other.originalName == name)) {
            throw Error(fmt::format("the name \"{}\" belongs to another graph", name.text));
        }
    }
    GivenNames names = readGivenNames(namesFileOf(file));
    if (const auto key = keyOf(trace, trace[graph]); name.text.empty()) {
        names.erase(key);
    } else {
        names[key] = name.text;
    }
    auto list = nlohmann::json::array();
    for (const auto& [key, given] : names) {
        list.push_back({{"graph", key.first}, {"kernels", key.second}, {"name", given}});
    }
    writeOutput(namesFileOf(file),
                nlohmann::json{{"names", list}}.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

} // namespace heddle

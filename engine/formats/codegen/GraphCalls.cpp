#include "engine/formats/codegen/GraphCalls.h"

#include "engine/base/Error.h"

namespace heddle::exporting {

std::string flagsText(Language language, const InstantiateFlags& flags) {
    const bool isCpp = language == Language::Cpp;
    const Texts names =
        textsWhere({{flags.autoFree, isCpp ? "cudaGraphInstantiateFlagAutoFreeOnLaunch" : "auto_free_on_launch=True"},
                    {flags.nodePriority, isCpp ? "cudaGraphInstantiateFlagUseNodePriority" : "use_node_priority=True"},
                    {flags.deviceLaunch, isCpp ? "cudaGraphInstantiateFlagDeviceLaunch" : "device_launch=True"}});
    if (names.empty()) {
        return isCpp ? "0" : "";
    }
    return isCpp ? fmt::format("{}", fmt::join(names, " | "))
                 : fmt::format("GraphCompleteOptions({})", fmt::join(names, ", "));
}

void GraphCalls::add(std::string_view cpp, std::string_view python) {
    if (const std::string_view statement = m_isCpp ? cpp : python; !statement.empty()) {
        m_lines.addStatement(statement);
    }
}

void GraphCalls::createStream(const std::string& stream) {
    add(fmt::format("cudaStream_t {};", stream), {});
    add(fmt::format("cudaStreamCreate(&{});", stream), stream + " = device.create_stream()");
}

void GraphCalls::createEvent(const std::string& event) {
    add(fmt::format("cudaEvent_t {};", event), {});
    add(fmt::format("cudaEventCreate(&{});", event), event + " = device.create_event()");
}

void GraphCalls::createGraph() {
    add("cudaGraph_t graph;", {});
    add("cudaGraphCreate(&graph, 0);", "graph = GraphDefinition()");
}

void GraphCalls::instantiate(const InstantiateFlags& flags, bool isCaptured) {
    add(fmt::format("cudaGraphInstantiate(&exec, graph, {});", flagsText(Language::Cpp, flags)),
        fmt::format("executable = {}({})", isCaptured ? "builder.complete" : "graph.instantiate",
                    flagsText(Language::Python, flags)));
    if (flags.upload) {
        add("cudaGraphUpload(exec, stream);", "executable.upload(stream)");
    }
}

void GraphCalls::setEnabled(const std::string& handle, bool isEnabled) {
    add(fmt::format("cudaGraphNodeSetEnabled(exec, {}, {:d});", handle, isEnabled),
        fmt::format("executable[{}].{}()", handle, isEnabled ? "enable" : "disable"));
}

void GraphCalls::updateGraph() {
    add("cudaGraphExecUpdateResultInfo info;", {});
    add("cudaGraphExecUpdate(exec, graph, &info);", "executable.update(graph)");
}

void GraphCalls::launch() {
    add("cudaGraphLaunch(exec, stream);", "executable.launch(stream)");
}

void GraphCalls::synchronize(std::string_view stream) {
    add(fmt::format("cudaStreamSynchronize({});", stream), fmt::format("{}.sync()", stream));
}

void GraphCalls::free(std::string_view pointer, std::string_view stream) {
    add(fmt::format("cudaFreeAsync({}, {});", pointer, stream),
        fmt::format("driver.cuMemFreeAsync({}, {}.handle)", pointer, stream));
}

void GraphCalls::destroyExecutable() {
    add("cudaGraphExecDestroy(exec);", "executable.close()");
}

void GraphCalls::destroyGraph() {
    add("cudaGraphDestroy(graph);", "del graph");
}

Listing listingOf(const Lines& lines, std::vector<ListedRange> ranges) {
    Listing listing{.language = lines.language(), .ranges = std::move(ranges)};
    listing.lines.reserve(lines.count());
    for (std::string_view rest = lines.text(); !rest.empty();) {
        rest.remove_prefix(listing.lines.emplace_back(rest.substr(0, rest.find('\n'))).size() + 1);
    }
    return listing;
}

Listing listingOrCause(const ListingStyle& style, const std::function<Listing(Lines&)>& list) {
    try {
        Lines lines = Lines::forListing(style.language, style.columns);
        return list(lines);
    } catch (const Error& error) {
        Lines lines = Lines::forListing(style.language, style.columns);
        lines.addComment(fmt::format("The calls cannot be listed: {}.", error.what()));
        return listingOf(lines, {});
    }
}

} // namespace heddle::exporting

#include "engine/analysis/Spread.h"
#include "engine/formats/OpenFile.h"
#include "engine/model/Formulas.h"
#include "engine/model/Linker.h"
#include "engine/protocol/Client.h"
#include "engine/rules/Check.h"

#include <heddle/heddle.h>

#include <algorithm>

namespace heddle::api {
namespace {

using Cause = Error::Cause;

/// No private type may reach the caller, not even as an exception.
template <class Work>
auto reporting(Cause cause, const Work& work) {
    try {
        return work();
    } catch (const heddle::Error& error) {
        throw Error(cause, error.what());
    }
}

Finding publicFinding(const heddle::Finding& finding, const Topology& topology) {
    const Finding::Severity severity = finding.severity == Severity::Error     ? Finding::Severity::Error
                                       : finding.severity == Severity::Warning ? Finding::Severity::Warning
                                                                               : Finding::Severity::Note;
    Finding result{
        std::string(spell(finding.rule)), severity, {}, finding.message, finding.reason, preventsRun(finding)};
    for (const NodeId id : finding.nodes) {
        result.nodes.push_back(topology.find(id)->name.text);
    }
    return result;
}

Results publicResults(const std::vector<Event>& events) {
    Results results;
    const auto addBuffer = [&](const BufferContents& contents) {
        const auto bytes = std::as_bytes(std::span(contents.bytes));
        results.buffers.push_back({contents.name.text,
                                   std::string(spell(contents.type)),
                                   contents.count,
                                   {bytes.begin(), bytes.end()},
                                   contents.reference ? contents.reference->mismatches : 0});
    };
    const auto throwFailure = [](const Failed& failure) {
        throw Error(failure.kind == FailureKind::Unavailable ? Cause::Unavailable : Cause::Failed, failure.message);
    };
    for (const Event& event : events) {
        std::visit(
            Overloaded{addBuffer, throwFailure, [&](const DeviceInfo& device) { results.device = device.name; },
                       [&](const TimedLaunches& timed) {
                           results.launchTime = medianOf(timed.totals).value_or(Nanoseconds{});
                       },
                       [&](const Logged& line) { results.log += line.text + (line.text.ends_with('\n') ? "" : "\n"); },
                       [](const auto& /*other*/) {}},
            event);
    }
    return results;
}

auto designedDocumentIn(const std::filesystem::path& file) {
    const FileContents contents = openFile(file);
    if (!hasCode(contents)) {
        throw FileError(file.string(), "this shows another program's graphs, without the code and buffers to check or "
                                       "run them; the library opens documents and their recordings");
    }
    return documentOf(contents);
}

} // namespace

class Document::State {
public:
    State(const std::filesystem::path& file, Access access)
        : document(designedDocumentIn(file)),
          linker(absolute(file).parent_path(),
                 access == Access::Anywhere ? FileAccess::Anywhere : FileAccess::DocumentFolder) {}

    /// Without a toolkit the facts stay stale, and the rules say what they could not check.
    void refresh() {
        document.linked = linker.link(document);
        compileAndLink(document, linker, [this] { return compile(); });
    }

    std::optional<SourceFacts> compile() {
        constexpr std::chrono::minutes compileLimit{2};
        const std::vector<Event> events = client.ask(CompileRequest{document.code()}, compileLimit);
        if (const auto* failure = std::get_if<Failed>(&events.back())) {
            if (failure->kind == FailureKind::Unavailable) {
                return std::nullopt;
            }
            throw Error(Cause::Failed, "The compiler did not finish. " + failure->message);
        }
        // Journal batches may come first, since the process also sends them between requests.
        const auto isCompiled = [](const Event& event) { return std::holds_alternative<Compiled>(event); };
        const auto compiled = std::ranges::find_if(events, isCompiled);
        return compiled != events.end() ? std::optional(std::get<Compiled>(*compiled).facts) : std::nullopt;
    }

    void requireConstant(const std::string& name) const {
        if (std::ranges::count(document.constants, name, &Constant::name) == 0) {
            throw Error(Cause::BadInput, fmt::format("There is no constant called \"{}\".", name));
        }
    }

    const Graph& graph() const { return document.graphs[graphIndex]; }

    heddle::Document document;
    std::size_t graphIndex = 0;
    Linker linker;
    Client client;
};

std::string version() {
    return HEDDLE_VERSION;
}

Error::Error(Cause cause, const std::string& message) : std::runtime_error(message), m_cause(cause) {}

const Buffer& Results::buffer(const std::string& name) const {
    const auto found = std::ranges::find(buffers, name, &Buffer::name);
    if (found == buffers.end()) {
        throw Error(Cause::BadInput, fmt::format("The run left no buffer called \"{}\".", name));
    }
    return *found;
}

Document::Document(const std::filesystem::path& file, Access access)
    : m_state(reporting(Cause::BadInput, [&] { return std::make_unique<State>(file, access); })) {}

Document::Document(Document&& other) noexcept = default;
Document& Document::operator=(Document&& other) noexcept = default;
Document::~Document() = default;

std::vector<std::string> Document::definitions() const {
    std::vector<std::string> names;
    std::ranges::transform(m_state->document.graphs, std::back_inserter(names),
                           [](const Graph& graph) { return graph.name.text; });
    return names;
}

void Document::useDefinition(const std::string& name) {
    const Graph* graph = m_state->document.find(GraphName(name));
    if (graph == nullptr) {
        throw Error(Cause::BadInput, fmt::format("There is no graph called \"{}\".", name));
    }
    m_state->graphIndex = graph - m_state->document.graphs.data();
}

double Document::constant(const std::string& name) const {
    m_state->requireConstant(name);
    return toDouble(evaluateConstants(m_state->document.constants).at(name));
}

void Document::setConstant(const std::string& name, const std::string& formula) {
    m_state->requireConstant(name);
    reporting(Cause::BadInput, [&] { heddle::setConstant(m_state->document, name, formula); });
}

std::vector<Finding> Document::check() {
    return reporting(Cause::Failed, [&] {
        m_state->refresh();
        const Topology topology(m_state->graph());
        std::vector<Finding> findings;
        std::ranges::transform(heddle::check(m_state->document, topology), std::back_inserter(findings),
                               [&](const heddle::Finding& finding) { return publicFinding(finding, topology); });
        return findings;
    });
}

Results Document::run(unsigned launches, std::chrono::milliseconds limit) {
    if (launches == 0) {
        throw Error(Cause::BadInput, "A run times one launch or more.");
    }
    const std::vector<Finding> findings = check();
    if (const auto error = std::ranges::find_if(findings, &Finding::preventsRun); error != findings.end()) {
        throw Error(Cause::Failed, "The graph was not run. " + error->message);
    }
    return reporting(Cause::Failed, [&] {
        const heddle::Document& document = m_state->document;
        RunRequest request = runRequestFor({.id = {1}, .version = withOnly(document, m_state->graph())}, launches);
        std::ranges::transform(document.buffers, std::back_inserter(request.wholeBuffers), &heddle::Buffer::name);
        return publicResults(m_state->client.ask(request, limit));
    });
}

} // namespace heddle::api

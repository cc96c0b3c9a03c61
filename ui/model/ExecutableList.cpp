#include "ui/model/ExecutableList.h"

#include "engine/formats/heddle/DocumentFile.h"
#include "engine/model/Edits.h"
#include "engine/predict/Capture.h"
#include "engine/predict/SameLaunch.h"
#include "engine/rules/Check.h"

namespace heddle::ui {
namespace {

bool hasWorkingCode(const Document& document) {
    const SourceFacts* facts = document.currentFacts();
    return facts == nullptr || facts->compiled();
}

void requireRunnable(const Document& document, const Graph& graph) {
    const Topology topology(graph);
    for (const Finding& finding : check(document, topology)) {
        if (preventsRun(finding)) {
            std::vector<NodeName> names;
            names.reserve(finding.nodes.size());
            for (const NodeId id : finding.nodes) {
                names.push_back(topology.find(id)->name);
            }
            throw NotRunnable("Not run. " + finding.message, std::move(names));
        }
    }
}

} // namespace

const Executable* ExecutableList::current() const {
    const auto found = std::ranges::find(m_executables, m_current, &Executable::id);
    return found == m_executables.end() ? nullptr : &*found;
}

Executable& ExecutableList::ensureCurrent() {
    if (!m_current) {
        add();
    }
    return *std::ranges::find(m_executables, m_current, &Executable::id);
}

void ExecutableList::setCurrent(ExecutableId id) {
    if (id != m_current && std::ranges::count(m_executables, id, &Executable::id) > 0) {
        m_current = id;
        m_sent.reset();
        emit changed();
    }
}

ExecutableId ExecutableList::add() {
    const std::string name = uniqueName("exec1", [&](const std::string& candidate) {
        return std::ranges::count(m_executables, candidate, &Executable::name) > 0;
    });
    m_current = m_lastId = ExecutableId{m_lastId.value + 1};
    m_sent.reset();
    m_executables.push_back({m_current, name, withOnly(m_document.get(), m_document.graph()), m_executables.empty()});
    emit changed();
    return m_current;
}

void ExecutableList::change(Executable executable) {
    const auto found = std::ranges::find(m_executables, executable.id, &Executable::id);
    if (found == m_executables.end()) {
        return;
    }
    const bool isCurrent = executable.id == m_current;
    *found = std::move(executable);
    emit changed();
    if (isCurrent) {
        m_sent.reset();
        emit currentEdited();
    }
}

void ExecutableList::remove(ExecutableId id) {
    if (std::erase_if(m_executables, [&](const Executable& executable) { return executable.id == id; }) == 0) {
        return;
    }
    if (m_current == id) {
        m_current = m_executables.empty() ? ExecutableId{} : m_executables.front().id;
        m_sent.reset();
    }
    emit changed();
    emit removed(id);
}

void ExecutableList::clear() {
    m_executables.clear();
    m_current = {};
    m_sent.reset();
    m_wholeBuffers.clear();
    emit changed();
}

RunRequest ExecutableList::runRequest(std::uint32_t launches) {
    m_sent.reset();
    Executable executable = ensureCurrent();
    // While the code is broken, an executable graph that has working code keeps it. Such a run is shown as stale.
    if (executable.followsEditor && (hasWorkingCode(m_document.get()) || !hasWorkingCode(executable.version))) {
        takeGraph(executable, m_document.get(), m_document.graph());
    }
    requireRunnable(executable.version, executable.graph());
    if (!executable.overrides.empty()) {
        requireRunnable(executable.version, effectiveGraph(executable));
    }
    RunRequest request = runRequestFor(executable, launches);
    // The executable may hold a version from before the user agreed.
    request.allowsHostCode = m_document.get().linked.allowsHostCode;
    request.wholeBuffers = m_wholeBuffers;
    m_sent = executable.version;
    ensureCurrent() = std::move(executable);
    emit changed();
    return request;
}

StreamsRequest ExecutableList::streamsRequest(std::size_t program, LaunchMode mode, std::uint32_t launches) {
    m_sent.reset();
    const Document& whole = m_document.get();
    if (program >= whole.streamPrograms.size()) {
        throw NotRunnable("The stream program is no longer in the document.", {});
    }
    const CapturePrediction prediction = predictCapture(whole.streamPrograms[program]);
    if (!prediction.problems.empty()) {
        throw NotRunnable("Not run. " + prediction.problems.front().message, {});
    }
    Document document = withOnly(whole, {});
    requireRunnable(document, prediction.graph);
    document.streamPrograms = {whole.streamPrograms[program]};
    return {ensureCurrent().id, writeDocument(document), mode, launches, document.linked.files, m_wholeBuffers};
}

bool ExecutableList::isBehindEditor() const {
    if (current() != nullptr && !current()->followsEditor) {
        return false;
    }
    return !m_sent ||
           !launchTheSame({*m_sent, Topology(m_sent->graphs.front())}, {m_document.get(), m_document.topology()});
}

void ExecutableList::noteCaptured(const Document& document) {
    if (!ensureCurrent().followsEditor) {
        takeGraph(ensureCurrent(), document, document.graphs.front());
        emit changed();
    }
}

} // namespace heddle::ui

#include "ui/model/Session.h"

#include "engine/trace/Trace.h"

namespace heddle::ui {

Session::Session() {
    connect(&document, &DocumentState::revised, this, &Session::followDocument);
    connect(&files, &FileState::fileRead, this, &Session::showFile);
    connect(&files, &FileState::traceReread, this, &Session::showGrownTrace);
}

void Session::reset(const FileContents& contents, const FilePath& path) {
    OpenedFile file(contents, path);
    files.cancelOpening();
    showFile(file);
}

void Session::showFile(OpenedFile& file) {
    document.load(file);
    files.load(file);
    trace.load(file);
    selection.follow(true);
    findings.recheck(true);
    linkedEdits.clear();
    emit trace.loaded();
    emit document.changed();
    emit files.pathChanged();
    emit selection.scopeChanged();
    emit selection.changed();
    emit findings.changed();
    emit trace.runChanged();
    emit trace.launchChanged();
    emit trace.momentChanged();
    emit document.opened();
}

/// The graph on show is found again by name, since its position may have moved or the user may have chosen another.
void Session::showGrownTrace(OpenedFile& file) {
    const auto& graphs = file.document.graphs;
    const std::size_t same = std::ranges::find(graphs, document.graph().name, &Graph::name) - graphs.begin();
    const bool stays = !trace.get()->graphs.empty() && same < graphs.size();
    if (stays && same != file.graphIndex) {
        file.graphIndex = same;
        file.topology = topologyOf(file.trace, same);
        file.shown = {};
    }
    const Selection selected = selection.get();
    document.load(file);
    trace.grow(file, stays);
    selection.follow(!stays);
    findings.recheck(false);
    emit trace.loaded();
    emit document.changed();
    if (!stays) {
        emit selection.scopeChanged();
    }
    if (!stays || selected != selection.get()) {
        emit selection.changed();
    }
    emit trace.launchChanged();
    emit trace.runChanged();
}

void Session::followDocument(bool turned) {
    const Scope scope = selection.scope();
    const Selection selected = selection.get();
    const bool wasStale = trace.runIsStale();
    const bool isObserved = document.isReadOnly();
    selection.follow(turned);
    trace.follow(turned);
    if (isObserved) {
        findings.pick();
    } else {
        findings.recheck(turned);
    }
    emit document.changed();
    if (wasStale != trace.runIsStale()) {
        emit trace.runChanged();
    }
    if (turned) {
        emit findings.changed();
    }
    if (turned || scope != selection.scope()) {
        emit selection.scopeChanged();
    }
    if (isObserved || selected != selection.get()) {
        emit selection.changed();
    }
    if (isObserved) {
        emit trace.runChanged();
        emit trace.launchChanged();
    }
}

} // namespace heddle::ui

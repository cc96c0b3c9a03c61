#pragma once

#include "engine/rules/Check.h"
#include "ui/model/TraceState.h"

namespace heddle::ui {

/// What the rules find. They run on another thread, so findings may lag an edit and name nodes that no longer exist.
class FindingsState : public QObject {
    Q_OBJECT

public:
    FindingsState(const DocumentState& document, const TraceState& trace) : m_document(document), m_trace(trace) {}

    /// Those of the graph on show.
    const std::vector<Finding>& get() const { return m_shown; }
    /// In a trace, those of every graph. Otherwise the same as `get`.
    const std::vector<Finding>& all() const { return m_document.isReadOnly() ? m_ofTrace : m_shown; }
    bool areCurrent() const { return !m_checking; }

    /// Runs the rules again. With `forget`, the present findings go at once, and Session emits `changed`.
    void recheck(bool forget);
    /// Takes those of the graph on show from a trace's findings.
    void pick();

signals:
    void changed();

private:
    void start();

    const DocumentState& m_document;
    const TraceState& m_trace;
    std::vector<Finding> m_shown;
    std::vector<Finding> m_ofTrace;
    bool m_checking = false;
    /// Since the running check began, the document has changed, or has been replaced.
    bool m_isBehind = false;
    bool m_isUnwanted = false;
};

} // namespace heddle::ui

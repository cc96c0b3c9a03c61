#include "ui/model/FindingsState.h"

#include "engine/rules/program/Diagnose.h"
#include "ui/model/Background.h"
#include "ui/model/DocumentFindings.h"

namespace heddle::ui {

void FindingsState::recheck(bool forget) {
    if (forget) {
        m_shown.clear();
        m_ofTrace.clear();
    }
    m_isBehind = std::exchange(m_checking, true);
    m_isUnwanted = m_isBehind && (m_isUnwanted || forget);
    if (!m_isBehind) {
        start();
    }
}

void FindingsState::start() {
    const TracePointer trace = m_document.isReadOnly() ? m_trace.get() : nullptr;
    inBackground(
        this,
        [trace, document = trace ? Document() : m_document.get(), topology = m_document.sharedTopology()] {
            return trace ? check(*trace) : findingsOf(document, *topology);
        },
        [this](std::vector<Finding> findings) {
            m_checking = std::exchange(m_isBehind, false);
            if (m_checking) {
                start();
            }
            if (!std::exchange(m_isUnwanted, false)) {
                (m_document.isReadOnly() ? m_ofTrace : m_shown) = std::move(findings);
                pick();
                emit changed();
            }
        });
}

void FindingsState::pick() {
    if (m_document.isReadOnly()) {
        m_shown.clear();
        std::ranges::copy_if(m_ofTrace, std::back_inserter(m_shown),
                             [this](const Finding& one) { return one.graphIndex == m_document.graphIndex(); });
    }
}

} // namespace heddle::ui

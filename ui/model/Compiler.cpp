#include "ui/model/Compiler.h"

#include <fmt/format.h>

namespace heddle::ui {

Compiler::Compiler(DocumentState& document, QObject* parent) : QObject(parent), m_document(document) {
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(250));
    m_deadline.setSingleShot(true);
    m_deadline.setInterval(compileLimit);
    connect(&m_pause, &QTimer::timeout, this, &Compiler::compile);
    connect(&m_deadline, &QTimer::timeout, this, [this] {
        if (!m_process.isConnecting()) {
            m_process.stop(fmt::format("Compiling was stopped after {} s.", compileLimit.count()));
        }
    });
    connect(&m_process, &GpuProcess::greeted, &m_deadline, qOverload<>(&QTimer::start));
    connect(&m_process, &GpuProcess::received, this, &Compiler::receive);
    connect(&document, &DocumentState::changed, this, &Compiler::schedule);
    schedule();
}

void Compiler::setMachine(const Machine& machine) {
    m_discard = m_process.isBusy();
    m_process.setMachine({.host = machine.host, .prompts = machine.prompts});
    m_unavailable.clear();
    schedule();
    emit stateChanged();
}

void Compiler::schedule() {
    if (m_document.needsCompiling() && m_unavailable.isEmpty()) {
        m_pause.start();
        emit stateChanged();
    }
}

void Compiler::compile() {
    const Document& document = m_document.get();
    if (!m_process.isBusy() && m_document.needsCompiling()) {
        const Code code = document.code();
        m_compiling = {.sourceHash = document.codeHash(), .instances = code.instances};
        if (document.facts) {
            // If the compiler does not finish, the same headers stay linked, so that it is not started again.
            m_compiling.requestedFiles = (*document.facts)->requestedFiles;
        }
        m_process.send(CompileRequest{code});
        m_deadline.start();
    }
    emit stateChanged();
}

void Compiler::receive(const Event& event) {
    const auto* failure = std::exchange(m_discard, false) ? nullptr : std::get_if<Failed>(&event);
    if (const auto* compiled = std::get_if<Compiled>(&event)) {
        m_document.setFacts(compiled->facts);
    } else if (failure != nullptr &&
               (failure->kind == FailureKind::Unavailable || hostTrouble() != HostTrouble::None)) {
        // A dropped connection is no error in the source.
        m_unavailable = QString::fromStdString(failure->message);
    } else if (failure != nullptr) {
        m_compiling.diagnostics = {{Severity::Error, 0, failure->message}};
        m_document.setFacts(m_compiling);
    }
    if (!m_process.isBusy()) {
        m_deadline.stop();
        schedule();
        emit stateChanged();
    }
}

} // namespace heddle::ui

#include "ui/model/Workbench.h"

#include "engine/analysis/ObservedJournal.h"
#include "engine/base/Error.h"
#include "engine/model/Edits.h"
#include "engine/predict/SameLaunch.h"
#include "engine/protocol/Predictor.h"
#include "ui/model/Session.h"

namespace heddle::ui {
namespace {

constexpr std::chrono::milliseconds predictedIdleness{200};

} // namespace

void Workbench::ShownJournal::add(const std::vector<JournalEntry>& journalEntries) {
    if (!readProblem.isEmpty()) {
        return;
    }
    try {
        for (const JournalEntry& journalEntry : journalEntries) {
            history.add(journalEntry);
        }
    } catch (const Error& error) {
        readProblem = tr("This history is damaged, and is shown up to where %1.").arg(error.what());
    }
}

Workbench::Workbench(Session& session, QObject* parent) : QObject(parent), m_session(session) {
    m_idle.setSingleShot(true);
    m_idle.setInterval(predictedIdleness);
    connect(&m_idle, &QTimer::timeout, this, [this] { receive(m_predictor->idle()); });
    connect(&session.trace, &TraceState::loaded, this, [this] {
        m_recorded.reset();
        m_recordedDocument.reset();
        ++m_generation;
        emit changed();
    });
    // A recording holds only what a driver did.
    session.files.setJournalToSave([this] {
        return origin() == Origin::Live ? m_own.history.journalEntries() : m_session.trace.recordedJournal();
    });
}

Workbench::~Workbench() = default;

Workbench::Origin Workbench::origin() const {
    if (m_stepped) {
        return m_predictor ? Origin::Predicted : Origin::Live;
    }
    if (m_session.document.isReadOnly()) {
        return Origin::Inferred;
    }
    return hasRecording() ? Origin::Recorded : Origin::None;
}

bool Workbench::hasRecording() const {
    const bool wasGivenSome = m_recorded && !m_recorded->history.journalEntries().empty();
    return wasGivenSome || !m_session.trace.recordedJournal().empty();
}

bool Workbench::predatesEdits() const {
    if (origin() != Origin::Recorded || !m_recordedDocument) {
        return origin() == Origin::Recorded && m_session.trace.runIsStale();
    }
    return !launchTheSame({*m_recordedDocument, Topology(m_recordedDocument->graphs.front())},
                          {m_session.document.get(), m_session.document.topology()});
}

bool Workbench::replacesRecording() const {
    return m_stepped && hasRecording();
}

const Document* Workbench::heldInRecording() const {
    return origin() == Origin::Recorded && m_recordedDocument && history().hasLaunchInFlight() ? &*m_recordedDocument
                                                                                               : nullptr;
}

void Workbench::returnToRecording() {
    if (m_predictor) {
        dropOwn();
        m_refusal.clear();
        emit changed();
    }
}

const Workbench::ShownJournal& Workbench::shown() const {
    if (m_stepped) {
        return m_own;
    }
    if (!m_recorded) {
        m_recorded.emplace().add(m_session.trace.recordedJournal());
        m_recorded->add(journalOf(*m_session.trace.get()));
    }
    return *m_recorded;
}

const History& Workbench::history() const {
    return shown().history;
}

const QString& Workbench::readProblem() const {
    return shown().readProblem;
}

bool Workbench::hasExecutable(ExecutableId executable) const {
    const auto owner = m_executables.find(executable);
    if (!isUnderWay() || owner == m_executables.end()) {
        return false;
    }
    const auto known = m_own.history.owners().find(owner->second);
    return known != m_own.history.owners().end() && !known->second.end;
}

void Workbench::receive(const std::vector<JournalEntry>& journalEntries) {
    if (journalEntries.empty()) {
        return;
    }
    if (m_ended) {
        dropOwn();
    }
    m_own.add(journalEntries);
    for (const JournalEntry& journalEntry : journalEntries) {
        if (const auto* made = std::get_if<OwnerMade>(&journalEntry.what);
            made && made->kind == OwnerKind::Executable) {
            m_executables[made->executable] = made->id;
        }
    }
    if (!m_stepped && !m_own.history.steps().empty()) {
        m_stepped = true;
        ++m_generation;
    }
    emit changed();
}

void Workbench::predict(const Request& request) {
    if (!m_predictor) {
        dropOwn();
        m_predictor = std::make_unique<Predictor>();
        if (!m_autoRelease) {
            receive(m_predictor->serve(StepRequest{step::SetAutoRelease{false}}));
        }
    }
    m_idle.start();
    receive(m_predictor->serve(request));
}

void Workbench::setRefusal(const QString& refusal) {
    if (std::exchange(m_refusal, refusal) != refusal) {
        emit changed();
    }
}

void Workbench::setAutoRelease(bool on, bool isSent) {
    m_autoRelease = on;
    m_switchSent = isSent;
    emit changed();
}

bool Workbench::takeUnsentSwitch() {
    return !std::exchange(m_switchSent, true) && !m_autoRelease;
}

void Workbench::noteProcessEnded() {
    m_switchSent = false;
    if (!m_predictor) {
        m_ended = true;
        emit changed();
    }
}

void Workbench::dropOwn() {
    m_own = {};
    m_executables.clear();
    m_predictor.reset();
    m_idle.stop();
    m_stepped = m_ended = false;
    ++m_generation;
}

void Workbench::startAfresh() {
    // A process that has only described its sources carries on, and will not describe them again.
    if (m_stepped || m_predictor) {
        dropOwn();
    }
    m_recorded.reset();
    m_recordedDocument.reset();
    m_refusal.clear();
    ++m_generation;
    emit changed();
}

void Workbench::showRecorded(const std::vector<JournalEntry>& journalEntries) {
    dropOwn();
    m_recorded.emplace().add(journalEntries);
    m_recordedDocument = withOnly(m_session.document.get(), m_session.document.graph());
    m_refusal.clear();
    emit changed();
}

} // namespace heddle::ui

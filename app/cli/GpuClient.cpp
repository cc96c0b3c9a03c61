#include "app/cli/GpuClient.h"

#include "app/cli/Terminal.h"
#include "ui/model/Compiler.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QTimer>

#include <atomic>
#include <csignal>

namespace heddle::cli {
namespace {

constexpr std::array endingSignals{SIGINT, SIGTERM, SIGHUP};
constexpr std::chrono::milliseconds watchPeriod{20};
std::atomic_bool interrupted = false;

void noteInterruption(int /*signal*/) {
    interrupted = true;
}

/// A signal that the caller had us ignore, as nohup does, stays ignored.
void handleEndingSignals(void (*handler)(int)) {
    for (const int number : endingSignals) {
        if (std::signal(number, handler) == SIG_IGN) {
            std::signal(number, SIG_IGN);
        }
    }
}

} // namespace

GpuClient::GpuClient(const Machine& machine, ui::GpuProcess::Purpose purpose) : m_process(std::in_place, purpose) {
    m_process->setMachine(machine);
    handleEndingSignals(noteInterruption);
    QObject::connect(&*m_process, &ui::GpuProcess::ended, [this] { m_ended = true; });
    QObject::connect(&*m_process, &ui::GpuProcess::received, [this](const Event& event) {
        if (const auto* journalBatch = std::get_if<JournalBatch>(&event)) {
            // A fresh process begins its ids and its clock again.
            if (std::exchange(m_ended, false)) {
                m_journalEntries.clear();
            }
            std::ranges::copy(journalBatch->journalEntries, std::back_inserter(m_journalEntries));
        }
    });
}

GpuClient::~GpuClient() {
    m_process.reset();
    handleEndingSignals(SIG_DFL);
}

GpuClient::Reply GpuClient::ask(const Request& request, std::optional<std::chrono::milliseconds> limit) {
    Reply reply;
    QEventLoop loop;
    QObject::connect(&*m_process, &ui::GpuProcess::received, &loop, [&](const Event& event) {
        if (const auto* failure = std::get_if<Failed>(&event)) {
            reply.failure = *failure;
        }
        if (!std::holds_alternative<JournalBatch>(event)) {
            reply.events.push_back(event);
        }
        if (reply.failure || std::holds_alternative<Done>(event)) {
            loop.quit();
        }
    });
    const auto fromNow = [&] { return limit ? QDeadlineTimer(*limit) : QDeadlineTimer(QDeadlineTimer::Forever); };
    QDeadlineTimer deadline = fromNow();
    QTimer watch;
    QObject::connect(&watch, &QTimer::timeout, &loop, [&] {
        if (m_process->isConnecting()) {
            deadline = fromNow();
        }
        if (interrupted || deadline.hasExpired()) {
            watch.stop();
            const double seconds = std::chrono::duration<double>(limit.value_or(watchPeriod)).count();
            m_process->stop(QString("It was stopped at its time limit of %1 s.").arg(seconds));
        }
    });
    watch.start(watchPeriod);
    m_process->send(request);
    loop.exec();
    if (interrupted) {
        throw CommandError(Exit::Interrupted, "interrupted");
    }
    if (reply.failure && reply.failure->kind == FailureKind::Unavailable && hostTrouble() != HostTrouble::None) {
        throw CommandError(Exit::Unavailable,
                           withRemedy(reply.failure->message, *m_process->machine().host, hostTrouble()));
    }
    return reply;
}

std::optional<SourceFacts> compileCode(const Document& document, const Machine& machine) {
    const Code code = document.code();
    SourceFacts facts{.sourceHash = document.codeHash(), .instances = code.instances};
    GpuClient compiler({.host = machine.host, .prompts = machine.prompts});
    const auto [events, failure] = compiler.ask(CompileRequest{code}, ui::Compiler::timeLimit);
    if (failure && compiler.hostTrouble() != HostTrouble::None) {
        throw CommandError(Exit::Unavailable, failure->message);
    }
    if (failure && failure->kind == FailureKind::Unavailable) {
        printMessage("heddle: the kernels are not checked. " + failure->message);
        return std::nullopt;
    }
    if (failure) {
        facts.diagnostics.push_back({.message = "The compiler did not finish. " + failure->message});
        if (document.facts) {
            facts.requestedFiles = (*document.facts)->requestedFiles;
        }
    }
    for (const Event& event : events) {
        if (const auto* compiled = std::get_if<Compiled>(&event)) {
            facts = compiled->facts;
        }
    }
    return facts;
}

} // namespace heddle::cli

#include "app/cli/GpuClient.h"

#include "app/cli/Terminal.h"

#include <atomic>
#include <csignal>

namespace heddle::cli {
namespace {

constexpr std::array endingSignals{SIGINT, SIGTERM, SIGHUP};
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

GpuClient::GpuClient(const Machine& machine, Client::Purpose purpose) : m_process(std::in_place, purpose) {
    m_process->setMachine(machine);
    handleEndingSignals(noteInterruption);
    m_process->onEnded = [this] { m_ended = true; };
}

GpuClient::~GpuClient() {
    m_process.reset();
    handleEndingSignals(SIG_DFL);
}

GpuClient::Reply GpuClient::ask(const Request& request, std::optional<std::chrono::milliseconds> limit) {
    Reply reply;
    // A fresh process begins its ids and its clock again.
    bool isFresh = std::exchange(m_ended, false);
    for (Event& event :
         m_process->ask(request, limit.value_or(std::chrono::milliseconds()), [] { return interrupted.load(); })) {
        if (const auto* failure = std::get_if<Failed>(&event)) {
            reply.failure = *failure;
        }
        if (const auto* batch = std::get_if<JournalBatch>(&event)) {
            m_journalEntries.resize(std::exchange(isFresh, false) ? 0 : m_journalEntries.size());
            std::ranges::copy(batch->journalEntries, std::back_inserter(m_journalEntries));
        } else {
            reply.events.push_back(std::move(event));
        }
    }
    m_ended |= isFresh;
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
    const auto [events, failure] = compiler.ask(CompileRequest{code}, compileLimit);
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

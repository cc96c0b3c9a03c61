#include "engine/protocol/Client.h"

#include "engine/protocol/GpuProgram.h"
#include "engine/protocol/Ssh.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <thread>

namespace heddle {

void Client::setMachine(const Machine& machine) {
    m_machine = machine;
    m_trouble = HostTrouble::None;
    stop("Another GPU was chosen.");
}

void Client::send(const Request& request) {
    ++m_open;
    m_latest = request;
    m_repeats = 0;
    if (!m_process) {
        start();
    }
    if (m_process) {
        m_unsent += m_writer.frame(request);
        transmit();
        onSent();
    }
}

void Client::start() try {
    std::vector<std::string> command;
    if (m_purpose == Purpose::ListGpus) {
        command = {"devices"};
    } else if (m_machine.gpu != 0) {
        command = {"--gpu", std::to_string(m_machine.gpu)};
    }
    if (m_machine.host) {
        command = sshToRun(*m_machine.host, m_machine.prompts, command);
    }
    command.insert(command.begin(), m_machine.host ? "ssh" : findGpuProgram().native());
    if (command.front().empty()) {
        abandon({FailureKind::Unavailable, "This Heddle has no heddle-gpu, as it was built without a CUDA toolkit, so "
                                           "it cannot compile or run kernels. "
                                           "Install CUDA 13 from developer.nvidia.com/cuda-downloads and build again. "
                                           "The window and the command line can also use a remote GPU."});
        return;
    }
    // Unlike a pipe, a socket can be written to with no SIGPIPE.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw Error(std::strerror(errno));
    }
    m_link = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    m_errors = Descriptor(memfd_create("errors", MFD_CLOEXEC));
    m_process = std::make_unique<ChildProcess>(
        command, ChildProcess::Setup{.streams = {theirs.number(), theirs.number(), m_errors.number()},
                                     .variables = m_machine.host ? sshVariables(m_machine.prompts) : m_variables});
    m_writer = {};
    m_reader = {};
} catch (const Error& error) {
    if (m_machine.host) {
        blameHost(HostTrouble::NoSsh, explainMissingSsh(*m_machine.host).message);
    } else {
        abandon({FailureKind::Unavailable, fmt::format("heddle-gpu did not start: {}.", error.what())});
    }
}

void Client::transmit() {
    const ssize_t sent = ::send(m_link.number(), m_unsent.data(), m_unsent.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    // If the process takes no more, its exit will say why.
    m_unsent.erase(0, sent >= 0 ? sent : errno == EAGAIN || errno == EINTR ? 0 : m_unsent.size());
}

std::optional<Event> Client::next() {
    std::optional<Event> event = m_process && m_failures.empty() ? receive() : std::nullopt;
    if (!event && !m_failures.empty()) {
        event = m_failures.front();
        m_failures.erase(m_failures.begin());
    }
    if (event && m_open > 0 && (std::holds_alternative<Failed>(*event) || std::holds_alternative<Done>(*event))) {
        --m_open;
    }
    return event;
}

std::optional<Event> Client::receive() try {
    if (hasUnsent()) {
        transmit();
    }
    std::optional<Event> event = takeEvent();
    for (std::array<char, 65536> block; !event && m_process && m_failures.empty();
         event = m_process ? takeEvent() : std::nullopt) {
        const ssize_t got = recv(m_link.number(), block.data(), block.size(), MSG_DONTWAIT);
        if (got > 0) {
            m_reader.feed({block.data(), static_cast<std::size_t>(got)});
        } else if (got < 0 && (errno == EAGAIN || errno == EINTR)) {
            break;
        } else if (const std::optional<int> status = m_process->status()) {
            reportExit(*status);
        } else {
            // The link closes a moment before the process has ended, and stays readable until then.
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            break;
        }
    }
    return event;
} catch (const Error& error) {
    const auto* mismatch = dynamic_cast<const VersionMismatch*>(&error);
    const std::string broke = fmt::format("The link to the GPU process broke: {}.", error.what());
    if (!m_machine.host) {
        abandon({mismatch != nullptr ? FailureKind::Unavailable : FailureKind::Lost, broke});
    } else if (mismatch != nullptr) {
        blameHost(HostTrouble::OtherVersion, explainOtherVersion(*m_machine.host, mismatch->version).message);
    } else {
        blameHost(HostTrouble::Dropped, broke);
    }
    return std::nullopt;
}

std::optional<Event> Client::takeEvent() {
    const bool wasGreeted = m_reader.isGreeted();
    std::optional<Event> event = m_reader.next();
    if (!wasGreeted && m_reader.isGreeted()) {
        m_trouble = HostTrouble::None;
        onGreeted();
    }
    auto* failure = event ? std::get_if<Failed>(&*event) : nullptr;
    if (failure != nullptr && failure->kind == FailureKind::NeedsFreshProcess) {
        repeatInFreshProcess(*failure);
        return std::nullopt;
    }
    if (failure != nullptr && failure->kind == FailureKind::Fault) {
        abandon(*failure);
        return std::nullopt;
    }
    if (failure != nullptr && failure->kind == FailureKind::Unavailable && (m_machine.host || m_machine.gpu != 0)) {
        failure->message =
            fmt::format("On {}{}: {}", m_machine.gpu == 0 ? "" : fmt::format("GPU {} of ", m_machine.gpu),
                        m_machine.host ? m_machine.host->name() : "this machine", failure->message);
    }
    return event;
}

/// Each new process has its libraries at other addresses, so one of the first few has room.
void Client::repeatInFreshProcess(Failed failure) {
    constexpr int maxRepeats = 4;
    const int repeats = m_repeats + 1;
    const bool repeatsIt = m_open == 1 && repeats <= maxRepeats;
    m_open -= repeatsIt ? 1 : 0;
    failure.kind = FailureKind::Refused;
    abandon(failure);
    if (repeatsIt) {
        send(*std::exchange(m_latest, std::nullopt));
        m_repeats = repeats;
    }
}

void Client::reportExit(int status) {
    constexpr off_t maxSaid = 600;
    std::string said = m_errors.read(std::max<off_t>(lseek(m_errors.number(), 0, SEEK_END) - maxSaid, 0), maxSaid);
    said.erase(said.find_last_not_of(" \r\n") + 1);
    const SshEnd end{WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt, said, m_reader.isGreeted()};
    if (const HostFailure failure = m_machine.host ? explainEnd(*m_machine.host, end) : HostFailure();
        failure.trouble != HostTrouble::None) {
        blameHost(failure.trouble, failure.message);
    } else {
        stop(fmt::format("The GPU process {}. The next Run starts a fresh one.{}{}",
                         end.status ? fmt::format("ended with status {}", *end.status) : "was killed or crashed",
                         said.empty() ? "" : " It said: ", said));
    }
}

void Client::blameHost(HostTrouble trouble, const std::string& message) {
    m_trouble = trouble;
    abandon(trouble == HostTrouble::Dropped
                ? Failed{FailureKind::Lost, message + " The document is untouched, and the next run connects again."}
                : Failed{FailureKind::Unavailable, message});
}

void Client::abandon(const Failed& failure) {
    std::erase_if(m_killed, [](const auto& process) { return process->status().has_value(); });
    if (m_process) {
        m_process->signal(SIGKILL);
        m_killed.push_back(std::move(m_process));
    }
    m_link = {};
    m_unsent.clear();
    m_failures.resize(m_open, failure);
    onEnded();
}

std::vector<Event> Client::ask(const Request& request, std::chrono::milliseconds limit,
                               const std::function<bool()>& isInterrupted) {
    using Clock = std::chrono::steady_clock;
    constexpr int watchMilliseconds = 20;
    std::vector<Event> events;
    send(request);
    for (Clock::time_point start = Clock::now(); isBusy();) {
        start = isConnecting() ? Clock::now() : start;
        if (std::optional<Event> event = next()) {
            events.push_back(*std::move(event));
        } else if (isInterrupted && isInterrupted()) {
            stop("It was interrupted.");
        } else if (limit.count() > 0 && Clock::now() - start > limit) {
            stop(fmt::format("It was stopped at its time limit of {:g} s.",
                             std::chrono::duration<double>(limit).count()));
        } else {
            pollfd watched{m_link.number(), static_cast<short>(hasUnsent() ? POLLIN | POLLOUT : POLLIN), 0};
            poll(&watched, 1, limit.count() > 0 || isInterrupted ? watchMilliseconds : -1);
        }
    }
    m_killed.clear();
    return events;
}

} // namespace heddle

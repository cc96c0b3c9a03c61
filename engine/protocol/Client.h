#pragma once

#include "engine/base/ChildProcess.h"
#include "engine/base/Descriptor.h"
#include "engine/protocol/Link.h"
#include "engine/protocol/Machine.h"

#include <functional>
#include <memory>

namespace heddle {

/// How long the window and the command line wait for the compiler.
inline constexpr std::chrono::seconds compileLimit{30};

/// One heddle-gpu process, here or on a host, started by the first request and afresh by the first one after it ends.
/// Whatever becomes of the process, each request ends with exactly one Done or Failed. Only `ask` and the destructor
/// wait.
class Client {
public:
    /// A process that lists answers one request, with a DeviceInfo for each of the machine's GPUs.
    enum class Purpose : bool { Work, ListGpus };

    /// `variables`, each as NAME=VALUE, are added to a local process's environment.
    explicit Client(Purpose purpose = Purpose::Work, std::vector<std::string> variables = {})
        : m_purpose(purpose), m_variables(std::move(variables)) {}

    /// Also stops the process. The next request starts one there.
    void setMachine(const Machine& machine);
    const Machine& machine() const { return m_machine; }
    /// Why the last process on a host ended, until the next one answers.
    HostTrouble trouble() const { return m_trouble; }
    /// Whether ssh has yet to reach heddle-gpu. No time limit should count that.
    bool isConnecting() const { return m_machine.host && m_process && !m_reader.isGreeted(); }
    bool isBusy() const { return m_open > 0; }

    void send(const Request& request);
    /// Kills the process. Open requests fail as Lost, with this message.
    void stop(const std::string& message) { abandon({FailureKind::Lost, message}); }
    /// The next event, if it has come. Call it again when `link` can be read, or written while `hasUnsent`.
    std::optional<Event> next();
    const Descriptor& link() const { return m_link; }
    bool hasUnsent() const { return !m_unsent.empty(); }

    /// Sends, and waits for the events up to Done or Failed. It stops the process once the limit, unless that is zero,
    /// has passed, or once `isInterrupted` says so.
    std::vector<Event> ask(const Request& request, std::chrono::milliseconds limit,
                           const std::function<bool()>& isInterrupted = {});

    /// `link` and `hasUnsent` may have changed.
    std::function<void()> onSent = [] {};
    /// The process has answered for the first time.
    std::function<void()> onGreeted = [] {};
    /// All that the process held is gone. This comes before its open requests fail.
    std::function<void()> onEnded = [] {};

private:
    void start();
    void transmit();
    std::optional<Event> receive();
    std::optional<Event> takeEvent();
    void repeatInFreshProcess(Failed failure);
    void reportExit(int status);
    void blameHost(HostTrouble trouble, const std::string& message);
    void abandon(const Failed& failure);

    Purpose m_purpose;
    std::vector<std::string> m_variables;
    Machine m_machine;
    HostTrouble m_trouble = HostTrouble::None;
    std::unique_ptr<ChildProcess> m_process;
    /// The driver may take a while to tear down a busy context, which the window must not wait for.
    std::vector<std::unique_ptr<ChildProcess>> m_killed;
    Descriptor m_link;
    /// The process's standard error, in memory.
    Descriptor m_errors;
    std::string m_unsent;
    RequestWriter m_writer;
    EventReader m_reader;
    std::size_t m_open = 0;
    std::optional<Request> m_latest;
    int m_repeats = 0;
    /// One for each open request whose process has gone.
    std::vector<Failed> m_failures;
};

} // namespace heddle

#include "engine/protocol/record/RemoteRecord.h"

#include "engine/formats/heddle/DocumentFile.h"
#include "engine/protocol/record/PipedChild.h"
#include "engine/protocol/record/RecordFiles.h"
#include "engine/protocol/record/RelayMessages.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace heddle::recorder {
namespace {

/// Not 127, which a remote shell may give.
constexpr int sshIsMissing = 254;

/// ssh inherits the mask, so Ctrl+C reaches the program and leaves the connection standing.
sigset_t blockSignalsToPassOn() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2}) {
        if (struct sigaction action{}; sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&signals, number);
        }
    }
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    return signals;
}

int becomeSsh(const SshHost& host, Prompts prompts) {
    sigset_t terminate;
    sigemptyset(&terminate);
    sigaddset(&terminate, SIGTERM);
    sigprocmask(SIG_UNBLOCK, &terminate, nullptr);
    std::vector<std::string> words = sshToRun(host, prompts, {"relay"});
    words.insert(words.begin(), "ssh");
    execute(words);
    return sshIsMissing;
}

class RemoteRecording {
public:
    RemoteRecording(const RecordOptions& options, Prompts prompts)
        : m_options(options),
          m_output(options.file, options.settings.mode),
          m_ssh([&] { return becomeSsh(*options.host, prompts); }) {}

    int follow() {
        std::signal(SIGPIPE, SIG_IGN);
        for (bool isOver = false; !isOver;) {
            waitForAny({&m_ssh.output, &m_ssh.errors}, flushPeriod / 4);
            const bool hadEnded = m_ssh.status().has_value();
            isOver = !receive() && hadEnded;
            if (const timespec now{}; const int number = std::max(sigtimedwait(&m_signals, nullptr, &now), 0)) {
                if (!m_isStarted) {
                    return W_EXITCODE(0, number);
                }
                send(relay::Signal{number});
            }
            for (const char command : m_isRecording ? m_output.takeCommands() : "") {
                send(relay::SetTracing{command == startCommand});
            }
            if (const auto order = m_isRecording ? takeOrder(m_output.controlPath()) : std::nullopt) {
                m_order = order;
                send(*order);
            }
        }
        if (!m_ended) {
            throw HostError(explainLoss());
        }
        return m_output.hasFailed() && *m_ended == 0 ? W_EXITCODE(2, 0) : *m_ended;
    }

private:
    void send(const relay::Message& message) const { m_ssh.input.write(relay::frame(message)); }

    /// Whether anything came.
    bool receive() try {
        constexpr std::size_t maxSaid = 2000;
        m_said += takeAvailable(m_ssh.errors);
        m_said.erase(0, m_said.size() - std::min(m_said.size(), maxSaid));
        const std::string bytes = takeAvailable(m_ssh.output);
        m_reader.feed(bytes);
        while (const auto message = m_reader.next()) {
            take(*message);
        }
        if (m_reader.isGreeted() && !std::exchange(m_isStarted, true)) {
            m_ssh.input.write(linkGreeting());
            send(relay::Start{m_options.command, m_options.folder, m_options.environment, m_options.settings.text(),
                              m_options.file, m_options.snapshot});
        }
        return !bytes.empty();
    } catch (const VersionMismatch& mismatch) {
        throw HostError(explainOtherVersion(*m_options.host, mismatch.version));
    } catch (const Error& error) {
        throw HostError({HostTrouble::Dropped, fmt::format("The link to {} broke: {}.{}", m_options.host->name(),
                                                           error.what(), whatIsKept())});
    }

    void take(const relay::Message& message) {
        if (const auto* keeping = std::get_if<relay::Keeping>(&message)) {
            m_remoteCopy = keeping->path;
        } else if (const auto* recorded = std::get_if<relay::Recorded>(&message)) {
            if (!std::exchange(m_isRecording, true)) {
                m_output.begin();
            }
            m_output.write(recorded->bytes);
        } else if (const auto* printed = std::get_if<relay::Printed>(&message)) {
            std::FILE* stream = printed->isError ? stderr : stdout;
            std::fwrite(printed->bytes.data(), 1, printed->bytes.size(), stream);
            if ((std::fflush(stream) != 0 || std::ferror(stream) != 0) && errno == EPIPE) {
                send(relay::Signal{SIGPIPE});
            }
        } else if (const auto* taken = std::get_if<relay::SnapshotTaken>(&message)) {
            keep(*taken);
        } else if (const auto* ended = std::get_if<relay::Ended>(&message)) {
            m_ended = ended->waitStatus;
            if (m_isRecording) {
                m_output.finish();
            }
            if (m_output.hasFailed()) {
                printMessage(fmt::format("the whole recording is on {}, as {}", m_options.host->name(), m_remoteCopy));
            } else {
                send(relay::Release{});
            }
            m_ssh.input = Descriptor();
        }
    }

    void keep(const relay::SnapshotTaken& taken) {
        const std::optional<SnapshotOrder> order = std::exchange(m_order, std::nullopt);
        Document document = readDocument(taken.document, "the host's snapshot");
        if (!order || !document.snapshot) {
            throw Error("the host sent a snapshot that nobody asked for");
        }
        document.snapshot->edit().host = m_options.host->name();
        document.snapshot->edit().folder = taken.folder;
        writeOutput(order->output, writeDocument(document));
        printMessage(fmt::format("wrote {}. Its data folder stays on {}, as {}", order->output, m_options.host->name(),
                                 taken.folder));
    }

    std::string whatIsKept() const {
        return m_isRecording ? fmt::format(" That ends the program. {} holds what had arrived, and the host keeps the "
                                           "whole recording as {}.",
                                           m_options.file, m_remoteCopy)
                             : "";
    }

    HostFailure explainLoss() {
        const SshHost& host = *m_options.host;
        const int status = *m_ssh.status();
        if (status == W_EXITCODE(sshIsMissing, 0) && m_said.empty()) {
            return explainMissingSsh(host);
        }
        HostFailure failure = explainEnd(
            host, {WIFEXITED(status) ? std::optional(WEXITSTATUS(status)) : std::nullopt, m_said, m_isStarted});
        if (failure.trouble == HostTrouble::None) {
            failure = {HostTrouble::CannotStart,
                       fmt::format("The recorder on {} ended with status {}.", host.name(), WEXITSTATUS(status))};
            std::fputs(m_said.c_str(), stderr);
        }
        failure.message += whatIsKept();
        return failure;
    }

    const RecordOptions& m_options;
    RecordOutput m_output;
    sigset_t m_signals = blockSignalsToPassOn();
    PipedChild m_ssh;
    relay::Reader m_reader;
    std::string m_said;
    std::string m_remoteCopy;
    bool m_isStarted = false;
    bool m_isRecording = false;
    std::optional<int> m_ended;
    std::optional<SnapshotOrder> m_order = m_options.snapshot;
};

} // namespace

int recordOnHost(const RecordOptions& options, Prompts prompts) {
    return withRecordingFile(options,
                             [&](const RecordOptions& whole) { return RemoteRecording(whole, prompts).follow(); });
}

} // namespace heddle::recorder


#include "app/gpu/Commands.h"
#include "engine/base/Files.h"
#include "engine/base/TemporaryFolder.h"
#include "engine/formats/hrec/RecordingFile.h"
#include "engine/formats/snapshot/SnapshotFolder.h"
#include "engine/protocol/record/PipedChild.h"
#include "engine/protocol/record/RecordFiles.h"
#include "engine/protocol/record/RelayMessages.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace heddle::recorder {
namespace {

constexpr std::chrono::seconds graceAfterHangUp{5};

/// No shell sees these words, and only the host knows its home.
std::string withHome(const std::string& word) {
    const char* home = std::getenv("HOME");
    return home != nullptr && (word == "~" || word.starts_with("~/")) ? home + word.substr(1) : word;
}

int recordAsAsked(const relay::Start& start, const std::filesystem::path& file,
                  const std::optional<SnapshotOrder>& order) {
    std::signal(SIGPIPE, SIG_DFL);
    if (!start.folder.empty() && chdir(withHome(start.folder).c_str()) != 0) {
        printMessage(fmt::format("the host has no usable folder {}: {}", start.folder, std::strerror(errno)));
        return 2;
    }
    // Into a pipe, Python would hold its output back until it ends.
    setenv("PYTHONUNBUFFERED", "1", 0);
    for (const std::string& assignment : start.environment) {
        const std::size_t sign = assignment.find('=');
        setenv(assignment.substr(0, sign).c_str(), withHome(assignment.substr(sign + 1)).c_str(), 1);
    }
    RecordOptions options{
        .file = file, .settings = Settings::parse(start.settings.c_str()).value_or(Settings{}), .snapshot = order};
    std::ranges::transform(start.command, std::back_inserter(options.command), withHome);
    return recordHere(options, start.title);
}

class Relay {
public:
    void serve() {
        m_toClient.write(linkGreeting());
        const auto first = awaitMessage();
        const auto* start = first ? std::get_if<relay::Start>(&*first) : nullptr;
        if (start == nullptr || start->command.empty()) {
            return;
        }
        // The recording outlives a lost connection.
        const std::filesystem::path folder = TemporaryFolder("heddle-relay-").release();
        m_path = folder / "run.hrec";
        m_file = Descriptor(m_path, O_RDONLY | O_CREAT);
        send(relay::Keeping{m_path});
        const auto order = start->snapshot ? std::optional(placeHere(*start->snapshot)) : std::nullopt;
        PipedChild recorder([&] { return recordAsAsked(*start, m_path, order); });
        recorder.input = Descriptor();
        send(relay::Ended{follow(recorder)});
        if (awaitRelease() || m_sent == 0) {
            std::error_code stuck;
            std::filesystem::remove_all(folder, stuck);
        }
    }

private:
    void send(const relay::Message& message) {
        if (m_fromClient && !m_toClient.write(relay::frame(message))) {
            m_fromClient = Descriptor();
        }
    }

    /// Nothing once the link is lost.
    std::optional<relay::Message> awaitMessage() {
        auto message = m_reader.next();
        for (; !message && m_fromClient; message = m_reader.next()) {
            waitForAny({&m_fromClient}, flushPeriod);
            m_reader.feed(takeAvailable(m_fromClient));
        }
        return message;
    }

    bool awaitRelease() {
        while (const auto message = awaitMessage()) {
            if (std::holds_alternative<relay::Release>(*message)) {
                return true;
            }
        }
        return false;
    }

    /// Gives the recorder's wait status, which stands for the program's.
    int follow(PipedChild& recorder) {
        std::optional<std::chrono::steady_clock::time_point> hungUp;
        while (!recorder.status()) {
            sendOutput(recorder);
            if (!sendRecording()) {
                waitForAny({&m_fromClient, &recorder.output, &recorder.errors}, flushPeriod / 4);
            }
            obey(recorder);
            sendSnapshot();
            if (!m_fromClient && !hungUp) {
                hungUp = std::chrono::steady_clock::now();
                recorder.signal(SIGHUP);
            } else if (hungUp && std::chrono::steady_clock::now() - *hungUp > graceAfterHangUp) {
                recorder.signal(SIGKILL);
            }
        }
        while (sendRecording()) {
        }
        sendOutput(recorder);
        sendSnapshot();
        return *recorder.status();
    }

    void obey(const PipedChild& recorder) {
        m_reader.feed(takeAvailable(m_fromClient));
        while (const auto message = m_reader.next()) {
            if (const auto* signal = std::get_if<relay::Signal>(&*message)) {
                recorder.signal(signal->number);
            } else if (const auto* tracing = std::get_if<relay::SetTracing>(&*message)) {
                setTracing(tracing->on);
            } else if (const auto* order = std::get_if<SnapshotOrder>(&*message)) {
                sendOrder(m_path, placeHere(*order));
            }
        }
    }

    void setTracing(bool on) try { sendCommand(m_path, on ? startCommand : stopCommand); } catch (const Error& error) {
        send(relay::Printed{true, fmt::format("heddle: {}\n", error.what())});
    }

    /// Each snapshot gets a new folder, which is kept.
    SnapshotOrder placeHere(SnapshotOrder order) {
        const std::filesystem::path parent = std::filesystem::absolute(withHome("~/.cache/heddle/snapshots"));
        create_directories(parent);
        m_snapshot = parent / fmt::format("{}-{}.heddle", std::filesystem::path(order.output).stem().string(),
                                          systemTime().count());
        order.output = m_snapshot;
        return order;
    }

    void sendSnapshot() {
        if (!m_snapshot.empty() && exists(m_snapshot)) {
            send(relay::SnapshotTaken{readExactly(m_snapshot), dataFolderOf(m_snapshot)});
            m_snapshot.clear();
        }
    }

    void sendOutput(PipedChild& recorder) {
        for (Descriptor* stream : {&recorder.output, &recorder.errors}) {
            if (std::string bytes = takeAvailable(*stream); !bytes.empty()) {
                send(relay::Printed{stream == &recorder.errors, std::move(bytes)});
            }
        }
    }

    /// Whether there was more to send.
    bool sendRecording() {
        constexpr std::size_t maxAtOnce = std::size_t{1} << 18U;
        const std::size_t header = m_sent == 0 ? writeRecording({}).size() : 0;
        const std::string bytes = m_file.read(m_sent, maxAtOnce);
        if (bytes.empty() || bytes.size() < header) {
            return false;
        }
        m_sent += bytes.size();
        send(relay::Recorded{bytes.substr(header)});
        return true;
    }

    /// Closed once the link is lost, in either direction.
    Descriptor m_fromClient{STDIN_FILENO};
    Descriptor m_toClient{STDOUT_FILENO};
    relay::Reader m_reader;
    std::filesystem::path m_path;
    /// The document that is awaited.
    std::filesystem::path m_snapshot;
    Descriptor m_file;
    std::uint64_t m_sent = 0;
};

} // namespace

int relayCommand() {
    std::signal(SIGPIPE, SIG_IGN);
    Relay().serve();
    return 0;
}

} // namespace heddle::recorder

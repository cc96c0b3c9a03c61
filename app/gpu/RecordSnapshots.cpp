#include "app/gpu/RecordSnapshots.h"

#include "engine/base/Files.h"
#include "engine/base/OneLine.h"
#include "engine/gpu/take/TakeSnapshot.h"
#include "engine/trace/records/Protocol.h"

#include <cstring>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/mman.h>

namespace heddle::recorder {

namespace {

static_assert(take::PausedProgram::maxRead <= windowSize);

/// The other end of the recorder's Pause.
class PausedProcess final : public take::PausedProgram {
public:
    PausedProcess(const Descriptor& link, const std::filesystem::path& folder, std::string stem)
        : m_link(link),
          m_stem(std::move(stem)),
          m_window(static_cast<char*>(mmap(nullptr, windowSize, PROT_READ | PROT_WRITE, MAP_SHARED,
                                           Descriptor(folder / windowFile, O_RDWR).number(), 0))) {
        if (m_window == MAP_FAILED) {
            throw Error(fmt::format("no memory can be shared with the program: {}", std::strerror(errno)));
        }
    }
    PausedProcess(const PausedProcess&) = delete;
    PausedProcess& operator=(const PausedProcess&) = delete;
    ~PausedProcess() override { munmap(m_window, windowSize); }

    LaunchEnd wait() {
        const PauseAnswer answer = ask({Ask::Wait});
        return answer.succeeded ? LaunchEnd::Finished : answer.value != 0 ? LaunchEnd::Faulted : LaunchEnd::NotSeen;
    }

    std::optional<std::string_view> read(RegionKind kind, take::AddressRange range) override {
        const bool isRead =
            ask({kind == RegionKind::Host ? Ask::ReadHost : Ask::ReadDevice, range.start, range.size.value}).succeeded;
        return isRead ? std::optional(std::string_view(m_window, range.size.value)) : std::nullopt;
    }

    std::optional<take::AddressRange> rangeAround(std::uint64_t address) override {
        return rangeIn(ask({Ask::Range, address}));
    }

    std::optional<take::AddressRange> variable(std::uint64_t module, const std::string& symbol) override {
        m_window[symbol.copy(m_window, windowSize - 1)] = 0;
        return rangeIn(ask({Ask::Variable, module}));
    }

    std::vector<std::filesystem::path> modules() override {
        std::vector<std::filesystem::path> files;
        while (std::filesystem::exists(moduleFile(m_stem, files.size()))) {
            files.emplace_back(moduleFile(m_stem, files.size()));
        }
        return files;
    }

    std::optional<std::size_t> moduleWithHandle(std::uint64_t handle) override {
        const PauseAnswer answer = ask({Ask::Module, handle});
        return answer.succeeded ? std::optional(answer.value) : std::nullopt;
    }

    LaunchEnd launch() override { return ask({Ask::Launch}).succeeded ? wait() : LaunchEnd::NotSeen; }

private:
    static std::optional<take::AddressRange> rangeIn(const PauseAnswer& answer) {
        return answer.succeeded ? std::optional(take::AddressRange{answer.value, {answer.size}}) : std::nullopt;
    }

    PauseAnswer ask(const PauseQuestion& question) {
        PauseAnswer answer;
        if (!sendMessage(m_link.number(), question) || !receiveMessage(m_link.number(), answer)) {
            throw Error("the program ended meanwhile");
        }
        return answer;
    }

    const Descriptor& m_link;
    std::string m_stem;
    char* m_window;
};

take::ProgramMemory::Progress progressEachSecond() {
    using Clock = std::chrono::steady_clock;
    return [last = Clock::now()](Bytes done, Bytes known) mutable {
        if (Clock::now() - last > std::chrono::seconds(1)) {
            last = Clock::now();
            printMessage(fmt::format("saving memory: {} of {}", formatBytes(done), formatBytes(known)));
        }
    };
}

} // namespace

void SnapshotTaker::order(SnapshotOrder order) {
    if (!m_socket) {
        const Descriptor folder(m_folder, O_PATH | O_DIRECTORY);
        const sockaddr_un address = pauseAddress(folder.number());
        Descriptor made(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
        // The window has all its blocks, since the program would crash on one that a full disk refused.
        if (!Descriptor(m_folder / windowFile, O_WRONLY | O_CREAT | O_TRUNC).write(std::string(windowSize, '\0')) ||
            bind(made.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
            listen(made.number(), SOMAXCONN) != 0) {
            throw Error(
                fmt::format("no snapshot can be taken through {}: {}", m_folder.string(), std::strerror(errno)));
        }
        m_socket = std::move(made);
    }
    writeOutput(m_folder / armedFile, fmt::format("{} {}", ++m_orders, order.launch));
    m_order = std::move(order);
    m_others.clear();
}

void SnapshotTaker::serve(SpoolMerger& merger) {
    while (const Descriptor link =
               m_socket ? Descriptor(accept4(m_socket.number(), nullptr, nullptr, SOCK_CLOEXEC)) : Descriptor()) {
        try {
            offer(link, merger);
        } catch (const std::exception& error) {
            printMessage(fmt::format("no snapshot was taken: {}", oneLine(error.what())));
            m_order.reset();
            m_hasFailed = true;
        }
        if (std::error_code gone; !m_order) {
            remove(m_folder / armedFile, gone);
        }
    }
}

void SnapshotTaker::offer(const Descriptor& link, SpoolMerger& merger) {
    PausedLaunch paused;
    if (!m_order || !receiveMessage(link.number(), paused)) {
        return;
    }
    const auto start = std::chrono::steady_clock::now();
    paused.name.back() = 0;
    const std::string stem = m_folder / paused.name.data();
    const std::uint32_t process = merger.catchUp(stem);
    const take::ProgramSoFar soFar =
        take::readUpToPause(readFile(m_recording), process, {static_cast<std::uint32_t>(paused.executable)});
    if (!m_order->graph.empty() && m_order->graph != soFar.graphName()) {
        m_others.push_back(soFar.graphName());
        return;
    }
    PausedProcess program(link, m_folder, stem);
    if (const LaunchEnd earlier = program.wait(); earlier != LaunchEnd::Finished) {
        throw Error(earlier == LaunchEnd::Faulted ? "the GPU had faulted before that launch; take an earlier one"
                                                  : "the GPU's earlier work did not end within 30 s");
    }
    const std::string summary =
        take::takeSnapshot(soFar, paused.launch, program, m_order->output, progressEachSecond());
    printMessage(
        oneLine(fmt::format("saved {} in {:.1f} s: {}", m_order->output,
                            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(), summary)));
    m_order.reset();
}

bool SnapshotTaker::finish() const {
    if (m_order) {
        constexpr std::size_t maxNamed = 20;
        printMessage(
            oneLine(fmt::format("no snapshot was taken: no graph{} came to launch {}{}{}",
                                m_order->graph.empty() ? "" : " called \"" + m_order->graph + '"', m_order->launch,
                                m_others.empty() ? "" : ". These did: ",
                                fmt::join(std::span(m_others).first(std::min(m_others.size(), maxNamed)), ", "))));
    }
    return !m_order && !m_hasFailed;
}

} // namespace heddle::recorder

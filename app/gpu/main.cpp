#include "app/gpu/Commands.h"
#include "engine/base/Descriptor.h"
#include "engine/base/ParseWhole.h"
#include "engine/gpu/Workspace.h"
#include "engine/protocol/Link.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

namespace {

/// Moves the link to a descriptor of its own, and points standard output, where kernels print, at a file in memory.
class Streams {
public:
    Streams() : m_link(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
        const int output = memfd_create("kernel-output", 0);
        if (!m_link || output < 0 || fcntl(output, F_SETFL, O_APPEND) < 0 || dup2(output, STDOUT_FILENO) < 0) {
            throw heddle::Error("its standard output cannot be redirected");
        }
        close(output);
    }

    void send(std::string_view bytes) const {
        if (!m_link.write(bytes)) {
            _exit(0);
        }
    }

    static std::string takeKernelOutput() {
        constexpr std::size_t maximum = 65536;
        std::fflush(stdout);
        std::string text(maximum, '\0');
        text.resize(std::max<ssize_t>(pread(STDOUT_FILENO, text.data(), maximum, 0), 0));
        if (text.size() == maximum) {
            text += "\n(Output past 64 KiB is left out.)";
        }
        return ftruncate(STDOUT_FILENO, 0) == 0 ? text : text + "\n(Output of other launches may be included.)";
    }

    /// An endless kernel must not outlive whoever asked for it, and the main thread is then stuck in the driver.
    void exitWhenAbandoned() const {
        std::thread([link = m_link.number()] {
            pollfd watched{link, 0, 0};
            while (poll(&watched, 1, -1) < 0 && errno == EINTR) {
            }
            _exit(0);
        }).detach();
    }

private:
    heddle::Descriptor m_link;
};

/// Answers one request, whatever it is, with every GPU.
int serveListing() {
    const Streams streams;
    streams.send(heddle::linkGreeting());
    if (char first = 0; read(STDIN_FILENO, &first, 1) != 1) {
        return 0;
    }
    try {
        for (const heddle::DeviceInfo& device : heddle::cuda::listDevices()) {
            streams.send(heddle::frameEvent(device));
        }
        streams.send(heddle::frameEvent(heddle::Done{}));
    } catch (const heddle::Error& error) {
        streams.send(heddle::frameEvent(heddle::Failed{heddle::FailureKind::Unavailable, error.what()}));
    }
    return 0;
}

std::optional<std::uint32_t> chosenGpu(const std::vector<std::string_view>& words) {
    return words.size() == 2 && words[0] == "--gpu" ? heddle::parseWhole<std::uint32_t>(words[1]) : std::nullopt;
}

[[noreturn]] void serveRequests() {
    const Streams streams;
    streams.exitWhenAbandoned();
    streams.send(heddle::linkGreeting());
    heddle::cuda::Workspace workspace(
        {[&](const heddle::Event& event) { streams.send(heddle::frameEvent(event)); }, Streams::takeKernelOutput});
    heddle::RequestReader reader;
    std::vector<char> block(65536);
    const auto nextBlock = [&] {
        for (pollfd input{STDIN_FILENO, POLLIN, 0};
             workspace.isOpen() && poll(&input, 1, heddle::cuda::Workspace::idleInterval.count()) == 0;) {
            workspace.idle();
        }
        return read(STDIN_FILENO, block.data(), block.size());
    };
    for (ssize_t got = 0; (got = nextBlock()) > 0;) {
        reader.feed({block.data(), static_cast<std::size_t>(got)});
        while (const auto request = reader.next()) {
            if (!workspace.serve(*request)) {
                _exit(1);
            }
        }
    }
    // The driver frees everything faster than destructors would.
    _exit(0);
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string_view> words(argv + 1, argv + argc);
    const std::string_view mode = words.empty() ? "" : words.front();
    if (mode == "record" || mode == "snapshot") {
        return heddle::recorder::recordCommand(argc - 1, argv + 1);
    }
    if (mode == "pack" && isatty(STDOUT_FILENO) == 0) {
        return heddle::recorder::packCommand();
    }
    const bool isLinked = isatty(STDIN_FILENO) == 0;
    if (isLinked && (mode == "relay" || mode == "devices")) {
        return mode == "relay" ? heddle::recorder::relayCommand() : serveListing();
    }
    const auto gpu = chosenGpu(words);
    if (!isLinked || (!words.empty() && !gpu)) {
        std::fputs("heddle-gpu " HEDDLE_VERSION " does the GPU work for heddle, which starts it when needed.\n",
                   stderr);
        return 2;
    }
    if (gpu) {
        heddle::cuda::useOnlyDevice(*gpu);
    }
    serveRequests();
} catch (const std::exception& error) {
    std::fprintf(stderr, "heddle-gpu stopped: %s\n", error.what());
    return 2;
}

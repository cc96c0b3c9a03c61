#pragma once

#include "engine/trace/records/Records.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <sstream>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/// What heddle-gpu and the recorder library agree on. They meet in a private folder, where each process writes
/// NAME.spool (records), NAME.N.cubin (its modules, from 0) and NAME.wanted (a line for each kernel whose code
/// matters).
namespace heddle::recorder {

inline constexpr const char* folderVariable = "HEDDLE_RECORD_FOLDER";
inline constexpr const char* settingsVariable = "HEDDLE_RECORD_SETTINGS";

/// Locked for as long as heddle-gpu reads the folder.
inline constexpr const char* lockFile = "lock";
/// Grows by one of these two characters for each command.
inline constexpr const char* controlFile = "control";
inline constexpr char startCommand = '1';
inline constexpr char stopCommand = '0';

/// While a snapshot is wanted, it holds a number that is new for each, and the launch of an executable graph at which
/// a process connects to `pauseSocket`. It sends a PausedLaunch, and then a PauseAnswer for each PauseQuestion. Memory
/// and names pass through `windowFile`.
inline constexpr const char* armedFile = "armed";
inline constexpr const char* pauseSocket = "pause";
inline constexpr const char* windowFile = "window";
inline constexpr std::size_t windowSize = std::size_t{16} << 20U;

struct PausedLaunch {
    /// The process's NAME.
    std::array<char, 64> name{};
    std::uint64_t executable = 0;
    std::uint64_t launch = 0;
};

enum class Ask : std::uint8_t {
    /// Waits for the GPU's work, for a limited time. The answer's `value` is 1 after a fault.
    Wait,
    /// `size` bytes at `address`, into the window.
    ReadDevice,
    ReadHost,
    /// The allocation around `address`.
    Range,
    /// The number of the module whose handle is `address`.
    Module,
    /// In that module, the variable whose name is in the window.
    Variable,
    /// Makes the launch. To go on without, or afterwards, heddle-gpu hangs up.
    Launch
};

struct PauseQuestion {
    Ask ask = Ask::Wait;
    std::uint64_t address = 0;
    std::uint64_t size = 0;
};

struct PauseAnswer {
    bool succeeded = false;
    std::uint64_t value = 0;
    std::uint64_t size = 0;
};

/// Through a descriptor of the folder, since a socket's path may have only 107 bytes.
inline sockaddr_un pauseAddress(int folder) {
    sockaddr_un address{AF_UNIX, {}};
    std::ranges::copy("/proc/self/fd/" + std::to_string(folder) + '/' + pauseSocket, address.sun_path);
    return address;
}

template <class Message>
bool sendMessage(int socket, const Message& message) {
    return TEMP_FAILURE_RETRY(send(socket, &message, sizeof message, MSG_NOSIGNAL)) == sizeof message;
}

template <class Message>
bool receiveMessage(int socket, Message& message) {
    return TEMP_FAILURE_RETRY(recv(socket, &message, sizeof message, MSG_WAITALL)) == sizeof message;
}

inline constexpr const char* spoolSuffix = ".spool";
inline constexpr const char* wantedSuffix = ".wanted";
inline std::string moduleFile(const std::string& stem, std::uint32_t number) {
    return stem + '.' + std::to_string(number) + ".cubin";
}

inline constexpr std::chrono::milliseconds flushPeriod{200};

inline Nanoseconds systemTime() {
    return std::chrono::system_clock::now().time_since_epoch();
}

inline Nanoseconds rawTime() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return std::chrono::seconds(now.tv_sec) + Nanoseconds(now.tv_nsec);
}

struct Settings {
    /// The start of the recording, in systemTime and in rawTime.
    Nanoseconds origin{};
    Nanoseconds rawOrigin{};
    raw::TraceMode mode = raw::TraceMode::Auto;
    std::uint64_t skippedLaunches = 0;
    /// Zero for no limit.
    std::uint64_t tracedLaunches = 0;
    /// Stacks and tensors.
    bool withSource = true;

    std::string text() const {
        return std::to_string(origin.count()) + ' ' + std::to_string(rawOrigin.count()) + ' ' +
               std::string(spell(mode)) + ' ' + std::to_string(skippedLaunches) + ' ' + std::to_string(tracedLaunches) +
               (withSource ? " 1" : " 0");
    }

    static std::optional<Settings> parse(const char* text) {
        std::istringstream words(text);
        Nanoseconds::rep origin = 0;
        Nanoseconds::rep rawOrigin = 0;
        std::string mode;
        Settings settings;
        if (!(words >> origin >> rawOrigin >> mode >> settings.skippedLaunches >> settings.tracedLaunches >>
              settings.withSource)) {
            return std::nullopt;
        }
        settings.origin = Nanoseconds(origin);
        settings.rawOrigin = Nanoseconds(rawOrigin);
        settings.mode = parseEnum<raw::TraceMode>(mode).value_or(raw::TraceMode::Auto);
        return settings;
    }
};

} // namespace heddle::recorder

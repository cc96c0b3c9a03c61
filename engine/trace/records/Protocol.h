#pragma once

#include "engine/trace/records/Records.h"

#include <ctime>
#include <sstream>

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

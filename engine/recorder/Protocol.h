#pragma once

#include "engine/observed/Records.h"

#include <sstream>

/// What heddle-gpu and the recorder library agree on. They meet in a private folder, where each process writes
/// NAME.spool (records), NAME.N.cubin (its modules, from 0) and NAME.wanted (a line for each kernel whose code
/// matters).
namespace heddle::recorder {

inline constexpr const char* folderVariable = "HEDDLE_RECORD_FOLDER";
inline constexpr const char* settingsVariable = "HEDDLE_RECORD_SETTINGS";
/// The CUPTI to load if the program has not loaded one.
inline constexpr const char* cuptiVariable = "HEDDLE_RECORD_CUPTI";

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

/// The clock of CUPTI's records.
inline Nanoseconds systemTime() {
    return std::chrono::system_clock::now().time_since_epoch();
}

struct Settings {
    /// In systemTime.
    Nanoseconds origin{};
    raw::TraceMode mode = raw::TraceMode::Auto;
    std::uint64_t skippedLaunches = 0;
    /// Zero for no limit.
    std::uint64_t tracedLaunches = 0;

    std::string text() const {
        return std::to_string(origin.count()) + ' ' + std::string(spell(mode)) + ' ' + std::to_string(skippedLaunches) +
               ' ' + std::to_string(tracedLaunches);
    }

    static std::optional<Settings> parse(const char* text) {
        std::istringstream words(text);
        Nanoseconds::rep origin = 0;
        std::string mode;
        Settings settings;
        if (!(words >> origin >> mode >> settings.skippedLaunches >> settings.tracedLaunches)) {
            return std::nullopt;
        }
        settings.origin = Nanoseconds(origin);
        settings.mode = parseEnum<raw::TraceMode>(mode).value_or(raw::TraceMode::Auto);
        return settings;
    }
};

} // namespace heddle::recorder

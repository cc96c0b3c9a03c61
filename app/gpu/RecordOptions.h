#pragma once

#include "engine/recorder/Protocol.h"

namespace heddle::recorder {

struct RecordOptions {
    enum class Action : std::uint8_t { Record, Start, Stop, Help };

    Action action = Action::Record;
    std::string file;
    Settings settings;
    std::vector<std::string> command;
};

/// Throws Error on bad usage.
RecordOptions parseRecordOptions(int argc, char** argv);
const char* recordUsage();

} // namespace heddle::recorder

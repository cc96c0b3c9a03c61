#pragma once

#include "engine/protocol/Machine.h"
#include "engine/protocol/record/SnapshotOrder.h"
#include "engine/trace/records/Protocol.h"

#include <functional>

namespace heddle::recorder {

struct RecordOptions {
    enum class Action : std::uint8_t { Record, Start, Stop, Order, Help };

    Action action = Action::Record;
    std::string file;
    Settings settings;
    std::vector<std::string> command;
    std::optional<SshHost> host;
    /// These two apply on the host. Each entry of the environment is NAME=VALUE.
    std::string folder;
    std::vector<std::string> environment;
    /// Set by `heddle snapshot`. To take one, that records the program to a file of its own, so `file` is empty.
    std::optional<SnapshotOrder> snapshot;
};

/// `argv` starts with "record" or "snapshot". Throws Error on bad usage.
RecordOptions parseRecordOptions(int argc, char** argv);
/// Calls `record` with options that name a file. Gives its result.
int withRecordingFile(RecordOptions options, const std::function<int(const RecordOptions&)>& record);
/// Carries out any action but Record. Throws Error.
void controlOrHelp(const RecordOptions& options);

} // namespace heddle::recorder

#pragma once

#include "engine/protocol/Link.h"
#include "engine/protocol/record/SnapshotOrder.h"

/// What passes through ssh between `heddle record --host` and `heddle-gpu relay`, after a greeting from each.
namespace heddle::recorder::relay {

/// To the host, first and once.
struct Start {
    std::vector<std::string> command;
    /// Empty for the home folder.
    std::string folder;
    /// Each is NAME=VALUE.
    std::vector<std::string> environment;
    /// As Settings::text.
    std::string settings;
    /// What the user calls the recording.
    std::string title;
    /// For `heddle snapshot`. Of an order's output, the host uses only the name.
    std::optional<SnapshotOrder> snapshot;
};

struct Signal {
    std::int32_t number = 0;
};

struct SetTracing {
    bool on = false;
};

/// The whole recording has been written, so the host's copy may go.
struct Release {};

/// From the host: where it keeps its own copy.
struct Keeping {
    std::string path;
};

/// The next bytes of the recording after its header. The first, which may be empty, says that the program has started.
struct Recorded {
    std::string bytes;
};

struct Printed {
    bool isError = false;
    std::string bytes;
};

struct Ended {
    std::int32_t waitStatus = 0;
};

/// The document of the latest order, as the host has it, and the whole path of its folder.
struct SnapshotTaken {
    std::string document;
    std::string folder;
};

using Message =
    std::variant<Start, Signal, SetTracing, Release, Keeping, Recorded, Printed, Ended, SnapshotOrder, SnapshotTaken>;

std::string frame(const Message& message);

class Reader : public GreetedQueue {
public:
    /// Throws Error on damage.
    std::optional<Message> next();
};

} // namespace heddle::recorder::relay

#pragma once

#include "engine/predict/JournalEntries.h"

/// What a user does by hand to a workspace, to watch the effect on memory and lifetimes.
namespace heddle::step {

/// One launch, with nothing freed first, so that a relaunch behaves as the driver does. A held one stays in flight, and
/// so does every launch behind it, until LetGo.
struct Launch {
    ExecutableId executable;
    bool hold = false;
};

struct LetGo {};

/// Clones the executable's graph.
struct Clone {
    ExecutableId executable;
};

/// A graph, a clone or an executable, and nothing else with it. The next Run makes again what it needs.
struct Destroy {
    OwnerId owner;
};

/// Whether an idle workspace releases old attachments. It starts on.
struct SetAutoRelease {
    bool on = true;
};

struct Trim {
    SourceId source;
};

struct ResetHigh {
    SourceId source;
};

struct MakePool {
    PoolSettings settings;
};

/// A new size limit makes an owned pool again, so it must be empty.
struct ConfigurePool {
    SourceId source;
    PoolSettings settings;
};

struct DestroyPool {
    SourceId source;
};

struct Allocate {
    SourceId source;
    Bytes size;
};

/// On the stream, or by launching a graph of one free node.
struct Free {
    AllocationId allocation;
    bool byGraph = false;
};

/// Answered by BufferContents.
struct Read {
    AllocationId allocation;
};

/// Waits for the stream, which is when a pool gives back what is over its threshold.
struct Synchronize {};

using Any = std::variant<Launch, LetGo, Clone, Destroy, SetAutoRelease, Trim, ResetHigh, MakePool, ConfigurePool,
                         DestroyPool, Allocate, Free, Read, Synchronize>;

} // namespace heddle::step

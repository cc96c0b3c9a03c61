#pragma once

#include "engine/gpu/take/ProgramMemory.h"
#include "engine/trace/TraceBuilder.h"

namespace heddle::take {

/// The program as it was recorded up to a pause.
struct ProgramSoFar {
    TracePointer trace;
    HeldGraph held;

    const std::string& graphName() const { return (*trace)[held.version].topology.graph().name.text; }
};

/// `recording` is a file that is still growing, and `process` a number in it. Throws Error.
ProgramSoFar readUpToPause(std::string_view recording, std::uint32_t process, raw::ExecId executable);

/// Saves the launch before which the program stands, and lets it go. `launch` is its number. Gives a few words on what
/// was saved. After an Error, an earlier snapshot of that name is as it was.
std::string takeSnapshot(const ProgramSoFar& soFar, std::uint64_t launch, PausedProgram& program,
                         const std::filesystem::path& output, const ProgramMemory::Progress& progress);

} // namespace heddle::take

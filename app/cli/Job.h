#pragma once

#include "app/cli/Findings.h"
#include "app/cli/GpuClient.h"
#include "engine/formats/hrec/RunCollector.h"
#include "engine/trace/Run.h"

namespace heddle::cli {

/// One run to ask for. All jobs name the same executable, so in one process each takes the cheapest update method.
struct Job {
    std::string file;
    Request request;
    Findings findings;
};

/// The graph or stream program of the document that the options name.
Job jobOf(const Document& document, const RunOptions& options, std::vector<BufferName> wholeBuffers = {});

/// Prints its findings. Throws CommandError if they keep it from running.
void admit(const Job& job);
/// The run, or why it failed. Throws CommandError if there is no GPU.
std::optional<Failed> perform(const Job& job, const RunOptions& options, GpuClient& gpu, RunCollector& collector);

Exit sweepCommand(const RunOptions& options, Format format);

} // namespace heddle::cli

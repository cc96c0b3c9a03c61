#pragma once

#include "app/gpu/JobThread.h"
#include "app/gpu/RecordOutputs.h"

#include <map>

namespace heddle::recorder {

/// Finds out, with cuobjdump and on a thread of its own, whether kernels call the wait of programmatic dependent
/// launch. Each gets one KernelCode in the recording.
class CodeReader {
public:
    struct Question {
        std::uint32_t process = 0;
        /// Of that process's files.
        std::string stem;
        std::vector<std::string> symbols;
    };

    explicit CodeReader(RecordOutputs& output) : m_output(output) {}
    CodeReader(const CodeReader&) = delete;
    CodeReader& operator=(const CodeReader&) = delete;
    ~CodeReader() { finish(); }

    void ask(Question question);
    /// What cannot be answered within a time limit is recorded as unknown.
    void finish();

private:
    using Clock = std::chrono::steady_clock;
    using Answers = std::map<std::string, raw::KernelCode>;

    Answers answer(const Question& question) const;
    Answers disassemble(const std::string& cubin, const std::vector<std::string>& symbols) const;
    /// Why it failed, or nothing.
    std::string runTool(const std::vector<std::string>& command, const std::string& outputFile) const;

    RecordOutputs& m_output;
    std::atomic<Clock::time_point> m_deadline = Clock::time_point::max();
    JobThread m_jobs{"the kernels' code is not checked"};
};

} // namespace heddle::recorder

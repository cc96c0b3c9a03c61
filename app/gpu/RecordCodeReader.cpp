#include "app/gpu/RecordCodeReader.h"

#include "engine/base/ChildProcess.h"
#include "engine/gpu/compile/Elf.h"
#include "engine/gpu/driver/Toolkit.h"
#include "engine/trace/records/Protocol.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <set>
#include <span>

namespace heddle::recorder {
namespace {

using namespace std::chrono_literals;

constexpr auto toolLimit = 30s;
constexpr auto limitAfterProgram = 20s;
/// One argument of a command may hold 128 KiB.
constexpr std::size_t longestList = 100'000;

/// Those of `wanted` whose code is in the cubin.
std::vector<std::string> kernelsIn(const Descriptor& cubin, const std::set<std::string>& wanted) {
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(cubin.number(), ELF_C_READ_MMAP, nullptr), elf_end);
    const auto sections = cuda::sectionsOf(elf.get());
    std::vector<std::string> found;
    std::ranges::copy_if(wanted, std::back_inserter(found),
                         [&](const std::string& symbol) { return sections.contains(".text." + symbol); });
    return found;
}

/// The toolkit's, or else whichever is in PATH.
std::string cuobjdumpProgram() {
    try {
        const std::filesystem::path program = cuda::toolkitRoot() / "bin/cuobjdump";
        return access(program.c_str(), X_OK) == 0 ? program.string() : "cuobjdump";
    } catch (const cuda::Unavailable&) {
        return "cuobjdump";
    }
}

struct Instructions {
    bool waits = false;
    bool ends = false;
    /// Code that was compiled separately is listed apart, and may hold the wait.
    bool callsOut = false;
};

std::map<std::string, Instructions> readListing(const std::string& file) {
    constexpr std::string_view heading = "Function : ";
    std::map<std::string, Instructions> functions;
    Instructions* current = nullptr;
    std::ifstream listing(file);
    for (std::string line; std::getline(listing, line);) {
        const auto has = [&](std::string_view text) { return line.find(text) != std::string::npos; };
        if (has(heading)) {
            const std::string name = line.substr(line.find(heading) + heading.size());
            current = &functions[name.substr(0, name.find_first_of(" \t\r"))];
        } else if (current != nullptr) {
            current->waits = current->waits || has(" ACQBULK");
            current->ends = current->ends || has(" EXIT");
            current->callsOut = current->callsOut || has(" CALL.ABS");
        }
    }
    return functions;
}

} // namespace

void CodeReader::ask(Question question) {
    m_jobs.add([this, question = std::move(question)] {
        std::string records;
        for (const auto& [symbol, code] : answer(question)) {
            records += raw::encodeRecord(code);
        }
        m_output.append(question.process, std::move(records));
    });
}

void CodeReader::finish() {
    m_deadline = Clock::now() + limitAfterProgram;
    m_jobs.finish();
}

CodeReader::Answers CodeReader::answer(const Question& question) const {
    const std::set<std::string> wanted(question.symbols.begin(), question.symbols.end());
    Answers answers;
    for (std::uint32_t number = 0;; ++number) {
        const std::string file = moduleFile(question.stem, number);
        const Descriptor cubin(file, O_RDONLY);
        if (!cubin) {
            break;
        }
        for (const auto& [symbol, code] : disassemble(file, kernelsIn(cubin, wanted))) {
            raw::KernelCode& known = answers.try_emplace(symbol, code).first->second;
            if (known.waits && known.waits != code.waits) {
                known = {symbol, {}, code.waits ? "several modules have a kernel of that name" : code.problem};
            }
        }
    }
    for (const std::string& symbol : wanted) {
        answers.try_emplace(symbol, raw::KernelCode{symbol, {}, "the driver did not show its machine code"});
    }
    return answers;
}

CodeReader::Answers CodeReader::disassemble(const std::string& cubin, const std::vector<std::string>& symbols) const {
    const std::string listingFile = cubin + ".sass";
    Answers answers;
    for (auto next = symbols.begin(); next != symbols.end();) {
        const auto first = next;
        std::string list = *next++;
        for (; next != symbols.end() && list.size() + next->size() < longestList; ++next) {
            list += ',' + *next;
        }
        const std::string problem = runTool({cuobjdumpProgram(), "-sass", "-fun", list, cubin}, listingFile);
        auto functions = readListing(listingFile);
        unlink(listingFile.c_str());
        for (const std::string& symbol : std::span(first, next)) {
            const Instructions& code = functions[symbol];
            if (code.waits || (problem.empty() && code.ends && !code.callsOut)) {
                answers[symbol] = {symbol, code.waits};
            } else {
                const char* unclear = code.callsOut ? "it calls code that was compiled separately"
                                                    : "cuobjdump did not list its machine code";
                answers[symbol] = {symbol, {}, problem.empty() ? unclear : problem};
            }
        }
    }
    return answers;
}

std::string CodeReader::runTool(const std::vector<std::string>& command, const std::string& outputFile) const {
    const Clock::time_point limit = Clock::now() + toolLimit;
    const auto isLate = [&] { return Clock::now() > std::min(limit, m_deadline.load()); };
    if (isLate()) {
        return "cuobjdump ran out of time";
    }
    const Descriptor nothing("/dev/null", O_RDWR);
    const Descriptor output(outputFile, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (!nothing || !output) {
        return "cuobjdump's output could not be kept";
    }
    try {
        // In a group of its own, so that the time limit also ends the nvdisasm that it starts.
        ChildProcess tool(command,
                          {.streams = {nothing.number(), output.number(), nothing.number()}, .hasOwnGroup = true});
        while (!tool.status() && !isLate()) {
            std::this_thread::sleep_for(10ms);
        }
        return !tool.status()       ? "cuobjdump ran out of time"
               : tool.status() == 0 ? ""
                                    : "cuobjdump failed on its module";
    } catch (const Error&) {
        return "cuobjdump was not found";
    }
}

} // namespace heddle::recorder

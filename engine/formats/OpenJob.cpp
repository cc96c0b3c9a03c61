#include "engine/formats/OpenJob.h"

#include "engine/base/Limits.h"
#include "engine/formats/GraphNames.h"
#include "engine/trace/Merge.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <map>
#include <set>

namespace heddle {

namespace {

bool isJobFolder(const std::filesystem::path& path) {
    std::error_code unknown;
    return is_directory(path, unknown);
}

bool mayHoldRank(const std::filesystem::path& file) {
    const std::filesystem::path name = file.extension() == ".gz" ? file.stem() : file.filename();
    const std::filesystem::path ending = name.extension();
    std::error_code unknown;
    const std::string exported = (file.parent_path() / name.stem()).string() + ".sqlite";
    const bool isUnexported = ending == ".nsys-rep" && !std::filesystem::exists(exported, unknown) &&
                              !std::filesystem::exists(exported + ".gz", unknown);
    return (ending == ".hrec" || ending == ".json" || ending == ".sqlite" || isUnexported) &&
           !name.native().starts_with('.') && !name.native().ends_with(namesFileOf("").native()) &&
           is_regular_file(file, unknown);
}

Paths rankFilesIn(const std::filesystem::path& folder) {
    Paths files;
    std::error_code failed;
    for (std::filesystem::directory_iterator entry(folder, failed), end; entry != end; entry.increment(failed)) {
        if (mayHoldRank(entry->path())) {
            files.push_back(entry->path());
        }
    }
    // So that run-2 comes before run-10.
    std::ranges::sort(files, {},
                      [](const std::filesystem::path& file) { return std::pair(file.native().size(), file.native()); });
    return files;
}

JobPart partFrom(const std::filesystem::path& file, const FileContents& contents) {
    if (hasCode(contents)) {
        throw FileError(
            file.string(),
            "this is a Heddle document or a run of one; only the recordings and traces of programs open together");
    }
    if (traceOf(contents)->source == TraceSource::Dump) {
        throw FileError(file.string(), "a dump has no times, so it is no part of a job; open it with one trace");
    }
    return {file.string(), *traceOf(contents)};
}

std::optional<std::uint32_t> lowestRankIn(const JobPart& part) {
    std::optional<std::uint32_t> lowest;
    for (const ObservedProcess& process : part.trace.processes) {
        if (process.rank) {
            lowest = std::min(lowest.value_or(process.rank->index), process.rank->index);
        }
    }
    return lowest;
}

/// What the files say of their job, each fact with the first file that said it.
class JobRoster {
public:
    void add(const JobPart& part) {
        m_first = m_first != nullptr ? m_first : &part;
        if (part.trace.source != m_first->trace.source) {
            throw FileError(part.file,
                            fmt::format("this and {} come from different profilers, so they do not open as one job",
                                        m_first->file));
        }
        for (const ObservedProcess& process : part.trace.processes) {
            if (process.rank) {
                addRank(part, *process.rank);
            }
        }
    }

    /// Empty if no rank is missing.
    std::string missing() const {
        constexpr std::size_t maxListed = 8;
        const std::uint64_t highest = m_ranks.empty() ? 0 : std::uint64_t{m_ranks.rbegin()->first} + 1;
        const std::uint64_t count = std::max<std::uint64_t>(m_count.first, highest);
        const std::uint64_t absent = count - m_ranks.size();
        std::vector<std::uint32_t> listed;
        for (std::uint32_t rank = 0; listed.size() < std::min<std::uint64_t>(absent, maxListed); ++rank) {
            if (!m_ranks.contains(rank)) {
                listed.push_back(rank);
            }
        }
        return absent == 0
                   ? ""
                   : fmt::format("{} {}{}{} {} missing, so the rank that the others waited for may not be shown.",
                                 absent == 1 ? "Rank" : "Ranks", fmt::join(listed, ", "),
                                 absent > maxListed ? fmt::format(" and {} more", absent - maxListed) : "",
                                 m_count.first != 0 ? fmt::format(" of {}", m_count.first) : "",
                                 absent == 1 ? "is" : "are");
    }

private:
    [[noreturn]] static void refuse(const JobPart& part, const JobPart& other, const std::string& cause) {
        throw FileError(part.file, fmt::format("this and {} are of different jobs: {}", other.file, cause));
    }

    void addRank(const JobPart& part, const Rank& rank) {
        if (!rank.job.empty() && m_job.second == nullptr) {
            m_job = {rank.job, &part};
        } else if (!rank.job.empty() && rank.job != m_job.first && m_job.second != &part) {
            refuse(part, *m_job.second,
                   fmt::format(R"(their launchers call them "{}" and "{}")", rank.job, m_job.first));
        }
        if (rank.count && m_count.second == nullptr) {
            m_count = {*rank.count, &part};
        } else if (rank.count && *rank.count != m_count.first && m_count.second != &part) {
            refuse(part, *m_count.second, fmt::format("they have {} and {} ranks", *rank.count, m_count.first));
        }
        const JobPart& holder = *m_ranks.try_emplace(rank.index, &part).first->second;
        // One `heddle record` may write a file for each process of a rank.
        const bool isSibling = part.trace.source == TraceSource::Recorder &&
                               part.trace.clockStart == holder.trace.clockStart &&
                               part.trace.processes.front().id != holder.trace.processes.front().id;
        if (&holder != &part && !isSibling) {
            refuse(part, holder, fmt::format("both are rank {}", rank.index));
        }
    }

    const JobPart* m_first = nullptr;
    std::pair<std::string, const JobPart*> m_job;
    std::pair<std::uint32_t, const JobPart*> m_count;
    std::map<std::uint32_t, const JobPart*> m_ranks;
};

/// Gives whether it did, which is only if no file has a rank.
bool numberInOrder(std::vector<JobPart>& parts) {
    if (parts.size() == 1 ||
        std::ranges::any_of(parts, [](const JobPart& part) { return lowestRankIn(part).has_value(); })) {
        return false;
    }
    for (std::uint32_t index = 0; index < parts.size(); ++index) {
        for (ObservedProcess& process : parts[index].trace.processes) {
            process.rank = Rank{index};
        }
    }
    return true;
}

Trace jobFrom(std::vector<JobPart> parts, std::vector<std::string> warnings) {
    std::ranges::stable_sort(parts, {}, [](const JobPart& part) { return lowestRankIn(part).value_or(UINT32_MAX); });
    JobRoster roster;
    for (const JobPart& part : parts) {
        roster.add(part);
        for (const std::string& warning : part.trace.warnings) {
            warnings.push_back(fmt::format("{}: {}", std::filesystem::path(part.file).filename().string(), warning));
        }
    }
    if (std::string missing = roster.missing(); !missing.empty()) {
        warnings.push_back(std::move(missing));
    }
    if (numberInOrder(parts)) {
        warnings.emplace_back("The files do not say which rank they are, so they are numbered in order.");
    }
    std::ranges::move(alignClocks(parts), std::back_inserter(warnings));
    Trace whole = parts.size() == 1 ? std::move(parts.front().trace) : mergeParts(std::move(parts));
    whole.warnings = std::move(warnings);
    return whole;
}

/// A folder may hold other things besides, so a file that does not open costs only a warning.
void addFolder(const std::filesystem::path& folder, std::vector<JobPart>& parts, std::vector<std::string>& warnings) {
    const std::size_t before = parts.size();
    std::string fault;
    for (const std::filesystem::path& file : rankFilesIn(folder)) {
        try {
            parts.push_back(partFrom(file, openFile(file)));
        } catch (const FileError& error) {
            fault = fmt::format("; {}", error.what());
            warnings.push_back(fmt::format("Left out {}.", error.what()));
        }
    }
    if (parts.size() == before) {
        throw FileError(folder.string(),
                        "this is a folder, and no recording or trace of a program can be read in it" + fault);
    }
}

} // namespace

FileContents openFiles(const std::filesystem::path& first, const Paths& others) try {
    if (others.empty() && !isJobFolder(first)) {
        return openFile(first);
    }
    Paths paths{first};
    paths.insert(paths.end(), others.begin(), others.end());
    std::vector<JobPart> parts;
    std::vector<std::string> warnings;
    if (paths.size() == 2 && std::ranges::none_of(paths, isJobFolder)) {
        const std::vector<FileContents> pair = openPair(first, paths.back());
        if (pair.size() == 1) {
            return pair.front();
        }
        std::ranges::transform(paths, pair, std::back_inserter(parts), partFrom);
    } else {
        for (const std::filesystem::path& path : paths) {
            isJobFolder(path) ? addFolder(path, parts, warnings) : parts.push_back(partFrom(path, openFile(path)));
        }
    }
    std::set<std::filesystem::path> seen;
    for (const JobPart& part : parts) {
        if (std::error_code unknown;
            !seen.insert(std::filesystem::weakly_canonical(part.file, unknown)).second && !unknown) {
            throw FileError(part.file, "this file is named twice");
        }
    }
    return withGivenNames(share(jobFrom(std::move(parts), std::move(warnings))), paths);
} catch (const LimitError& error) {
    throw FileError(first.string(), fmt::format("with the job's other files, {}", error.what()));
}

Paths filesNamedBy(const std::filesystem::path& first, const Paths& others) {
    Paths files = others;
    files.push_back(first);
    for (std::size_t index = 0; index <= others.size(); ++index) {
        std::ranges::move(rankFilesIn(files[index]), std::back_inserter(files));
    }
    return files;
}

} // namespace heddle

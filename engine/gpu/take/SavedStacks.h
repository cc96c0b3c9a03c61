#pragma once

#include "engine/trace/Trace.h"

#include <map>

namespace heddle::take {

/// Copies a trace's stacks into a snapshot, without their plumbing.
class SavedStacks {
public:
    SavedStacks(const Trace& trace, Snapshot& snapshot) : m_trace(trace), m_snapshot(snapshot) {}

    /// A position in Snapshot::stacks. Nothing if the program's own code is not on it.
    std::optional<std::uint32_t> add(Ref<Stack> stack, std::string_view kernel = {}) {
        std::vector<std::uint32_t> frames;
        for (const Ref<Frame> frame : m_trace.sources.ownFramesOf(stack, kernel)) {
            frames.push_back(positionIn(m_snapshot.frames, m_frames, SourceLine(m_trace[frame])));
        }
        if (const std::string name = m_trace.sources.operatorOf(stack); !name.empty()) {
            frames.push_back(positionIn(m_snapshot.frames, m_frames, SourceLine{FrameKind::Operator, name}));
        }
        return frames.empty() ? std::nullopt : std::optional(positionIn(m_snapshot.stacks, m_stacks, frames));
    }

private:
    template <class T>
    static std::uint32_t positionIn(std::vector<T>& list, std::map<T, std::uint32_t>& positions, const T& item) {
        const auto [entry, isNew] = positions.try_emplace(item, list.size());
        if (isNew) {
            list.push_back(item);
        }
        return entry->second;
    }

    const Trace& m_trace;
    Snapshot& m_snapshot;
    std::map<SourceLine, std::uint32_t> m_frames;
    std::map<std::vector<std::uint32_t>, std::uint32_t> m_stacks;
};

} // namespace heddle::take

#pragma once

#include "engine/base/Error.h"
#include "engine/trace/Observations.h"
#include "engine/trace/records/Records.h"

#include <map>
#include <set>

/// The parts of TraceBuilder.
namespace heddle::building {

/// A record that cannot be true beside the earlier ones. It is left out, and the rest is read.
class Contradiction : public Error {
public:
    using Error::Error;
};

/// False for a time so large that sums of times could overflow.
constexpr bool isPlausible(Nanoseconds time) {
    return time > -std::chrono::days(800) && time < std::chrono::days(800);
}
/// Throws Contradiction if it is not.
Nanoseconds plausible(Nanoseconds time);
Dim3 dimensionsOf(raw::Size3 size);

template <class Map>
auto& lookUp(Map& map, const typename Map::key_type& key, std::string_view what) {
    const auto found = map.find(key);
    if (found == map.end()) {
        throw Contradiction(fmt::format("names {} that was never made", what));
    }
    return found->second;
}

/// The trace so far, before `seal` and without the GPU's spans. All processes write to one.
struct Draft {
    Trace trace;
    Observations seen;
    std::uint64_t nodes = 0;
    std::uint64_t spans = 0;
    std::uint32_t userObjects = 0;
    std::uint32_t holdingGraphs = 0;

    /// A call that can move a GPU's free memory.
    struct MemoryCall {
        TimeRange range;
        Ref<ObservedProcess> process;
        std::uint32_t device = 0;
        /// Where the free memory was read around it: whose cost that is, and the two readings.
        Ref<ObservedExecutable> executable;
        std::optional<Bytes> ExecutableCost::* cost = nullptr;
        raw::FreeMemory free;
    };
    std::vector<MemoryCall> memoryCalls;

    std::unordered_map<std::string, Ref<WorkName>> names;
    std::unordered_map<std::string, Ref<std::string>> labels;
    std::map<SourceLine, Ref<Frame>> frames;
    std::map<std::string, std::uint32_t> gpuOfBus;

    Ref<WorkName> nameOf(Kind kind, const std::string& text);
    Ref<std::string> labelOf(const std::string& text);
    /// Throws Error past the limit on nodes.
    Ref<ObservedGraph> addGraph(ObservedGraph graph);
};

/// One process's part in the draft, and the meaning of the ids that all its records use.
class Context {
public:
    explicit Context(Draft& draft);

    Draft& draft() const { return m_draft; }
    Trace& trace() const { return m_draft.trace; }
    Observations& seen() const { return m_draft.seen; }
    Ref<ObservedProcess> process() const { return m_process; }

    void apply(const raw::Text& text);
    void apply(const raw::ThreadNamed& named);
    void apply(const raw::Device& device);
    void apply(const raw::StackEntry& entry);
    void apply(const raw::PlaceFound& found);

    /// Empty for none.
    const std::string& text(raw::TextId id) const;
    Ref<Stack> stack(raw::StackId id) const { return lookUp(m_stacks, id, "a stack").stack; }
    Ref<ObservedThread> thread(std::uint32_t id);
    std::uint32_t gpu(std::uint32_t ordinal);
    Ref<HostSpan> addSpan(TimeRange range, std::uint32_t threadId, const std::string& label, HostSpanKind kind);
    Ref<HostSpan> addCall(const raw::Call& call, HostSpanKind kind);

private:
    struct KnownStack {
        Ref<Stack> stack;
        std::uint32_t depth = 0;
    };

    Ref<CodePlace> place(raw::PlaceId id);

    Draft& m_draft;
    Ref<ObservedProcess> m_process;
    std::unordered_map<raw::TextId, std::string> m_texts{{raw::TextId{}, ""}};
    std::unordered_map<std::uint32_t, Ref<ObservedThread>> m_threads;
    std::map<std::uint32_t, std::string> m_busOfOrdinal;
    std::unordered_map<raw::StackId, KnownStack> m_stacks{{raw::StackId{}, {}}};
    std::unordered_map<raw::PlaceId, Ref<CodePlace>> m_places;
};

} // namespace heddle::building

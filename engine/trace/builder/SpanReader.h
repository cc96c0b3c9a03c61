#pragma once

#include "engine/trace/builder/Draft.h"

namespace heddle::building {

/// Keeps one process's GPU records, and ties them to launches and nodes once all that they may need has come.
class SpanReader {
public:
    explicit SpanReader(Context& context) : m_context(context) {}

    void apply(const raw::WorkDefined& work);
    void apply(const raw::GpuActivity& activity);

    /// These come after the executable or the launch has entered the draft.
    void noteExecutable(Ref<ObservedExecutable> executable, const raw::Listing& listing, const raw::Instantiated& made);
    void noteLaunch(Ref<ObservedLaunch> launch, std::uint32_t correlation);
    /// The node was set to run this kernel, which its graph does not show.
    void noteKernel(Ref<ObservedExecutable> executable, NodeIndex node, Ref<WorkName> name);

    /// `trace` is a copy of the draft's. Returns how many records were left out as contradictory.
    std::uint64_t addSpans(Trace& trace) const;

private:
    struct Numbering {
        /// By the lower half of a record's node id.
        std::unordered_map<std::uint32_t, NodeIndex> nodes;
        std::set<std::pair<NodeIndex, Ref<WorkName>>> otherKernels;
    };
    class Pass;

    Context& m_context;
    std::vector<raw::GpuRecord> m_records;
    std::unordered_map<raw::WorkId, Ref<Work>> m_works;
    std::unordered_map<std::uint32_t, Ref<ObservedLaunch>> m_launchOfCorrelation;
    /// By the upper half of a record's node id.
    std::unordered_map<std::uint32_t, Ref<ObservedExecutable>> m_executables;
    std::map<Ref<ObservedExecutable>, Numbering> m_numberings;
};

} // namespace heddle::building

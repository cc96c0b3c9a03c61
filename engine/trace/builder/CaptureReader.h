#pragma once

#include "engine/trace/builder/Draft.h"

namespace heddle::building {

/// One process's stream captures, and the calls that failed.
class CaptureReader {
public:
    explicit CaptureReader(Context& context) : m_context(context) {}

    void apply(const raw::CaptureBegan& began);
    void apply(const raw::CaptureEnded& ended);
    void apply(const raw::UncapturedWork& work);
    void apply(const raw::CallFailed& failed);

    /// The open capture that the thread began or else, as when autograd's threads join in, the latest on the device.
    Ref<ObservedCapture> openFor(std::uint32_t thread, std::uint32_t device) const;
    void noteCopy(const raw::GraphCopied& copied);
    /// The range that the graph was captured in. Empty if there is none.
    std::string nameOf(raw::GraphId graph) const;
    /// Ties the captures of the graph and of its nested graphs to the first graph that is made of them.
    void tie(const raw::Listing& listing, Ref<ObservedGraph> graph);

private:
    struct OpenCapture {
        Ref<ObservedCapture> capture;
        std::uint32_t thread = 0;
        std::uint32_t device = 0;
    };

    std::set<Ref<ObservedCapture>> capturesIn(raw::GraphId graph) const;

    Context& m_context;
    std::map<raw::CaptureId, OpenCapture> m_open;
    std::unordered_map<raw::GraphId, Ref<ObservedCapture>> m_captureOfGraph;
    /// The captures of the graphs that were embedded in each, and those that added to it before the latest.
    std::unordered_map<raw::GraphId, std::set<Ref<ObservedCapture>>> m_partsOfGraph;
};

} // namespace heddle::building

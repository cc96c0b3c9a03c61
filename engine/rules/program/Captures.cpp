#include "engine/rules/program/Evidence.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace heddle::diagnosis {
namespace {

constexpr std::string_view invalidatedError = "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED";

std::string nameOfCapture(const ObservedCapture& capture) {
    return capture.name.empty() ? "the capture" : fmt::format("the capture \"{}\"", capture.name);
}

/// The calls that fail with "invalidated" are innocent.
std::optional<FailedCall> culpritOf(const Evidence& evidence, const ObservedCapture& capture) {
    if (capture.brokenBy && capture.brokenBy->error != invalidatedError) {
        return capture.brokenBy;
    }
    const auto& failures = evidence.seen().failures;
    auto failure = std::ranges::lower_bound(failures, capture.start, {}, &FailedCall::time);
    for (; failure != failures.end() && failure->time <= capture.end.value_or(failure->time); ++failure) {
        if (evidence.trace()[failure->thread].process == capture.process && failure->error != invalidatedError &&
            failure->error.find("CAPTURE") != std::string::npos) {
            return *failure;
        }
    }
    return std::nullopt;
}

std::string_view adviceOn(const FailedCall& culprit, bool isOwnThread) {
    if (culprit.error.ends_with("UNJOINED")) {
        return "A stream that joined the capture was not joined back. Make the first stream wait for an event of it.";
    }
    if (culprit.error.ends_with("IMPLICIT")) {
        return "The legacy default stream waits for every blocking stream, and so for the one that is capturing. Give "
               "the call the capturing stream, or capture on a non-blocking one.";
    }
    if (culprit.error.ends_with("ISOLATION") || culprit.error.ends_with("MERGE")) {
        return "A capturing stream may wait only for events of the same capture.";
    }
    return isOwnThread ? "Captured work does not run, so nothing may wait for it or ask about it, and calls such as "
                         "cudaMalloc are refused too. Make the call before or after the capture."
                       : "cudaDeviceSynchronize invalidates a capture from any thread, and in the global mode so do "
                         "calls such as cudaMalloc. Keep that thread out of CUDA meanwhile, or have it wait for its "
                         "own stream and capture in the thread-local mode.";
}

Finding brokenCapture(const Evidence& evidence, const ObservedCapture& capture) {
    Finding finding{.rule = Rule::CaptureInvalidated};
    const auto culprit = culpritOf(evidence, capture);
    if (culprit) {
        const bool isOwnThread = culprit->thread == capture.thread;
        finding.message =
            fmt::format("{} on {} broke {} that {} had begun.", culprit->call, evidence.nameOf(culprit->thread),
                        nameOfCapture(capture), isOwnThread ? "it" : evidence.nameOf(capture.thread));
        finding.reason = fmt::format("It failed with {}; the later failures only follow from that one. {}",
                                     culprit->error, adviceOn(*culprit, isOwnThread));
        finding.moments.push_back({culprit->call, culprit->time});
    } else {
        finding.message =
            fmt::format("On {}, {} was invalidated.", evidence.nameOf(capture.thread), nameOfCapture(capture));
        finding.reason = "No call was seen to fail first, so the cause is not known.";
    }
    finding.moments.push_back({"the capture's start", capture.start});
    return evidence.at(culprit && culprit->stack ? culprit->stack : capture.stack, std::move(finding));
}

class EscapeJudge {
public:
    EscapeJudge(const Evidence& evidence, const ObservedCapture& capture) : m_evidence(evidence), m_capture(capture) {
        const ObservedGraph& graph = evidence.trace()[capture.graph];
        for (NodeIndex node = 0; node < graph.nodes.size(); ++node) {
            for (const auto* allocation : reachedBy(graph.nodes[node])) {
                m_firstUser.try_emplace(allocation, node);
            }
        }
    }

    Finding judge(const WorkBesideCapture& work) const {
        const Trace& trace = m_evidence.trace();
        const bool isOwnThread = work.thread == m_capture.thread;
        const auto reached = reachedBy(work.details);
        const auto shared = std::ranges::find_if(reached, [&](const auto* each) { return m_firstUser.contains(each); });
        const bool shares = shared != reached.end();
        // Libraries fill their own tables with memcpys and memsets, on their own streams, when they are first used.
        const bool isDeliberate = work.kind != Kind::Kernel && work.isRelaxed;
        const bool isSuspect = isOwnThread && !isDeliberate && (shares || work.kind == Kind::Kernel);
        Finding finding{.rule = Rule::EscapedCapture,
                        .severity = isSuspect ? Severity::Warning : Severity::Note,
                        .moments = {{"its launch", work.time}, {"the capture's start", m_capture.start}}};
        finding.message = fmt::format("{} ran on another stream during {}, and is not in the graph.",
                                      work.details.name         ? "The kernel " + trace[work.details.name].brief
                                      : work.kind == Kind::Host ? "A host function"
                                                                : fmt::format("A {}", spell(work.kind)),
                                      nameOfCapture(m_capture));
        const std::string kernel = work.details.name ? trace[work.details.name].whole : "";
        finding = m_evidence.at(trace.sources.lineOf(work.details.stack, kernel), std::move(finding));
        std::string basis = "It was not seen to touch the graph's memory, so it may be unrelated. ";
        if (!isOwnThread) {
            basis = fmt::format("It came from {}, which did not begin the capture, so it may be unrelated. ",
                                m_evidence.nameOf(work.thread));
        } else if (isDeliberate) {
            basis = "The thread had switched to the relaxed capture mode, as NCCL does to upload its plans, so this is "
                    "probably meant. ";
        } else if (shares) {
            basis = fmt::format("It points into an allocation that {} uses. ",
                                m_evidence.nameOf(m_capture.graph, m_firstUser.at(*shared)));
        }
        finding.reason = basis + "It ran once, there and then, and no launch of the graph repeats it. If it belongs in "
                                 "the graph, launch it on the capturing stream, or have its stream wait for an event "
                                 "of that one.";
        return m_evidence.about(m_capture.graph,
                                shares ? std::vector{m_firstUser.at(*shared)} : std::vector<NodeIndex>{},
                                std::move(finding));
    }

private:
    std::vector<const ObservedAllocation*> reachedBy(const NodeDetails& details) const {
        return m_evidence.allocations().reachedBy(m_capture.process, details, *m_capture.end);
    }

    const Evidence& m_evidence;
    const ObservedCapture& m_capture;
    std::map<const ObservedAllocation*, NodeIndex> m_firstUser;
};

} // namespace

void checkBrokenCaptures(const Evidence& evidence, FindingSink& report) {
    for (const ObservedCapture& capture : evidence.seen().captures) {
        if (capture.brokenBy || capture.error.find("CAPTURE") != std::string::npos) {
            report.add(brokenCapture(evidence, capture));
        }
    }
}

void checkEscapes(const Evidence& evidence, FindingSink& report) {
    std::set<std::tuple<Kind, Ref<WorkName>, Severity>> said;
    for (const ObservedCapture& capture : evidence.seen().captures) {
        if (!capture.graph || !capture.end || capture.beside.empty()) {
            continue;
        }
        const EscapeJudge judge(evidence, capture);
        bool noted = false;
        for (const WorkBesideCapture& work : capture.beside) {
            Finding finding = judge.judge(work);
            const bool isNote = finding.severity == Severity::Note;
            if (!(isNote && noted) && said.emplace(work.kind, work.details.name, finding.severity).second) {
                noted = noted || isNote;
                report.add(std::move(finding));
            }
        }
    }
}

} // namespace heddle::diagnosis

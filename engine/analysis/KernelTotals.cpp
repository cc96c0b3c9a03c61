#include "engine/analysis/KernelTotals.h"

#include "engine/analysis/Gpus.h"
#include "engine/analysis/NodeActivity.h"

#include <algorithm>

namespace heddle {
namespace {

std::string groupNameOf(const Trace& trace, const Work& work, KernelGrouping grouping) {
    if (!work.name) {
        return std::string(spell(work.kind));
    }
    const WorkName& name = trace[work.name];
    const std::string& wanted = grouping == KernelGrouping::Brief ? name.brief : name.family;
    return grouping == KernelGrouping::Whole || wanted.empty() ? name.whole : wanted;
}

/// The two spans of one GPU that end last, of those that have started. Past the second's end, the first runs alone.
struct LastTwo {
    std::size_t row = 0;
    Nanoseconds end{};
    Nanoseconds aloneFrom{};
};

class KernelTally {
public:
    KernelTally(const Trace& trace, KernelGrouping grouping)
        : m_trace(trace),
          m_grouping(grouping),
          m_gpus(trace),
          m_covered(m_gpus.count()),
          m_lastTwo(m_gpus.count()),
          m_launchCovered(trace.launches.size()),
          m_rowOfWork(trace.works.size() + 1) {}

    void add(Ref<GpuSpan> ref) {
        const GpuSpan& span = m_trace[ref];
        KernelTotal& row = rowOf(span);
        const Nanoseconds duration = span.end - span.start;
        const Nanoseconds added = m_covered[m_gpus.of(span)].add(span);
        LastTwo& last = m_lastTwo[m_gpus.of(span)];
        settle(last, span.start);
        last.aloneFrom = std::max({last.aloneFrom, span.start, std::min(last.end, span.end)});
        if (span.end > last.end) {
            last = {static_cast<std::size_t>(&row - m_totals.rows.data()), span.end, last.aloneFrom};
        }
        ++row.count;
        row.reported += duration;
        row.added += added;
        m_totals.reported += duration;
        m_totals.added += added;
        if (!row.longest || duration > m_trace[row.longest].end - m_trace[row.longest].start) {
            row.longest = ref;
        }
        if (span.launch) {
            auto& covered = m_launchCovered[span.launch.index];
            m_totals.gaps += std::max(span.start - covered.value_or(span.start), Nanoseconds{});
            covered = std::max(covered.value_or(span.end), span.end);
        }
    }

    KernelTotals take() {
        for (const LastTwo& last : m_lastTwo) {
            settle(last, last.end);
        }
        std::ranges::stable_sort(m_totals.rows, std::greater(), &KernelTotal::added);
        return std::move(m_totals);
    }

private:
    void settle(const LastTwo& last, Nanoseconds until) {
        if (const Nanoseconds alone = std::min(last.end, until) - last.aloneFrom; alone > Nanoseconds{}) {
            m_totals.rows[last.row].alone += alone;
        }
    }

    KernelTotal& rowOf(const GpuSpan& span) {
        std::string code = m_grouping == KernelGrouping::Code && span.node
                               ? codeNameOf(m_trace, m_trace[m_trace[span.launch].graph], span.node.index)
                               : "";
        if (code.empty()) {
            return rowOf(span.work);
        }
        Ref<KernelTotal>& row = m_rowOfName[code];
        if (!row) {
            m_totals.rows.push_back({std::move(code)});
            row = lastOf(m_totals.rows);
        }
        return m_totals.rows[row.index];
    }

    KernelTotal& rowOf(Ref<Work> ref) {
        Ref<KernelTotal>& row = ref ? m_rowOfWork[ref.index] : m_rowOfWork.back();
        if (!row) {
            const Work work = ref ? m_trace[ref] : Work{};
            const std::string name = groupNameOf(m_trace, work, m_grouping);
            Ref<KernelTotal>& named = m_rowOfName[name];
            if (!named) {
                m_totals.rows.push_back({name, work.kind});
                named = lastOf(m_totals.rows);
            }
            row = named;
        }
        return m_totals.rows[row.index];
    }

    const Trace& m_trace;
    KernelGrouping m_grouping;
    Gpus m_gpus;
    std::vector<Coverage> m_covered;
    std::vector<LastTwo> m_lastTwo;
    std::vector<std::optional<Nanoseconds>> m_launchCovered;
    std::vector<Ref<KernelTotal>> m_rowOfWork;
    std::unordered_map<std::string, Ref<KernelTotal>> m_rowOfName;
    KernelTotals m_totals;
};

} // namespace

KernelTotals totalsByKernel(const Trace& trace, Ref<ObservedGraph> graph, KernelGrouping grouping) {
    KernelTally tally(trace, grouping);
    for (std::uint32_t index = 0; index < trace.spans.size(); ++index) {
        if (const auto launch = trace.spans[index].launch;
            !graph || (launch && trace[launch].graph == graph && !trace[launch].isInterrupted)) {
            tally.add({index});
        }
    }
    return tally.take();
}

KernelTotals totalsByKernel(const Trace& trace, std::span<const Ref<GpuSpan>> spans, KernelGrouping grouping) {
    KernelTally tally(trace, grouping);
    for (const auto span : spans) {
        tally.add(span);
    }
    return tally.take();
}

SpanTotals spanTotalsOf(const Trace& trace) {
    SpanTotals totals;
    Coverage covered;
    for (const GpuSpan& span : trace.spans) {
        if (!span.work || trace[span.work].kind != Kind::Host) {
            totals.busy += covered.add(span);
        }
        if (span.launch) {
            ++(span.node ? totals.matched : totals.unmatched);
        } else {
            ++totals.outsideGraphs;
        }
    }
    return totals;
}

} // namespace heddle

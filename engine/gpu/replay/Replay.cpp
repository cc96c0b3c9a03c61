#include "engine/gpu/replay/Replay.h"

#include "engine/formats/heddle/DocumentFile.h"
#include "engine/predict/Plan.h"
#include "engine/trace/MemoryComparison.h"

#include <numeric>
#include <ranges>

namespace heddle::cuda {

namespace {

/// A NaN in every floating type.
constexpr std::uint8_t poison = 0xff;

Revision revisionOf(const SnapshotIndex& index) {
    Document document = readDocument(index.document, "the snapshot's own graph");
    if (!document.facts) {
        throw Error("The snapshot's data folder does not hold its graph.");
    }
    Topology topology(document.graphs.front());
    return {std::move(document), std::move(topology)};
}

bool isMadeByCapture(const Buffer& buffer) {
    return buffer.saved && buffer.saved->bornAt;
}

/// Memory from outside the capture that may be an output. Only trying tells, and that is safe only for what no kernel
/// takes as an index or a loop's bound.
std::vector<Buffer> possibleOutputsOf(const Revision& revision) {
    constexpr std::size_t maxTried = 32;
    std::set<BufferName> seen;
    std::vector<Buffer> found;
    for (const NodeIndex index : revision.topology.order()) {
        const Node& node = revision.topology.node(index);
        for (const NodeTensor& tensor : tensorsOf(node, nullptr)) {
            const Buffer* buffer = seen.insert(tensor.buffer).second ? revision.document.find(tensor.buffer) : nullptr;
            if (buffer != nullptr && buffer->saved && buffer->saved->role == TensorRole::Lasting &&
                !tensor.isReadOnly && tensor.certainty == Certainty::Declared && isFloating(buffer->type) &&
                !revision.topology.contains(Kind::Conditional) && found.size() < maxTried) {
                found.push_back(*buffer);
            }
        }
    }
    return found;
}

/// The same buffers, with the padding of each set apart.
std::vector<Buffer> withoutPadding(std::span<const Buffer> buffers, const std::map<std::uint64_t, Bytes>& written) {
    std::vector<Buffer> all(buffers.begin(), buffers.end());
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        if (const auto& saved = buffers[index].saved;
            saved && saved->outlivesLaunch() && written.contains(saved->address)) {
            const std::uint64_t width = sizeOf(all[index].type).value;
            all[index].count = std::min(all[index].count, (written.at(saved->address).value + width - 1) / width);
            all.emplace_back(buffers[index]).saved.value().role = TensorRole::Workspace;
        }
    }
    return all;
}

/// Those that differ, then the results, then others that the launch changed, as far as a run can hold them.
std::vector<const Buffer*> buffersToReport(const Document& document, const ReplayChecked& checked,
                                           const ChangedPages& changed) {
    constexpr std::size_t maxBuffers = 16;
    constexpr std::uint64_t maxElements = std::uint64_t{1} << 21U;
    std::vector<const Buffer*> wanted;
    wanted.reserve(checked.differences.size());
    for (const TensorDifference& difference : checked.differences) {
        wanted.push_back(document.find(difference.buffer));
    }
    for (const TensorRole role : {TensorRole::Result, TensorRole::Lasting}) {
        for (const Buffer& buffer : document.buffers) {
            const auto next =
                buffer.saved ? changed.lower_bound(buffer.saved->address + buffer.size().value) : changed.begin();
            const bool isChanged = next != changed.begin() &&
                                   std::prev(next)->first + std::prev(next)->second.size() > buffer.saved->address;
            if (buffer.saved && buffer.saved->role == role && (role == TensorRole::Result || isChanged)) {
                wanted.push_back(&buffer);
            }
        }
    }
    std::vector<const Buffer*> reported;
    std::uint64_t elements = 0;
    for (const Buffer* buffer : wanted) {
        if (reported.size() < maxBuffers && elements + buffer->count <= maxElements &&
            std::ranges::count(reported, buffer) == 0) {
            elements += buffer->count;
            reported.push_back(buffer);
        }
    }
    return reported;
}

} // namespace

Replay::Replay(Resources& resources, const SnapshotFolder& folder)
    : m_resources(resources), m_folder(folder), m_original(revisionOf(folder.index())) {}

void Replay::fill(std::span<const Buffer> buffers, std::uint8_t filling) const {
    for (const Buffer& buffer : buffers) {
        CU(cuMemsetD8Async, m_memory.addressOf(buffer), filling, buffer.size().value, m_resources.gpu().stream());
    }
}

void Replay::fillAtBirth(const Revision& revision, NodeIndex node, NodeChain& chain, std::uint8_t filling) const {
    for (const Buffer& buffer : revision.document.buffers) {
        if (isMadeByCapture(buffer) && buffer.saved.value().bornAt == revision.topology.node(node).saved) {
            chain.fill(m_memory.addressOf(buffer), buffer.size(), filling);
        }
    }
}

ReplayChecked Replay::compare(std::span<const Buffer> buffers, const ChangedPages& actual,
                              const ChangedPages& expected) const {
    MemoryComparison comparison(buffers);
    for (const auto& [page, bytes] : actual) {
        const auto other = expected.find(page);
        comparison.add(page, bytes,
                       other != expected.end() ? std::string_view(other->second) : m_memory.savedPage(page));
    }
    for (const auto& [page, bytes] : expected) {
        if (!actual.contains(page)) {
            comparison.add(page, m_memory.savedPage(page), bytes);
        }
    }
    return comparison.result();
}

std::optional<Replay::Reference> Replay::runPoisoned(const BareExecutable& graph, std::vector<Buffer> poisoned,
                                                     const ChangedPages& expected) {
    m_memory.restore();
    fill(poisoned, poison);
    graph.run();
    Reference run{m_memory.changedPages(), std::move(poisoned)};
    for (const Buffer& buffer : run.poisoned) {
        std::string bytes(buffer.saved.value().outlivesLaunch() ? buffer.size().value : 0, '\0');
        if (!bytes.empty()) {
            CU(cuMemcpy, reinterpret_cast<CUdeviceptr>(bytes.data()), m_memory.addressOf(buffer), bytes.size());
            const Bytes written{bytes.find_last_not_of(static_cast<char>(poison)) + 1};
            // Memory from outside the capture is an output only if all of it is written, but for an allocator's
            // rounding.
            if (!isMadeByCapture(buffer) && (written == Bytes{} || written + Bytes{512} <= buffer.size())) {
                return std::nullopt;
            }
            run.written[buffer.saved.value().address] = written;
        }
    }
    const ReplayChecked checked =
        compare(withoutPadding(m_original.document.buffers, run.written), run.pages, expected);
    return checked.verdict != ReplayVerdict::Differs ? std::optional(std::move(run)) : std::nullopt;
}

// Memory often holds the right answer already, from the last launch, which would hide an edit that fails to write it.
const Replay::Reference& Replay::reference() {
    if (m_reference) {
        return *m_reference;
    }
    const std::set<NodeName> disabled = disabledIn(m_original.topology.graph());
    const BareExecutable plain(m_resources, m_original, disabled, {.isSerial = true});
    const BareExecutable poisoning(m_resources, m_original, disabled, {true, [&](NodeIndex node, NodeChain& chain) {
                                                                           fillAtBirth(m_original, node, chain, poison);
                                                                       }});
    m_memory.restore();
    plain.run();
    const ChangedPages expected = m_memory.changedPages();
    std::vector<Buffer> made;
    std::ranges::copy_if(m_original.document.buffers, std::back_inserter(made), isMadeByCapture);
    std::optional<Reference> best = runPoisoned(poisoning, made, expected);
    const BareExecutable& graph = best ? poisoning : plain;
    for (const Buffer& candidate : possibleOutputsOf(m_original)) {
        std::vector<Buffer> poisoned = best ? best->poisoned : std::vector<Buffer>();
        poisoned.push_back(candidate);
        if (auto run = runPoisoned(graph, std::move(poisoned), expected)) {
            best = std::move(run);
        }
    }
    return m_reference.emplace(best ? std::move(*best) : Reference{expected});
}

void Replay::restoreWithout(std::uint8_t filling) {
    const std::span<const Buffer> outputs = faultedInProgram() ? std::span<const Buffer>() : reference().poisoned;
    m_memory.restore();
    fill(outputs, filling);
}

void Replay::prepare(const Revision& revision, const std::set<NodeName>& disabled) {
    m_isEdited = disabled != disabledIn(m_original.topology.graph()) ||
                 planUpdate(m_original.view(), revision.view()).method != UpdateMethod::None;
    if (m_isEdited && !faultedInProgram()) {
        reference();
    }
}

void Replay::start() {
    m_isEdited ? restoreWithout(poison) : m_memory.restore();
}

Bytes Replay::bytesChangedIn(const ChangedPages& pages) const {
    Bytes changed;
    for (const auto& [page, bytes] : pages) {
        const std::string saved = m_memory.savedPage(page);
        changed.value += std::inner_product(bytes.begin(), bytes.end(), saved.begin(), std::uint32_t{0}, std::plus(),
                                            std::not_equal_to());
    }
    return changed;
}

void Replay::finish(const Document& document, const std::vector<BufferName>& wholeBuffers, const Outlet& outlet) {
    const ChangedPages actual = m_memory.changedPages();
    ReplayChecked checked;
    if (m_isEdited && m_reference) {
        checked = compare(withoutPadding(document.buffers, m_reference->written), actual, m_reference->pages);
        checked.poisoned = m_reference->poisoned.size();
    } else if (!m_isEdited && m_folder.index().end == LaunchEnd::Finished) {
        const ChangedPages expected = m_memory.changedByProgram();
        checked = compare(document.buffers, actual, expected);
        checked.changed = bytesChangedIn(expected);
        checked.verdict = expected.empty() && actual.empty() ? ReplayVerdict::NothingChanged : checked.verdict;
    }
    checked.isEdited = m_isEdited;
    std::vector<const Buffer*> reported = buffersToReport(document, checked, actual);
    for (const Buffer& buffer : document.buffers) {
        const bool isWhole = std::ranges::count(wholeBuffers, buffer.name) > 0;
        if (buffer.saved && buffer.memory != MemoryKind::Graph &&
            (isWhole || std::ranges::count(reported, &buffer) > 0)) {
            outlet.emitEvent(readBuffer(m_resources.gpu(), document, buffer, m_memory.addressOf(buffer), isWhole));
        }
    }
    outlet.emitEvent(checked);
    m_memory.restore();
}

} // namespace heddle::cuda

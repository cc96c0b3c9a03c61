#include "ui/inspector/OperationDraft.h"

#include "engine/model/Edits.h"
#include "engine/rules/Arguments.h"

#include <QScopeGuard>

#include <algorithm>

namespace heddle::ui {
namespace {

/// An override is not part of the document, so no `resolve` does this for it.
void dropOverwrittenFormulas(Operation& operation, Formulas& formulas) {
    const std::vector<NumberSlot> numbers = numberSlots(operation);
    std::erase_if(formulas, [&](const auto& entry) {
        const auto number = std::ranges::find(numbers, entry.first, &NumberSlot::key);
        return number == numbers.end() || number->get() != entry.second.result;
    });
}

} // namespace

void OperationEdit::extend(Document& document) const {
    document.source = source.value_or(document.source);
    document.build = build.value_or(document.build);
    for (const Buffer& buffer : newBuffers) {
        addBuffer(document, buffer);
    }
}

OperationDraft::OperationDraft(bool reachesDocument, Submit submit)
    : reachesDocument(reachesDocument),
      book(std::make_shared<FormulaBook>(
          [this] { return formulasOf(operation) != nullptr ? *formulasOf(operation) : Formulas(); },
          [this] { return m_values; })),
      m_submit(std::move(submit)) {}

void OperationDraft::show(const Operation& shown, const Document& whole, const SourceFacts* facts, const Graph* graph) {
    operation = shown;
    m_whole = reachesDocument ? &whole : nullptr;
    document.source = whole.source;
    document.buffers = whole.buffers;
    document.constants = whole.constants;
    document.build = whole.build;
    document.linked = whole.linked;
    kernels = facts != nullptr ? facts->kernels : std::vector<KernelFacts>();
    std::erase_if(kernels, [&](const KernelFacts& each) { return each.isCall != (kindOf(shown) == Kind::Call); });
    m_values = formulaValues(whole);
    conditionals.clear();
    for (std::size_t index = 0; graph != nullptr && index < graph->nodes.size(); ++index) {
        if (graph->nodes[index]->kind() == Kind::Conditional) {
            conditionals.push_back(graph->nodes[index]->name);
        }
    }
}

void OperationDraft::change(const QString& field, const Change& apply) {
    OperationEdit edit{tr("Change %1").arg(field.toLower()), operation};
    Document changed = document;
    if (const auto pending = std::exchange(m_pendingBuffer, std::nullopt)) {
        changed.buffers.push_back(*pending);
    }
    apply(edit.operation, changed);
    if (Formulas* formulas = formulasOf(edit.operation)) {
        book->stamp(*formulas);
        dropOverwrittenFormulas(edit.operation, *formulas);
    }
    if (changed.source != document.source) {
        edit.source = changed.source;
    }
    if (changed.build != document.build) {
        edit.build = changed.build;
    }
    edit.newBuffers.assign(changed.buffers.begin() + std::ssize(document.buffers), changed.buffers.end());
    if (m_batch == nullptr) {
        m_submit({edit});
        return;
    }
    edit.peer = m_peer;
    edit.extend(document);
    m_batch->push_back(std::move(edit));
}

void OperationDraft::forEachPeer(const std::function<void()>& visit) {
    if (peers.empty() || m_batch != nullptr) {
        visit();
        return;
    }
    std::vector<OperationEdit> batch;
    {
        const auto restore = qScopeGuard([this] {
            m_batch = nullptr;
            operation = peers.front();
        });
        m_batch = &batch;
        for (m_peer = 0; m_peer < peers.size(); ++m_peer) {
            operation = peers[m_peer];
            visit();
        }
    }
    if (!batch.empty()) {
        m_submit(batch);
    }
}

void OperationDraft::addOtherNodes(Document& target) const {
    if (m_whole != nullptr) {
        target.graphs = m_whole->graphs;
        target.streamPrograms = m_whole->streamPrograms;
        target.facts = m_whole->facts;
        target.signatures = m_whole->signatures;
    }
}

const KernelFacts* OperationDraft::kernelFacts() const {
    if (invocationOf(operation) == nullptr) {
        return nullptr;
    }
    const auto found = std::ranges::find(kernels, kernel().function, &KernelFacts::name);
    return found == kernels.end() ? nullptr : &*found;
}

Buffer OperationDraft::freshOperand() const {
    const Kind kind = kindOf(operation);
    Buffer fresh{.name = BufferName("data"), .count = defaultBufferCount};
    for (const BufferName& name : buffersUsed(operation)) {
        if (const Buffer* sibling = document.find(name)) {
            fresh.type = sibling->type;
            fresh.count = sibling->count;
        }
    }
    if (kind == Kind::Alloc || kind == Kind::Free) {
        fresh.name.text = "scratch";
        fresh.memory = MemoryKind::Graph;
    } else if (kind == Kind::Host) {
        fresh.memory = MemoryKind::Pinned;
    }
    return fresh;
}

std::vector<Choice> OperationDraft::bufferChoices(const std::optional<BufferName>& current, const Buffer& fresh,
                                                  const std::function<void(const BufferName&)>& pick) {
    std::vector<Choice> choices;
    if (current && document.find(*current) == nullptr) {
        choices.push_back({current->text.empty() ? tr("choose…") : tr("%1 (missing)").arg(qt(*current)), {}, true});
    }
    for (const Buffer& buffer : document.buffers) {
        choices.push_back(
            {qt(buffer.name), [pick, name = buffer.name] { pick(name); }, buffer.name == current,
             QString("%1 × %2 · %3").arg(buffer.count).arg(qt(spell(buffer.type)), qt(spell(buffer.memory)))});
    }
    if (reachesDocument) {
        choices.push_back({tr("New buffer"), [this, fresh, pick] {
                               Document trial = document;
                               const BufferName name = addBuffer(trial, fresh);
                               m_pendingBuffer = trial.buffers.back();
                               pick(name);
                           }});
    }
    return choices;
}

} // namespace heddle::ui

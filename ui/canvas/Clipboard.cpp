#include "ui/canvas/Clipboard.h"

#include "engine/base/Error.h"
#include "engine/document/DocumentFile.h"
#include "engine/graph/Edits.h"
#include "ui/theme/Text.h"

#include <QClipboard>
#include <QGuiApplication>

namespace heddle::ui {
namespace {

bool canAppendSource(const Document& document, const Document& clip) {
    const auto isMentioned = [&](const KernelFacts& kernel) {
        const SourceFacts* facts = document.currentFacts();
        return facts != nullptr && facts->compiled() ? facts->find(kernel.name) != nullptr
                                                     : document.source->find(kernel.name.text) != std::string::npos;
    };
    const SourceFacts* facts = clip.currentFacts();
    return facts != nullptr && facts->compiled() && std::ranges::none_of(facts->kernels, isMentioned);
}

void adoptSource(Document& document, const Document& clip) {
    if (clip.source->empty()) {
        return;
    }
    if (document.source->empty()) {
        document.source = clip.source;
        document.facts = clip.facts;
    } else if (canAppendSource(document, clip)) {
        document.source = *document.source + "\n\n" + *clip.source;
    }
}

} // namespace

Document clipOf(const Document& document, const Graph& graph, const std::set<NodeId>& nodes) {
    Document clip{.definitions = {extractNodes(graph, nodes)}};
    std::set<BufferName> used;
    for (const auto& node : clip.definitions.front().nodes) {
        std::ranges::copy(buffersUsed(node->operation), std::inserter(used, used.end()));
        if (node->kind() == Kind::Kernel) {
            clip.source = document.source;
            clip.facts = document.facts;
        }
    }
    std::ranges::copy_if(document.buffers, std::back_inserter(clip.buffers),
                         [&](const Buffer& buffer) { return used.contains(buffer.name); });
    return clip;
}

Graph adoptClip(Document& document, Document clip) {
    adoptSource(document, clip);
    for (const Buffer& buffer : clip.buffers) {
        const Buffer* existing = document.find(buffer.name);
        if (existing != nullptr && existing->type == buffer.type && existing->count == buffer.count &&
            existing->memory == buffer.memory) {
            continue;
        }
        if (existing != nullptr) {
            const auto isTaken = [&](const std::string& name) {
                return document.find(BufferName(name)) != nullptr || clip.find(BufferName(name)) != nullptr;
            };
            renameBuffer(clip, buffer.name, BufferName(uniqueName(buffer.name.text, isTaken)));
        }
        addBuffer(document, buffer);
    }
    return std::move(clip.definitions.front());
}

void writeClipboard(const Document& clip) {
    QGuiApplication::clipboard()->setText(qt(writeDocument(clip)));
}

Document readClipboard() {
    const QString text = QGuiApplication::clipboard()->text();
    if (!text.contains("\"heddle\"")) {
        throw Error("The clipboard holds no nodes. Select some and copy them first.");
    }
    return readDocument(utf8(text), "The clipboard");
}

} // namespace heddle::ui

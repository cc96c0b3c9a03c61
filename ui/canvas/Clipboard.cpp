#include "ui/canvas/Clipboard.h"

#include "engine/base/Error.h"
#include "engine/formats/heddle/DocumentFile.h"
#include "engine/model/Edits.h"
#include "engine/model/Linker.h"
#include "engine/model/Signatures.h"
#include "ui/canvas/ClipConstants.h"
#include "ui/widgets/Text.h"

#include <QClipboard>
#include <QGuiApplication>

namespace heddle::ui {
namespace {

bool canAppendCode(const Document& document, const Document& clip) {
    const SourceFacts* own = document.currentFacts();
    const auto isPresent = [&](const KernelFacts& kernel) {
        if (own != nullptr && own->compiled() && own->find(kernel.name) != nullptr) {
            return true;
        }
        const std::string name = kernel.name.text.substr(0, kernel.name.text.find('<'));
        const auto mentions = [bare = name.substr(name.rfind(':') + 1)](const std::string& text) {
            return text.find(bare) != std::string::npos;
        };
        // A template has no facts until something instantiates it.
        const bool mayLackFacts = own == nullptr || !own->compiled() || name != kernel.name.text;
        return mayLackFacts &&
               (mentions(*document.source) || std::ranges::any_of(document.linked.files, [&](const LinkedFile& file) {
                    return file.role != FileRole::Data && mentions(*file.contents);
                }));
    };
    return clip.facts && (*clip.facts)->compiled() && std::ranges::none_of((*clip.facts)->kernels, isPresent);
}

void appendMissing(std::vector<std::string>& list, const std::vector<std::string>& more) {
    const auto nameOf = [](const std::string& item) { return item.substr(0, item.find('=')); };
    for (const std::string& item : more) {
        if (std::ranges::count(list, nameOf(item), nameOf) == 0) {
            list.push_back(item);
        }
    }
}

void adoptCode(Document& document, const Document& clip) {
    if (!clip.hasCode() || (document.hasCode() && !canAppendCode(document, clip))) {
        return;
    }
    if (!document.hasCode() && clip.facts) {
        takeFacts(document, *clip.facts);
    }
    if (document.source->empty()) {
        document.source = clip.source;
    } else if (document.source->find(*clip.source) == std::string::npos) {
        document.source = *document.source + "\n\n" + *clip.source;
    }
    appendMissing(document.build.files, clip.build.files);
    appendMissing(document.build.includes, clip.build.includes);
    appendMissing(document.build.defines, clip.build.defines);
    appendMissing(document.build.flags, clip.build.flags);
    if (document.build.architecture.empty()) {
        document.build.architecture = clip.build.architecture;
    }
}

/// It comes along if the document lacks a function that the clip calls.
void adoptHostCode(Document& document, const Document& clip) {
    const bool isNeeded =
        document.build.hostCode().find(clip.build.hostCode()) == std::string::npos &&
        std::ranges::any_of(clip.graphs.front().nodes, [&](const Shared<Node>& node) {
            const auto* call = node->as<Call>();
            return call != nullptr && !call->function.text.empty() && signatureOf(document, call->function) == nullptr;
        });
    if (isNeeded) {
        std::ranges::copy(clip.build.hostSource, std::back_inserter(document.build.hostSource));
        appendMissing(document.build.libraries, clip.build.libraries);
    }
}

void makePathsRelative(Document& clip, const std::filesystem::path& folder) {
    const auto relate = [&](std::string& path) {
        if (std::filesystem::path(path).is_absolute()) {
            path = std::filesystem::path(path).lexically_proximate(folder).generic_string();
        }
    };
    std::ranges::for_each(clip.build.files, relate);
    std::ranges::for_each(clip.build.includes, relate);
    for (Buffer& buffer : clip.buffers) {
        relate(buffer.file);
        relate(buffer.reference);
    }
}

} // namespace

Document clipOf(const Document& document, const Graph& graph, const std::set<NodeId>& nodes) {
    Document clip{.graphs = {extractNodes(graph, nodes)}, .constants = document.constants};
    const bool hasFacts = document.currentFacts() != nullptr;
    const std::set<BufferName> used = buffersUsedIn(clip.graphs.front());
    for (const auto& node : clip.graphs.front().nodes) {
        if (invocationOf(node->operation) != nullptr) {
            clip.source = document.source;
            clip.facts = hasFacts ? document.facts : std::nullopt;
            clip.build = document.build;
            clip.linked = document.linked;
        }
    }
    if (!hasFacts) {
        clip.signatures = launchedSignatures(document);
    }
    std::ranges::copy_if(document.buffers, std::back_inserter(clip.buffers),
                         [&](const Buffer& buffer) { return used.contains(buffer.name); });
    return clip;
}

Graph adoptClip(Document& document, Document clip) {
    adoptCode(document, clip);
    adoptHostCode(document, clip);
    for (Shared<Node>& node : clip.graphs.front().nodes) {
        followSignature(node.edit().operation, clip, document);
    }
    const auto isConstant = [&](const std::string& name) {
        return std::ranges::count(document.constants, name, &Constant::name) > 0;
    };
    const auto isTaken = [&](const std::string& name) {
        return document.find(BufferName(name)) != nullptr || clip.find(BufferName(name)) != nullptr ||
               isConstant(name) || std::ranges::count(clip.constants, name, &Constant::name) > 0;
    };
    adoptConstants(document, clip);
    for (const Buffer& buffer : clip.buffers) {
        const Buffer* existing = document.find(buffer.name);
        if (existing != nullptr && existing->type == buffer.type && existing->count == buffer.count &&
            existing->memory == buffer.memory) {
            continue;
        }
        if (existing != nullptr || isConstant(buffer.name.text)) {
            renameBuffer(clip, buffer.name, BufferName(uniqueName(buffer.name.text, isTaken)));
        }
        addBuffer(document, buffer);
    }
    return std::move(clip.graphs.front());
}

void writeClipboard(Document clip, const std::filesystem::path& folder) {
    rebasePaths(clip, folder, {});
    // The paths are part of the hash, and facts that look stale are not written.
    if (clip.facts) {
        clip.facts->edit().sourceHash = clip.codeHash();
    }
    QGuiApplication::clipboard()->setText(qt(writeDocument(clip)));
}

Document readClipboard(const std::filesystem::path& folder) {
    const QString text = QGuiApplication::clipboard()->text();
    if (!text.contains("\"heddle\"")) {
        throw Error("The clipboard holds no nodes. Select some and copy them first.");
    }
    Document clip = readDocument(utf8(text), "The clipboard");
    makePathsRelative(clip, folder);
    return clip;
}

} // namespace heddle::ui

#include "ui/panels/source/OwnCodeEditor.h"

#include "ui/panels/source/KernelLibrary.h"
#include "ui/widgets/Text.h"

#include <QScopedValueRollback>

namespace heddle::ui {

OwnCodeEditor::OwnCodeEditor(DocumentState& document, Kind kind)
    : SourceEditor(&document.undoStack()), m_document(document), m_kind(kind) {
    connect(this, &SourceEditor::textChanged, this, &OwnCodeEditor::storeText);
    connect(this, &SourceEditor::phraseEnded, &document, &DocumentState::endMerge);
    connect(&document, &DocumentState::changed, this, &OwnCodeEditor::followDocument);
    connect(&document, &DocumentState::opened, this, [this] { showLine(1); });
    followDocument();
    showLine(1);
}

void OwnCodeEditor::storeText() {
    if (m_following) {
        return;
    }
    // Highlighting also reports a change, and must not rewrite a file's line ends.
    const QString text = toPlainText();
    if (text != qt(m_code).remove('\r').replace(QChar::Nbsp, ' ')) {
        m_code = utf8(text);
        m_document.editOwnCode(
            m_kind == Kind::Call ? tr("Edit the host code") : tr("Edit the source"),
            [this](Document& edited, Graph& /*graph*/) { setOwnCode(edited, m_kind, m_code); },
            MergeKey(utf8(objectName())));
    }
}

void OwnCodeEditor::followDocument() {
    const Document& shown = m_document.get();
    std::string code = ownCode(shown, m_kind);
    const bool isReplaced = code != m_code;
    if (isReplaced) {
        const QScopedValueRollback following(m_following, true);
        m_code = std::move(code);
        replaceText(qt(m_code).remove('\r'));
    }
    const SourceFacts* facts = shown.currentFacts();
    // While the user types, the last compile's marks stay on their lines.
    if (isReplaced || (facts != nullptr && shown.facts != m_facts) || !shown.hasCode()) {
        m_facts = facts != nullptr ? shown.facts : std::nullopt;
        setDiagnostics(facts != nullptr ? std::span(facts->diagnostics) : std::span<const Diagnostic>(),
                       m_kind == Kind::Call ? hostCodeName : "");
    }
}

} // namespace heddle::ui

#pragma once

#include "ui/model/DocumentState.h"
#include "ui/panels/source/SourceEditor.h"

namespace heddle::ui {

/// Edits a text that is a part of the document: its source for Kind::Kernel, or its host code for Kind::Call.
class OwnCodeEditor : public SourceEditor {
public:
    OwnCodeEditor(DocumentState& document, Kind kind);

    /// What the marks come from. They are older than the text while the user types.
    const SourceFacts* markedFacts() const { return m_facts ? &**m_facts : nullptr; }

private:
    void storeText();
    void followDocument();

    DocumentState& m_document;
    Kind m_kind;
    std::string m_code;
    std::optional<Shared<SourceFacts>> m_facts;
    bool m_following = false;
};

} // namespace heddle::ui

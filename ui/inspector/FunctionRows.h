#pragma once

#include "ui/inspector/OperationDraft.h"

namespace heddle::ui {

/// The rows that choose the function of a kernel or a call.
class FunctionRows {
    Q_DECLARE_TR_FUNCTIONS(FunctionRows)

public:
    FunctionRows(Form& form, OperationDraft& draft) : m_form(form), m_draft(draft) {}

    void add(const Form::Row& row);
    void listDeclaredKernels();

private:
    struct Function {
        FunctionName name;
        /// Empty for the document's own source.
        std::string file;
    };

    Kind kind() const { return kindOf(m_draft.operation); }
    /// Those of the source and the linked files, as opposed to the library's.
    std::vector<Function> ownFunctions() const;
    std::vector<Choice> functionChoices();
    void chooseFunction(const FunctionName& name);

    Form& m_form;
    OperationDraft& m_draft;
    /// Functions found by their look in the code that has this hash.
    std::vector<Function> m_declared;
    std::vector<Function> m_declaredCalls;
    std::optional<std::uint64_t> m_codeHash;
    bool m_typesInstance = false;
};

} // namespace heddle::ui

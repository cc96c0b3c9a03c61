#pragma once

#include "engine/rules/Arguments.h"
#include "ui/inspector/OperationDraft.h"

namespace heddle::ui {

/// The rows of the arguments of a kernel or a call.
class ArgumentRows {
    Q_DECLARE_TR_FUNCTIONS(ArgumentRows)

public:
    ArgumentRows(Form& form, OperationDraft& draft) : m_form(form), m_draft(draft) {}

    /// The rows must be made again when this changes.
    QString layoutKey() const;
    void add();

private:
    void addUncompiledArgumentRows();
    void addArgumentRow(const ArgumentPlace& place, const QString& label, const std::optional<Parameter>& parameter,
                        const QString& help = {});
    void addArgumentList();
    void addPointerRow(const ArgumentPlace& place, const Form::Row& row, const Buffer& fresh);
    void addScalarRow(const ArgumentPlace& place, const Form::Row& row, const std::optional<Parameter>& parameter);
    void offerNamedArguments(TextField& field, const ArgumentPlace& place, bool withBuffers);
    /// Null if there is none.
    const Argument* argument(const ArgumentPlace& place) const;
    void setArgument(const ArgumentPlace& place, const Argument& value);
    /// A number, a formula, "null", a buffer's name or a conditional's. `parameter` may be null.
    Argument parseArgument(const QString& text, const ArgumentPlace& place, const Parameter* parameter,
                           Formulas& typed) const;

    Form& m_form;
    OperationDraft& m_draft;
};

/// The rows in which the user declares what a kernel reads and writes.
void addAccessRows(Form& form, OperationDraft& draft);
/// The offset and length of a range in a buffer.
void addRangeRows(Form& form, OperationDraft& draft, const QString& name, const std::string& key,
                  const Binding<BufferArgument>& range, const Form::Test& exists);

} // namespace heddle::ui

#pragma once

#include "engine/base/Error.h"
#include "engine/model/Document.h"

/// Any number of a node or a buffer may come from a formula over the document's constants. The field always holds the
/// result, so nothing that reads a graph needs to know.
namespace heddle {

using ConstantValues = std::map<std::string, Number, std::less<>>;

class ConstantError : public Error {
public:
    ConstantError(std::string name, std::string_view cause)
        : Error(fmt::format("Constant {}: {}.", name, cause)), constant(std::move(name)) {}

    std::string constant;
};

/// Constants may use each other in any order. Throws ConstantError naming the one that is wrong or circular.
ConstantValues evaluateConstants(const std::vector<Constant>& constants);
/// The constants, and the index of each repeated group at 0: all that a formula of the document may name.
ConstantValues formulaValues(const Document& document);
/// Throws Error quoting the formula.
Number evaluateFormula(const std::string& formula, const ConstantValues& constants);

/// One number inside an operation or a buffer.
struct NumberSlot {
    /// The path to it in the file: "count", "grid/0", "from/offset", "args/2", "args/1/struct/shape.rows".
    std::string key;
    std::variant<std::uint64_t*, int*, Number*> place;

    Number get() const;
    /// Throws Error if the field cannot hold it.
    void set(const Number& value) const;
};

/// Those that are present, so not an empty optional field.
std::vector<NumberSlot> numberSlots(Operation& operation);
std::vector<NumberSlot> numberSlots(Buffer& buffer);

/// Null for the kinds of operation that have no numbers to compute.
Formulas* formulasOf(Operation& operation);
const Formulas* formulasOf(const Operation& operation);

/// Computes the slot from the formula and keeps the formula; a plain number removes it. The slot must be present.
void setFormula(Operation& operation, const std::string& key, const std::string& formula,
                const ConstantValues& constants);
void setFormula(Buffer& buffer, const std::string& key, const std::string& formula, const ConstantValues& constants);

/// Brings what a document derives up to date after any edit: every formula's result, the template instances and the
/// later repeats of each group. A formula is dropped if an edit has removed or overwritten its number. Throws Error
/// naming the node and the field. With the resolved document that it was edited from, it need not read the nodes that
/// the two share.
void resolve(Document& document, const Document* before = nullptr);

/// Gives the operation's formulas fresh results. Throws Error naming the node and the field.
void recompute(Operation& operation, const NodeName& name, const ConstantValues& constants);

/// Changes or adds a constant, and resolves. Throws Error and changes nothing.
void setConstant(Document& document, const std::string& name, const std::string& formula);

} // namespace heddle

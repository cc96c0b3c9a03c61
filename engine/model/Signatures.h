#pragma once

#include "engine/model/Document.h"

#include <span>

/// A launch lists its arguments by position. These keep each with its parameter when a kernel's signature changes.
namespace heddle {

/// The parameters that the document's launches of the function are in the order of. Null if they were never known.
const std::vector<Parameter>* signatureOf(const Document& document, const FunctionName& function);
/// The same for each function that the document launches.
std::map<FunctionName, std::vector<Parameter>> launchedSignatures(const Document& document);
/// Of every graph and stream program.
void forEachOperation(const Document& document, const std::function<void(const Operation&)>& use);

/// As in NumberSlot::key and Kernel::guessed. `member` is empty for the whole argument.
std::string argumentKey(std::size_t index, std::string_view member = {});
/// Whether it only holds the place of an argument that has no value yet.
bool isMissing(const Argument& argument);

/// Where the value for a parameter comes from.
struct ArgumentOrigin {
    /// Among the old arguments. Nothing leaves the new one missing.
    std::optional<std::size_t> index;
    bool isGuess = false;
};

/// One for each of `to`: the parameter of that name, or else one that seems to have been renamed.
std::vector<ArgumentOrigin> matchParameters(std::span<const Parameter> from, std::span<const Parameter> to);
/// Formulas and marks of guesses go with their arguments.
void rearrangeArguments(Kernel& kernel, std::span<const ArgumentOrigin> origins);
/// For an operation that was made for one document, and is now used in another or in a later version.
void followSignature(Operation& operation, const Document& from, const Document& to);

/// Sets the document's facts, and rearranges the arguments of each launch whose kernel has other parameters now.
/// Returns a sentence for each kernel whose arguments changed their order or became fewer, since no rule will tell.
std::vector<std::string> takeFacts(Document& document, Shared<SourceFacts> facts);

} // namespace heddle

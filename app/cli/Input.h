#pragma once

#include "app/cli/Commands.h"
#include "engine/base/OutputTarget.h"
#include "engine/formats/OpenFile.h"

namespace heddle::cli {

/// The file as it is, joined to its dump. What is missing from it, such as after a cut, is said on standard error.
FileContents openWithWarning(const Input& input);
/// The contents' document, with --set applied and its files linked. A trace is refused, since it has no code.
Document preparedDocument(const FileContents& contents, const Input& input);

/// A document comes prepared, and anything else refuses --set.
FileContents openInput(const Input& input);
/// Compiles the prepared document unless it has its facts. They stay stale where nothing can be compiled.
void refreshFacts(Document& document, const Input& input);
/// The prepared document, with facts that are current wherever a toolkit allows.
Document openCompiled(const Input& input);
/// The file itself, its dump, and the files that it links.
Paths filesOf(const Input& input, const Document& document);

/// Changes the constants that --set names, all at once.
void applySettings(const Input& input, Document& document);
/// The two sides of "A=B". Anything else is bad usage of `option`, whose right `form` the message shows.
std::pair<std::string, std::string> splitAssignment(const std::string& text, std::string_view option,
                                                    std::string_view form);

/// Without a name, the first. An unknown name is bad usage, and the message lists the known ones.
const Graph& pickGraph(const Document& document, const std::optional<std::string>& name, const std::string& file);
/// A position in Trace::graphs. Without a name, the busiest.
std::size_t pickTracedGraph(const Trace& trace, const std::optional<std::string>& name, const std::string& file);
const StreamProgram& pickStreamProgram(const Document& document, const std::string& name, const std::string& file);
const Buffer& pickBuffer(const Document& document, const std::string& name, const std::string& file);
void requireConstant(const Document& document, const std::string& name, const std::string& file);

} // namespace heddle::cli

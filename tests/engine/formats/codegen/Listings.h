#pragma once

#include "engine/formats/codegen/Listing.h"
#include "tests/engine/formats/codegen/Programs.h"

namespace heddle::test {

/// With its linked files, and with current facts if there is a compiler.
Document compiledDocument(const QString& path);

/// A listing, and the graph that it concerns.
struct Listed {
    QString name;
    /// Of the document.
    QString path;
    /// It has only that graph.
    Document document;
    exporting::Language language = exporting::Language::Cpp;
    QString code;
};

/// One for each graph and stream program of the document. The code stops short of the launch, since no buffer is
/// filled.
QList<Listed> listingsOf(const QString& path, exporting::Language language);

/// On the example attachment-lifetimes: an instantiation, a launch, a node update of `scale` to a gain of 3, the
/// release of its old user object, a clone, and its destruction. It leaves the document as edited.
ActionsToList lifetimeActions(Document& document);
/// The life of a pool, and a trim and a reset of graph memory.
std::vector<JournalEntry> memoryActions();
/// The listing of that example, and then the calls of all those actions.
Listed everyAction(exporting::Language language);

/// Writes a program that gives the listing its kernels and whatever else it leaves to the reader, and that fails if a
/// call does. Gives its path.
QString writeProgram(const Listed& listed, const QDir& folder);

} // namespace heddle::test

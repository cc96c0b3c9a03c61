#include "ui/shell/Examples.h"

#include "engine/base/Error.h"
#include "engine/formats/OpenFile.h"
#include "ui/model/Shipped.h"
#include "ui/widgets/Text.h"

#include <QRegularExpression>

namespace heddle::ui {

QFileInfoList exampleFiles() {
    const std::optional<QDir> folder = shippedFolder("examples");
    if (!folder) {
        return {};
    }
    QFileInfoList files = folder->entryInfoList({"*.heddle", "*.hrec"}, QDir::Files, QDir::Name);
    files.removeIf([&](const QFileInfo& file) {
        return file.suffix() == "hrec" && folder->exists(file.completeBaseName() + ".heddle");
    });
    return files;
}

QString exampleTitle(const QFileInfo& file) {
    QStringList words = file.completeBaseName().split('-');
    std::ranges::replace(words, QString("pdl"), QString("PDL"));
    std::ranges::replace(words, QString("pytorch"), QString("PyTorch"));
    const QString title = words.join(' ');
    return title.left(1).toUpper() + title.mid(1);
}

QString exampleBlurb(const QFileInfo& file) {
    if (file.suffix() == "hrec") {
        return file.baseName().startsWith("llama") ? "A decode loop, with the source line and tensors of each node"
                                                   : "A recording of a whole program, which ran unchanged";
    }
    try {
        const FileContents contents = openFile(file.filesystemFilePath());
        const Document& document = documentOf(contents);
        const QString firstLine = document.snapshot ? "// One launch of a program, with a NaN to find"
                                                    : qt(*document.source).section('\n', 0, 0);
        const bool recorded = file.dir().exists(file.completeBaseName() + ".hrec");
        return qt(counted(document.graphs.front().nodes.size(), "node")) + (recorded ? " · recorded" : "") +
               (firstLine.startsWith("//")
                    ? " · " + firstLine.mid(2).section(QRegularExpression("[.:](\\s|$)"), 0, 0).trimmed()
                    : "");
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace heddle::ui

#include "ui/shell/Examples.h"

#include "ui/model/Shipped.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>

namespace heddle::ui {
namespace {

std::vector<Example> readExamples() {
    const std::optional<QDir> folder = shippedFolder("examples");
    QFile list(folder ? folder->filePath("examples.json") : QString());
    if (!folder || !list.open(QIODevice::ReadOnly)) {
        return {};
    }
    std::vector<Example> examples;
    const QJsonArray entries = QJsonDocument::fromJson(list.readAll()).array();
    for (const QJsonValue entry : entries) {
        if (const QFileInfo file(*folder, entry["file"].toString()); file.isFile()) {
            examples.push_back({file, entry["title"].toString(), entry["blurb"].toString(), entry["caption"].toString(),
                                entry["panel"].toString(), entry["select"].toString()});
        }
    }
    return examples;
}

} // namespace

const std::vector<Example>& shippedExamples() {
    static const std::vector<Example> examples = readExamples();
    return examples;
}

const Example* exampleAt(const FilePath& path) {
    const auto found = std::ranges::find_if(shippedExamples(), [&](const Example& example) {
        std::error_code missing;
        return std::filesystem::equivalent(example.file.filesystemFilePath(), path, missing);
    });
    return found == shippedExamples().end() ? nullptr : &*found;
}

} // namespace heddle::ui

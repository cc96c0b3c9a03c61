#include "app/cli/Input.h"

#include "app/cli/GpuClient.h"
#include "app/cli/Terminal.h"

#include <QSaveFile>

namespace heddle::cli {
namespace {

template <class Item>
const Item& pickByName(const std::vector<Item>& items, const std::string& name, std::string_view what,
                       const std::string& file) {
    std::vector<std::string_view> known;
    for (const Item& item : items) {
        if (item.name.text == name) {
            return item;
        }
        known.push_back(item.name.text);
    }
    const std::string choice = known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", "));
    throw FileError(file, fmt::format("there is no {} called \"{}\"; it has {}", what, name, choice));
}

[[noreturn]] void refuseOutput(const QSaveFile& output) {
    throw FileError(output.fileName().toStdString(), "cannot be written: " + output.errorString().toStdString());
}

} // namespace

FileContents openInput(const std::string& file) {
    FileContents contents = openFile(file);
    if (const auto* recording = std::get_if<Recording>(&contents); recording && !recording->damage.empty()) {
        printMessage(fmt::format("heddle: {}: only the start was read: {}", file, recording->damage));
    }
    return contents;
}

Document openCompiled(const std::string& file) {
    Document document = documentOf(openInput(file));
    refreshFacts(document);
    return document;
}

const Graph& pickDefinition(const Document& document, const std::optional<std::string>& name, const std::string& file) {
    return name ? pickByName(document.definitions, *name, "definition", file) : document.definitions.front();
}

const StreamProgram& pickStreamProgram(const Document& document, const std::string& name, const std::string& file) {
    return pickByName(document.streamPrograms, name, "stream program", file);
}

void writeOutput(const std::string& file, std::string_view bytes) {
    QSaveFile output(QString::fromStdString(file));
    if (!output.open(QIODevice::WriteOnly) || output.write(bytes.data(), std::ssize(bytes)) < 0 || !output.commit()) {
        refuseOutput(output);
    }
}

void probeOutput(const std::string& file, const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
        if (std::error_code absent; std::filesystem::equivalent(file, input, absent)) {
            throw FileError(file, "is an input, and the output would replace it");
        }
    }
    if (QSaveFile output(QString::fromStdString(file)); !output.open(QIODevice::WriteOnly)) {
        refuseOutput(output);
    }
}

} // namespace heddle::cli

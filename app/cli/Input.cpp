#include "app/cli/Input.h"

#include "app/cli/GpuClient.h"
#include "app/cli/Terminal.h"
#include "engine/formats/Counts.h"
#include "engine/formats/OpenJob.h"
#include "engine/model/Formulas.h"
#include "engine/model/LinkedPaths.h"
#include "engine/model/Linker.h"
#include "engine/trace/Trace.h"

#include <fmt/format.h>

namespace heddle::cli {
namespace {

const std::string& nameOf(const Constant& constant) {
    return constant.name;
}
template <class Item>
const std::string& nameOf(const Item& item) {
    return item.name.text;
}

template <class Item>
const Item& pickByName(const std::vector<Item>& items, const std::string& name, std::string_view what,
                       const std::string& file) {
    std::vector<std::string_view> known;
    for (const Item& item : items) {
        if (nameOf(item) == name) {
            return item;
        }
        known.push_back(nameOf(item));
    }
    const std::string choice = known.empty() ? "none" : fmt::format("{}", fmt::join(known, ", "));
    throw FileError(file, fmt::format("there is no {} called \"{}\"; it has {}", what, name, oneLine(choice)));
}

std::filesystem::path folderOf(const Input& input) {
    return std::filesystem::absolute(input.file).parent_path();
}

Linker linkerOf(const Input& input) {
    Linker linker(folderOf(input), input.allowOutside ? FileAccess::Anywhere : FileAccess::DocumentFolder);
    if (input.allowHostCode) {
        linker.allowHostCode();
    }
    return linker;
}

bool awaitsConsent(const Document& document) {
    return std::ranges::any_of(document.linked.problems, &LinkProblem::needsConsent);
}

void askForConsent(const Document& document, const Input& input) {
    if (awaitsConsent(document)) {
        printMessage(
            fmt::format("heddle: {} names files outside its folder. Pass --allow-outside to read them.", input.file));
    }
}

} // namespace

FileContents openWithWarning(const Input& input) {
    if (input.dump && !input.others.empty()) {
        throw CommandError(Exit::BadInput, "--graph joins a dump to one trace, not to the files of a job");
    }
    FileContents contents = input.dump ? openTogether(input.file, *input.dump)
                                       : openFiles(input.file, Paths(input.others.begin(), input.others.end()));
    for (const std::string& warning : warningsOf(contents)) {
        printMessage(fmt::format("heddle: {}: warning: {}", input.file, warning));
    }
    return contents;
}

Document preparedDocument(const FileContents& contents, const Input& input) {
    if (!hasCode(contents)) {
        throw FileError(input.file, "shows another program's graphs, without their kernels' code or buffers, so Heddle "
                                    "cannot run them or write them as a program; it can report on them, and export "
                                    "them to dot, svg, png, trace or csv");
    }
    Document document = documentOf(contents);
    applySettings(input, document);
    LinkedFiles onDisk = linkerOf(input).link(document);
    if (traceOf(contents)) {
        document.linked.allowsHostCode = onDisk.allowsHostCode;
        // It holds data and compiled code by hash alone.
        for (LinkedFile& file : document.linked.files) {
            if (const LinkedFile* same = onDisk.find(file.path); same != nullptr && *same == file) {
                file = *same;
            }
        }
        return document;
    }
    document.linked = std::move(onDisk);
    askForConsent(document, input);
    return document;
}

void refreshFacts(Document& document, const Input& input) {
    const bool hasAsked = awaitsConsent(document);
    Linker linker = linkerOf(input);
    for (const std::string& notice :
         compileAndLink(document, linker, [&] { return compileCode(document, input.machine); })) {
        printMessage(fmt::format("heddle: {}: {}", input.file, notice));
    }
    if (!hasAsked) {
        askForConsent(document, input);
    }
}

FileContents openInput(const Input& input) {
    FileContents contents = openWithWarning(input);
    if (std::holds_alternative<Document>(contents)) {
        return preparedDocument(contents, input);
    }
    if (!input.settings.empty()) {
        throw FileError(input.file, "is a recording, dump or trace, and --set cannot change what was measured");
    }
    return contents;
}

Document openCompiled(const Input& input) {
    Document document = preparedDocument(openWithWarning(input), input);
    refreshFacts(document, input);
    return document;
}

Paths filesOf(const Input& input, const Document& document) {
    Paths files = linkedPaths(document.linked, folderOf(input));
    std::ranges::copy(filesNamedBy(input.file, Paths(input.others.begin(), input.others.end())),
                      std::back_inserter(files));
    if (input.dump) {
        files.emplace_back(*input.dump);
    }
    return files;
}

void applySettings(const Input& input, Document& document) {
    for (const std::string& setting : input.settings) {
        const auto [name, formula] = splitAssignment(setting, "--set", "NAME=VALUE");
        requireConstant(document, name, input.file);
        std::ranges::find(document.constants, name, &Constant::name)->formula = formula;
    }
    try {
        resolve(document);
    } catch (const Error& error) {
        throw FileError(input.file, fmt::format("with {}: {}", fmt::join(input.settings, ", "), error.what()));
    }
}

std::pair<std::string, std::string> splitAssignment(const std::string& text, std::string_view option,
                                                    std::string_view form) {
    const std::size_t sign = text.find('=');
    if (sign == 0 || sign == std::string::npos || sign + 1 == text.size()) {
        throw CommandError(Exit::BadInput, fmt::format("{}: \"{}\" is not {}", option, text, form));
    }
    return {text.substr(0, sign), text.substr(sign + 1)};
}

const Buffer& pickBuffer(const Document& document, const std::string& name, const std::string& file) {
    return pickByName(document.buffers, name, "buffer", file);
}

void requireConstant(const Document& document, const std::string& name, const std::string& file) {
    pickByName(document.constants, name, "constant", file);
}

const Graph& pickGraph(const Document& document, const std::optional<std::string>& name, const std::string& file) {
    return name ? pickByName(document.graphs, *name, "graph", file) : document.graphs.front();
}

std::size_t pickTracedGraph(const Trace& trace, const std::optional<std::string>& name, const std::string& file) {
    if (trace.graphs.empty()) {
        throw FileError(file, "holds no CUDA graph; heddle report sums up its other work");
    }
    const std::vector<Graph>& graphs = trace.document.graphs;
    return name ? &pickByName(graphs, *name, "graph", file) - graphs.data() : busiestGraph(trace).index;
}

const StreamProgram& pickStreamProgram(const Document& document, const std::string& name, const std::string& file) {
    return pickByName(document.streamPrograms, name, "stream program", file);
}

} // namespace heddle::cli

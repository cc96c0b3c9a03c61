#include "tests/engine/formats/codegen/Listings.h"

#include "engine/formats/OpenFile.h"
#include "engine/formats/codegen/CppUsersCode.h"
#include "engine/model/Linker.h"
#include "engine/predict/Capture.h"
#include "engine/protocol/Client.h"
#include "engine/protocol/Predictor.h"
#include "tests/support/Suite.h"

#include <algorithm>

namespace heddle::test {
namespace {

using exporting::Language;
using exporting::Outline;

/// As narrow as the panel gets, so that most statements are broken.
constexpr std::size_t narrowColumns = 32;

QString upToLaunch(const Listing& listing) {
    return QString::fromStdString(listing.text())
        .section(listing.language == Language::Cpp ? "cudaGraphLaunch(" : "executable.launch(", 0, 0);
}

std::string cppAround(const Listed& listed, const ExportPaths& paths) {
    const Outline outline(Language::Cpp, listed.document, listed.document.graphs.front(), paths);
    return fmt::format(R"(//     {} listing.cu -o listing -lcuda {}
{}{}
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdint>
#include <cstdio>
{}
int main() {{
{}
const cudaError_t error = cudaGetLastError();
std::puts(cudaGetErrorString(error));
return error != cudaSuccess;
}}
)",
                       fmt::join(nvccCommand(outline), " "), fmt::join(libraryOptions(outline), " "),
                       cppPrelude(outline), outline.kernelSource(),
                       outline.topology().contains(Kind::Call) ? listed.document.build.hostCode() : std::string(),
                       listed.code.toStdString());
}

/// It takes the kernels from the export, which lies beside it.
std::string pythonAround(const Listed& listed, const ExportPaths& paths) {
    const Outline exported(Language::Python, listed.document, listed.document.graphs.front(), paths);
    const exporting::Listable listable = exporting::listableOf({listed.document});
    const Outline outline(Language::Python, listable);
    std::string names;
    for (const auto& [name, facts] : outline.kernels()) {
        names += fmt::format("{} = Kernels(device).{}\n", outline.identifier(name), exported.identifier(name));
    }
    for (const exporting::NamedBuffer& named : outline.buffers()) {
        names += fmt::format("{} = int(driver.cuMemAlloc({})[1])\n", named.identifier, named.buffer->size().value);
    }
    return fmt::format(R"(from exported import *
import cuda.bindings.driver
from cuda.core import Device, DeviceMemoryResource, DeviceMemoryResourceOptions, GraphMemoryResource, launch

class CheckedDriver:
    def __getattr__(self, name):
        member = getattr(cuda.bindings.driver, name)
        def call(*arguments):
            outcome = member(*arguments)
            assert outcome[0] == 0, (name, outcome)
            return outcome
        return call if name.startswith("cu") and name[2].isupper() else member

driver = CheckedDriver()
device = Device()
device.set_current()
{}
{})",
                       names, listed.code.toStdString());
}

} // namespace

Document compiledDocument(const QString& path) {
    Document document = documentOf(openFile(path.toStdString()));
    Linker linker(QFileInfo(path).absolutePath().toStdString());
    linker.allowHostCode();
    document.linked = linker.link(document);
    Client client;
    compileAndLink(document, linker, [&]() -> std::optional<SourceFacts> {
        for (const Event& event : client.ask(CompileRequest{document.code()}, std::chrono::minutes(2))) {
            if (const auto* compiled = std::get_if<Compiled>(&event)) {
                return compiled->facts;
            }
        }
        return std::nullopt;
    });
    return document;
}

QList<Listed> listingsOf(const QString& path, Language language) {
    const Document document = compiledDocument(path);
    QList<Listed> all;
    const auto add = [&](const std::string& name, const Graph& graph, const Listing& listing) {
        all << Listed{QFileInfo(path).baseName() + '-' + QString::fromStdString(name), path, withOnly(document, graph),
                      language, upToLaunch(listing)};
    };
    for (std::size_t index = 0; index < document.graphs.size(); ++index) {
        const Graph& graph = document.graphs[index];
        add(graph.name.text, graph, listGraph({document, index}, {language, narrowColumns}));
    }
    for (const StreamProgram& program : document.streamPrograms) {
        add("capture-" + program.name.text, predictCapture(program).graph,
            listCapture(document, program, {language, narrowColumns}));
    }
    return all;
}

ActionsToList lifetimeActions(Document& document) {
    constexpr ExecutableId id{1};
    Predictor predictor;
    ActionsToList actions{.isLive = true};
    const auto note = [&](const std::vector<JournalEntry>& entries) {
        std::ranges::copy(entries, std::back_inserter(actions.journal));
    };
    const auto apply = [&] { note(predictor.serve(ApplyRequest{runRequestFor({.id = id, .version = document}, 1)})); };
    apply();
    note(predictor.serve(StepRequest{step::Launch{id}}));
    std::get<Kernel>(document.graphs.front().nodes.front().edit().operation).arguments.back() = Number::real(3);
    apply();
    note(predictor.idle());
    const std::vector<JournalEntry> cloning = predictor.serve(StepRequest{step::Clone{id}});
    note(cloning);
    note(predictor.serve(StepRequest{step::Destroy{std::get<OwnerMade>(cloning.at(1).what).id}}));
    actions.applied = document;
    return actions;
}

std::vector<JournalEntry> memoryActions() {
    constexpr SourceId pool{4};
    const auto described = [&](PoolSettings settings) {
        return JournalEntry{{}, SourceDescribed{pool, SourceKind::OwnedPool, "pool 1", settings}};
    };
    const auto step = [](StepKind kind, std::string label, SourceId source) {
        return JournalEntry{{}, StepTaken{kind, std::move(label), {}, source}};
    };
    return {{{}, SourceDescribed{graphMemory, SourceKind::GraphAllocator, "graph memory"}},
            step(StepKind::Configure, "make pool 1", pool),
            described({}),
            step(StepKind::Configure, "configure pool 1", pool),
            described({.releaseThreshold = {4096}, .opportunistic = false}),
            step(StepKind::Allocate, "allocate 1 KiB", pool),
            {{}, Allocated{.id = {1}, .source = pool, .size = {1024}}},
            step(StepKind::Free, "free 1 KiB", pool),
            {{}, Freed{{1}}},
            step(StepKind::Synchronize, "synchronise", {}),
            step(StepKind::Trim, "trim", pool),
            step(StepKind::ResetHigh, "reset high marks", pool),
            step(StepKind::Destroy, "destroy pool 1", pool),
            step(StepKind::ResetHigh, "reset high marks", graphMemory),
            step(StepKind::Trim, "trim", graphMemory)};
}

Listed everyAction(Language language) {
    Listed listed = listingsOf(resourcePath("examples/attachment-lifetimes.heddle"), language).front();
    listed.name = "actions";
    ActionsToList actions = lifetimeActions(listed.document);
    std::ranges::copy(memoryActions(), std::back_inserter(actions.journal));
    if (language == Language::Cpp) {
        listed.code += "cudaUserObject_t scale_v1, scale_v2, fetch_v1;\nvoid *data = &exec, *block1;\n"
                       "cudaHostFn_t destroy = [](void*) {};\ncudaGraph_t clone1;\ncudaMemPool_t pool_1;\n"
                       "int device = 0;\n";
    }
    const auto append = [&] {
        Listing listing = listActions({listed.document}, actions, {language, narrowColumns});
        if (language == Language::Cpp) {
            for (const std::size_t heading : listing.headings) {
                listing.lines[heading].insert(0, "} { ");
            }
            listing.lines.insert(listing.lines.begin(), "{");
            listing.lines.emplace_back("}");
        }
        listed.code += QString::fromStdString(listing.text());
    };
    append();
    // A pending edit hides the values of earlier updates, so it gets a listing of its own.
    actions.journal.clear();
    std::get<Memcpy>(listed.document.graphs.front().nodes.back().edit().operation).from.buffer = BufferName("x");
    append();
    return listed;
}

QString writeProgram(const Listed& listed, const QDir& folder) {
    folder.mkpath(".");
    const bool isCpp = listed.language == Language::Cpp;
    const QString file = folder.absoluteFilePath(isCpp ? "listing.cu" : "listing.py");
    const ExportPaths paths{listed.path.toStdString(), file.toStdString()};
    if (!isCpp) {
        writeFile(folder.filePath("exported.py"),
                  QByteArray::fromStdString(exportPython(listed.document, listed.document.graphs.front(), paths)));
    }
    writeFile(file, QByteArray::fromStdString(isCpp ? cppAround(listed, paths) : pythonAround(listed, paths)));
    return file;
}

} // namespace heddle::test

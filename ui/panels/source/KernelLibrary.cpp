#include "ui/panels/source/KernelLibrary.h"

#include "engine/model/Edits.h"
#include "engine/model/Signatures.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Guesses.h"
#include "ui/widgets/Text.h"

#include <QFile>
#include <QRegularExpression>

#include <algorithm>
#include <fmt/ranges.h>

/// Qt's macro works only outside namespaces.
static void loadKernelResources() {
    Q_INIT_RESOURCE(kernels);
}

namespace heddle::ui {
namespace {

std::string libraryText(const std::string& name) {
    loadKernelResources();
    QFile file(":/kernels/" + qt(name) + ".cu");
    return file.open(QIODevice::ReadOnly | QIODevice::Text) ? file.readAll().toStdString() : std::string();
}

std::string textNamed(const LibraryKernel& entry, const std::string& name) {
    std::string text = libraryText(entry.name.text);
    return text.replace(text.find("void " + entry.name.text + '(') + 5, entry.name.text.size(), name);
}

/// The last line of a source need not end.
bool holdsText(const std::string& source, std::string_view text) {
    return source.find(text.substr(0, text.size() - 1)) != std::string::npos;
}

Buffer floats(const char* name, std::uint64_t count, Pattern pattern = Pattern::Zeros) {
    return {BufferName(name), ElementType::F32, count, MemoryKind::Device, pattern};
}

std::vector<LibraryKernel> makeLibrary() {
    const Buffer x = floats("x", 4096, Pattern::Sine);
    const Buffer y = floats("y", 4096);
    const ElementCount n;
    const Dim3 grid{16};
    const Dim3 block{256};
    const auto whole = Number::integer;
    return {{FunctionName("fill"), "Sets every element", grid, block, {x, n, whole(1)}},
            {FunctionName("saxpy"), "y = a·x + y", grid, block, {x, y, n, whole(2)}, 1},
            {FunctionName("reduce"), "Sums a buffer", {1}, {1024}, {y, floats("sum", 1), n}, 1},
            {FunctionName("stencil"), "One step of heat diffusion", grid, block, {x, y, n, Number::real(0.25)}, 1},
            {FunctionName("matmul"),
             "Matrix product",
             {8, 8},
             {16, 16},
             {floats("a", 16384, Pattern::Random), floats("b", 16384, Pattern::Random), floats("c", 16384), whole(128)},
             2},
            {FunctionName("spin"), "Busy for a given time", {1}, {32}, {whole(50)}, 0, true},
            {FunctionName("produce"), "PDL producer", grid, block, {x, n, whole(20), whole(120)}, 0, true},
            {FunctionName("consume"), "PDL consumer", grid, block, {x, y, n, whole(2), whole(30), whole(20)}, 1, true}};
}

std::vector<LibraryKernel> makeCallLibrary() {
    const Buffer x = floats("x", 4096, Pattern::Sine);
    const ElementCount n;
    const ScratchBuffer scratch{{1U << 20U}};
    const auto whole = Number::integer;
    const auto call = [](const char* name, const char* summary, const char* library,
                         decltype(LibraryKernel::arguments) arguments, std::size_t output) {
        return LibraryKernel{.name = FunctionName(name),
                             .summary = summary,
                             .arguments = std::move(arguments),
                             .output = output,
                             .kind = Kind::Call,
                             .library = library};
    };
    return {call("gemm", "Matrix product, with cuBLAS", "cublas",
                 {floats("a", 16384, Pattern::Random), floats("b", 16384, Pattern::Random), floats("c", 16384),
                  whole(128), whole(128), whole(128), whole(1), whole(0), ScratchBuffer{{4U << 20U}}},
                 2),
            call("fft", "Complex FFT, with cuFFT", "cufft",
                 {floats("signal", 8192, Pattern::Sine), floats("spectrum", 8192), whole(4096), whole(1), scratch}, 1),
            call("reduceSum", "Sum, with CUB", "", {x, floats("sum", 1), n, scratch}, 1),
            call("inclusiveScan", "Prefix sums, with CUB", "", {x, floats("prefixes", 4096), n, scratch}, 1),
            call("sortKeys", "Radix sort, with CUB", "", {x, floats("sorted", 4096), n, scratch}, 1)};
}

/// A kernel that is told the element count can work on a buffer of any size.
const Buffer* existingBufferFor(const Buffer& wanted, bool anySize, bool isOutput, const Document& document) {
    const Buffer* existing = document.find(wanted.name);
    const bool suits = existing != nullptr && existing->type == wanted.type &&
                       existing->count >= (anySize ? 1 : wanted.count) &&
                       (!isOutput || mayGuessAsOutput(*existing, wanted.name.text, document));
    return suits ? existing : nullptr;
}

} // namespace

std::span<const LibraryKernel> kernelLibrary(Kind kind) {
    static const std::vector<LibraryKernel> kernels = makeLibrary();
    static const std::vector<LibraryKernel> calls = makeCallLibrary();
    return kind == Kind::Call ? calls : kernels;
}

const LibraryKernel* findLibraryKernel(const FunctionName& name, Kind kind) {
    const auto found = std::ranges::find(kernelLibrary(kind), name, &LibraryKernel::name);
    return found == kernelLibrary(kind).end() ? nullptr : &*found;
}

bool holdsLibraryKernel(const Document& document, const LibraryKernel& entry) {
    return holdsText(ownCode(document, entry.kind), textNamed(entry, entry.name.text));
}

std::string ownCode(const Document& document, Kind kind) {
    return kind == Kind::Call ? fmt::format("{}", fmt::join(document.build.hostSource, "\n")) : *document.source;
}

void setOwnCode(Document& document, Kind kind, std::string text) {
    if (kind != Kind::Call) {
        document.source = std::move(text);
        return;
    }
    document.build.hostSource.clear();
    for (const QString& line : text.empty() ? QStringList() : qt(text).split('\n')) {
        document.build.hostSource.push_back(utf8(line));
    }
}

FunctionName addLibrarySource(const LibraryKernel& entry, Document& document) {
    std::string code = ownCode(document, entry.kind);
    std::vector<DeclaredKernel> declared = declaredKernels(*document.source);
    std::ranges::copy(declaredKernels(document.build.hostCode(), Kind::Call), std::back_inserter(declared));
    const std::string name = uniqueName(entry.name.text, [&](const std::string& candidate) {
        return std::ranges::count(declared, FunctionName(candidate), &DeclaredKernel::name) > 0 &&
               !holdsText(code, textNamed(entry, candidate));
    });
    if (!holdsText(code, textNamed(entry, name))) {
        if (entry.needsTimer && code.find("void busyUntil(") == std::string::npos) {
            appendParagraph(code, libraryText("timer"));
        }
        appendParagraph(code, textNamed(entry, name));
        if (entry.kind == Kind::Call) {
            // Host code is kept as lines, so a last line break would be an empty line.
            code.pop_back();
        }
        setOwnCode(document, entry.kind, std::move(code));
    }
    if (!entry.library.empty() && std::ranges::count(document.build.libraries, entry.library) == 0) {
        document.build.libraries.push_back(entry.library);
    }
    return FunctionName(name);
}

void useLibraryKernel(const LibraryKernel& entry, Kernel& kernel, Document& document) {
    kernel = {addLibrarySource(entry, document), entry.grid, entry.block};
    const bool isToldCount = std::ranges::any_of(
        entry.arguments, [](const auto& given) { return std::holds_alternative<ElementCount>(given); });
    // The kernels index with an int, and step past the end once.
    std::uint64_t count = std::uint64_t{1} << 30U;
    const auto pass = Overloaded{
        [&](const Buffer& wanted) -> Argument {
            const std::size_t index = kernel.arguments.size();
            const Buffer* existing = existingBufferFor(wanted, isToldCount, index == entry.output, document);
            if (existing != nullptr) {
                kernel.guessed.insert(argumentKey(index));
            }
            const Buffer& buffer = existing != nullptr ? *existing : *document.find(addBuffer(document, wanted));
            count = wanted.count > 1 ? std::min(count, buffer.count) : count;
            return BufferArgument{{buffer.name}};
        },
        [&](ScratchBuffer scratch) -> Argument {
            const BufferName made = addBuffer(document, {BufferName("workspace"), ElementType::U8, scratch.size.value});
            kernel.arguments.emplace_back(BufferArgument{{made}});
            return Number::natural(scratch.size.value);
        },
        [](const Number& number) -> Argument { return number; },
        [&](ElementCount) -> Argument { return Number::natural(count); }};
    for (const auto& argument : entry.arguments) {
        kernel.arguments.push_back(std::visit(pass, argument));
    }
}

std::vector<DeclaredKernel> declaredKernels(const std::string& source, Kind kind) {
    static const QRegularExpression hostFunction(
        R"(//[^\n]*|/\*.*?\*/|^(?:extern "C" )?void\s+(\w+)\s*\(\s*cudaStream_t\b)",
        QRegularExpression::DotMatchesEverythingOption | QRegularExpression::MultilineOption);
    static const QRegularExpression declaration(
        R"(//[^\n]*|/\*.*?\*/|\b__global__\b(?:\s|\bvoid\b|\b__\w+__\b(?:\s*\([^()]*\))?)*+(\w+)\s*\()",
        QRegularExpression::DotMatchesEverythingOption);
    const QString text = qt(source);
    std::vector<DeclaredKernel> kernels;
    qsizetype scanned = 0;
    int line = 1;
    for (const auto& match : (kind == Kind::Call ? hostFunction : declaration).globalMatch(text)) {
        const FunctionName name(utf8(match.captured(1)));
        if (!name.text.empty() && std::ranges::count(kernels, name, &DeclaredKernel::name) == 0) {
            line += static_cast<int>(QStringView(text).mid(scanned, match.capturedStart(1) - scanned).count('\n'));
            scanned = match.capturedStart(1);
            kernels.push_back({name, line});
        }
    }
    return kernels;
}

} // namespace heddle::ui

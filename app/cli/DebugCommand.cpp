#include "app/cli/Commands.h"
#include "app/cli/Input.h"
#include "app/cli/Job.h"
#include "app/cli/Json.h"
#include "app/cli/Outputs.h"
#include "app/cli/Terminal.h"
#include "engine/analysis/Snapshots.h"
#include "engine/model/BufferData.h"
#include "engine/predict/Executable.h"
#include "engine/trace/Sources.h"

namespace heddle::cli {

namespace {

/// With the one graph that is meant.
Document openSnapshot(const Input& input, const std::optional<std::string>& graphName) {
    const Document document = openCompiled(input);
    if (!document.snapshot) {
        throw FileError(input.file, "this is no snapshot; take one with heddle snapshot -o step.heddle -- PROGRAM");
    }
    return withOnly(document, pickGraph(document, graphName, input.file));
}

template <class Answer>
Answer askOnGpu(const Document& document, const Input& input, DebugRequest request) {
    Job job = jobOf(document, {.input = input}, std::move(request.state.wholeBuffers));
    admit(job);
    request.state = std::get<RunRequest>(std::move(job.request));
    auto [events, failure] = GpuClient(input.machine).ask(request, {});
    for (Event& event : events) {
        if (auto* answer = std::get_if<Answer>(&event)) {
            return std::move(*answer);
        }
    }
    const Failed cause = failure.value_or(Failed{FailureKind::Lost, "The GPU process gave no answer."});
    throw CommandError(cause.kind == FailureKind::Unavailable ? Exit::Unavailable
                       : cause.kind == FailureKind::Refused   ? Exit::BadInput
                                                              : Exit::Failed,
                       cause.message + (cause.kind == FailureKind::Fault ? " --first-fault finds the node." : ""));
}

/// The place and the text of a line, under a label.
std::string sourceText(std::string_view label, const SourceLine* line) {
    return line == nullptr ? ""
                           : fmt::format("\n  {} {}, in {}{}", label, placeName(*line), line->function,
                                         line->text.empty() ? "" : "\n    " + line->text);
}

std::string answerText(const Document& document, const DebugAnswer& answer) {
    std::string text = answer.message;
    if (const Node* node = answer.node ? document.graphs.front().find(*answer.node) : nullptr) {
        const std::string name = operatorOf(document, *node);
        text += sourceText(fmt::format("{} is {}", node->name.text, name.empty() ? "from" : name + " at"),
                           sourceOf(document, *node));
    }
    if (const Buffer* buffer = answer.buffer ? document.find(*answer.buffer) : nullptr) {
        text += sourceText(fmt::format("{} is {}, made at", buffer->name.text, shapeText(*buffer)),
                           sourceOf(document, *buffer));
    }
    return text;
}

std::string tensorsText(const Document& document, const NodeInspected& inspected) {
    Table table("lllrrrr");
    table.add({"Tensor", "Type", "", "Min", "Max", "Mean", "Not finite"});
    for (std::size_t index = 0; index < inspected.before.size(); ++index) {
        const BufferContents& before = inspected.before[index];
        const bool changes = index < inspected.after.size() && inspected.after[index].hash != before.hash;
        const auto add = [&](const BufferContents& contents, std::string name, std::string shape, std::string when) {
            table.add({std::move(name), std::move(shape), std::move(when), fmt::format("{:.5g}", contents.range.lowest),
                       fmt::format("{:.5g}", contents.range.highest), fmt::format("{:.5g}", contents.mean),
                       std::to_string(contents.notFinite)});
        };
        const Buffer& buffer = *document.find(before.name);
        add(before, before.name.text,
            shapeText(buffer) + (before.count < buffer.count ? fmt::format(", the first {}", before.count) : ""),
            changes || inspected.after.empty() ? "before" : "unchanged");
        if (changes) {
            add(inspected.after[index], "", "", "after");
        }
    }
    const std::string title =
        inspected.node.text + (inspected.after.size() < inspected.before.size() ? " faults." : "");
    return answerText(document, {.node = inspected.node, .message = title}) + "\n\n" + table.text();
}

Exit inspectNode(const Document& document, const DebugOptions& options, Format format) {
    const Node* node = document.graphs.front().find(NodeName(options.node.value()));
    if (node == nullptr) {
        throw FileError(options.input.file, fmt::format("there is no node called \"{}\"", options.node.value()));
    }
    DebugRequest request{.question = Question::Inspect, .node = node->name};
    std::vector<std::pair<SavedBuffer, bool>> saves;
    for (const bool isAfter : {false, true}) {
        for (const std::string& save : isAfter ? options.saves : options.savesBefore) {
            const auto [name, file] = splitAssignment(save, isAfter ? "--save" : "--save-before", "BUFFER=FILE");
            if (std::ranges::count(buffersUsed(node->operation), BufferName(name)) == 0) {
                throw FileError(options.input.file,
                                fmt::format("{} has no tensor called \"{}\"", node->name.text, name));
            }
            claimOutput(file, filesOf(options.input, document));
            saves.emplace_back(SavedBuffer{request.state.wholeBuffers.emplace_back(name), file}, isAfter);
        }
    }
    const auto inspected = askOnGpu<NodeInspected>(document, options.input, request);
    printResult(format == Format::Json ? jsonOf(document, inspected) : tensorsText(document, inspected));
    for (const auto& [save, isAfter] : saves) {
        const std::vector<BufferContents>& tensors = isAfter ? inspected.after : inspected.before;
        const auto contents = std::ranges::find(tensors, save.buffer, &BufferContents::name);
        if (contents == tensors.end()) {
            throw CommandError(Exit::Failed, save.file + " was not written, since the node faults");
        }
        writeBuffer(save.file, *document.find(save.buffer), contents->bytes);
    }
    return inspected.after.size() == inspected.before.size() ? Exit::Fine : Exit::Failed;
}

DebugAnswer compareSnapshots(const Document& document, const DebugOptions& options) {
    const Input input{.file = options.against.value(),
                      .allowOutside = options.input.allowOutside,
                      .allowHostCode = options.input.allowHostCode,
                      .machine = options.input.machine};
    const Document other = openSnapshot(input, {});
    const auto ours = askOnGpu<LaunchHashed>(document, options.input, {.question = Question::Hashes});
    const auto theirs = askOnGpu<LaunchHashed>(other, input, {.question = Question::Hashes});
    return firstParting({document, ours}, {other, theirs});
}

} // namespace

Exit debugCommand(const DebugOptions& options, Format format) {
    const Document document = openSnapshot(options.input, options.graphName);
    if (options.node) {
        return inspectNode(document, options, format);
    }
    const Question question = options.firstNan     ? Question::FirstNan
                              : options.firstFault ? Question::FirstFault
                                                   : Question::Serial;
    const DebugAnswer answer = options.against ? compareSnapshots(document, options)
                                               : askOnGpu<DebugAnswer>(document, options.input, {.question = question});
    printResult(format == Format::Json ? jsonOf(document, answer) : answerText(document, answer));
    return answer.isFound ? Exit::Failed : Exit::Fine;
}

} // namespace heddle::cli

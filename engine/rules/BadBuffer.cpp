#include "engine/rules/Arguments.h"
#include "engine/rules/Fixes.h"
#include "engine/rules/Rules.h"

#include <algorithm>
#include <fmt/format.h>

namespace heddle {
namespace {

void checkBufferSize(const Subject& subject, const BufferUsage& usage, FindingSink& report) {
    constexpr Bytes largestBuffer{std::uint64_t{1} << 40U};
    const Buffer& buffer = *usage.buffer;
    if (buffer.count > 0 && buffer.size() <= largestBuffer) {
        return;
    }
    Finding finding{.rule = Rule::BadArgument,
                    .message = fmt::format("The buffer {} has {}.", buffer.name.text, counted(buffer.count, "element")),
                    .reason = buffer.count == 0 ? "The driver refuses an allocation of zero bytes."
                                                : "That is more than 1 TiB, which no GPU holds.",
                    .fix = bufferFix(fmt::format("Give it {} elements", defaultBufferCount), buffer.name,
                                     [](Buffer& edited) { edited.count = defaultBufferCount; }),
                    .buffer = buffer.name};
    for (const NodeIndex alloc : usage.allocs) {
        finding.nodes.push_back(subject.node(alloc).id);
    }
    report.add(std::move(finding));
}

void checkBufferShape(const Buffer& buffer, FindingSink& report) {
    if (buffer.columns && (*buffer.columns == 0 || buffer.count % *buffer.columns != 0)) {
        report.add({.rule = Rule::BadArgument,
                    .message = fmt::format("The {} of {} do not make rows of {}.", counted(buffer.count, "element"),
                                           buffer.name.text, *buffer.columns),
                    .reason = "The columns of a 2-D buffer must divide its count.",
                    .fix = bufferFix("Make it 1-D", buffer.name, [](Buffer& edited) { edited.columns.reset(); }),
                    .buffer = buffer.name});
    }
    if (toDouble(buffer.tolerance) < 0) {
        report.add({.rule = Rule::BadArgument,
                    .message = fmt::format("{} has a tolerance of {}.", buffer.name.text, toText(buffer.tolerance)),
                    .reason = "A tolerance is a distance. With a negative one no element could match.",
                    .fix = bufferFix("Drop the sign", buffer.name,
                                     [size = -toDouble(buffer.tolerance)](Buffer& edited) {
                                         edited.tolerance = Number::real(size);
                                     }),
                    .buffer = buffer.name});
    }
}

void checkVariable(const Subject& subject, const Buffer& buffer, FindingSink& report) {
    if (buffer.variable.empty() || subject.facts() == nullptr || !subject.facts()->compiled()) {
        return;
    }
    const auto variable = std::ranges::find(subject.facts()->variables, buffer.variable, &Variable::name);
    const Buffer* first = subject.buffers().findVariable(buffer.variable);
    const std::string cause =
        variable == subject.facts()->variables.end() ? "the code has no such variable"
        : buffer.memory != MemoryKind::Device        ? fmt::format("it is also {} memory", spell(buffer.memory))
        : first != &buffer                           ? fmt::format("so is {}", first->name.text)
        : buffer.size() > variable->size             ? fmt::format("it takes {} and the variable has {}",
                                                                   formatBytes(buffer.size()), formatBytes(variable->size))
                                                     : "";
    if (!cause.empty()) {
        report.add({.rule = Rule::BadArgument,
                    .message = fmt::format("{} is the variable {}, but {}.", buffer.name.text, buffer.variable, cause),
                    .reason = "One buffer of device memory can stand for a __device__ or __constant__ variable, which "
                              "it names with its namespaces.",
                    .fix = bufferFix("Give it memory of its own", buffer.name,
                                     [](Buffer& edited) { edited.variable.clear(); }),
                    .buffer = buffer.name});
    }
}

} // namespace

void checkBuffers(const Subject& subject, FindingSink& report) {
    for (const BufferUsage& usage : subject.usages()) {
        const Buffer& buffer = *usage.buffer;
        checkBufferSize(subject, usage, report);
        checkBufferShape(buffer, report);
        checkVariable(subject, buffer, report);
        if (buffer.memory != MemoryKind::Graph && buffer.file.empty() && buffer.pattern == Pattern::Constant &&
            !encodeElement(buffer.value, buffer.type)) {
            report.add({.rule = Rule::BadArgument,
                        .severity = Severity::Warning,
                        .message = fmt::format("{} starts as {}, which {} cannot hold.", buffer.name.text,
                                               toText(buffer.value), spell(buffer.type)),
                        .reason = "Its elements would start as some other number.",
                        .buffer = buffer.name});
        }
        for (std::size_t extra = 1; extra < usage.allocs.size(); ++extra) {
            const Node& first = subject.node(usage.allocs.front());
            const Node& second = subject.node(usage.allocs[extra]);
            report.add({.rule = Rule::BadArgument,
                        .nodes = {second.id, first.id},
                        .message = fmt::format("{} and {} both allocate {}.", first.name.text, second.name.text,
                                               buffer.name.text),
                        .reason = "Each alloc node gets an address of its own, and a buffer has only one. Use a second "
                                  "buffer: the driver reuses the memory once the first is freed.",
                        .fix = second.copyOf ? std::nullopt : std::optional(removeNodeFix(second)),
                        .buffer = buffer.name});
        }
    }
}

} // namespace heddle

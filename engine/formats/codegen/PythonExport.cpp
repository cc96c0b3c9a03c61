#include "engine/base/Hash.h"
#include "engine/formats/codegen/GraphCalls.h"
#include "engine/formats/codegen/PythonKernels.h"
#include "engine/formats/codegen/PythonNodes.h"
#include "engine/predict/TimedCopies.h"

#include <algorithm>
#include <utility>

namespace heddle {
namespace exporting {
namespace {

void requireCudaCore(const Outline& outline) {
    Texts causes;
    for (const auto& node : outline.topology().graph().nodes) {
        if (const Texts features = featuresBeyondCudaCore(outline, *node); !features.empty()) {
            causes.push_back(fmt::format("Node {} needs {}.", node->name.text, fmt::join(features, " and ")));
        }
    }
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isVariable()) {
            causes.push_back(fmt::format("Buffer {} needs the address of the variable {}.", named.buffer->name.text,
                                         named.buffer->variable));
        }
    }
    if (!causes.empty()) {
        throw Error(fmt::format("cuda.core cannot express this graph, though C++ can.\n{}", fmt::join(causes, "\n")));
    }
}

std::string pythonImports(std::string_view code) {
    using Group = std::vector<std::pair<std::string_view, std::string_view>>;
    static const std::array groups{
        Group{{"", "argparse ctypes math os statistics sys tempfile time"},
              {"collections.abc", "Callable"},
              {"dataclasses", "dataclass"},
              {"functools", "cache"},
              {"pathlib", "Path"},
              {"typing", "Any ClassVar"}},
        Group{{"", "np"},
              {"cuda.bindings", "driver"},
              {"cuda.core", "Buffer Device EventOptions Kernel LaunchConfig LegacyPinnedMemoryResource ObjectCode "
                            "Program ProgramOptions Stream launch"},
              {"cuda.core.graph", "GraphCompleteOptions GraphDefinition"},
              {"numpy.typing", "NDArray"}}};
    const Words used = wordsIn(code);
    Lines lines(Language::Python);
    for (const Group& group : groups) {
        for (const auto& [module, names] : group) {
            Texts needed;
            std::ranges::copy_if(
                wordsIn(names), std::back_inserter(needed), [&, from = module](const std::string& name) {
                    // Prose has these words too, but not followed by a member.
                    const bool isModule = from.empty() || name == "driver";
                    return used.contains(name) && (!isModule || code.find(name + '.') != std::string_view::npos);
                });
            const std::string line = fmt::format("from {} import {}", module, fmt::join(needed, ", "));
            if (module.empty()) {
                std::ranges::for_each(
                    needed, [&](auto& name) { lines.add(name == "np" ? "import numpy as np" : "import " + name); });
            } else if (line.size() > Lines::width) {
                lines.addCall(fmt::format("from {} import ", module), needed);
            } else if (!needed.empty()) {
                lines.add(line);
            }
        }
        lines.add();
    }
    return lines.text();
}

std::string pythonClass(std::string_view opening, std::string_view comment, const Texts& members) {
    return fmt::format("{}:\n    \"\"\"{}\"\"\"\n{}{}\n\n", opening, comment, members.empty() ? "" : "\n    ",
                       members.empty() ? "" : fmt::format("{}\n", fmt::join(members, "\n    ")));
}

std::string pythonInputs(const Outline& outline) {
    Texts constants;
    std::string derived;
    for (const auto& [name, term, isFixed] : outline.constants()) {
        const std::string_view type = term.isReal ? "float" : "int";
        if (term.value) {
            constants.push_back(isFixed ? fmt::format("{}: ClassVar[{}] = {}  # The number of nodes depends on it.",
                                                      name, type, term.text)
                                        : fmt::format("{}: {} = {}", name, type, term.text));
        } else {
            derived +=
                fmt::format("\n\n    @property\n    def {}(self) -> {}:\n        return {}", name, type, term.text);
        }
    }
    if (!derived.empty()) {
        constants.back() += derived;
    }
    Texts buffers;
    Texts allocations;
    for (const NamedBuffer& named : outline.buffers()) {
        (named.isCallers() ? buffers : allocations)
            .push_back(fmt::format("{}: int{}  # {}", named.identifier, named.isCallers() ? "" : " = 0",
                                   outline.describe(named)));
    }
    Texts events{"def __init__(self, device: Device) -> None:"};
    for (const auto& [event, name] : outline.events()) {
        events.push_back(fmt::format("    self.{} = device.create_event()", name));
    }
    return pythonClass("@dataclass(frozen=True)\nclass Constants", "Sizes and arguments follow from these.",
                       constants) +
           pythonClass("@dataclass(frozen=True)\nclass Buffers",
                       "Addresses of the caller's memory, such as a tensor's data_ptr(). It must outlive every launch.",
                       buffers) +
           (allocations.empty() ? ""
                                : pythonClass("@dataclass\nclass Allocations",
                                              "Addresses of the memory that the graph allocates.", allocations)) +
           (outline.events().empty() ? ""
                                     : pythonClass("class Events", "What the graph records and waits for.", events));
}

std::string pythonGraph(const Outline& outline, const PythonNodes& nodes) {
    const InstantiateFlags& flags = outline.topology().graph().flags;
    const Texts escaping = outline.escaping("self.");
    Texts parameters{"buffers: Buffers", "constants: Constants"};
    std::string arguments;
    for (const auto& [present, parameter, argument] :
         {std::tuple(!outline.kernels().empty(), "kernels: Kernels", ", self._kernels"),
          {!outline.events().empty(), "events: Events", ", self.events"},
          {outline.hasAllocations(), "allocations: Allocations", ", allocations"}}) {
        if (present) {
            parameters.emplace_back(parameter);
            arguments += argument;
        }
    }
    Lines opening(Language::Python);
    opening.addCall("def build", parameters, " -> GraphDefinition:");
    return fillForm(R"($opening    graph = GraphDefinition()

$statements
    return graph


class Graph:
    """The graph as an executable. Its device must be current, and its launches must end before it is closed."""

    def __init__(self, device: Device, buffers: Buffers, constants: Constants = Constants()) -> None:
        self._device = device
@kernels        self._kernels = Kernels(device)
@events        self.events = Events(device)
@escaping        self._live: list[int] = []
@allocations        self.allocations = allocations = Allocations()
        self._definition = build(buffers, constants$arguments)
        self._executable = self._definition.instantiate($flags)
@upload        self._executable.upload(device.default_stream)

    def update(self, buffers: Buffers, constants: Constants = Constants()) -> bool:
        """Makes later launches use these. True if that was done in place, False if it took a new executable."""
@escaping        self._wait_and_free()
@allocations        allocations = Allocations()
        definition = build(buffers, constants$arguments)
        in_place = True
        try:
            self._executable.update(definition)
        except Exception:  # A refused update changes nothing, and any other failure comes again here.
            self._executable = definition.instantiate($flags)
            in_place = False
        self._definition = definition
@allocations        self.allocations = allocations
@upload        self._executable.upload(self._device.default_stream)
        return in_place

    def launch(self, stream: Stream) -> None:
@escaping        """First frees what the previous launch left allocated, so `stream` must come after all uses of that."""
@frees        while self._live:
@frees            checked(driver.cuMemFreeAsync(self._live.pop(), stream.handle))
        self._executable.launch(stream)
@escaping        self._live = [$escaping]

    def close(self) -> None:
@escaping        self._wait_and_free()
        self._executable.close()
@escaping
@escaping    def _wait_and_free(self) -> None:
@escaping        while self._live:
@escaping            self._device.sync()
@escaping            checked(driver.cuMemFree(self._live.pop()))


)",
                    {{"kernels", !outline.kernels().empty()},
                     {"events", !outline.events().empty()},
                     {"allocations", outline.hasAllocations()},
                     {"escaping", !escaping.empty()},
                     {"frees", !escaping.empty() && !flags.autoFree},
                     {"upload", flags.upload}},
                    {{"opening", opening.text()},
                     {"arguments", arguments},
                     {"statements", nodes.statements},
                     {"flags", flagsText(Language::Python, flags)},
                     {"escaping", fmt::format("{}", fmt::join(escaping, ", "))}});
}

std::string pythonStartingElements(const Outline& outline, const Buffer& buffer) {
    const std::string count = outline.term(buffer.count).text;
    const std::string value = outline.term(buffer.value).text;
    if (!buffer.file.empty()) {
        return fmt::format("file_elements({}, {}, {})", count, pythonPath(outline, buffer.file),
                           numpyType(buffer.type));
    }
    if (buffer.pattern == Pattern::Zeros) {
        return fmt::format("np.zeros({}, {})", count, numpyType(buffer.type));
    }
    if (buffer.pattern == Pattern::Constant) {
        return fmt::format("np.full({}, {})", count, numpyConversion(value, buffer.type));
    }
    const std::string seed =
        buffer.pattern == Pattern::Random ? fmt::format(", {:#x}", stableHash(buffer.name.text)) : "";
    return numpyConversion(fmt::format("{}_values({}, {}{})", spell(buffer.pattern), count, value, seed), buffer.type);
}

std::string pythonMain(const Outline& outline, bool hostNodesPrint) {
    Lines lines(Language::Python);
    lines.add("def main() -> None:");
    lines.indent();
    if (hostNodesPrint) {
        lines.add("global host_nodes_print");
    }
    lines.add("options = parse_options()\ndevice = Device()\ndevice.set_current()\nstream = device.create_stream()\n\n"
              "constants = Constants()\nmemory = Memory(device, stream)");
    Texts buffers;
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isCallers()) {
            buffers.push_back(fmt::format("{}=memory.{}({})", named.identifier,
                                          named.buffer->memory == MemoryKind::Pinned ? "pinned" : "on_device",
                                          pythonStartingElements(outline, *named.buffer)));
        }
    }
    lines.addCall("buffers = Buffers", buffers);
    lines.add("\ngraph = Graph(device, buffers, constants)\ngraph.launch(stream)\nstream.sync()");
    bool checks = false;
    for (const NamedBuffer& named : outline.buffers()) {
        if (named.isAllocated() && !named.escapes) {
            continue;
        }
        Texts arguments{"options", named.fileLiteral(),
                        fmt::format("memory.read({}{}, {}, {})", named.isCallers() ? "" : "graph.", named.pointer(),
                                    outline.term(named.buffer->count).text, numpyType(named.buffer->type))};
        if (named.buffer->type == ElementType::BF16) {
            arguments.emplace_back("from_bfloat16");
        }
        lines.addCall("report", arguments);
        if (!named.buffer->reference.empty()) {
            arguments.erase(arguments.begin());
            arguments.insert(arguments.begin() + 2, {pythonPath(outline, named.buffer->reference),
                                                     outline.term(named.buffer->tolerance).text});
            lines.addCall(std::exchange(checks, true) ? "matches &= matches_reference" : "matches = matches_reference",
                          arguments);
        }
    }
    lines.add(hostNodesPrint ? "\nhost_nodes_print = False" : "");
    lines.add("stopwatch = Stopwatch(device, stream)");
    lines.add(isTimedOnCopies(outline.topology())
                  ? "time_copies(stopwatch, lambda: Graph(device, buffers, constants), options.launches)"
                  : "stopwatch.time(graph, options.launches)");
    lines.add("stopwatch.print_median()\ngraph.close()");
    if (checks) {
        lines.add("if not matches:\n    sys.exit(1)");
    }
    return lines.text() + "\n\nif __name__ == \"__main__\":\n    main()\n";
}

} // namespace
} // namespace exporting

std::string exportPython(const Document& document, const Graph& graph, const ExportPaths& paths) {
    using namespace exporting;
    const Outline outline(Language::Python, document, graph, paths);
    requireCudaCore(outline);
    const Support& support = supportFor(Language::Python);
    const PythonNodes nodes = pythonNodes(outline);
    std::string code = pythonInputs(outline) + pythonKernels(outline) + nodes.layouts + pythonGraph(outline, nodes);
    const std::string program = pythonMain(outline, wordsIn(code).contains("print_first"));
    code += support.main.neededBy(program) + program;
    code.insert(0, support.graph.neededBy(code));

    const Words used = wordsIn(code);
    const std::string folder = used.contains("HERE") ? "HERE = Path(__file__).resolve().parent\n" : "";
    return fmt::format(R"("""{}, exported by Heddle. It needs cuda.core 1.2 and NumPy.

Import it for the class Graph. As a program it runs the graph once, reports its buffers, checks those that have a
reference, and times it.
"""

from __future__ import annotations

{}{}{}

{})",
                       outline.origin(), pythonImports(folder + code), folder,
                       used.contains("SOURCE") ? pythonSource(outline) : "", code);
}

} // namespace heddle

#include "engine/formats/dot/DumpNode.h"

#include "engine/formats/dot/DumpLabel.h"

#include <fmt/format.h>

#include <array>

namespace heddle::importing {
namespace {

/// CUDA and HIP differ in underscores and in the order of words.
std::optional<Kind> kindNamed(std::string_view word) {
    constexpr auto kinds = std::to_array<std::pair<std::string_view, Kind>>({{"KERNEL", Kind::Kernel},
                                                                             {"MEMCPY", Kind::Memcpy},
                                                                             {"MEMSET", Kind::Memset},
                                                                             {"HOST", Kind::Host},
                                                                             {"EMPTY", Kind::Empty},
                                                                             {"EVENTRECORD", Kind::EventRecord},
                                                                             {"EVENTWAIT", Kind::EventWait},
                                                                             {"WAITEVENT", Kind::EventWait},
                                                                             {"MEMALLOC", Kind::Alloc},
                                                                             {"MEMFREE", Kind::Free},
                                                                             {"GRAPH", Kind::Child},
                                                                             {"CONDITIONAL", Kind::Conditional},
                                                                             {"MEMCPYFROMSYMBOL", Kind::Memcpy},
                                                                             {"MEMCPYTOSYMBOL", Kind::Memcpy}});
    std::string bare(word.substr(0, 32));
    std::erase(bare, '_');
    const auto* found = std::ranges::find(kinds, bare, &std::pair<std::string_view, Kind>::first);
    return found == kinds.end() ? std::nullopt : std::optional(found->second);
}

Kind kindOfDumped(const DumpLabel& label, std::string_view shape) {
    const std::string_view word = label.words.empty() ? std::string_view() : label.words.front();
    if (shape == "octagon" || word.starts_with("_Z") || word.ends_with(">>>")) {
        return Kind::Kernel;
    }
    return kindNamed(word).value_or(graphNumberOf(word) ? Kind::Child : Kind::Other);
}

/// Takes "8", "{4,3,2}" or "(4,3,2)", and the comma after it.
Dim3 takeDim3(std::string_view& rest) {
    rest = trimmed(rest);
    const bool isList = rest.starts_with('{') || rest.starts_with('(');
    const std::size_t end = std::min(rest.find(',', isList ? rest.find_first_of("})") : 0), rest.size());
    std::string_view list = rest.substr(0, end).substr(isList ? 1 : 0);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    Dim3 size;
    for (std::uint64_t* side : {&size.x, &size.y, &size.z}) {
        *side = leadingNumber(trimmed(list)).value_or(1);
        list.remove_prefix(std::min(list.find(','), list.size() - 1) + 1);
    }
    return size;
}

void describeKernel(const DumpLabel& label, NameTable& names, const Trace& trace, DumpNode& node) {
    const std::size_t nameAt = label.words.size() > 1 && label.words.front() == "KERNEL" ? 1 : 0;
    std::string text = nameAt < label.words.size() ? label.words[nameAt] : "kernel";
    if (nameAt + 1 < label.words.size() && label.words[nameAt + 1].starts_with("<<<")) {
        text += label.words[nameAt + 1];
    }
    mendUtf8(text);
    Kernel kernel;
    const std::size_t launch = text.ends_with(">>>") ? text.rfind("<<<") : std::string::npos;
    if (launch != std::string::npos) {
        std::string_view rest = std::string_view(text).substr(launch + 3);
        kernel.grid = takeDim3(rest);
        kernel.block = takeDim3(rest);
        kernel.sharedMemory = {leadingNumber(trimmed(rest)).value_or(0)};
        node.details.launchSize = {kernel.grid, kernel.block};
    }
    node.details.name = names.kernel(trimmed(std::string_view(text).substr(0, launch)));
    kernel.function = FunctionName(trace[node.details.name].whole);
    kernel.cooperative = label("cooperative") == "1";
    const std::string_view priority = label("priority");
    std::from_chars(priority.data(), priority.data() + priority.size(), kernel.priority);
    if (std::string_view cluster = label("cluster dim"); !cluster.empty()) {
        const Dim3 size = takeDim3(cluster);
        kernel.cluster = size.volume() != 0 ? std::optional(size) : std::nullopt;
    }
    node.operation = std::move(kernel);
}

/// The two halves of the "(DtoH,4096)" that a plain dump gives a memcpy or a memset.
std::pair<std::string_view, std::optional<std::uint64_t>> plainSummary(const DumpLabel& label) {
    const std::string_view text = label.words.size() > 1 ? std::string_view(label.words[1]) : "";
    const std::size_t comma = text.find(',');
    if (!text.starts_with('(') || comma == std::string_view::npos) {
        return {};
    }
    return {text.substr(1, comma - 1), leadingNumber(trimmed(text.substr(comma + 1)))};
}

std::optional<Bytes> productOf(const DumpLabel& label, std::initializer_list<std::string_view> keys) {
    Bytes size{1};
    for (const std::string_view key : keys) {
        const auto factor = leadingNumber(label(key));
        if (!factor) {
            return std::nullopt;
        }
        size = size * *factor;
    }
    return size;
}

Residence residenceIn(std::string_view text, char letter) {
    const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
    return has("PAGEABLE")                  ? Residence::Pageable
           : has("PINNED")                  ? Residence::Pinned
           : has("MANAGED")                 ? Residence::Managed
           : has("DEVICE") || letter == 'D' ? Residence::Device
                                            : Residence::Unknown;
}

/// Side 0 is the source. The runtime's form of a memcpy has "kind" and "ptr"; the driver's has "MemoryType" and the
/// rest.
Operand copyOperand(const DumpLabel& label, std::string_view kind, int side) {
    if (const std::string_view type = label("MemoryType", side); !type.empty()) {
        const auto base = leadingNumber(label(type.starts_with("HOST") ? "Host" : "Device", side));
        const std::uint64_t offset = leadingNumber(label("XInBytes", side)).value_or(0);
        return {base > 0U ? std::optional(base.value_or(0) + offset) : std::nullopt, residenceIn(type, ' ')};
    }
    const std::size_t to = std::min(kind.find(" to "), kind.size());
    const char letter = kind.size() >= 4 ? kind[side == 0 ? 0 : 3] : ' ';
    return {leadingNumber(label("ptr", side)), residenceIn(side == 0 ? kind.substr(0, to) : kind.substr(to), letter)};
}

/// "HtoD", or nothing.
std::string copyDirection(const DumpLabel& label, std::string_view kind) {
    const auto letterOf = [&](int side) {
        const std::string_view type = label("MemoryType", side);
        return type.starts_with("ARRAY") ? 'A' : type.find("HOST") != std::string_view::npos ? 'H' : 'D';
    };
    if (!label("MemoryType").empty()) {
        return fmt::format("{}to{}", letterOf(0), letterOf(1));
    }
    return std::string(kind.size() >= 4 && kind.substr(1).starts_with("to") ? kind.substr(0, 4) : "");
}

void describeMemcpy(const DumpLabel& label, NameTable& names, DumpNode& node) {
    const auto [plainDirection, plainSize] = plainSummary(label);
    const std::string_view kind = plainDirection.empty() ? label("kind") : plainDirection;
    std::string name = "Memcpy " + copyDirection(label, kind);
    mendUtf8(name);
    const std::string_view width = label("Extent Width").empty() ? label("Extent WidthInBytes") : label("Extent Width");
    const Memcpy copy{.count = plainSize ? plainSize : leadingNumber(width),
                      .rows = productOf(label, {"Extent Height", "Extent Depth"}).value_or(Bytes{1}).value};
    NodeDetails& details = node.details;
    details.name = names.transfer(Kind::Memcpy, trimmed(name));
    details.size = copy.count ? std::optional(Bytes{*copy.count} * copy.rows) : std::nullopt;
    details.source = copyOperand(label, kind, 0);
    details.target = copyOperand(label, kind, 1);
    node.operation = copy;
}

void describeMemset(const DumpLabel& label, NameTable& names, DumpNode& node) {
    const auto [plainValue, plainSize] = plainSummary(label);
    NodeDetails& details = node.details;
    details.name = names.transfer(Kind::Memset, "Memset");
    details.size = plainSize ? Bytes{*plainSize} : productOf(label, {"elementSize", "width", "height"});
    details.target.address = leadingNumber(label("dptr"));
    const std::uint64_t value = leadingNumber(plainSize ? plainValue : label("value")).value_or(0);
    const auto row = plainSize ? details.size : productOf(label, {"elementSize", "width"});
    node.operation = Memset{.value = Number::natural(value),
                            .count = row ? std::optional(row->value) : std::nullopt,
                            .rows = leadingNumber(label("height")).value_or(1)};
}

void collectBodies(const DumpLabel& label, DumpNode& node) {
    const auto add = [&](std::string_view text) {
        if (const auto number = graphNumberOf(text)) {
            node.bodies.push_back(*number);
        }
    };
    std::ranges::for_each(label.words, add);
    std::ranges::for_each(label.fields, add, &std::pair<std::string, std::string>::second);
}

Conditional conditionalOf(const DumpLabel& label, std::size_t bodies) {
    const std::string_view type = label("Conditional Type");
    if (type == "SWITCH" || bodies > 2) {
        return {.type = ConditionType::Switch, .cases = bodies};
    }
    return {.type = bodies == 2 ? ConditionType::IfElse : type == "WHILE" ? ConditionType::While : ConditionType::If};
}

/// Leaves out what the node's own fields hold, and what was never set.
void keepNotes(const DumpLabel& label, DumpNode& node) {
    constexpr auto held =
        std::to_array<std::string_view>({"ID", "ptr", "dptr", "Host", "Device", "bytesize", "cooperative", "priority",
                                         "cluster dim", "Conditional Type"});
    for (const auto& [key, value] : label.fields) {
        const bool isUnset = value == "N" || value.find_first_not_of("0x.,() ") == std::string::npos;
        if (isUnset || graphNumberOf(value) || std::ranges::find(held, key) != held.end()) {
            continue;
        }
        // A memcpy has most keys once for each side.
        const bool isSided = kindOf(node.operation) == Kind::Memcpy && !label(key, 1).empty();
        const char* side = !isSided ? "" : label(key).data() == value.data() ? "source " : "target ";
        auto& note = node.details.notes.emplace_back(side + key, value);
        mendUtf8(note.first);
        mendUtf8(note.second);
    }
}

} // namespace

std::optional<std::uint64_t> graphNumberOf(std::string_view text) {
    constexpr std::string_view prefix = "graph_";
    const bool fits = text.starts_with(prefix) && std::ranges::all_of(text.substr(prefix.size()), isDigit);
    return fits ? leadingNumber(text.substr(prefix.size())) : std::nullopt;
}

DumpNode describeDumpNode(const DotNode& dumped, NameTable& names, const Trace& trace) {
    const DumpLabel label = parseDumpLabel(dumped.label);
    const Kind kind = kindOfDumped(label, dumped.shape);
    DumpNode node{.operation = defaultOperation(kind)};
    if (kind == Kind::Kernel) {
        describeKernel(label, names, trace, node);
    } else if (kind == Kind::Memcpy) {
        describeMemcpy(label, names, node);
    } else if (kind == Kind::Memset) {
        describeMemset(label, names, node);
    } else if (kind == Kind::Alloc || kind == Kind::Free) {
        node.details.size = productOf(label, {"bytesize"});
        node.details.target = {leadingNumber(label("dptr")), Residence::Device};
    } else if (kind == Kind::Child) {
        collectBodies(label, node);
        node.bodies.resize(std::min<std::size_t>(node.bodies.size(), 1));
    } else if (kind == Kind::Conditional) {
        collectBodies(label, node);
        node.operation = conditionalOf(label, node.bodies.size());
    } else if (kind == Kind::Other) {
        std::string description = label.words.empty() ? "not described" : label.words.front();
        mendUtf8(description);
        node.operation = Other{std::move(description)};
    }
    keepNotes(label, node);
    return node;
}

} // namespace heddle::importing
